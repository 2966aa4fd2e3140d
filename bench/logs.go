package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

const (
	megabyte = 1_000_000
	day      = 24 * time.Hour
	// chapterSize is how much of a long log is played out. The rest is copies.
	chapterSize = 4 * megabyte
)

// growLog gives the agent a past of about size bytes, and commits its work. It
// ends yesterday.
func (p *project) growLog(size int) {
	clock := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
	p.agent.Now = func() time.Time {
		clock = clock.Add(5 * time.Second)
		return clock
	}
	for p.turn(); p.logSize() < min(size, chapterSize); {
		p.turn()
	}
	p.agent.Now = time.Now
	chapter := string(must(os.ReadFile(p.agent.Log)))
	file := must(os.Create(p.agent.Log))
	log := bufio.NewWriter(file)
	for age := max(1, size/chapterSize); age > 0; age-- {
		date := time.Now().UTC().AddDate(0, 0, -age).Format(time.DateOnly)
		text := strings.ReplaceAll(chapter, `"timestamp":"2000-01-01`, `"timestamp":"`+date)
		for _, id := range []string{`"uuid":"`, `"toolu_`, `"msg_`} {
			text = strings.ReplaceAll(text, id, fmt.Sprintf("%s%d-", id, age))
		}
		must(log.WriteString(text))
	}
	check(errors.Join(log.Flush(), file.Sync(), file.Close()))
	backdate(p.agent.Log, day)
	p.git("config", "ctx.deadline", "5m") // first sight has a row of its own
	p.commit()
	p.git("config", "--unset", "ctx.deadline")
}

func (p *project) logSize() int { return int(must(os.Stat(p.agent.Log)).Size()) }

// A crowd is many sessions that have nothing to do with the commits.
type crowd struct {
	name string
	// add writes the log of one session that started in dir, and returns its path.
	add      func(home, dir, id string, when time.Time) string
	projects int // over which they are spread; 0 puts them in the one that is measured
}

const crowdSize = 5000

var crowds = []crowd{
	{"Claude Code sessions in 500 other projects", addClaudeCode, 500},
	{"Claude Code sessions in this project", addClaudeCode, 0},
	{"Codex sessions in 500 other projects", addCodex, 500},
	{"Copilot sessions in 500 other projects", addCopilot, 500},
	{"Gemini sessions in 500 other projects", addGemini, 500},
}

// gather spreads the sessions over the last 30 days, in which ctx cannot rule them
// out by age.
func (c crowd) gather(p *project) {
	for n := 1; n <= crowdSize; n++ {
		dir, age := p.dir, time.Hour+time.Duration(n)*(29*day/crowdSize)
		if c.projects > 0 {
			dir = filepath.Join(p.home, "work", fmt.Sprint("other", n%c.projects))
		}
		backdate(c.add(p.home, dir, sessionID(n), time.Now().Add(-age).UTC()), age)
	}
}

func addClaudeCode(home, dir, id string, when time.Time) string {
	session := agentsim.New(home, dir, id)
	session.Now = func() time.Time { return when }
	session.Prompt("What does this project do?")
	session.Say("It is a shop.")
	check(session.Err())
	return session.Log
}

func addCodex(home, dir, id string, when time.Time) string {
	path := filepath.Join(home, ".codex", "sessions", when.Format("2006/01/02/rollout-2006-01-02T15-04-05-")+id+".jsonl")
	writeFile(path, fmt.Sprintf(`{"timestamp":%q,"type":"session_meta","payload":{"id":%q,"cwd":%q,"base_instructions":{}}}`+"\n",
		when.Format(time.RFC3339), id, dir))
	return path
}

func addCopilot(home, dir, id string, when time.Time) string {
	folder := filepath.Join(home, ".copilot", "session-state", id)
	writeFile(filepath.Join(folder, "workspace.yaml"), fmt.Sprintf("id: %s\ncwd: %s\n", id, dir))
	path := filepath.Join(folder, "events.jsonl")
	writeFile(path, fmt.Sprintf(`{"type":"session.start","timestamp":%q,"data":{"sessionId":%q}}`+"\n", when.Format(time.RFC3339), id))
	return path
}

func addGemini(home, dir, id string, when time.Time) string {
	folder := filepath.Join(home, ".gemini", "tmp", filepath.Base(dir))
	writeFile(filepath.Join(folder, ".project_root"), dir)
	path := filepath.Join(folder, "chats", when.Format("session-2006-01-02T15-04-")+id[:8]+".jsonl")
	writeFile(path, fmt.Sprintf(`{"sessionId":%q,"projectHash":"0","startTime":%q}`+"\n", id, when.Format(time.RFC3339)))
	return path
}
