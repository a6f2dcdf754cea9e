package guard

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/ticket"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
)

// RegenHint is the command that regenerates by the policy's rules.
const RegenHint = "git flowt regen"

// origins tells generated files from hand-written ones, reading as few as it can.
type origins struct {
	*judgement
	marked  map[string]bool
	headers map[string]*generated.Header // nil for a file that has none
	// handWritten holds the folders in which a hand-written file is known to change.
	handWritten map[string]bool
}

// generated refuses hand edits of generated files, and outputs left stale.
func (j *judgement) generated() error {
	if !j.wants(RuleGenerated) {
		return nil
	}
	marked, err := j.Facts.Marked()
	if err != nil {
		return err
	}
	o := origins{judgement: j, marked: marked, headers: map[string]*generated.Header{}, handWritten: map[string]bool{}}
	buildChanged := j.Moment != Edit && slices.ContainsFunc(j.Files, func(f git.FileChange) bool { return generated.IsBuildFile(f.Path) })
	sourceChanged := map[*policy.Generated]bool{}
	var suspects []governed
	for _, file := range j.files {
		switch rule := o.ruleOf(file); {
		case o.leftAlone(file) || j.Restored[file.Path] || j.Moment != Edit && j.regenerated(file):
		case rule != nil:
			if _, known := sourceChanged[rule]; !known {
				sourceChanged[rule] = j.changesSource(rule)
			}
			if j.Moment == Edit || !sourceChanged[rule] && (j.Moment == History || rule.Run == "") {
				j.add(handEdit(file.Path, usertext.Some(rule.Sources), rule.Run))
			}
		case j.Moment == Edit, file.Old != "" && file.New != "" && file.Old != file.New && !buildChanged && !o.accompanied(file):
			header, err := o.header(file)
			if err != nil {
				return err
			}
			if header != nil {
				suspects = append(suspects, file)
			}
		}
	}
	if err := o.judgeSuspects(suspects); err != nil {
		return err
	}
	return o.prove()
}

func (o *origins) ruleOf(file governed) *policy.Generated {
	if o.leftAlone(file) {
		return nil
	}
	return file.policy.GeneratorOf(file.Path)
}

func (o *origins) leftAlone(file governed) bool {
	marked, set := o.marked[file.Path]
	return set && !marked || file.Mode == git.ModeSubmodule || generated.ManifestsOf(file.Path) != nil
}

func (j *judgement) regenerated(file governed) bool {
	return j.Regenerations.Made(file.Path, file.New) ||
		slices.ContainsFunc(j.Tickets, func(t *ticket.Ticket) bool { return t.Regenerations.Made(file.Path, file.New) })
}

func (j *judgement) changesSource(rule *policy.Generated) bool {
	return slices.ContainsFunc(j.Files, func(f git.FileChange) bool { return rule.Sources.Match(f.Path) && !rule.Paths.Match(f.Path) })
}

// header returns what either version of a generated file says of itself, or
// nil for a hand-written file.
func (o *origins) header(file governed) (*generated.Header, error) {
	if header, known := o.headers[file.Path]; known {
		return header, nil
	}
	var found *generated.Header
	if !o.leftAlone(file) {
		if o.marked[file.Path] || o.ruleOf(file) != nil {
			found = new(generated.Header)
		}
		heads, err := o.Facts.Heads(file.FileChange)
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			if header, ok := generated.Recognise(file.Path, head); ok {
				found = &header
				break
			}
		}
	}
	o.headers[file.Path] = found
	if found == nil && o.Moment != Edit {
		o.handWritten[path.Dir(file.Path)] = true
	}
	return found, nil
}

func (o *origins) accompanied(file governed) bool {
	dir := path.Dir(file.Path)
	return o.handWritten[dir] || o.handWritten[path.Dir(dir)]
}

// judgeSuspects refuses the modified generated files that no rule names, unless
// something that could be their source changes too.
func (o *origins) judgeSuspects(suspects []governed) error {
	near := map[string]bool{}
	for _, file := range suspects {
		near[path.Dir(file.Path)], near[path.Dir(path.Dir(file.Path))] = true, true
	}
	changed := map[string][]string{} // by base name
	for _, file := range o.files {
		if o.Moment == Edit || len(suspects) == 0 {
			break
		}
		changed[path.Base(file.Path)] = append(changed[path.Base(file.Path)], file.Path)
		if dir := path.Dir(file.Path); near[dir] && !o.handWritten[dir] {
			if _, err := o.header(file); err != nil {
				return err
			}
		}
	}
	for _, file := range suspects {
		source := o.headers[file.Path].Source
		// Headers name their source from wherever the generator ran.
		tail := path.Join("/", source)
		isSource := func(name string) bool { return name != file.Path && strings.HasSuffix("/"+name, tail) }
		if !o.accompanied(file) && !slices.ContainsFunc(changed[path.Base(source)], isSource) {
			o.add(handEdit(file.Path, source, ""))
		}
	}
	return nil
}

// prove has each generator that the commit concerns confirm its outputs.
func (o *origins) prove() error {
	if o.Moment != Commit || o.Unproven || o.findings.Err() != nil {
		return nil
	}
	proved := map[*policy.Generated]bool{}
	for _, file := range o.files {
		for i := range file.policy.Generated {
			rule := &file.policy.Generated[i]
			concerned := o.ruleOf(file) == rule || rule.Sources.Match(file.Path) && !rule.Paths.Match(file.Path)
			if rule.Run == "" || proved[rule] || !concerned || o.waived(RuleGenerated, file.Path) {
				continue
			}
			proved[rule] = true
			findings, err := o.Facts.Prove(file.policy, rule)
			if err != nil {
				return err
			}
			o.add(findings...)
		}
	}
	return nil
}

func handEdit(name, source, command string) Finding {
	f := Finding{Rule: RuleGenerated, Path: name, Message: name + " is generated"}
	edit := "edit its source"
	if source != "" {
		f.Message += " from " + source
		edit = "edit " + source
	}
	f.Hint = fmt.Sprintf("%s, then: %s -- GENERATOR", edit, RegenHint)
	if command != "" {
		f.Message += " by `" + command + "`"
		f.Hint = fmt.Sprintf("%s, then: %s", edit, RegenHint)
	}
	f.Message += " and is not edited by hand"
	return f
}
