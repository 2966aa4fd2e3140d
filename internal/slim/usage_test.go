package slim_test

import (
	"testing"
	"time"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

func TestAChargeForMoreTokensThanWereLoggedMarksTheUsage(t *testing.T) {
	at := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for charged, want := range map[int64]bool{100: false, 500: true} {
		usage := slim.Session(provenance.Session{
			Usage:   []provenance.Usage{{ID: "r", Model: "m", Time: at, Tokens: provenance.Tokens{Output: 100}}},
			Charges: []provenance.Charge{{Model: "m", Until: at, Tokens: provenance.Tokens{Output: charged}, USD: 1}},
		}, slim.Options{}).Usage
		if len(usage) != 1 || usage[0].Understated != want {
			t.Errorf("a charge for %d tokens gave %+v, want understated %v", charged, usage, want)
		}
	}
}
