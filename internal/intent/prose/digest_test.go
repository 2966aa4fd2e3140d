package prose

import (
	"strings"
	"testing"
)

func TestADigestLeavesNoItemUnderAnothersLabel(t *testing.T) {
	for _, label := range []string{"**NAME** (`cart.py`):", "## NAME", "In NAME:"} {
		var text string
		for _, name := range []string{"Rounding", "Refunds", "Coupons"} {
			text += strings.Replace(label, "NAME", name, 1) + "\n- Moved the helper to the top of the file and gave it a docstring\n" +
				"- Locked the table of " + strings.ToLower(name) + " because two workers raced\n\n"
		}
		for limit := 100; limit < len(text); limit += 10 {
			digest, above := Digest(text, limit), ""
			for line := range strings.Lines(strings.ToLower(digest)) {
				if _, rest, isItem := strings.Cut(line, "table of "); isItem && above != "" && !strings.Contains(above, strings.Fields(rest)[0]) {
					t.Fatalf("in %d bytes:\n%s", limit, digest)
				} else if strings.TrimSpace(line) != "" && line[0] != '-' {
					above = line
				}
			}
		}
	}
}
