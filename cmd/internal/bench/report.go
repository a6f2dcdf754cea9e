//go:build unix

package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// usualSize is the size that the others are compared with.
const usualSize = 1000

// report prints a Markdown table, a row as soon as it is measured.
type report struct {
	sizes       []int
	gs          []time.Duration
	met, missed int
}

func newReport(sites []*site) *report {
	r := new(report)
	head, rule := "| Scenario, in G |", "|---|"
	for _, s := range sites {
		r.sizes = append(r.sizes, s.size)
		head, rule = fmt.Sprintf("%s %d |", head, s.size), rule+"--:|"
	}
	fmt.Printf("\n%s Peak MB | Targets |\n%s--:|---|\n", head, rule)
	return r
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func (r *report) add(sc scenario, results []result) {
	if len(results) == 0 {
		return
	}
	cells, peak := make([]string, len(r.sizes)), 0
	for _, result := range results {
		cells[slices.Index(r.sizes, result.size)] = fmt.Sprintf("%.1f", ratio(result.took, result.g))
		r.gs, peak = append(r.gs, result.g), max(peak, result.peak)
	}
	// Above the usual size, what is to stay flat is held to its growth instead.
	held := slices.DeleteFunc(slices.Clone(results), func(r result) bool { return sc.flat && r.size > usualSize })
	var verdicts []string
	for i, t := range sc.targets {
		verdicts = append(verdicts, r.compare(t, i, held))
	}
	usual := slices.IndexFunc(results, func(r result) bool { return r.size == usualSize })
	if largest := results[len(results)-1]; usual >= 0 && largest.size > usualSize {
		growth := ratio(largest.took, results[usual].took)
		if sc.flat {
			verdicts = append(verdicts, r.judge(growth <= 1.5, "grows %.2f× ≤ 1.5", growth))
		} else if sc.linear {
			verdicts = append(verdicts, r.judge(growth <= 1.5*float64(largest.size)/usualSize, "linear"))
		}
	}
	if sc.memory > 0 && peak > 0 {
		verdicts = append(verdicts, r.judge(peak <= sc.memory, "≤ %d MB", sc.memory))
	}
	fmt.Printf("| %s | %s | %s | %s |\n", sc.name, strings.Join(cells, " | "), strings.TrimPrefix(fmt.Sprint(peak), "0"),
		strings.Join(slices.DeleteFunc(verdicts, func(v string) bool { return v == "" }), "; "))
}

// compare holds the worst of the sizes to a target.
func (r *report) compare(t target, i int, results []result) string {
	var worst float64
	var asked bool
	for _, result := range results {
		asked = asked || t.only == 0 || t.only == result.size
		if result.compared[i] > 0 {
			worst = max(worst, ratio(result.took, result.compared[i]))
		}
	}
	switch {
	case !asked:
		return ""
	case worst == 0:
		return t.name + " is not installed"
	case t.run == nil:
		return r.judge(worst <= t.limit, "≤ %g G", t.limit)
	case t.limit <= 0.1:
		return r.judge(worst <= t.limit, "%.0f× faster than %s ≥ %.0f", 1/worst, t.name, 1/t.limit)
	}
	return r.judge(worst <= t.limit, "%.2f× %s ≤ %g", worst, t.name, t.limit)
}

func (r *report) judge(met bool, format string, args ...any) string {
	if met {
		r.met++
		return fmt.Sprintf(format+" met", args...)
	}
	r.missed++
	return fmt.Sprintf(format+" **missed**", args...)
}

func (r *report) finish() {
	fmt.Printf("\nG, one `git rev-parse --git-dir`, took %s. Targets: %d met, %d missed.\n", median(r.gs).Round(10*time.Microsecond), r.met, r.missed)
}
