package git

import "strings"

// ref is the full name that a ref leads to, and its commit.
type ref struct{ name, tip string }

// askRefs returns arguments that make `git rev-parse` print refs. For REF...REF
// it prints the full name twice and then the merge base, which is the commit: no
// other form gives both. It stops quietly at the first ref that is absent.
func askRefs(refs []string) []string {
	args := []string{"--revs-only", "--symbolic-full-name"}
	for _, name := range refs {
		args = append(args, name+"..."+name)
	}
	return args
}

// parseRefs leaves out the refs about which git said nothing.
func parseRefs(asked, lines []string) map[string]ref {
	refs := map[string]ref{}
	for _, name := range asked {
		if len(lines) == 0 {
			refs[name] = ref{}
		}
		if len(lines) < 3 || !strings.HasPrefix(lines[2], "^") {
			break
		}
		refs[name], lines = ref{name: lines[0], tip: lines[2][1:]}, lines[3:]
	}
	return refs
}

// Tips is Resolve for a reader to whom the refs as they stood when the
// repository was opened will do. If Open read them all, it takes no process.
func (r *Repo) Tips(refs ...string) ([]string, error) {
	tips := make([]string, len(refs))
	for i, name := range refs {
		known, ok := r.opened[name]
		if !ok {
			return r.Resolve(refs...)
		}
		tips[i] = known.tip
	}
	return tips, nil
}
