package main

import (
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A sample is what one run took. CPU time includes the processes that it started.
type sample struct{ wall, cpu time.Duration }

// A trial makes one run ready, and times only the run.
type trial func() sample

// A row compares some work with a baseline.
type row struct {
	name, against  string
	work, baseline trial
	limit          float64 // on the ratio of the medians; 0 if the row is only for information
	slow           bool
	// judge, if set, takes the place of limit.
	judge func(median time.Duration) (verdict string)
}

// measure runs the rows in rounds, so that a busy moment hits them all alike. The
// first round fills the caches, and is not counted.
func (b *bench) measure(out io.Writer, rows []row) {
	works, baselines := make([][]sample, len(rows)), make([][]sample, len(rows))
	for round := 0; round <= b.runs; round++ {
		for i, r := range rows {
			if r.slow && round > (b.runs+2)/3 {
				continue
			}
			if round%2 == 0 {
				works[i] = append(works[i], r.work())
			}
			if baselines[i] = append(baselines[i], r.baseline()); round%2 == 1 {
				works[i] = append(works[i], r.work())
			}
		}
	}
	for i, r := range rows {
		r.print(out, median(works[i][1:]), median(baselines[i][1:]))
	}
}

func median(samples []sample) sample {
	var walls, cpus []time.Duration
	for _, s := range samples {
		walls, cpus = append(walls, s.wall), append(cpus, s.cpu)
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return sample{walls[len(walls)/2], cpus[len(cpus)/2]}
}

func printHeader(out io.Writer, u *user) {
	version := strings.TrimSpace(u.run(u.home, "git", "--version"))
	fmt.Fprintf(out, "%s/%s, %d cores, %s, %s\n\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), version, runtime.Version())
	fmt.Fprintln(out, "| Work | ms (CPU) | Baseline | ms (CPU) | Ratio | Target |\n|---|--:|---|--:|--:|---|")
}

func (r row) print(out io.Writer, work, baseline sample) {
	ratio, target := float64(work.wall)/float64(baseline.wall), "none"
	if r.judge != nil {
		target = r.judge(work.wall)
	} else if r.limit > 0 {
		target = fmt.Sprintf("%g: %s", r.limit, verdict(ratio <= r.limit))
	}
	fmt.Fprintf(out, "| %s | %s | %s | %s | %.2f | %s |\n", r.name, work, r.against, baseline, ratio, target)
}

func (s sample) String() string {
	if s.cpu == 0 {
		return fmt.Sprintf("%.1f", s.wall.Seconds()*1000)
	}
	return fmt.Sprintf("%.1f (%.1f)", s.wall.Seconds()*1000, s.cpu.Seconds()*1000)
}

func verdict(holds bool) string {
	if holds {
		return "holds"
	}
	return "**missed**"
}
