package main

import (
	"fmt"
	"strings"
)

// scaleRows compare each piece of work with a tenth of it.
func scaleRows(b *bench) []row {
	tenfold := func(name string, size int, prepare func(*bench, int) trial) row {
		return row{name: name, work: prepare(b, size), against: "a tenth of it", baseline: prepare(b, size/10), limit: 12, slow: true}
	}
	long, short := b.newLongHistory(500), b.newLongHistory(50)
	over := func(args ...string) row {
		return row{
			name: "ctx " + strings.Join(args[:len(args)-1], " ") + " of 500 commits", work: long.trial("ctx", args...),
			against: "a tenth of it", baseline: short.trial("ctx", args...), limit: 12, slow: true,
		}
	}
	return []row{
		tenfold("Commit of a 100,000-line file of repeated lines", 100_000, longFileCommit),
		tenfold("ctx blame of that file", 100_000, longFileBlame),
		tenfold("Commit of 5,000 files", 5000, wideCommit),
		over("log", "start..HEAD"),
		over("summary", "start..HEAD"),
	}
}

// newPatientProject returns a project in which ctx finishes its work before git
// returns, however long it takes.
func (b *bench) newPatientProject() *project {
	p := b.newProject(true)
	p.git("config", "ctx.deadline", "5m")
	p.git("config", "gc.auto", "0") // it would go on in the background
	return p
}

func (p *project) commitLongFile(lines int) (path string, took sample) {
	p.nextSecond()
	p.turns++
	path = fmt.Sprintf("table%d.txt", p.turns)
	p.agent.Prompt("Write the table.")
	p.agent.Write(path, strings.Repeat("row {\n\tzero\n\tzero\n}\n", lines/4))
	defer p.wantRecorded()
	return path, p.agentCommit()
}

func longFileCommit(b *bench, lines int) trial {
	p := b.newPatientProject()
	return func() sample {
		_, took := p.commitLongFile(lines)
		return took
	}
}

func longFileBlame(b *bench, lines int) trial {
	p := b.newPatientProject()
	path, _ := p.commitLongFile(lines)
	p.wantBlamed(path)
	return p.trial("ctx", "blame", path)
}

func wideCommit(b *bench, files int) trial {
	p := b.newPatientProject()
	return func() sample {
		p.nextSecond()
		p.agent.Prompt("Write a handler for each route.")
		for i := range files {
			p.agent.Write(fmt.Sprintf("routes/group%d/route%d.go", i/100, i), p.functions(1))
		}
		defer p.wantRecorded()
		return p.agentCommit()
	}
}

func (b *bench) newLongHistory(commits int) *project {
	p := b.newPatientProject()
	p.git("tag", "start")
	for range commits {
		p.turn()
		p.commit()
	}
	p.wantRecorded()
	return p
}
