package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// objectReader is one `git cat-file` that answers every question about refs
// and objects, so the number of processes does not grow with the work.
type objectReader struct {
	*process
	out *bufio.Reader
}

func newObjectReader(ctx context.Context, dir string) *objectReader {
	// With --buffer git reads up to "flush" before it answers, so neither side can block the other.
	return &objectReader{process: Cmd{Dir: dir, Args: []string{"cat-file", "--batch-command", "--buffer", "-z"}}.standBy(ctx)}
}

// Warm gets git ready to serve objects while the caller does something else.
func (r *Repo) Warm() { r.objects.warm() }

// ask sends one command for each name, and calls answer for those that exist.
func (o *objectReader) ask(command string, names []string, answer func(i int, id string, size int) error) error {
	if len(names) == 0 {
		return nil
	}
	if err := o.ready(); err != nil {
		return err
	}
	if o.out == nil {
		o.out = bufio.NewReaderSize(o.stdout, 32<<10)
	}
	var request bytes.Buffer
	for _, name := range names {
		request.WriteString(command + " " + name + "\x00")
	}
	request.WriteString("flush\x00")
	_, err := o.stdin.Write(request.Bytes())
	for i := 0; i < len(names) && err == nil; i++ {
		var id string
		var size int
		if id, size, err = o.header(names[i]); err == nil && id != "" {
			err = answer(i, id, size)
		}
	}
	if err != nil {
		return cmp.Or(o.end(), fmt.Errorf("git cat-file: %w", err))
	}
	return nil
}

// header reads "ID TYPE SIZE", or the name followed by why it is not there.
func (o *objectReader) header(name string) (id string, size int, err error) {
	line, err := o.out.ReadString('\n')
	if fields := strings.Fields(line); len(fields) == 3 && IsID(fields[0]) {
		if size, convErr := strconv.Atoi(fields[2]); convErr == nil {
			return fields[0], size, err
		}
	}
	for range strings.Count(name, "\n") {
		_, err = o.out.ReadString('\n')
	}
	return "", 0, err
}

// IsID reports whether s is a full object id.
func IsID(s string) bool {
	return (len(s) == 40 || len(s) == 64) && strings.Trim(s, "0123456789abcdef") == ""
}

// Resolve returns the id of each named object, or "" where there is none.
func (r *Repo) Resolve(names ...string) ([]string, error) {
	ids := make([]string, len(names))
	return ids, r.objects.ask("info", names, func(i int, id string, _ int) error {
		ids[i] = id
		return nil
	})
}

// Read returns the content of each named object, or nil where there is none.
func (r *Repo) Read(names ...string) ([][]byte, error) { return r.ReadStart(-1, names...) }

// ReadStart is Read that keeps at most limit bytes of each object.
func (r *Repo) ReadStart(limit int, names ...string) ([][]byte, error) {
	contents := make([][]byte, len(names))
	return contents, r.objects.ask("contents", names, func(i int, _ string, size int) error {
		keep := size
		if limit >= 0 {
			keep = min(size, limit)
		}
		contents[i] = make([]byte, keep)
		_, err := io.ReadFull(r.objects.out, contents[i])
		if err == nil {
			_, err = r.objects.out.Discard(size - keep + 1)
		}
		return err
	})
}

// ReadAll returns objects by id, and fails if any is absent.
func (r *Repo) ReadAll(ids []string) (map[string][]byte, error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	contents, err := r.Read(ids...)
	if err != nil {
		return nil, err
	}
	byID := make(map[string][]byte, len(ids))
	for i, id := range ids {
		if contents[i] == nil {
			return nil, fmt.Errorf("object %s is missing from the repository", id)
		}
		byID[id] = contents[i]
	}
	return byID, nil
}
