package hooks

import (
	"fmt"
	"os"
	"runtime"

	"github.com/git-flowt/git-flowt/gitflow/usertext"
	"github.com/git-flowt/git-flowt/hooks/userfile"
)

// Lines returns the shell lines that call git-flowt from the named hook and
// leave its arguments and input for whatever follows. fallback, if given, is
// where the binary is when the PATH lacks it, as it does in some git clients.
func Lines(name, fallback string) string {
	body := "flowt=git-flowt\n"
	if fallback != "" {
		body += `command -v "$flowt" >/dev/null 2>&1 || flowt=` + usertext.Quote(fallback) + "\n"
	}
	call := fmt.Sprintf(`"$flowt" hook %s "$@"`, name)
	if name == PrePush || name == PostRewrite {
		call = withStdinKept(call)
	} else {
		call += " || exit\n"
	}
	body += `if command -v "$flowt" >/dev/null 2>&1; then` + "\n" + call
	// One warning for each commit or push is enough.
	if name == PreCommit || name == PrePush {
		body += "else\necho 'flowt: warning: git-flowt is not installed, so its rules are not checked' >&2\n"
	}
	return userfile.Comment.Wrap(body + "fi\n")
}

// withStdinKept runs a command on the hook's input and then puts that input back.
func withStdinKept(command string) string {
	return `flowt_input=$(cat)
printf '%s\n' "$flowt_input" | ` + command + ` || exit
[ -z "$flowt_input" ] || exec <<FLOWT
$flowt_input
FLOWT
`
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}
