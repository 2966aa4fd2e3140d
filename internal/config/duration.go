package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// ParseDuration reads a length of time such as "500ms", "90d" or git's
// "6.months". A month is 30 days and a year 365. "never" and "0" give zero.
func ParseDuration(value string) (time.Duration, error) {
	text := strings.ToLower(strings.TrimSpace(value))
	if text == "never" || text == "" {
		return 0, nil
	}
	if duration, err := time.ParseDuration(text); err == nil && duration >= 0 {
		return duration, nil
	}
	rest := strings.TrimLeft(text, "0123456789")
	count, err := strconv.ParseInt(strings.TrimSuffix(text, rest), 10, 64)
	unit := unitOf(strings.TrimSuffix(strings.Trim(strings.TrimSuffix(rest, "ago"), ". "), "s"))
	if err != nil || unit == 0 || count > math.MaxInt64/int64(unit) {
		return 0, fmt.Errorf("%q is not a length of time such as 2s, 90d or 6.months", value)
	}
	return time.Duration(count) * unit, nil
}

func unitOf(name string) time.Duration {
	const day = 24 * time.Hour
	switch name {
	case "second":
		return time.Second
	case "minute":
		return time.Minute
	case "hour":
		return time.Hour
	case "d", "day":
		return day
	case "w", "week":
		return 7 * day
	case "mo", "month":
		return 30 * day
	case "y", "year":
		return 365 * day
	}
	return 0
}
