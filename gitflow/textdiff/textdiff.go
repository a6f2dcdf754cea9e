// Package textdiff shows how two texts differ, line by line.
package textdiff

import (
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	unified "github.com/go-git/go-git/v5/plumbing/format/diff"
	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// Unified returns the hunks of a unified diff, or "" for equal texts.
func Unified(before, after string) string {
	if before == after {
		return ""
	}
	var p patch
	// Past the timeout the diff is still right, only longer than it need be.
	for _, d := range diff.DoWithTimeout(before, after, 2*time.Second) {
		p = append(p, chunk{d})
	}
	var out strings.Builder
	_ = unified.NewUnifiedEncoder(&out, unified.DefaultContextLines).Encode(p) // a Builder does not fail
	_, hunks, _ := strings.Cut(out.String(), "\n@@")
	return "@@" + hunks
}

// patch presents one nameless file's chunks in the shape that the encoder takes.
type patch []unified.Chunk

func (p patch) FilePatches() []unified.FilePatch { return []unified.FilePatch{p} }
func (p patch) Chunks() []unified.Chunk          { return p }
func (p patch) Files() (from, to unified.File)   { return p, p }
func (patch) Message() string                    { return "" }
func (patch) IsBinary() bool                     { return false }
func (patch) Hash() plumbing.Hash                { return plumbing.ZeroHash }
func (patch) Mode() filemode.FileMode            { return filemode.Regular }
func (patch) Path() string                       { return "" }

type chunk struct{ diffmatchpatch.Diff }

func (c chunk) Content() string { return c.Text }

func (c chunk) Type() unified.Operation {
	switch c.Diff.Type {
	case diffmatchpatch.DiffInsert:
		return unified.Add
	case diffmatchpatch.DiffDelete:
		return unified.Delete
	default:
		return unified.Equal
	}
}
