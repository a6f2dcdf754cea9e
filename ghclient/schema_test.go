package ghclient

import (
	goast "go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// operations finds every query and mutation among the package's constants, so
// that a new one cannot be left off a list.
func operations(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("*.go")
	if err != nil {
		t.Fatal(err)
	}
	positions := token.NewFileSet()
	var files []*goast.File
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			file, err := parser.ParseFile(positions, name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
	}
	// Constants need no imports, so the errors about those do not matter.
	checked, _ := (&types.Config{Error: func(error) {}}).Check("ghclient", positions, files, nil)
	found := map[string]string{}
	for _, name := range checked.Scope().Names() {
		if c, ok := checked.Scope().Lookup(name).(*types.Const); ok && (strings.HasSuffix(name, "Query") || strings.HasSuffix(name, "Mutation")) {
			found[name] = constant.StringVal(c.Val())
		}
	}
	return found
}

func TestOperationsFitGitHubsSchema(t *testing.T) {
	path := os.Getenv("FLOWT_TEST_GITHUB_SCHEMA")
	if path == "" {
		t.Skip("FLOWT_TEST_GITHUB_SCHEMA does not name schema.graphql from npm's @octokit/graphql-schema")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	// GitHub deprecates fields in ways that GraphQL has since forbidden.
	lenient := "directive @outmoded(reason: String) on FIELD_DEFINITION | ENUM_VALUE | ARGUMENT_DEFINITION | INPUT_FIELD_DEFINITION\n" +
		strings.ReplaceAll(string(text), "@deprecated", "@outmoded")
	schema, err := gqlparser.LoadSchema(&ast.Source{Name: path, Input: lenient})
	if err != nil {
		t.Fatal(err)
	}
	found := operations(t)
	if found["searchQuery"] != searchQuery {
		t.Fatal("the search for operations is broken")
	}
	for name, operation := range found {
		if _, errs := gqlparser.LoadQueryWithRules(schema, operation, nil); len(errs) > 0 {
			t.Errorf("%s: %v", name, errs)
		}
	}
}
