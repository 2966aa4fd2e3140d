package audit

import (
	"fmt"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/config"
)

// ParseMoment reads a date, a date and time, "today", "yesterday", or an age
// such as "30d". What has no zone is in that of now. It returns when the moment
// starts and ends, which differ only for a whole day.
func ParseMoment(text string, now time.Time) (start, end time.Time, err error) {
	if daysAgo, named := map[string]int{"today": 0, "yesterday": 1}[text]; named {
		text = now.AddDate(0, 0, -daysAgo).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return moment, moment, nil
		}
	}
	if age, err := config.ParseDuration(text); err == nil && age > 0 {
		return now.Add(-age), now.Add(-age), nil
	}
	return start, end, fmt.Errorf("%q is not a date such as 2026-03-01, or an age such as 30d", text)
}
