package skills

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Each file that we write ends in a comment with a fingerprint of the rest. So a
// file says by itself whether it is ours, and whether someone has edited it.
const sealWords = "Written by git-flowt; see git flowt docs skills. flowt:"

func seal(text, open, end string) string {
	return text + "\n" + open + sealWords + fingerprint(text) + end + "\n"
}

// fingerprint passes over the white space that editors and formatters change.
func fingerprint(text string) string {
	return fmt.Sprintf("%.4x", sha256.Sum256([]byte(strings.Join(strings.Fields(text), " "))))
}

// inspect goes by the last seal, since a project's skill may begin as a copy of ours.
func inspect(content []byte) (ours, edited bool) {
	lines := strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n")
	for i, line := range slices.Backward(lines) {
		if open, claimed, found := strings.Cut(line, sealWords); found && (open == "<!-- " || open == "# ") {
			rest := strings.Join(slices.Delete(lines, i, i+1), "\n")
			return true, strings.TrimRight(claimed, "-> \t\r") != fingerprint(rest)
		}
	}
	return false, false
}

// planFile makes a file hold text or, if that is "", removes it. A file that is
// not ours stays as it is, and one that was edited is backed up first.
func planFile(path, text string) ([]userfile.Change, error) {
	var edited bool
	change, err := userfile.Prepare(path, func(old []byte) ([]byte, error) {
		var ours bool
		switch ours, edited = inspect(old); {
		case old != nil && !ours, fingerprint(string(old)) == fingerprint(text):
			return old, nil
		case text == "":
			return nil, nil
		case bytes.Contains(old, []byte("\r\n")):
			return []byte(strings.ReplaceAll(text, "\n", "\r\n")), nil
		}
		return []byte(text), nil
	})
	switch {
	case err != nil || !change.Needed():
		return nil, err
	case edited:
		backup := userfile.Change{Path: path + "." + fingerprint(string(change.Before)) + ".bak", After: change.Before}
		return []userfile.Change{backup, change}, nil
	}
	return []userfile.Change{change}, nil
}
