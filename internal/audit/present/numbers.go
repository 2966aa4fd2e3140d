// Package present shows audits and query results to people: as text, as an HTML
// page, and as CSV. Everything that came from a log is escaped here.
package present

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// number writes 12345 as "12,345", and from a million on as "1.2M".
func number(n int64) string {
	for _, unit := range []struct {
		size   float64
		suffix string
	}{{1e12, "T"}, {1e9, "B"}, {1e6, "M"}} {
		if float64(n) >= unit.size {
			return fmt.Sprintf("%.1f%s", float64(n)/unit.size, unit.suffix)
		}
	}
	return wording.Number(n)
}

func counted(n int64, noun string) string {
	return number(n) + " " + wording.Plural(n, noun, noun+"s")
}

// percent never rounds something down to nothing.
func percent(rate float64) string {
	if rate > 0 && rate < 0.001 {
		return "<0.1%"
	}
	return fmt.Sprintf("%.1f%%", 100*rate)
}

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

func duration(milliseconds int64) string {
	switch d := time.Duration(milliseconds) * time.Millisecond; {
	case d < time.Second:
		return fmt.Sprintf("%d ms", milliseconds)
	case d < 2*time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	default:
		return fmt.Sprintf("%.1f h", d.Hours())
	}
}

func mean(tool audit.ToolFigures) string { return duration(tool.TotalMS / max(tool.Timed, 1)) }

func extent(f audit.Finding) string {
	return fmt.Sprintf("%s of %s %s (%s)", number(f.Count), number(f.Of), f.Unit, percent(f.Rate))
}

func trend(change audit.Change) string {
	switch change.Verdict {
	case audit.Rose:
		return "up from " + percent(change.Before.Rate) + " to " + percent(change.After.Rate)
	case audit.Fell:
		return "down from " + percent(change.Before.Rate) + " to " + percent(change.After.Rate)
	case audit.Unclear:
		return "no clear trend"
	default:
		return "too few for a trend"
	}
}

// shortID cuts a random UUID to a prefix that ctx show accepts. Other ids may
// start with a time, which many sessions share.
func shortID(id string) string {
	const random = "xxxxxxxx-xxxx-4xxx-xxxx-xxxxxxxxxxxx"
	if version := strings.IndexByte(random, '4'); len(id) == len(random) && id[8] == '-' && id[version] == '4' {
		return id[:8]
	}
	return id
}

func dates(days []audit.DayFigures) string {
	switch len(days) {
	case 0:
		return ""
	case 1:
		return days[0].Date
	}
	return days[0].Date + " to " + days[len(days)-1].Date
}

// Slimmed says that some sessions are known only from notes, or nothing if none are.
func Slimmed(sessions int) string {
	if sessions == 0 {
		return ""
	}
	return "figures of " + counted(int64(sessions), "session") + " rest on slimmed notes: counts are at least this, and failure rates may be too high"
}

func skips(skipped audit.Skipped) string {
	if skipped.Records+skipped.Logs == 0 {
		return ""
	}
	return "Skipped " + counted(int64(skipped.Records), "damaged record") + " and " + counted(int64(skipped.Logs), "unreadable log")
}
