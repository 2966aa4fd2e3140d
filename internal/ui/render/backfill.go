package render

import (
	"github.com/git-ctx/ctx/internal/capture"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Backfill writes the commits that got a note, or would get one.
func (p Page) Backfill(report capture.BackfillReport, dryRun bool) {
	for _, recovered := range report.Recovered {
		p.Printf("%s %s (rewritten; recovered by %s)\n", git.Short(recovered.Commit.ID), terminal.OneLine(recovered.Commit.Subject()), recovered.Method)
	}
	for _, recorded := range report.Recorded {
		what := "committer only"
		if len(recorded.Sessions) > 0 {
			what = wording.Count(len(recorded.Sessions), "session") + ", " + wording.Count(recorded.Lines, "line")
		}
		p.Printf("%s %s (%s)\n", git.Short(recorded.Commit.ID), terminal.OneLine(recorded.Commit.Subject()), what)
	}
	if report.Logs == 0 {
		p.Printf("No agent has a log for this repository.\n")
		return
	}
	verb := "Recorded"
	if dryRun {
		verb = "Would record"
	}
	p.Printf("%s %d of %s from %s", verb, len(report.Recorded), wording.Count(report.Examined, "commit"), wording.Count(report.Logs, "log"))
	if report.HadNote > 0 {
		p.Printf("; %d more had a note already", report.HadNote)
	}
	p.Printf(".\n")
}
