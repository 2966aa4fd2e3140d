package detect

import (
	"regexp"
	"testing"

	"github.com/git-ctx/ctx/internal/redact/gitleaks"
)

func BenchmarkKeywordTable(b *testing.B) {
	for b.Loop() {
		newKeywords()
	}
}

func TestEveryProviderRuleCompiles(t *testing.T) {
	for _, rule := range gitleaks.Rules {
		if re, err := regexp.Compile(rule.Pattern); err != nil || re.NumSubexp() < rule.Group {
			t.Errorf("%s: group %d: %v", rule.ID, rule.Group, err)
		}
	}
}
