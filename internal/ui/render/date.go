package render

import (
	"fmt"
	"strconv"
	"time"
)

// A DateFormat is one of git's names for a way to write a date. Empty is "short".
type DateFormat string

// Check returns an error if ctx cannot write the format.
func (f DateFormat) Check() error {
	if f.write(time.Time{}) == "" {
		return fmt.Errorf("the date format %q is not one of short, iso, iso-strict, rfc, default, raw and unix", string(f))
	}
	return nil
}

func (f DateFormat) write(when time.Time) string {
	switch f {
	case "", "short":
		return when.Format(time.DateOnly)
	case "iso", "iso8601":
		return when.Format("2006-01-02 15:04:05 -0700")
	case "iso-strict", "iso8601-strict":
		return when.Format(time.RFC3339)
	case "rfc", "rfc2822":
		return when.Format("Mon, 2 Jan 2006 15:04:05 -0700")
	case "default":
		return when.Format("Mon Jan 2 15:04:05 2006 -0700")
	case "raw":
		return strconv.FormatInt(when.Unix(), 10) + when.Format(" -0700")
	case "unix":
		return strconv.FormatInt(when.Unix(), 10)
	}
	return ""
}
