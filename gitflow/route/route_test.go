package route

import (
	"slices"
	"testing"

	"github.com/git-flowt/git-flowt/gitflow/pattern"
	"github.com/git-flowt/git-flowt/gitflow/policy"
)

var team = []policy.Role{
	{Name: "frontend", Paths: pattern.Set{"web/"}, Keywords: []string{"React", "ui", "화면", "画面", "café"}, Examples: []string{"add a settings dialog"}},
	{Name: "backend", Paths: pattern.Set{"*.go"}, Keywords: []string{"c++", "job queue", "база"}, Examples: []string{"데이터베이스 연결 오류", "ฐานข้อมูลช้า"}},
}

func ranked(text string, paths ...string) (names []string) {
	for _, m := range Rank(team, text, paths) {
		names = append(names, m.Role)
	}
	return names
}

func TestRankByText(t *testing.T) {
	for text, want := range map[string][]string{
		"port it to REACT":         {"frontend"},
		"ｒｅａｃｔ":                    {"frontend"},
		"react로 바꾸기":               {"frontend"},
		"로그인화면이 깨짐":                {"frontend"},
		"設定画面を直す":                  {"frontend"},
		"the cafe\u0301 page":      {"frontend"},
		"setting dialog":           {"frontend"},
		"drain the job\n queues":   {"backend"},
		"C++17 build":              {"backend"},
		"БАЗА недоступна":          {"backend"},
		"데이터베이스가 느림":               {"backend"},
		"แก้ฐานข้อมูล":             {"backend"},
		"job queue in C++, and UI": {"backend", "frontend"},
		"build a reactor guide":    nil,
		"add a uid":                nil,
	} {
		if got := ranked(text); !slices.Equal(got, want) {
			t.Errorf("%q goes to %v, want %v", text, got, want)
		}
	}
}

func TestAPathOutweighsWords(t *testing.T) {
	if got := ranked("react ui", "cmd/main.go"); !slices.Equal(got, []string{"backend", "frontend"}) {
		t.Errorf("got %v", got)
	}
}

func TestAFolderGoesToTheRoleThatOwnsItsFiles(t *testing.T) {
	roles := []policy.Role{{Name: "api", Paths: pattern.Set{"api/**"}}, {Name: "go", Paths: pattern.Set{"*.go"}}}
	for _, folder := range []string{"api", "api/"} {
		if got := Rank(roles, "", []string{folder}); len(got) != 1 || got[0].Role != "api" {
			t.Errorf("%s goes to %v", folder, got)
		}
	}
}

func TestPathsInLeavesOutParticles(t *testing.T) {
	got := PathsIn("cmd/main.go를 고치고 문서/안내 그리고 문서/안내.md에서")
	if want := []string{"cmd/main.go", "문서/안내", "문서/안내.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzAKeywordMatchesItself(f *testing.F) {
	f.Add("화면")
	f.Add("a.b")
	f.Fuzz(func(t *testing.T, keyword string) {
		matches := Rank([]policy.Role{{Keywords: []string{keyword}, Examples: []string{keyword}}}, keyword, PathsIn(keyword))
		if (len(matches) == 1) != (fold(keyword) != "") {
			t.Errorf("%q: %v", keyword, matches)
		}
	})
}
