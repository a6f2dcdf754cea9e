package shellguard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
		return func(s *shell, words []string, _ string) { s.remove(usage("").parse(words).operands...) }
	case "cp":
		return func(s *shell, words []string, _ string) { s.copyFiles(words) }
	case "mv":
		return (*shell).move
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

func (s *shell) write(words ...string) {
	for _, word := range words {
		if path, ok := s.locate(word); ok && !isDevice(path) && !s.isFolder(path) {
			s.Writes = append(s.Writes, Write{Path: path})
		}
	}
}

func (s *shell) remove(words ...string) {
	for _, word := range words {
		path, ok := s.locate(word)
		if !ok {
			continue
		}
		if exists(path) {
			s.Writes = append(s.Writes, Write{Path: path, Removes: true})
			continue
		}
		// What the command both creates and removes leaves no trace.
		below := path + string(filepath.Separator)
		s.Writes = slices.DeleteFunc(s.Writes, func(w Write) bool { return w.Path == path || strings.HasPrefix(w.Path, below) })
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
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

func (s *shell) move(words []string, _ string) { s.remove(s.copyFiles(words)...) }

// copyFiles notes what cp or mv creates, and returns the sources.
func (s *shell) copyFiles(words []string) (sources []string) {
	args := usage("-t --target-directory -S --suffix").parse(words)
	sources, target := args.operands, args.value("-t", "--target-directory")
	into := target != ""
	if !into {
		if len(sources) < 2 {
			return nil
		}
		sources, target = sources[:len(sources)-1], sources[len(sources)-1]
	}
	destination, ok := s.locate(target)
	if !ok {
		return sources
	}
	into = into || s.isFolder(destination) && !args.has("-T", "--no-target-directory")
	for _, source := range sources {
		if into {
			s.copyTo(filepath.Join(destination, filepath.Base(source)), source)
		} else {
			s.copyTo(destination, source)
		}
	}
	return sources
}

// copyTo notes a copy of a file, or of the files in a folder.
func (s *shell) copyTo(destination, source string) {
	from, ok := s.locate(source)
	if !ok || !s.isFolder(from) {
		s.write(destination)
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
	// BSD's -i takes its suffix as a word of its own, which is mostly empty.
	if i := slices.Index(words, "-i"); i >= 0 && i+1 < len(words) && slices.Contains([]string{"", ".bak", ".orig", ".old", ".tmp"}, words[i+1]) {
		words = slices.Delete(slices.Clone(words), i+1, i+2)
	}
	switch args := usage("-e --expression -f --file -l -i?").parse(words); {
	case !args.has("-i", "--in-place"):
	case args.has("-e", "--expression", "-f", "--file"):
		s.write(args.operands...)
	default:
		s.write(args.after(1)...)
	}
}

func (s *shell) perl(words []string, _ string) {
	if args := usage("-e -E -I -i? -M? -m? -F? -x?").leading(words); args.has("-i") && args.has("-e", "-E") {
		s.write(args.operands...)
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
