package provenance

import (
	"slices"
	"strings"
	"time"
)

// Usage is the cost of one model response. Where a response is seen more than
// once, the copy with the most output is the complete one.
type Usage struct {
	ID        string // the response's id
	Time      time.Time
	Thread    string
	Model     string
	Requested string // the model asked for, where the log has it
	Trace     string // the agent's trace id, where the log has it
	Tokens
	HourWrite   int64   // the part of CacheWrite that is kept for an hour, which is dearer
	USD         float64 // the agent's own figure, or zero
	Understated bool    // more was used than Tokens tell

	// In a slimmed session, one Usage may be the sum of a model's Responses from Time to Until.
	Responses     int
	Until         time.Time
	LongestPrompt int64 // in tokens, since some models charge more for long ones
}

// RunningTotal starts the id of the usage that an agent logs only as a total.
const RunningTotal = "total:"

// IsSum reports whether u stands for more than one response.
func (u Usage) IsSum() bool { return u.Responses > 0 || strings.HasPrefix(u.ID, RunningTotal) }

// Fuller returns the more complete of two copies of a response, or else the later.
func (u Usage) Fuller(later Usage) Usage {
	if later.Output < u.Output {
		return u
	}
	later.Understated = later.Understated || u.Understated && later.Output == u.Output
	return later
}

// Tokens counts a model's tokens. Input excludes cached tokens, and Output
// includes reasoning.
type Tokens struct {
	Input, Output, CacheRead, CacheWrite int64
}

// Add returns the sum of t and u.
func (t Tokens) Add(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Total returns the number of tokens of all four kinds.
func (t Tokens) Total() int64 {
	return t.Input + t.Output + t.CacheRead + t.CacheWrite
}

// Prompt returns the number of tokens that a model was given.
func (t Tokens) Prompt() int64 { return t.Total() - t.Output }

// FallShortOf reports whether the output is too few tokens to have made so many bytes
// of text. A token is about four.
func (t Tokens) FallShortOf(textSize int) bool {
	const mostPerToken = 12
	return int64(textSize/mostPerToken) > t.Output
}

// A Charge is an agent's own running total for one model. It can include requests
// that are not logged, and those of the session that this one was forked from.
type Charge struct {
	Model string
	Until time.Time
	Tokens
	USD float64
}

// WithShortfall returns the session with its charged responses understated, if a charge
// counts more tokens than they have. The rest may be a parent's, so it cannot be added.
func (s Session) WithShortfall() Session {
	short := slices.ContainsFunc(s.Charges, func(c Charge) bool {
		var logged int64
		for _, u := range s.Usage {
			if c.includes(u) {
				logged += u.Total()
			}
		}
		return logged < c.Total()
	})
	if short {
		s.Usage = slices.Clone(s.Usage)
		for i, u := range s.Usage {
			s.Usage[i].Understated = u.Understated || u.Charged(s.Charges) > 0
		}
	}
	return s
}

func (c Charge) includes(u Usage) bool { return c.Model == u.Model && !u.Time.After(c.Until) }

// Charged returns the agent's own figure for a response, or else its share of the
// first charge that includes it, or else zero.
func (u Usage) Charged(charges []Charge) float64 {
	// These are the usual proportions of prices.
	weight := func(t Tokens) float64 {
		return float64(t.Input) + 5*float64(t.Output) + 0.1*float64(t.CacheRead) + 1.25*float64(t.CacheWrite)
	}
	for _, c := range charges {
		if u.USD == 0 && c.includes(u) {
			return c.USD * weight(u.Tokens) / max(weight(c.Tokens), weight(u.Tokens), 1)
		}
	}
	return u.USD
}
