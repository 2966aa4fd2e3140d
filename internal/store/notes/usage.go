package notes

import (
	"fmt"
	"math"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/slim"
)

type usageRecord struct {
	textRecord
	Until     string `json:"until,omitempty"`
	Responses int    `json:"responses,omitempty"`
	Longest   int64  `json:"longest_prompt,omitempty"`
	Requested string `json:"requested,omitempty"`
	Trace     string `json:"trace,omitempty"`
	cost.Tokens
	HourWrite   int64   `json:"hour_write,omitempty"`
	USD         float64 `json:"usd,omitempty"`
	Understated bool    `json:"understated,omitempty"`
}

func (w sessionWriter) addUsage(u provenance.Usage) {
	kind, name := KindUsage, u.ID
	if u.Responses > 0 {
		kind = KindUsageSum
	} else if strings.HasPrefix(name, provenance.RunningTotal) {
		name = slim.ShortID(name)
	}
	if u.USD = math.Round(u.USD*1e9) / 1e9; !(u.USD > 0) || math.IsInf(u.USD, 0) {
		u.USD = 0
	}
	// With the output in ord, the complete copy of a response is the greater line.
	header := w.header(kind, name, sectionUsage, fmt.Sprintf("%09d", u.Output))
	w.note.add(usageRecord{
		textRecord{header: header, Time: formatTime(u.Time), Thread: u.Thread, Model: u.Model}, formatTime(u.Until), u.Responses, u.LongestPrompt,
		u.Requested, u.Trace, cost.Tokens(u.Tokens), u.HourWrite, u.USD, u.Understated,
	})
}

func (f fields) usage(record Record) provenance.Usage {
	u := provenance.Usage{
		ID: record.name(), Time: parseTime(f.text("time")), Thread: f.text("thread"), Model: f.text("model"),
		Requested: f.text("requested"), Trace: f.text("trace"),
		Tokens: provenance.Tokens{
			Input: f.number("input"), Output: f.number("output"),
			CacheRead: f.number("cache_read"), CacheWrite: f.number("cache_write"),
		},
		HourWrite: f.number("hour_write"), USD: f.Get("usd").Float(), Understated: f.Get("understated").Bool(),
	}
	if record.Kind == KindUsageSum {
		u.Responses, u.Until, u.LongestPrompt = max(1, int(f.number("responses"))), parseTime(f.text("until")), f.number("longest_prompt")
	}
	return u
}

// completeUsage works out what a session's records do not say.
func completeUsage(session *provenance.Session) {
	var spent provenance.Tokens
	totals := map[string]string{} // by shortened id, which would pass for a response's
	for i := range session.Usage {
		u := &session.Usage[i]
		spent = spent.Add(u.Tokens)
		for _, of := range []string{u.Model, u.Thread, session.ID} {
			if _, seen := totals[of]; !seen {
				totals[of] = slim.ShortID(provenance.RunningTotal + of)
			}
			if u.ID == totals[of] {
				u.ID = provenance.RunningTotal + of
			}
		}
	}
	written := 0
	for _, step := range session.Steps {
		if step.Model != "" {
			written += len(step.Text)
		}
	}
	for i, u := range session.Usage {
		// A record without a time does not say either how long the cache lasts, or if its count is short.
		if u.Time.IsZero() && (u.CacheWrite > 0 || spent.FallShortOf(written)) {
			session.Usage[i].Understated = true
		}
	}
}
