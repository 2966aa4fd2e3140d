package cost_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/provenance/cost"
)

func prices(t *testing.T, own ...string) *cost.Prices {
	t.Helper()
	p, err := cost.NewPrices(own)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestOnlyTheSameModelHasThePrice(t *testing.T) {
	p := prices(t, "Bedrock/claude-opus-4.6 7 1", "mine 2 1", "gpt-5 9 1")
	for model, want := range map[string]float64{
		"claude-opus-4-5": 5, "claude-opus-4-5-20251101": 5, "Claude-Opus-4.5": 5, "claude-opus-4-20250514": 15, "claude-opus-4-6[1m]": 5,
		"openrouter/anthropic/claude-opus-4.5": 5, "us.anthropic.claude-opus-4-5-20251101-v1:0": 5, "claude-opus-4-5@20251101": 5,
		"gpt-5.2-2025-12-11": 1.75, "bedrock/claude-opus-4-6": 7, "local/mine": 2, "openai/gpt-5-2025-08-07": 9,
		"claude-opus-4-55": 0, "claude-opus-4-5-fast": 0, "not-claude-opus-4-5": 0, "opus": 0, "gpt-5.2-pro": 0, "openai/gpt-5.2:free": 0, "": 0,
	} {
		got := p.Of(provenance.Usage{Model: model, Tokens: provenance.Tokens{Input: 1_000_000}})
		if got.USD() != want || (got.Basis == "") != (want == 0) {
			t.Errorf("%q costs %+v, want $%v", model, got, want)
		}
	}
}

func TestEachKindOfTokenHasItsRate(t *testing.T) {
	p := prices(t, "two 1 2", "four 1 2 3 4", "free 0 0")
	tokens := provenance.Tokens{Input: 1_000_000, Output: 100_000, CacheRead: 10_000, CacheWrite: 1_100}
	for name, c := range map[string]struct {
		usage provenance.Usage
		want  cost.Price
	}{
		"listed":            {provenance.Usage{Model: "claude-opus-4-6", HourWrite: 100}, cost.Price{Nano: 7_512_250_000, Basis: cost.Listed}},
		"own figure":        {provenance.Usage{Model: "two", USD: 0.5}, cost.Price{Nano: 500_000_000, Basis: cost.Logged}},
		"cache as input":    {provenance.Usage{Model: "two", HourWrite: 100}, cost.Price{Nano: 1_211_100_000, Basis: cost.Configured}},
		"hour as write":     {provenance.Usage{Model: "four", HourWrite: 100}, cost.Price{Nano: 1_234_400_000, Basis: cost.Configured}},
		"free":              {provenance.Usage{Model: "free"}, cost.Price{Basis: cost.Configured}},
		"long prompt":       {provenance.Usage{Model: "gpt-5.5"}, cost.Price{Nano: 14_521_000_000, Basis: cost.Listed}},
		"sum of prompts":    {provenance.Usage{Model: "gpt-5.5", Responses: 9}, cost.Price{Nano: 8_010_500_000, Basis: cost.Listed, AtLeast: true}},
		"sum of short ones": {provenance.Usage{Model: "gpt-5.5", Responses: 9, LongestPrompt: 200_000}, cost.Price{Nano: 8_010_500_000, Basis: cost.Listed}},
		"total of prompts":  {provenance.Usage{Model: "gpt-5.5", ID: "total:x"}, cost.Price{Nano: 8_010_500_000, Basis: cost.Listed, AtLeast: true}},
	} {
		c.usage.Tokens = tokens
		if got := p.Of(c.usage); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestBadPricesAreRefused(t *testing.T) {
	for _, text := range []string{"", "m", "m 1", "m 1 x", "m -1 1", "m NaN 1", "m Inf 1", "m $1 $2", "m 1 2 3 4 5 6"} {
		if _, err := cost.NewPrices([]string{text}); err == nil {
			t.Errorf("%q was taken", text)
		}
	}
}

func TestABillSaysWhatItLeavesOut(t *testing.T) {
	p := prices(t)
	used := func(id, model string) provenance.Usage {
		return provenance.Usage{ID: id, Model: model, Time: time.Unix(1e9, 0), Tokens: provenance.Tokens{Output: 50_000_000}}
	}
	var ledger cost.Ledger
	want := func(text string) {
		t.Helper()
		bill := ledger.Bill()
		if got := bill.String() + ": " + strings.Join(bill.Remarks(strings.ToUpper), "; "); got != text {
			t.Errorf("got %q, want %q", got, text)
		}
	}
	if got, _ := json.Marshal(ledger.Bill()); !strings.HasPrefix(string(got), `{"at_least":false,"by_agent":[],"by_model":[],"unpriced_models":[]`) {
		t.Errorf("an empty bill is %s", got)
	}
	for _, id := range []string{"original", "fork"} {
		ledger.AddSession(provenance.Session{Agent: "a", ID: id, Usage: []provenance.Usage{used("1", "claude-opus-4-6")}}, p)
	}
	want("$1,250.00: list prices of " + cost.ListDate)
	if own := ledger.AddSession(provenance.Session{Agent: "b", Usage: []provenance.Usage{used("1", "new")}}, p); own.String() != "unknown" {
		t.Errorf("an unknown model cost %s", own)
	}
	ledger.AddSession(provenance.Session{Agent: "c"}, p)
	want("at least $1,250.00: list prices of " + cost.ListDate + "; no price for NEW; no tokens on record for 1 session")
}
