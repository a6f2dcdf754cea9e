package git

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// AttributesFile is what the files that give paths their attributes are called.
const AttributesFile = ".gitattributes"

// Sources of attributes, beside the id of a commit.
const (
	InWorkingTree = ""
	InIndex       = ":0"
)

// Attribute returns, for each of the paths that sets it, whether a boolean
// attribute is on. The attribute files are read from source.
func (r *Repo) Attribute(ctx context.Context, name, source string, paths []string) (map[string]bool, error) {
	files := FilesAbove(paths, AttributesFile)
	contents, err := r.readFrom(source, files)
	private, _ := os.ReadFile(filepath.Join(r.CommonDir, "info", "attributes"))
	// Most repositories never mention it, and are spared the call.
	if err != nil || !slices.ContainsFunc(append(contents, private), func(text []byte) bool { return bytes.Contains(text, []byte(name)) }) {
		return nil, err
	}

	// Before git 2.40 check-attr cannot read a commit, and it always reads the
	// whole index. So it gets a folder that has only these files.
	dir, err := os.MkdirTemp("", "flowt-attributes-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for i, file := range files {
		if contents[i] == nil || !filepath.IsLocal(file) {
			continue
		}
		file = filepath.Join(dir, file)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, contents[i], 0o600)); err != nil {
			return nil, err
		}
	}
	fields, err := Cmd{Dir: dir, Args: []string{"check-attr", "-z", "--stdin", name}}.
		With("GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+dir, r.noIndex()).
		Feed(paths, "\x00").Records(ctx, "\x00")
	if err != nil {
		return nil, err
	}
	values := map[string]bool{}
	for answer := range slices.Chunk(fields, 3) {
		if value := answer[2]; value != "unspecified" {
			values[answer[0]] = value != "unset" && value != "false"
		}
	}
	return values, nil
}

// FilesAbove returns where a file of the given name would lie in each folder that leads to one of the paths.
func FilesAbove(paths []string, name string) []string {
	var files []string
	seen := map[string]bool{}
	for _, dir := range paths {
		for dir = path.Dir(dir); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			files = append(files, path.Join(dir, name))
		}
	}
	return files
}

// readFrom returns each file's content, or nil where source has no such file.
func (r *Repo) readFrom(source string, files []string) ([][]byte, error) {
	names, contents := make([]string, len(files)), make([][]byte, len(files))
	for i, file := range files {
		if names[i] = source + ":" + file; source == InWorkingTree {
			contents[i], _ = os.ReadFile(r.Path(file))
		}
	}
	if source == InWorkingTree {
		return contents, nil
	}
	return r.Read(names...)
}
