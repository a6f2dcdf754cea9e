// Package patch reads the multi-file patches that some coding agents edit with.
package patch

import "strings"

// File is one path that a patch changes, as the patch spells it.
type File struct {
	Path    string
	Removed bool
}

// Files returns every path that a patch names, with both ends of a move. Text
// that is no patch names none.
func Files(text string) []File {
	_, body, _ := strings.Cut(text, "*** Begin Patch")
	var files []File
	var inUpdate bool
	for line := range strings.Lines(body) {
		// Inside an update, an indented line is the file's own text.
		if !inUpdate {
			line = strings.TrimSpace(line)
		}
		header, path, _ := strings.Cut(line, ": ")
		if path = strings.TrimSpace(path); path == "" {
			continue
		}
		switch header {
		case "*** Add File":
			files, inUpdate = append(files, File{Path: path}), false
		case "*** Delete File":
			files, inUpdate = append(files, File{Path: path, Removed: true}), false
		case "*** Update File", "*** Move to":
			files, inUpdate = append(files, File{Path: path}), true
		}
	}
	return files
}
