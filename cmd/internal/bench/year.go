//go:build unix

package main

import (
	"fmt"
	"log"
	"time"
)

// A busy year: forty writes on each working day.
const ticketsAYear, writesATicket = 2000, 5

// printYear compares the repository's size, and plain git commands in it, before and after.
func printYear(s *site) {
	commands := []string{"git status", "git log -20", "git log --all --oneline", "git fetch -q", "git clone -q --no-local --bare ../remote.git ../copy"}
	look := func() (packed string, times []time.Duration) {
		s.shell("git flowt sync && git gc -q --prune=now && git -C ../remote.git gc -q --prune=now")
		for _, command := range commands {
			var samples []time.Duration
			for range 15 {
				samples = append(samples, after("rm -rf ../copy", program(command))(s).time())
			}
			times = append(times, median(samples))
		}
		return s.shell("git count-objects -vH | sed -n 's/size-pack: //p'"), times
	}
	sizeBefore, before := look()

	log.Printf("Making %d writes", ticketsAYear*writesATicket)
	s.shell("git config --global --unset gc.auto && git config --global gc.autoDetach false")
	for i := range ticketsAYear {
		s.shell(fmt.Sprintf(`git flowt new '%s' --key y-%d --body '%s'
			git flowt plan y-%[2]d --boundary src --contract '%[1]s' --plan '%[3]s'
			git flowt approve y-%[2]d; git flowt comment y-%[2]d '%[1]s'; git flowt close y-%[2]d --as done
			test $((%[2]d %% 8)) != 0 || git gc --auto -q`, s.words(6), i, s.words(30))) // as a daily commit would
	}
	sizeAfter, later := look()

	fmt.Printf("The packed repository grew from %s to %s.\n\n| Command | After a year, times its time before |\n|---|--:|\n", sizeBefore, sizeAfter)
	for i, command := range commands {
		fmt.Printf("| `%s` | %.1f |\n", command, ratio(later[i], before[i]))
	}
}
