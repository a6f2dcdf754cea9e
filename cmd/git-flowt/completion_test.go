package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/git-flowt/git-flowt/testrepo"
)

// askShell has a real shell, with git's own completion, complete $LINE.
var askShell = map[string]string{
	"bash": `. /usr/share/bash-completion/bash_completion; . /usr/share/bash-completion/completions/git; . ../git-flowt
		COMP_LINE=$LINE COMP_POINT=${#LINE}; read -ra COMP_WORDS <<<"$LINE"; [[ $LINE == *' ' ]] && COMP_WORDS+=('')
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); __git_wrap__git_main; echo "${COMPREPLY[@]}"`,
	"fish": `source ../git-flowt.fish; complete -C $LINE`,
	"zsh": `zmodload zsh/zpty; zpty shell zsh -fi
		zpty -w shell 'fpath=(.. $fpath); autoload compinit; compinit -uD; show() { print -r -- $BUFFER; exit }; zle -N show; bindkey -e "^X" show; PS1=$((6*7))ready'
		zpty -r shell ready '*42ready*'; zpty -wn shell "$LINE"$'\t\C-x'; zpty -r shell`,
}

func TestCompletionInRealShells(t *testing.T) {
	for shell, name := range map[string]string{"bash": "git-flowt", "zsh": "_git-flowt", "fish": "git-flowt.fish"} {
		t.Run(shell, func(t *testing.T) {
			if _, err := exec.LookPath(shell); err != nil {
				t.Skip(err)
			}
			c := newClones(t)
			repo := c.join("a").With("TERM=xterm")
			if shell == "bash" && repo.Try("test", "-f", "/usr/share/bash-completion/bash_completion").Code != 0 {
				t.Skip("bash-completion is not installed")
			}
			id := file(repo, "Retry: $(uploads)")
			c.At("").Write(testrepo.Files{name: repo.Flowt("completion", shell) + "\n"})
			for line, want := range map[string]string{
				"git flowt reo": "reopen", "git flowt show ": id[:7], "git flowt new x --blocked-by " + id[:4]: id[:7],
				"git flowt list --sta": "--stale", "git flowt new --kind ch": "chore", "git flowt runs sum": "summary",
			} {
				if got := repo.With("LINE="+line).Try(shell, "-c", askShell[shell]); !strings.Contains(got.Stdout, want) {
					t.Errorf("%q: want %q in %+v", line, want, got)
				}
			}
		})
	}
}
