package web

import (
	"fmt"
	"net/http"

	"github.com/git-ctx/ctx/internal/query/stats"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

type statsView struct {
	*stats.Stats
	Bars        []monthBar
	CostRemarks []string
}

// A monthBar has its widths as parts of the busiest month's.
type monthBar struct {
	stats.Group
	WrittenWidth, SurvivingWidth string
}

func (s *server) stats(r *http.Request) (page, error) {
	gathered, err := stats.Gather(r.Context(), s.query, "", "HEAD", nil)
	if err != nil {
		return page{}, err
	}
	view, most := statsView{Stats: gathered, CostRemarks: gathered.Cost.Remarks(terminal.OneLine)}, 1
	for _, month := range gathered.Months {
		most = max(most, month.Written)
	}
	width := func(lines int) string { return fmt.Sprintf("%.2f%%", 100*float64(lines)/float64(most)) }
	for _, month := range gathered.Months {
		view.Bars = append(view.Bars, monthBar{month, width(month.Written), width(month.Surviving)})
	}
	return page{template: "stats", Title: "Stats", Section: "stats", Caveats: gathered.Caveats, View: view}, nil
}
