package render

import (
	"github.com/dustin/go-humanize"

	"github.com/git-ctx/ctx/internal/store/archive"
	"github.com/git-ctx/ctx/internal/system/wording"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// Archive writes what was saved to the archive in dir, and what it holds.
func (p Page) Archive(dir string, report archive.Report) {
	p.Printf("Archived %s (%s)", wording.Count(report.Saved, "session"), humanize.Bytes(uint64(report.Read)))
	for _, rest := range []struct {
		count int
		state string
	}{{report.Unchanged, "unchanged"}, {report.Forgotten, "forgotten"}, {report.Expired, "past ctx.retention"}} {
		if rest.count > 0 {
			p.Printf("; %d %s", rest.count, rest.state)
		}
	}
	p.Printf(".\n%s holds %s in %s.\n", terminal.OneLine(dir), wording.Count(report.Sessions, "session"), humanize.Bytes(uint64(report.Size)))
}
