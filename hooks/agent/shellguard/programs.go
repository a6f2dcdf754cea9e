package shellguard

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// program notes the effects of one call.
type program func(s *shell, args []string, stdin string)

// programFor returns nil for a program that has no plain effects.
func programFor(word string) program {
	name := strings.TrimSuffix(filepath.Base(word), ".exe")
	if reader := writerFor(name); reader != nil {
		return reader
	}
	switch name {
	case "git":
		return (*shell).git
	case "git-flowt":
		return (*shell).flowt
	case "gh":
		return (*shell).gh
	case "cd":
		return (*shell).cd
	case "pushd":
		return (*shell).pushd
	case "popd":
		return (*shell).popd
	case "trap":
		return (*shell).trap
	case "read", "unset":
		return (*shell).forget
	case "sh", "bash", "zsh", "dash", "ksh":
		return (*shell).subshell
	case "eval":
		return func(s *shell, args []string, _ string) { s.script(strings.Join(args, " ")) }
	case "env":
		return wrapper("-u --unset -C --chdir", 0)
	case "sudo", "doas":
		return wrapper("-u --user -g --group -p --prompt -D --chdir", 0)
	case "timeout":
		return wrapper("-k --kill-after -s --signal", 1)
	case "nice", "ionice", "stdbuf", "exec", "time", "nohup", "setsid":
		return wrapper("-n --adjustment -c -i -o -e -a -f --format", 0)
	case "flock":
		return wrapper("-w --wait --timeout -E", 1)
	case "uv", "poetry", "pipenv", "bundle", "mise":
		return runner(0)
	case "direnv":
		return runner(1)
	case "command", "builtin":
		return (*shell).command
	case "xargs":
		return (*shell).xargs
	}
	return nil
}

func (s *shell) execute(words []string, stdin string) {
	if len(words) == 0 {
		return
	}
	if read := programFor(words[0]); read != nil {
		read(s, words[1:], stdin)
	}
}

func (s *shell) cd(words []string, _ string) {
	target := cmp.Or(usage("").leading(words).operand(0), s.vars["HOME"])
	if target == "-" {
		target = s.vars["OLDPWD"]
	}
	s.changeDir(target)
}

func (s *shell) changeDir(target string) {
	dir, _ := s.locate(target)
	s.vars["OLDPWD"], s.vars["PWD"] = s.vars["PWD"], cmp.Or(dir, unknown)
}

// pushd keeps the folders to return to in a variable, a line each, so that they are as certain as any other.
func (s *shell) pushd(words []string, stdin string) {
	s.vars["DIRSTACK"] = s.vars["PWD"] + "\n" + s.vars["DIRSTACK"]
	s.cd(words, stdin)
}

func (s *shell) popd([]string, string) {
	dir, rest, _ := strings.Cut(s.vars["DIRSTACK"], "\n")
	s.vars["DIRSTACK"] = rest
	s.changeDir(dir)
}

func (s *shell) forget(names []string, _ string) {
	for _, name := range names {
		s.vars[name] = unknown
	}
}

func (s *shell) subshell(words []string, stdin string) {
	switch args := usage("-o -O --rcfile").leading(words); {
	case args.has("-n"): // it only checks the syntax
	case args.has("-c"):
		s.fork().script(args.operand(0))
	case len(args.operands) == 0, args.has("-s"):
		s.fork().script(stdin)
	}
}

// wrapper is a program that runs another, named after its flags, some operands and any NAME=VALUE.
func wrapper(flags usage, operands int) program {
	return func(s *shell, words []string, stdin string) {
		args, child := flags.leading(words), s.fork()
		if dir := args.value("--chdir", "-C", "-D"); dir != "" {
			child.changeDir(dir)
		}
		for words = args.after(operands); len(words) > 0 && strings.Contains(words[0], "="); words = words[1:] {
			name, value, _ := strings.Cut(words[0], "=")
			child.vars[name] = value
		}
		child.execute(words, stdin)
	}
}

// runner is a tool that runs a program in a project's environment. Its flags, which may name another folder, hide the call.
func runner(operands int) program {
	return func(s *shell, words []string, stdin string) {
		if len(words) <= operands || words[0] != "run" && words[0] != "exec" {
			return
		}
		if args := usage("").leading(words[1+operands:]); len(args.flags) == len(args.flags["--"]) {
			s.fork().execute(args.operands, stdin)
		}
	}
}

func (s *shell) command(words []string, stdin string) {
	if args := usage("").leading(words); !args.has("-v", "-V") {
		s.execute(args.operands, stdin)
	}
}

func (s *shell) xargs(words []string, _ string) {
	args := usage("-a -d -E -I -i? -L -n -P -s").leading(words)
	call := slices.Clone(args.operands)
	if !args.has("-I", "-i", "--replace") {
		s.fork().execute(append(call, unknown), "")
		return
	}
	for i, word := range call {
		call[i] = strings.ReplaceAll(word, cmp.Or(args.value("-I", "-i", "--replace"), "{}"), unknown)
	}
	s.fork().execute(call, "")
}

func (s *shell) gh(words []string, _ string) {
	args := usage("-R --repo -H --head -B --base -t --title -b --body -F --body-file").parse(words)
	creates := args.operand(0) == "pr" && (args.operand(1) == "create" || args.operand(1) == "new")
	// After a switch of branch, there is no telling which one it is for.
	if creates && !s.ChangesTicket && !args.has("--help", "-h", "--dry-run") {
		s.act(CreateRequest, args.value("--head", "-H"))
	}
}
