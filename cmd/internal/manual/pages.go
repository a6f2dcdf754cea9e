package manual

import (
	"embed"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

// pages is the Markdown of docs/, which `make docs` bundles: Go embeds only
// what lies below the package.
//
//go:embed pages.txtar
var pages string

// Page is one page of the manual.
type Page struct {
	Topic string `json:"topic"`
	Title string `json:"title"`
	Text  string `json:"text,omitempty"`
}

// Pages returns the whole manual.
func Pages() []Page {
	var all []Page
	for _, file := range txtar.Parse([]byte(pages)).Files {
		_, text, _ := strings.Cut(string(file.Data), "# ")
		title, _, _ := strings.Cut(text, "\n")
		all = append(all, Page{Topic: strings.TrimSuffix(file.Name, ".md"), Title: title, Text: "# " + text})
	}
	return all
}

// Shells lists those that have a completion script.
var Shells = []string{"bash", "zsh", "fish"}

//go:embed completion
var completion embed.FS

// Completion returns a shell's completion script. Each only asks the program what could come next.
func Completion(shell string) (string, error) {
	script, err := completion.ReadFile("completion/" + shell)
	return string(script), err
}
