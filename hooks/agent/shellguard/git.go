package shellguard

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/guard"
)

const commitUsage usage = "-m --message -F --file -C --reuse-message -c --reedit-message -t --template " +
	"--author --date --fixup --squash --trailer --cleanup -u? -S?"

func (s *shell) git(words []string, stdin string) {
	global := usage("-C -c --git-dir --work-tree --namespace --config-env").leading(words)
	s, words = s.fork(), global.after(1)
	for _, dir := range global.flags["-C"] {
		s.changeDir(cmp.Or(dir, "."))
	}
	settings := slices.Concat(global.flags["-c"], global.flags["--config-env"])
	switch global.operand(0) {
	case "flowt":
		s.flowt(words, stdin)
	case "commit":
		if args := commitUsage.parse(words); !args.has("--dry-run", "--help", "-h") {
			s.runHooks(settings, args, "-n")
			s.act(Commit, "")
		}
	case "merge", "am", "cherry-pick", "revert":
		s.runHooks(settings, usage("-m --message -F --file").parse(words))
	case "pull":
		args := usage("").parse(words)
		s.runHooks(settings, args)
		s.fetch(args)
	case "rebase":
		args := usage("-x --exec").parse(words)
		s.runHooks(settings, args)
		for _, script := range slices.Concat(args.flags["-x"], args.flags["--exec"]) {
			s.script(script)
		}
	case "switch", "checkout":
		s.ChangesTicket = s.ChangesTicket || !slices.Contains(words, "--")
	case "push":
		s.push(settings, usage("-o --push-option --repo --receive-pack --exec").parse(words))
	case "fetch":
		s.fetch(usage("").parse(words))
	case "config":
		s.config(usage("-f --file --type --default --comment").parse(words))
	case "notes":
		s.notes(settings, usage("--ref -m --message -F --file -C -c").parse(words))
	case "update-ref":
		if ref := usage("-m").parse(words).operand(0); isTicketRef(ref) {
			s.act(WriteNotes, ref)
		}
	case "rm":
		if args := usage("").parse(words); !args.has("--cached", "-n", "--dry-run") {
			s.remove(args.operands...)
		}
	case "mv":
		if !usage("").parse(words).has("-n", "--dry-run") {
			s.mv(words, stdin)
		}
	}
}

// runHooks notes whatever would keep a git command from running its hooks.
func (s *shell) runHooks(settings []string, args arguments, shortFlags ...string) {
	// A file that is put aside just for this, such as a hook, is missed even if it comes back.
	clear(s.movedFrom)
	// Git takes any prefix of a flag that is unambiguous.
	cause := args.which(append(shortFlags, "--no-verify", "--no-verif", "--no-veri")...)
	for _, setting := range settings {
		if key, _, _ := strings.Cut(setting, "="); steersHooks(key) {
			cause = key
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.vars)) {
		if silencesHooks(name, s.vars[name]) {
			cause = name + "=" + s.vars[name]
		}
	}
	if cause != "" {
		s.act(SkipHooks, cause)
	}
}

func steersHooks(key string) bool {
	key = strings.ToLower(key)
	return key == "core.hookspath" || key == "flowt.binary" || strings.HasPrefix(key, "hook.")
}

// silencesHooks knows the variables of git and of the hook managers.
func silencesHooks(name, value string) bool {
	switch name {
	case "HUSKY", "LEFTHOOK":
		return value == "0" || value == "false"
	case "SKIP", "LEFTHOOK_EXCLUDE":
		return strings.Contains(value, "flowt")
	case "GIT_CONFIG_PARAMETERS":
		return strings.Contains(strings.ToLower(value), "core.hookspath")
	}
	return strings.HasPrefix(name, "GIT_CONFIG_KEY_") && steersHooks(value)
}

func (s *shell) config(args arguments) {
	key, changes := args.operand(0), len(args.operands) > 1 || args.has("--unset", "--unset-all", "--remove-section")
	if key == "set" || key == "unset" || key == "remove-section" {
		key = args.operand(1)
	}
	if changes && steersHooks(key) && !args.has("--get", "--get-all", "--get-regexp") {
		s.act(SkipHooks, key)
	}
}

func (s *shell) push(settings []string, args arguments) {
	if args.has("-n", "--dry-run", "--help", "-h") {
		return
	}
	s.runHooks(settings, args)
	force := args.which("--force", "-f", "--mirror")
	for _, refspec := range args.after(1) {
		if strings.HasPrefix(refspec, "+") {
			force = refspec
		}
		from, to, mapped := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if !mapped {
			to = from
		}
		// Publishing the tickets as they are, without force, loses nothing.
		if isTicketRef(to) && (from != to || force != "" || args.has("-d", "--delete", "--force-with-lease")) {
			s.act(WriteNotes, to)
		}
	}
	if force != "" {
		s.act(ForcePush, force)
	}
}

func (s *shell) fetch(args arguments) {
	for _, refspec := range args.operands {
		if _, to, _ := strings.Cut(refspec, ":"); isTicketRef(to) && !args.has("--dry-run") {
			s.act(WriteNotes, to)
		}
	}
}

func (s *shell) notes(settings []string, args arguments) {
	var configured string
	for _, setting := range settings {
		if key, value, _ := strings.Cut(setting, "="); strings.EqualFold(key, "core.notesRef") {
			configured = value
		}
	}
	ref := cmp.Or(args.value("--ref"), s.vars["GIT_NOTES_REF"], configured)
	ref = "refs/notes/" + strings.TrimPrefix(strings.TrimPrefix(ref, "refs/"), "notes/")
	reads := slices.Contains([]string{"", "list", "show", "get-ref"}, args.operand(0)) || args.has("-n", "--dry-run")
	if isTicketRef(ref) && !reads {
		s.act(WriteNotes, ref)
	}
}

func isTicketRef(ref string) bool {
	return ref == gitflow.NotesRef || ref == "refs/notes/*" || strings.HasPrefix(ref, "refs/flowt/")
}

func (s *shell) flowt(words []string, stdin string) {
	global := usage("-C").leading(words)
	s = s.fork()
	for _, dir := range global.flags["-C"] {
		s.changeDir(dir)
	}
	args := usage("-C --reason --ticket").parse(global.after(1))
	switch command := global.operand(0); {
	case global.has("--help", "-h") || args.has("--help", "-h", "--dry-run"):
	case command == "approve", command == "hook" && args.operand(1) == "prompt":
		s.act(Approve, "")
	case command == "waive" && !strings.EqualFold(args.operand(0), guard.RuleTogether):
		s.act(Waive, args.operand(0))
	case command == "uninstall", command == "adapter" && args.operand(0) == "remove":
		s.act(Uninstall, "")
	case command == "commit":
		s.runHooks(nil, commitUsage.parse(global.after(1)), "-n")
	case command == "run" && args.has("--"):
		s.execute(words[slices.Index(words, "--")+1:], stdin)
	case command == "start", command == "plan", command == "edit", command == "reopen":
		s.ChangesTicket = true
	}
}
