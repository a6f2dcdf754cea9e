package runs

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestMask(t *testing.T) {
	// Put together here, so that no scanner takes this file for a leak.
	filler := strings.Repeat("x", 24)
	for _, c := range []struct{ before, secret, after string }{
		{"use ", "ghp_" + filler, "."},
		{"토큰은", "github_pat_" + filler + "_" + filler, "입니다"},
		{"(", "sk-ant-api03-" + filler, ")"},
		{"", "sk_live_" + filler, ""},
		{"", "xoxb-123-" + filler, ""},
		{"", "glpat-" + filler, ""},
		{"", "npm_" + filler, ""},
		{"", "AIza" + filler, ""},
		{"id ", "AKIA" + strings.Repeat("A", 16), ""},
		{"", "eyJ" + filler + "." + filler + "." + filler, " expired"},
		{"key:\n", "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----", "\nthanks"},
		{"", "-----BEGIN PRIVATE KEY-----\ncut short", ""},
		{"postgres://app:", "p@ss", "@db/app"},
		{"Authorization: Basic ", "dXNlcjpwYXNz", ""},
		{"with Bearer ", filler, ""},
		{"DB_PASSWORD=", "swordfish", " make run"},
		{"DB_PASS=", "swordfish", " make run"},
		{"MYSQL_PWD=", "swordfish", ""},
		{"?access_token=", "abc", "&page=2"},
		{`{"apiKey": `, `"two words"`, "}"},
		{"my password is ", "hunter22", " ok"},
		{"db:\r\n  password: ", "swordfish", "\r\n  port: 5432"},
		{"SECRET_KEY_BASE=", "0123abcd", ""},
		{"curl -u ada:", "swordfish", " localhost"},
		{"secret: ", "s3cr3t!", ""},
		{"login --token ", "0123abcd", ""},
		{"it is ", "q7Zp2LmX9vRt4KbN8wYc3HdF6jSg1AeU", ""},
	} {
		if got, want := Mask(c.before+c.secret+c.after), c.before+masked+c.after; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, text := range []string{
		"revert 4eaa7eb2c41e9a077b20d5f31c2ac41e9a077b20 and 123e4567-e89b-12d3-a456-426614174000",
		"see src/components/UserProfile2/SettingsDialogContainer.tsx and TestUploadRetriesAfterA503FromTheProxy",
		"the token is expired; password: required; if token == nil; a task-runner-configuration-file",
		"https://example.com:8080/a@b and git@example.com:a/b.git",
	} {
		if got := Mask(text); got != text {
			t.Errorf("harmless text became %q", got)
		}
	}
}

func TestCutLeavesNoHalfToken(t *testing.T) {
	token := "ghp_" + strings.Repeat("Q", 36)
	padding := strings.Repeat(" ", MaxText-10)
	var log Log
	for range 5 {
		must(log.Write([]byte(token + padding)))
	}
	for _, kept := range []string{keepStart(padding + token), keepEnd(log.String())} {
		if strings.Contains(kept, "Q") || !strings.Contains(kept, cutMark) {
			t.Errorf("kept %q", strings.TrimSpace(kept))
		}
	}
}

func FuzzMask(f *testing.F) {
	f.Add("token=", "\xff")
	f.Add("Bearer ", "://a:b@")
	f.Fuzz(func(t *testing.T, before, after string) {
		body := strings.Repeat("Q", 36)
		if kept := keepStart(before + " ghp_" + body + " " + after); strings.Contains(kept, "_"+body) || !utf8.ValidString(kept) {
			t.Errorf("kept %q", kept)
		}
	})
}
