package git

import (
	"context"
	"strings"
)

// IndexFiles maps each path in the index to its blob.
func (r *Repo) IndexFiles(ctx context.Context) (map[string]string, error) {
	entries, err := r.Command("ls-files", "--stage", "-z").Records(ctx, "\x00")
	blobs := make(map[string]string, len(entries))
	for _, entry := range entries {
		meta, path, _ := strings.Cut(entry, "\t")
		blobs[path] = strings.Fields(meta)[1]
	}
	return blobs, err
}

// WorkingFiles lists the tracked files and the untracked ones that are not ignored.
func (r *Repo) WorkingFiles(ctx context.Context, pathspecs ...string) ([]string, error) {
	args := []string{"ls-files", "--cached", "--others", "--exclude-standard", "--deduplicate", "-z", "--"}
	return r.Command(append(args, pathspecs...)...).Records(ctx, "\x00")
}

// HashFiles returns the blob id that each file below root would get if it were
// added here, line-end conversion and other filters included.
func (r *Repo) HashFiles(ctx context.Context, root string, paths []string) (map[string]string, error) {
	quoted := make([]string, len(paths))
	for i, path := range paths {
		quoted[i] = `"` + quoteC.Replace(path) + `"`
	}
	hash := Cmd{Dir: root, Args: []string{"-c", "core.safecrlf=false", "hash-object", "--stdin-paths"}}.
		With("GIT_DIR="+r.GitDir, "GIT_WORK_TREE="+root, "GIT_INDEX_FILE="+r.indexFile)
	ids, err := hash.Feed(quoted, "\n").Records(ctx, "\n")
	blobs := make(map[string]string, len(ids))
	for i, id := range ids {
		blobs[paths[i]] = id
	}
	return blobs, err
}

var quoteC = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
