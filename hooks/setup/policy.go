package setup

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"

	"github.com/git-flowt/git-flowt/gitflow"
	"github.com/git-flowt/git-flowt/gitflow/fault"
	"github.com/git-flowt/git-flowt/gitflow/generated"
	"github.com/git-flowt/git-flowt/gitflow/git"
	"github.com/git-flowt/git-flowt/gitflow/policy"
	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// refuseGenerated keeps a set-up out of a folder that the next build wipes.
func refuseGenerated(ctx context.Context, flow *gitflow.Flow) error {
	project, err := flow.Project()
	dir := flow.Repo.Prefix
	if err != nil || dir == "" {
		return err
	}
	file := path.Join(dir, policy.FileName)
	ignored, err := flow.Repo.Ignored(ctx, []string{path.Join(dir, "README")})
	if err != nil {
		return err
	}
	marked, err := flow.Repo.Attribute(ctx, generated.Attribute, git.InWorkingTree, []string{file})
	if len(ignored) > 0 || marked[file] || project.GeneratorOf(file) != nil || generated.InOutputFolder(file) {
		return fault.Refuse("generated", "%s is a generated or ignored folder, so nothing is set up from there", dir).
			Try("git -C %s flowt init", usertext.Quote(flow.Repo.Root))
	}
	return err
}

func planPolicy(ctx context.Context, flow *gitflow.Flow, r Request) (userfile.Change, error) {
	dir := flow.Repo.Prefix
	if !r.Project {
		// In a clone whose projects are all nested, the top needs no policy.
		project, found, err := flow.Policy(dir)
		if err != nil {
			return userfile.Change{}, err
		}
		if dir = project.Dir; !found {
			if committed, err := flow.Repo.Run(ctx, "ls-files", "--", ":(glob)**/"+policy.FileName); committed != "" || err != nil {
				return userfile.Change{}, err
			}
		}
	}
	return userfile.Prepare(flow.Repo.Path(path.Join(dir, policy.FileName)), func(old []byte) ([]byte, error) {
		if old == nil {
			text, err := starter(ctx, flow, dir, r.Trunk)
			return []byte(text), err
		}
		if project, _, _ := flow.Policy(dir); !r.Trunk || len(project.Protected) == 0 {
			return old, nil
		}
		const unprotected = "protected = []"
		if stated := regexp.MustCompile(`(?im)^[ \t]*protected\s*=\s*\[[^]]*]`); stated.Match(old) {
			return stated.ReplaceAll(old, []byte(unprotected)), nil
		}
		return append([]byte(unprotected+"\n"), old...), nil
	})
}

func starter(ctx context.Context, flow *gitflow.Flow, dir string, trunk bool) (string, error) {
	project := os.DirFS(flow.Repo.Path(dir))
	mentions, err := git.Cmd{Dir: flow.Repo.Path(dir), Args: []string{"grep", "-lIiz", "-e", "generated"}}.Records(ctx, "\x00")
	if git.Exited(err, 1) {
		err = nil
	}
	return policy.Starter(project, trunk, policy.ProposeGenerators(project, mentions)), err
}

func isStarter(ctx context.Context, flow *gitflow.Flow, dir, text string) bool {
	return slices.ContainsFunc([]bool{false, true}, func(trunk bool) bool {
		written, err := starter(ctx, flow, dir, trunk)
		return err == nil && written == text
	})
}
