package render

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Log writes each commit with its task and share, and then the totals.
func (p Page) Log(log *query.Log) {
	if len(log.Entries) == 0 {
		return
	}
	agentWidth := len(noTranscript) + 2
	for _, entry := range log.Entries {
		agentWidth = max(agentWidth, terminal.Width(agentsOf(entry)))
	}
	for _, entry := range log.Entries {
		p.logEntry(entry, agentWidth)
	}
	p.line()
	commits := fmt.Sprintf("%s, %s with a transcript", wording.Count(len(log.Entries), "commit"), wording.Number(log.Recorded()))
	if log.More {
		commits += "; ctx log -n 0 has the older ones"
	}
	p.field("Commits", "", commits)
	p.field("Added", "", Share(log.Total))
	p.groups("By agent", log.Agents, false)
	p.groups("By model", log.Models, false)
	p.groups("By directory", log.Directories, true)
}

func (p Page) logEntry(entry query.LogEntry, agentWidth int) {
	const shareWidth = len("100%")
	id, date, percent, style := git.Short(entry.ID), entry.Author.When.Format(time.DateOnly), "", terminal.Cyan
	if len(entry.Sessions) == 0 {
		style = terminal.Dim
	} else if !entry.Attached && entry.Tally.Total() > 0 {
		percent = fmt.Sprintf("%d%%", entry.Tally.Percent())
	}
	margin := len(id) + len(date) + agentWidth + shareWidth + 5
	p.line(p.paint(terminal.Yellow, id), " ", p.paint(terminal.Dim, date), " ",
		p.paint(style, terminal.Pad(agentsOf(entry), agentWidth)+fmt.Sprintf(" %*s", shareWidth, percent)), "  ", fit(entry.Subject(), p.width()-margin))
	if entry.Task != "" {
		const label = "task: "
		p.line(terminal.Pad("", len(id)+1), p.paint(terminal.Dim, label), fit(entry.Task, p.width()-len(id)-1-len(label)))
	}
}

func agentsOf(entry query.LogEntry) string {
	names := entry.Agents()
	switch {
	case entry.Link == query.LinkGuess:
		return "[transcript?]"
	case entry.Link == query.LinkTranscript:
		return "[transcript]"
	case names == nil:
		return "[" + noTranscript + "]"
	}
	return fit(strings.Join(names, "+"), maxPath)
}

// groups writes a table. Only a directory has lines that are not an agent's, and so a share.
func (p Page) groups(title string, groups []query.Group, shares bool) {
	heads := []string{title, "commits", "agent", "edited", "command", "lines", "share"}
	if !shares {
		heads = heads[:len(heads)-2]
	}
	var rows [][]string
	for _, group := range groups {
		t := group.Tally
		row := []string{group.Name}
		for _, count := range []int{group.Commits, t.Agent, t.Edited, t.Command, t.Total()} {
			row = append(row, wording.Number(count))
		}
		rows = append(rows, append(row, fmt.Sprintf("%d%%", t.Percent()))[:len(heads)])
	}
	p.table(heads, rows)
}
