package render

import (
	"encoding/json"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/importer"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// Imported is what an import did or would do.
type Imported struct {
	From      string               `json:"from"`
	DryRun    bool                 `json:"dry_run"`
	Created   int                  `json:"created"`
	Updated   int                  `json:"updated"`
	Unchanged int                  `json:"unchanged"`
	Unmapped  []*importer.Unmapped `json:"unmapped"`
}

// ImportedOf returns the result of importing.
func ImportedOf(i gitflow.Imported) Imported {
	return Imported{i.Source, i.DryRun, i.Created, i.Updated, i.Unchanged, Array(i.Unmapped)}
}

// Imported prints the counts of an import and all that it could not map.
func (p *Printer) Imported(i Imported) {
	verb := "Imported"
	if i.DryRun {
		verb = "Would import"
	}
	p.Line("%s %s from %s; %s updated, %s unchanged.", verb, Bold.Of(usertext.Count(i.Created, "new ticket")), i.From, i.Updated, i.Unchanged)
	p.heading("Not carried over as it was", len(i.Unmapped))
	for _, unmapped := range i.Unmapped {
		p.Line("  %s %s", unmapped.What, Dim.Of("("+usertext.Some(unmapped.Where)+")"))
	}
}

// Export prints the tickets that source yields, one a line or as one array.
func (p *Printer) Export(asArray bool, source func(visit func(importer.Exported) error) error) error {
	var printed bool
	err := source(func(e importer.Exported) error {
		switch {
		case asArray && printed:
			_ = p.out.WriteByte(',')
		case asArray:
			_ = p.out.WriteByte('[')
		}
		// A file gets the very bytes; a terminal must not get control characters.
		if printed = true; p.terminal {
			p.encode(json.RawMessage(e.JSON()))
		} else {
			_, _ = p.out.Write(e.JSON())
		}
		return p.out.WriteByte('\n')
	})
	switch {
	case err != nil:
		return err
	case asArray && printed:
		p.Line("]")
	case asArray:
		p.Line("[]")
	}
	return p.Flush()
}
