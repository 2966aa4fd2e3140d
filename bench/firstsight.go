package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The targets for a log that ctx has never seen.
const (
	leastSpeed = 400 // MB/s
	mostMemory = 64  // MB
)

func firstSightRows(b *bench) []row {
	p := b.newWorkedProject(true, 1000*megabyte)
	p.git("config", "ctx.deadline", "5m") // or the commit would be queued
	peak := 0
	return []row{{
		name: "Commit on first sight of a 1 GB log", against: "reading the file", slow: true,
		work: func() sample {
			check(os.RemoveAll(filepath.Join(p.dir, ".git", "ctx", "cache")))
			p.turn()
			p.git("add", "--all")
			out, took := timed(p.command(p.dir, must(os.Executable()), peakMemoryMode, "git", "commit", "--quiet", "--message=Check the totals"))
			peak = max(peak, must(strconv.Atoi(strings.TrimSpace(out))))
			p.wantRecorded()
			return took
		},
		baseline: func() sample {
			start := time.Now()
			file := must(os.Open(p.agent.Log))
			must(io.CopyBuffer(struct{ io.Writer }{io.Discard}, struct{ io.Reader }{file}, make([]byte, 128<<10)))
			check(file.Close())
			return sample{wall: time.Since(start)}
		},
		judge: func(median time.Duration) string {
			speed := float64(p.logSize()) / megabyte / median.Seconds()
			text := fmt.Sprintf("%d MB/s: %s, with %.0f", leastSpeed, verdict(speed >= leastSpeed), speed)
			if peak == 0 {
				return text
			}
			return fmt.Sprintf("%s. %d MB of memory: %s, with %d", text, mostMemory, verdict(peak < mostMemory*megabyte), peak/megabyte)
		},
	}}
}

// peakMemoryMode has this program run a command, and print the most bytes that one
// of its processes held. It takes a fresh process, because Linux counts a parent's
// peak against its child.
const peakMemoryMode = "-peak-memory"

func printPeakMemory(command []string) {
	cmd := exec.Command(command[0], command[1:]...)
	timed(cmd)
	fmt.Println(peakMemory(cmd.ProcessState))
}
