package main

import (
	"bufio"
	"fmt"
	"io"
	"time"
)

const (
	screenLines = 50
	// firstScreenTime is the target for a transcript of any size.
	firstScreenTime = 100 * time.Millisecond
)

func transcriptRows(b *bench) []row {
	p := b.newPatientProject()
	p.turn()
	for range 2500 {
		p.agent.Prompt("And what about the " + p.word() + "?")
		p.agent.Say(p.functions(10))
	}
	p.commit()
	p.ctx("attach", "HEAD", p.agent.ID)
	return []row{p.firstScreenRow(""), p.clone().firstScreenRow(", packed in a fresh clone")}
}

// clone returns a fresh clone of the project, with its notes.
func (p *project) clone() *project {
	clone := *p
	clone.dir += "-clone"
	p.git("clone", "--quiet", "--no-local", ".", clone.dir)
	clone.git("fetch", "--quiet", "--keep", "origin", "refs/notes/ctx:refs/notes/ctx")
	return &clone
}

func (p *project) firstScreenRow(where string) row {
	size := float64(len(p.git("notes", "--ref=ctx", "show"))) / megabyte
	return row{
		name: fmt.Sprintf("First screen of ctx show, %.0f MB note%s", size, where), work: p.firstScreen("ctx", "show", "HEAD"),
		against: "git notes show", baseline: p.firstScreen("git", "notes", "--ref=ctx", "show"),
		judge: within(firstScreenTime),
	}
}

// firstScreen times a command until it has printed a screen of lines.
func (p *project) firstScreen(program string, args ...string) trial {
	return func() sample {
		cmd := p.command(p.dir, program, args...)
		out := bufio.NewReader(must(cmd.StdoutPipe()))
		start := time.Now()
		check(cmd.Start())
		for range screenLines {
			must(out.ReadString('\n'))
		}
		took := time.Since(start)
		must(io.Copy(io.Discard, out))
		check(cmd.Wait())
		return sample{wall: took}
	}
}
