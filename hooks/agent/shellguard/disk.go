package shellguard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func (s *shell) write(words ...string) {
	for _, word := range words {
		if path, ok := s.locate(word); ok && !isDevice(path) && !s.isFolder(path) {
			s.Writes = append(s.Writes, Write{Path: path})
			delete(s.movedFrom, path) // moving it back no longer undoes anything
		}
	}
}

func (s *shell) remove(words ...string) {
	for _, word := range words {
		if path, ok := s.locate(word); exists(path) {
			s.Writes = append(s.Writes, Write{Path: path, Removes: true})
		} else if ok {
			s.unwrite(path) // what the command both creates and removes leaves no trace
		}
	}
}

// writesSoFar counts a look through many of them, as readDir counts a long listing, towards the limit on statements.
func (s *shell) writesSoFar() []Write {
	s.statements += len(s.Writes) / 500
	return s.Writes
}

// unwrite forgets the changes at and below a path.
func (s *shell) unwrite(path string) {
	below := path + string(filepath.Separator)
	s.Writes = slices.DeleteFunc(s.writesSoFar(), func(w Write) bool { return w.Path == path || strings.HasPrefix(w.Path, below) })
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// willExist is true also of a file that the command has created so far.
func (s *shell) willExist(path string) bool {
	return exists(path) || slices.Contains(s.writesSoFar(), Write{Path: path})
}

// isDevice is true of a path such as /dev/stdout, which leads somewhere else for every process.
func isDevice(path string) bool {
	dir := filepath.Dir(path)
	return dir == "/dev" || dir == "/dev/fd" || strings.HasPrefix(path, "/proc/")
}

func (s *shell) isFolder(path string) bool {
	info, err := os.Stat(path)
	return s.made[path] || err == nil && info.IsDir()
}

// isRealFolder is false of a link to one.
func isRealFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

// readDir lists a folder for a pattern to match, with the files that the command has created in it so far.
func (s *shell) readDir(dir string) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	dir = filepath.Clean(dir)
	for _, write := range s.writesSoFar() {
		if filepath.Dir(write.Path) == dir && !exists(write.Path) {
			entries, err = append(entries, newFile(filepath.Base(write.Path))), nil
		}
	}
	s.statements += len(entries) / 20
	return entries, err
}

// newFile is the name of a file that is not on the disk yet.
type newFile string

func (f newFile) Name() string             { return string(f) }
func (newFile) IsDir() bool                { return false }
func (newFile) Type() fs.FileMode          { return 0 }
func (newFile) Info() (fs.FileInfo, error) { return nil, fs.ErrNotExist }
