package main

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

const (
	bareCommit = "git commit, no hooks"
	smallLog   = megabyte / 10
)

// newWorkedProject returns a project whose agent has a past of about size bytes.
func (b *bench) newWorkedProject(recorded bool, size int) *project {
	p := b.newProject(recorded)
	if !recorded {
		size = min(size, chapterSize) // the same files; nothing reads the log
	}
	p.growLog(size)
	return p
}

// turnByAgent times the commit that the agent makes after one turn.
func (p *project) turnByAgent() sample {
	p.nextSecond()
	p.turn()
	defer p.wantRecorded()
	return p.agentCommit()
}

// turnByPerson times the commit that a person makes after one turn of the agent.
func (p *project) turnByPerson() sample {
	p.nextSecond()
	p.turn()
	defer p.wantRecorded()
	return p.commit()
}

// byHand times a commit of a person's own lines, in a file that no agent touched.
func (p *project) byHand() sample {
	p.nextSecond()
	path := sourcePath(projectFiles - 1)
	p.write(path, p.read(path)+p.functions(2))
	return p.commit()
}

func commitRows(b *bench) (rows []row) {
	for _, size := range []int{smallLog, 4 * megabyte, 40 * megabyte, 400 * megabyte} {
		rows = append(rows, row{
			name: fmt.Sprintf("Commit after one turn, %g MB session", float64(size)/megabyte), work: b.newWorkedProject(true, size).turnByAgent,
			against: bareCommit, baseline: b.newWorkedProject(false, size).turnByAgent, limit: 3.3,
		})
	}
	return append(rows, row{
		name: "The same, 0.1 MB, committed by a person", work: b.newWorkedProject(true, smallLog).turnByPerson,
		against: bareCommit, baseline: b.newWorkedProject(false, smallLog).turnByPerson, limit: 3.3,
	})
}

// besideUsual compares a commit in p with one in a project that has nothing special.
func (b *bench) besideUsual(name string, p *project) row {
	return row{
		name: name, work: p.turnByAgent,
		against: "the same without them", baseline: b.newWorkedProject(true, smallLog).turnByAgent, limit: 1.2,
	}
}

func sessionRows(b *bench) (rows []row) {
	for _, c := range crowds {
		p := b.newWorkedProject(true, smallLog)
		c.gather(p)
		rows = append(rows, b.besideUsual("Commit beside 5,000 "+c.name, p))
	}
	return rows
}

func noteRows(b *bench) []row {
	p := b.newWorkedProject(true, smallLog)
	var stream strings.Builder
	note := p.git("notes", "--ref=ctx", "list", "HEAD")
	stream.WriteString("commit refs/notes/ctx\ncommitter Dev <dev@example.com> 1700000000 +0000\ndata 0\nfrom refs/notes/ctx^0\n")
	for n := range 100_000 {
		id := fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, n)))
		fmt.Fprintf(&stream, "M 100644 %s %s/%s/%s\n", strings.TrimSpace(note), id[:2], id[2:4], id[4:]) // git's own depth for so many
	}
	load := p.command(p.dir, "git", "fast-import", "--quiet")
	load.Stdin = strings.NewReader(stream.String())
	timed(load)
	return []row{b.besideUsual("Commit beside 100,000 notes", p)}
}

func idleRows(b *bench) []row {
	beside := func(name string, p *project, limit float64) row {
		return row{name: name, work: p.byHand, against: bareCommit, baseline: b.newProject(false).byHand, limit: limit}
	}
	crowded := func(c crowd, limit float64) row {
		p := b.newWorkedProject(true, smallLog)
		c.gather(p)
		return beside("The same beside 5,000 "+c.name, p, limit)
	}
	return []row{
		beside("Commit with no agent's log on disk", b.newProject(true), 2.1),
		beside("Commit with yesterday's session in this project", b.newWorkedProject(true, smallLog), 2.1),
		crowded(crowds[0], 0),
		crowded(crowds[2], 4),
	}
}
