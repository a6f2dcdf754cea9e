package git

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// Sources of attributes, beside the id of a commit.
const (
	InWorkingTree = ""
	InIndex       = ":"
)

// Attribute returns, for each of the paths that sets it, whether a boolean
// attribute is on. The .gitattributes files are read from source.
func (r *Repo) Attribute(ctx context.Context, name, source string, paths []string) (map[string]bool, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	check := r.Command("check-attr", "-z", "--stdin", name).Feed(paths, "\x00")
	if source != InWorkingTree {
		check.Args = append(check.Args, "--cached")
	}
	if source != InWorkingTree && source != InIndex {
		// Before git 2.40 check-attr cannot read a commit, so it gets an index of just those files.
		dir, err := os.MkdirTemp("", "flowt-attributes-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		index := "GIT_INDEX_FILE=" + filepath.Join(dir, "index")
		if err := r.indexAttributeFiles(ctx, index, source, paths); err != nil {
			return nil, err
		}
		check = check.With(index)
	}

	fields, err := check.Records(ctx, "\x00")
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

func (r *Repo) indexAttributeFiles(ctx context.Context, index, commit string, paths []string) error {
	var files, names []string
	seen := map[string]bool{}
	for _, dir := range paths {
		for dir = path.Dir(dir); !seen[dir]; dir = path.Dir(dir) {
			seen[dir] = true
			file := path.Join(dir, ".gitattributes")
			files, names = append(files, file), append(names, commit+":"+file)
		}
	}
	blobs, err := r.Resolve(names...)
	var entries []string
	for i, blob := range blobs {
		if blob != "" {
			entries = append(entries, ModeFile+" "+blob+"\t"+files[i])
		}
	}
	if len(entries) > 0 {
		_, err = r.Command("-c", "core.splitIndex=false", "update-index", "-z", "--index-info").With(index).Feed(entries, "\x00").Output(ctx)
	}
	return err
}
