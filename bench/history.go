package main

import (
	"fmt"
	"strings"
)

const historyLength = 50

func rebaseRows(b *bench) []row {
	return []row{{
		name: "Rebase of 50 commits", work: rebaseTrial(b.newProject(true)),
		against: "git rebase, no hooks", baseline: rebaseTrial(b.newProject(false)), limit: 2.5, slow: true,
	}}
}

// rebaseTrial moves a branch of the agent's commits onto a main that has moved on.
func rebaseTrial(p *project) trial {
	p.git("switch", "--quiet", "--create", "topic")
	for range historyLength {
		p.turn()
		p.commit()
	}
	return func() sample {
		p.git("switch", "--quiet", "main")
		p.write("CHANGES", p.functions(1))
		p.commit()
		p.git("switch", "--quiet", "topic")
		defer p.wantRecorded()
		return p.time("git", "rebase", "--quiet", "main")
	}
}

func blameRows(b *bench) []row {
	const path = "totals.go"
	p := b.newProject(true)
	p.agent.Write(path, endMark)
	for range historyLength {
		p.turn()
		p.agent.Edit(path, endMark, p.functions(1000/historyLength/functionLines)+endMark)
		p.commit()
	}
	p.wantBlamed(path)
	return []row{{
		name: "ctx blame of 1,000 lines from 50 commits", work: p.trial("ctx", "blame", path),
		against: "git blame", baseline: p.trial("git", "blame", path), limit: 2.5,
	}}
}

func (p *project) trial(program string, args ...string) trial {
	return func() sample { return p.time(program, args...) }
}

func (p *project) wantBlamed(path string) {
	if !strings.Contains(p.ctx("blame", "--json", "--", path), p.agent.ID) {
		check(fmt.Errorf("ctx blame credits no line of %s in %s", path, p.dir))
	}
}
