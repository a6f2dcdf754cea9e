//go:build unix

package main

import (
	"slices"
	"time"
)

// step prepares one timed run, which it returns. nil means that it cannot be had here.
type step func(s *site) timed

type timed interface{ time() time.Duration }

// scenario is something to time, and what to hold it to.
type scenario struct {
	name string
	run  step
	// less is git's own share, which is taken off.
	less    step
	targets []target
	// flat asks for at most 1.5 times the time at 1,000 tickets, at any size.
	flat bool
	// linear asks for time that grows at most 1.5 times as fast as the size.
	linear bool
	memory int // the most it may hold, in MB; 0 for no target
	// only, if set, is the one size at which it is timed.
	only int
}

// target is at most limit times the time of another step, less that one's own share.
type target struct {
	name      string
	limit     float64
	run, less step
	only      int
}

// result is one scenario at one size.
type result struct {
	size     int
	took, g  time.Duration
	compared []time.Duration // for each target; 0 where it could not be had
	peak     int
}

const (
	mostRounds  = 101
	leastRounds = 2
	// budget is for each size of a scenario that has a target; the others get less.
	budget = 2 * time.Second
)

// measure times the scenario and its yardsticks in turns, at every size, so
// that a change in the machine's load falls on all of them alike.
func measure(sc scenario, sites []*site) []result {
	sites = slices.DeleteFunc(slices.Clone(sites), func(s *site) bool { return sc.only != 0 && s.size != sc.only })
	samples := make([][][]time.Duration, len(sites)) // by site, then: G, the scenario, each target
	allowed := budget * time.Duration(len(sites))
	if len(sc.targets) == 0 && !sc.flat {
		allowed /= 5
	}
	var began time.Time
	for round := 0; round <= leastRounds+1 || round <= mostRounds && time.Since(began) < allowed; round++ {
		if round == leastRounds+1 {
			began = time.Now()
		}
		for i, s := range sites {
			times := sc.turn(s, round)
			if round == 0 { // it warms the caches
				samples[i] = make([][]time.Duration, len(times))
				continue
			}
			for j, took := range times {
				if took != 0 {
					samples[i][j] = append(samples[i][j], took)
				}
			}
		}
	}

	results := make([]result, len(sites))
	for i, s := range sites {
		results[i] = result{size: s.size, g: median(samples[i][0]), took: median(samples[i][1])}
		for _, times := range samples[i][2:] {
			results[i].compared = append(results[i].compared, median(times))
		}
		if c, ok := sc.run(s).(call); ok {
			results[i].peak = c.peak()
		}
	}
	return results
}

// turn times G, the scenario and each of its targets once.
func (sc scenario) turn(s *site, round int) []time.Duration {
	net(s, oneGitCall, nil) // after a heavy peer the first is slow, which would flatter us
	times := []time.Duration{net(s, oneGitCall, nil), net(s, sc.run, sc.less)}
	for _, t := range sc.targets {
		var took time.Duration
		switch {
		case t.only != 0 && t.only != s.size:
		case t.run == nil:
			took = times[0]
		case t.limit > 0.1 || round <= leastRounds: // a peer that takes a second needs fewer turns
			took = net(s, t.run, t.less)
		}
		times = append(times, took)
	}
	return times
}

func net(s *site, run, less step) time.Duration {
	timed := run(s)
	if timed == nil {
		return 0
	}
	took := timed.time()
	if less != nil {
		took -= less(s).time()
	}
	return took
}

func median(times []time.Duration) time.Duration {
	if len(times) == 0 {
		return 0
	}
	slices.Sort(times)
	return times[len(times)/2]
}
