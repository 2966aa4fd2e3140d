package cost

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// Tokens is [provenance.Tokens] as reports and notes spell it in JSON.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Add returns the sum of t and u.
func (t Tokens) Add(u provenance.Tokens) Tokens { return Tokens(u.Add(provenance.Tokens(t))) }

// Total returns the number of tokens of all four kinds.
func (t Tokens) Total() int64 { return provenance.Tokens(t).Total() }

// An Amount is a sum of prices. Its JSON form is public, as are those of [Line] and [Bill].
type Amount struct {
	USD     *float64 `json:"usd,omitempty"` // nil if nothing in it has a price
	AtLeast bool     `json:"at_least"`      // a part has no price, or is understated
}

// String writes an amount to the cent.
func (a Amount) String() string {
	if a.USD == nil {
		return "unknown"
	}
	cents := int64(math.Round(*a.USD * 100))
	text := fmt.Sprintf("$%s.%02d", wording.Number(cents/100), cents%100)
	switch {
	case a.AtLeast:
		return "at least " + text
	case cents == 0 && *a.USD > 0:
		return "under $0.01"
	}
	return text
}

// A Line is what one agent or model cost.
type Line struct {
	Name string `json:"name"`
	Amount
}

// A Bill is a total, its parts, and what it rests on and leaves out.
type Bill struct {
	Amount
	Agents      []Line   `json:"by_agent"` // dearest first
	Models      []Line   `json:"by_model"`
	ListDate    string   `json:"list_prices,omitempty"` // if any were used
	Unpriced    []string `json:"unpriced_models"`
	Unmetered   int      `json:"sessions_without_tokens"`
	Understated bool     `json:"understated"`
}

// Remarks says what the total rests on and leaves out, with models' names as quote writes them.
func (b Bill) Remarks(quote func(string) string) (remarks []string) {
	const named = 3
	if b.ListDate != "" {
		remarks = append(remarks, "list prices of "+b.ListDate)
	}
	var models []string
	for _, model := range b.Unpriced[:min(named, len(b.Unpriced))] {
		models = append(models, quote(cmp.Or(model, "unknown")))
	}
	if more := len(b.Unpriced) - named; more > 0 {
		models = append(models, wording.Number(more)+" more")
	}
	if len(models) > 0 {
		remarks = append(remarks, "no price for "+strings.Join(models, ", "))
	}
	if b.Unmetered > 0 {
		remarks = append(remarks, "no tokens on record for "+wording.Count(b.Unmetered, "session"))
	}
	if b.Understated {
		remarks = append(remarks, "some records understate what was used")
	}
	return remarks
}

// A Sum adds up prices. The zero value is empty.
type Sum struct {
	nano                          int64
	priced, unpriced, understated bool
}

// Add adds a price, or the lack of one.
func (s *Sum) Add(p Price) {
	s.nano = min(s.nano+p.Nano, math.MaxInt64/2)
	s.priced, s.unpriced, s.understated = s.priced || p.Basis != "", s.unpriced || p.Basis == "", s.understated || p.AtLeast
}

// Amount returns the sum so far.
func (s Sum) Amount() Amount {
	if !s.priced {
		return Amount{}
	}
	return Amount{new(Price{Nano: s.nano}.USD()), s.unpriced || s.understated}
}

// A Ledger gathers a [Bill]. The zero value is empty.
type Ledger struct {
	total          Sum
	agents, models sums
	listed         bool
	unmetered      int
	counted        map[response]bool
}

// Add adds the price of some responses.
func (l *Ledger) Add(agent, model string, p Price) {
	l.total.Add(p)
	l.agents.add(agent, p)
	l.models.add(model, p)
	l.listed = l.listed || p.Basis == Listed
}

// AddUnmetered adds a session whose tokens are not known.
func (l *Ledger) AddUnmetered(agent string) {
	l.unmetered++
	l.total.Add(Price{})
	l.agents.add(agent, Price{})
}

// A response is the same in a session and in its forks.
type response struct {
	agent, id string
	time      int64
	tokens    provenance.Tokens
}

// AddSession adds a session whose parts have been merged, less what an earlier
// one had too. It returns the cost of the whole session.
func (l *Ledger) AddSession(session provenance.Session, prices *Prices) Amount {
	const shortestRandomID = 12 // shorter ones count a session's responses
	if len(session.Usage) == 0 {
		l.AddUnmetered(session.Agent)
	}
	if l.counted == nil {
		l.counted = map[response]bool{}
	}
	var own Sum
	for _, u := range session.Usage {
		price, key := prices.Of(u), response{session.Agent, u.ID, u.Time.UnixMilli(), u.Tokens}
		if u.Time.IsZero() && len(u.ID) < shortestRandomID {
			key.id += "\x00" + session.ID
		}
		if own.Add(price); !l.counted[key] {
			l.counted[key] = true
			l.Add(session.Agent, u.Model, price)
		}
	}
	return own.Amount()
}

// Bill returns what has been added.
func (l *Ledger) Bill() Bill {
	bill := Bill{
		Amount: l.total.Amount(), Agents: l.agents.lines(), Models: l.models.lines(),
		Unpriced: []string{}, Unmetered: l.unmetered, Understated: l.total.understated,
	}
	for _, model := range bill.Models {
		if l.models[model.Name].unpriced {
			bill.Unpriced = append(bill.Unpriced, model.Name)
		}
	}
	if l.listed {
		bill.ListDate = ListDate
	}
	return bill
}

type sums map[string]Sum

func (s *sums) add(name string, p Price) {
	if *s == nil {
		*s = sums{}
	}
	sum := (*s)[name]
	sum.Add(p)
	(*s)[name] = sum
}

func (s sums) lines() []Line {
	lines := []Line{}
	for name, sum := range s {
		lines = append(lines, Line{name, sum.Amount()})
	}
	slices.SortFunc(lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(s[b.Name].nano, s[a.Name].nano), cmp.Compare(a.Name, b.Name))
	})
	return lines
}
