package shellguard

import (
	"cmp"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/hooks/agent/patch"
)

// writerFor returns the programs whose arguments name the files they change.
func writerFor(name string) program {
	switch name {
	case "tee":
		return writesOperands("")
	case "truncate":
		return writesOperands("-r --reference -s --size")
	case "touch":
		return (*shell).touch
	case "rm", "unlink":
		return (*shell).rm
	case "cp":
		return (*shell).cp
	case "mv":
		return (*shell).mv
	case "mkdir":
		return (*shell).mkdir
	case "sed", "gsed":
		return (*shell).sed
	case "perl":
		return (*shell).perl
	case "dd":
		return (*shell).dd
	case "apply_patch", "applypatch":
		return (*shell).applyPatch
	}
	return nil
}

func writesOperands(flags usage) program {
	return func(s *shell, words []string, _ string) { s.write(flags.parse(words).operands...) }
}

// touch changes nothing that git sees in a file that is there.
func (s *shell) touch(words []string, _ string) {
	args := usage("-d --date -r --reference -t").parse(words)
	for _, word := range args.operands {
		if path, _ := s.locate(word); !exists(path) && !args.has("-c", "--no-create") {
			s.write(word)
		}
	}
}

func (s *shell) mkdir(words []string, _ string) {
	for _, word := range usage("-m --mode").parse(words).operands {
		for path, ok := s.locate(word); ok && !s.made[path]; path = filepath.Dir(path) {
			s.made[path] = true
		}
	}
}

// mktemp stands in a name for the one that the program would choose.
func (s *shell) mktemp(words []string) string {
	args := usage("-p --suffix").parse(words)
	dir := cmp.Or(args.value("-p", "--tmpdir"), os.TempDir())
	if template := args.operand(0); template != "" && !args.has("-t", "-p", "--tmpdir") {
		dir = filepath.Dir(template)
	}
	if !filepath.IsAbs(dir) {
		return unknown
	}
	path := filepath.Join(dir, "tmp.XXXXXX"+strconv.Itoa(s.statements))
	s.made[path] = args.has("-d", "--directory")
	return path
}

func (s *shell) rm(words []string, _ string) {
	args := usage("").parse(words)
	for _, word := range args.operands {
		if path, _ := s.locate(word); args.has("-r", "-R", "--recursive") || !isRealFolder(path) {
			s.remove(word)
		}
	}
}

const copyUsage usage = "-t --target-directory -S --suffix"

func (s *shell) cp(words []string, _ string) {
	args := copyUsage.parse(words)
	for source, destination := range s.destinations(args) {
		if args.has("-r", "-R", "-a", "--recursive", "--archive") {
			s.copyTree(destination, source)
		} else if from, _ := s.locate(source); !s.isFolder(from) {
			s.write(destination)
			s.putAside(from, destination)
		}
	}
}

// putAside notes a copy or a move from which a file can be put back as it is on the disk.
func (s *shell) putAside(from, destination string) {
	if destination != "" && !exists(destination) && !slices.Contains(s.writesSoFar(), Write{Path: from}) {
		s.movedFrom[destination] = from
	}
}

func (s *shell) mv(words []string, _ string) {
	for source, destination := range s.destinations(copyUsage.parse(words)) {
		from, _ := s.locate(source)
		if destination != "" && s.movedFrom[from] == destination {
			// What is put aside and then put back has not changed.
			s.unwrite(from)
			s.unwrite(destination)
			continue
		}
		s.copyTree(destination, source)
		s.putAside(from, destination)
		s.remove(source)
	}
}

// destinations yields each source of cp or mv with the path that it gets, or "" if that cannot be told.
func (s *shell) destinations(args arguments) iter.Seq2[string, string] {
	sources, target := args.operands, args.value("-t", "--target-directory")
	into := target != ""
	if !into && len(sources) > 0 {
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	return func(yield func(string, string) bool) {
		for _, source := range sources {
			destination, ok := s.locate(target)
			from, _ := s.locate(source)
			isFolder := s.isFolder(destination) || strings.HasSuffix(target, "/") && !s.isFolder(from)
			if ok && (into || isFolder && !args.has("-T", "--no-target-directory")) && s.movedFrom[from] != destination {
				destination = filepath.Join(destination, filepath.Base(source))
			}
			if (!args.has("-n", "--no-clobber") || !exists(destination)) && !yield(source, destination) {
				return
			}
		}
	}
}

// copyTree notes a copy of a file, or of the files in a folder.
func (s *shell) copyTree(destination, source string) {
	from, _ := s.locate(source)
	if destination == "" || !s.isFolder(from) {
		// A source that is yet to be built may be a folder, whose files cannot be told. An extension says that it is none.
		if s.willExist(from) || exists(destination) || strings.LastIndexByte(filepath.Base(destination), '.') > 0 {
			s.write(destination)
		}
		return
	}
	limit := len(s.Writes) + maxFiles
	_ = fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || len(s.Writes) >= limit {
			return fs.SkipAll
		}
		if !entry.IsDir() {
			s.write(filepath.Join(destination, name))
		}
		return nil
	})
}

func (s *shell) sed(words []string, _ string) {
	switch args := usage("-e --expression -f --file -l -i?").parse(words); {
	case !args.has("-i", "--in-place"):
	case args.has("-e", "--expression", "-f", "--file"):
		s.rewrite(args.operands)
	default:
		s.rewrite(args.after(1))
	}
}

func (s *shell) perl(words []string, _ string) {
	if args := usage("-e -E -I -i? -M? -m? -F? -x?").leading(words); args.has("-i") && args.has("-e", "-E") {
		s.rewrite(args.operands)
	}
}

// rewrite notes edits in place. They create no file, so any other word, such as the suffix after BSD's sed -i, is none.
func (s *shell) rewrite(words []string) {
	for _, word := range words {
		if path, _ := s.locate(word); s.willExist(path) {
			s.write(path)
		}
	}
}

func (s *shell) dd(words []string, _ string) {
	for _, word := range words {
		if output, ok := strings.CutPrefix(word, "of="); ok {
			s.write(output)
		}
	}
}

func (s *shell) applyPatch(words []string, stdin string) {
	for _, file := range patch.Files(strings.Join(words, "\n") + stdin) {
		if file.Removed {
			s.remove(file.Path)
		} else {
			s.write(file.Path)
		}
	}
}
