package present

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/audit"
	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

var (
	//go:embed report.html
	pageTemplate string
	//go:embed report.css
	pageStyle string
)

// A page is what the template shows.
type page struct {
	*audit.Report
	CostRemarks []string
	Style       template.CSS
	Charts      []chart
	Rankings    []ranking
}

// A ranking is a list of horizontal bars.
type ranking struct {
	Title string
	Bars  []bar
}

type bar struct {
	Label, Text string
	Value       int64
	Percent     float64 // of the longest
}

// HTML writes an audit as one page, which has no scripts and loads nothing.
func HTML(out io.Writer, r *audit.Report) error {
	t, err := template.New("report").Funcs(template.FuncMap{
		"number": number, "percent": percent, "share": share, "extent": extent, "trend": trend, "details": details, "dates": dates,
		"skips": skips, "slimmed": Slimmed, "perLine": perLine, "rounded": rounded, "instruction": instruction, "join": strings.Join, "shortID": shortID,
		"title": title, "plain": terminal.OneLine, "int64": func(n int) int64 { return int64(n) },
		"suggest": func(f audit.Finding) []audit.Suggestion { return audit.Suggest([]audit.Finding{f}) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	return t.Execute(out, page{r, r.Cost.Remarks(terminal.OneLine), template.CSS(pageStyle), charts(r.Days), rankings(r.Figures)})
}

func rankings(f audit.Figures) []ranking {
	var categories, tools, models, sessions []bar
	for _, category := range failure.Categories() {
		count := f.Errors.ByCategory[category]
		categories = append(categories, bar{Label: string(category), Text: number(count), Value: count})
	}
	for _, tool := range f.Tools {
		tools = append(tools, bar{Label: tool.Tool, Text: duration(tool.TotalMS) + ", mean " + mean(tool), Value: tool.TotalMS})
	}
	for _, model := range f.Models {
		models = append(models, bar{Label: cmp.Or(model.Model, "unknown"), Text: number(model.Tokens.Total()), Value: model.Tokens.Total()})
	}
	for _, session := range f.Concentration.Top {
		sessions = append(sessions, bar{Label: shortID(session.Session) + " " + session.Project, Text: number(session.Count), Value: session.Count})
	}
	return slices.DeleteFunc([]ranking{
		newRanking("Failures by category", categories),
		newRanking("Slowest tools", tools),
		newRanking("Tokens by model", models),
		newRanking("Top 1% of sessions: "+percent(f.Concentration.Share)+" of tokens", sessions),
	}, func(r ranking) bool { return len(r.Bars) == 0 })
}

func newRanking(title string, bars []bar) ranking {
	const longest = 10
	bars = slices.DeleteFunc(bars, func(b bar) bool { return b.Value == 0 })
	slices.SortStableFunc(bars, func(a, b bar) int { return cmp.Compare(b.Value, a.Value) })
	for i := range bars {
		bars[i].Percent = 100 * share(bars[i].Value, bars[0].Value)
	}
	return ranking{title, bars[:min(len(bars), longest)]}
}
