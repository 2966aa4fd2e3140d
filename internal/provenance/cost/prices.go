// Package cost turns tokens into money. [Prices] gives each response a [Price],
// and a [Ledger] adds those up into a [Bill], which says what it leaves out.
package cost

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/provenance"
)

// A Basis says where a price is from. It is empty where there is none.
type Basis string

// The bases.
const (
	Logged     Basis = "agent"
	Listed     Basis = "list"
	Configured Basis = "config"
)

// A Price is what some responses of one model cost.
type Price struct {
	Nano    int64 // billionths of a US dollar, so that a sum does not depend on its order
	Basis   Basis
	AtLeast bool
}

// USD returns the price in dollars.
func (p Price) USD() float64 { return float64(p.Nano) / 1e9 }

// maxUSD is far beyond any response or rate, and small enough to add up.
const maxUSD = 100_000

func nano(usd float64) int64 { return int64(math.Round(min(usd, maxUSD) * 1e9)) }

// Prices is the list, with a user's own prices before it. It is safe for concurrent use.
type Prices struct {
	own, list map[string]rate
	wrapping  *regexp.Regexp
	bare      sync.Map // what wrapping leaves of each id
}

// NewPrices reads a user's prices, each a model and two to five rates.
func NewPrices(own []string) (*Prices, error) {
	p := &Prices{
		own: map[string]rate{}, list: map[string]rate{},
		// The provider and its region, the model, and then a date, a cloud's revision and options.
		wrapping: regexp.MustCompile(`^(?:.*/)?(?:(?:[a-z]+-)*(?:anthropic|openai)-)?(.+?)(?:[-@]20\d\d-?\d\d-?\d\d)?(?:-v\d+:\d+)?(?:\[\w+\])?$`),
	}
	for _, r := range listed() {
		p.list[spell(r.model)] = r
	}
	for _, text := range own {
		r, ok := parseRate(text)
		if !ok {
			return nil, fmt.Errorf("%q is not MODEL INPUT OUTPUT [CACHE_READ [CACHE_WRITE [HOUR_WRITE]]], in dollars for a million tokens", text)
		}
		p.own[spell(r.model)] = r
	}
	return p, nil
}

// spell makes no difference of case, or between 4.5 and 4-5.
func spell(model string) string { return strings.ReplaceAll(strings.ToLower(model), ".", "-") }

func parseRate(text string) (r rate, ok bool) {
	words, into := strings.Fields(text), []*float64{&r.input, &r.output, &r.read, &r.write, &r.hourWrite}
	if len(words) < 3 || len(words) > 1+len(into) {
		return r, false
	}
	r.model = words[0]
	for i, word := range words[1:] {
		usd, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(usd) || usd < 0 || usd > maxUSD {
			return r, false
		}
		switch *into[i] = usd; into[i] { // until later words say otherwise
		case &r.input:
			r.read, r.write, r.hourWrite = usd, usd, usd
		case &r.write:
			r.hourWrite = usd
		}
	}
	return r, true
}

func (p *Prices) find(model string) (rate, Basis) {
	id := spell(model)
	if r, found := p.own[id]; found {
		return r, Configured
	}
	bare, seen := p.bare.Load(id)
	if !seen {
		bare = p.wrapping.ReplaceAllString(id, "$1")
		p.bare.Store(id, bare)
	}
	if r, found := p.own[bare.(string)]; found {
		return r, Configured
	}
	if r, found := p.list[bare.(string)]; found {
		return r, Listed
	}
	return rate{}, ""
}

// Stated returns the price for an agent's own figure. Agents log zero where they
// know no price, so that is none.
func Stated(usd float64) (price Price, ok bool) {
	return Price{Nano: nano(usd), Basis: Logged}, usd > 0
}

// Of returns the agent's own figure for a response, or else prices its tokens.
func (p *Prices) Of(u provenance.Usage) Price {
	if price, ok := Stated(u.USD); ok {
		price.AtLeast = u.Understated
		return price
	}
	r, basis := p.find(u.Model)
	if basis == "" {
		return Price{AtLeast: u.Understated}
	}
	at := func(tokens int64, rate float64) float64 { return float64(max(tokens, 0)) * rate / 1e6 }
	hour := max(0, min(u.HourWrite, u.CacheWrite))
	prompt := at(u.Input, r.input) + at(u.CacheRead, r.read) + at(u.CacheWrite-hour, r.write) + at(hour, r.hourWrite)
	reply := at(u.Output, r.output)
	long := r.long.above > 0 && cmp.Or(u.LongestPrompt, u.Prompt()) > r.long.above
	if long && !u.IsSum() {
		prompt, reply = prompt*r.long.prompt, reply*r.long.reply
	}
	// A sum does not tell which of its prompts were long.
	return Price{nano(prompt + reply), basis, u.Understated || long && u.IsSum()}
}
