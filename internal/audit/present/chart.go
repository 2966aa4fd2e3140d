package present

import (
	"time"

	"github.com/git-ctx/ctx/internal/audit"
)

// maxColumns in a chart. Past it, a column covers several days.
const maxColumns = 90

// A chart is a row of columns along time.
type chart struct {
	Title, Peak, First, Last string
	Columns                  []bar
}

func charts(days []audit.DayFigures) []chart {
	if len(days) == 0 {
		return nil
	}
	spans := spread(days)
	draw := func(title string, value func(audit.DayFigures) float64, text func(float64) string) chart {
		c, peak := chart{Title: title, First: days[0].Date, Last: days[len(days)-1].Date}, 0.0
		for _, span := range spans {
			peak = max(peak, value(span))
		}
		for _, span := range spans {
			column := bar{Label: span.Date, Text: text(value(span))}
			if peak > 0 {
				column.Percent = 100 * value(span) / peak
			}
			c.Columns = append(c.Columns, column)
		}
		c.Peak = text(peak)
		return c
	}
	return []chart{
		draw("Failure rate", func(d audit.DayFigures) float64 { return share(d.Errors, d.ToolCalls) }, percent),
		draw("Tokens", func(d audit.DayFigures) float64 { return float64(d.Tokens) }, rounded),
	}
}

// spread lays days out on an even scale, idle ones included.
func spread(days []audit.DayFigures) []audit.DayFigures {
	start, _ := time.Parse(time.DateOnly, days[0].Date) // the audit wrote these dates
	offset := func(day audit.DayFigures) int {
		date, _ := time.Parse(time.DateOnly, day.Date)
		return int(date.Sub(start) / (24 * time.Hour))
	}
	last := offset(days[len(days)-1])
	width := last/maxColumns + 1
	spans := make([]audit.DayFigures, last/width+1)
	for i := range spans {
		if spans[i].Date = start.AddDate(0, 0, i*width).Format(time.DateOnly); width > 1 {
			spans[i].Date += " to " + start.AddDate(0, 0, (i+1)*width-1).Format(time.DateOnly)
		}
	}
	for _, day := range days {
		span := &spans[offset(day)/width]
		span.ToolCalls += day.ToolCalls
		span.Errors += day.Errors
		span.Tokens += day.Tokens
	}
	return spans
}
