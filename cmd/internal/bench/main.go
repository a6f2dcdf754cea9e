//go:build unix

// Command bench times the built binary as whole processes, beside git and its
// peers, and prints each figure as a ratio with its target met or missed.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-flowt/git-flowt/testrepo"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) > 2 && os.Args[1] == peakCommand {
		printPeak(os.Args[2:])
		return
	}
	binary := flag.String("binary", "bin/git-flowt", "the build to time")
	sizes := flag.String("sizes", "100,1000,100000", "how many tickets, files, commits and runs each repository has")
	seed := flag.Uint64("seed", rand.Uint64N(1e6), "the seed of the inputs")
	only := flag.String("only", "", "time only the scenarios whose names match this regular expression")
	keep := flag.Bool("keep", false, "keep the repositories, to profile in")
	year := flag.Bool("year", false, "show instead what a year of ticket commits does to a repository")
	flag.Parse()

	dir := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "flowt-bench-"))))
	if *keep {
		log.Println("The repositories are in", dir)
	} else {
		defer os.RemoveAll(dir)
	}
	// Users run an installed copy, which starts sooner than a file that the linker has just written.
	bin := filepath.Join(dir, "bin")
	check(os.Mkdir(bin, 0o755))
	check(os.WriteFile(filepath.Join(bin, "git-flowt"), must(os.ReadFile(*binary)), 0o755))
	check(os.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH")))
	scratch := place{dir: dir, env: must(testrepo.Environment(dir))}

	if *year {
		printYear(newSite(scratch, usualSize, *seed))
		return
	}
	var sites []*site
	for size := range strings.SplitSeq(*sizes, ",") {
		sites = append(sites, newSite(scratch, must(strconv.Atoi(size)), *seed))
	}
	for _, s := range sites {
		defer s.owner.end()
	}
	wanted := regexp.MustCompile(*only)
	fmt.Printf("%s, seed %d\n", scratch.shell("git version"), *seed)
	report := newReport(sites)
	for _, s := range slices.DeleteFunc(scenarios(), func(s scenario) bool { return !wanted.MatchString(s.name) }) {
		report.add(s, measure(s, sites))
	}
	report.finish()
}

// A benchmark that cannot run has nothing to report, so any failure ends it.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
