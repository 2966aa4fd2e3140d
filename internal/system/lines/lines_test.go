package lines

import "testing"

func TestSurvives(t *testing.T) {
	for _, c := range []struct {
		written, over, later string
		want                 bool
	}{
		{"TAX_RATE = 0.2", "", "TAX_RATE = 0.25", true},
		{"return price * rate", "", "return round(price * rate, digits)", true},
		{"# 运费按重量计算", "", "# 运费按体积计算", true},
		{"return total", "", "return price", false},
		{"first = compute_everything(one)", "", "second = compute_everything(two)", false},
		{"timeout_seconds = 30", "timeout_seconds = 10", "timeout_seconds = 60", false},
	} {
		if got := Survives(c.written, c.over, c.later); got != c.want {
			t.Errorf("%q as %q: got %v", c.written, c.later, got)
		}
	}
}

func TestKeyIgnoresWhiteSpaceAndAByteOrderMark(t *testing.T) {
	if key := KeyOf("a=1"); KeyOf("\ufeff\ta = 1\r") != key || KeyOf("a=2") == key {
		t.Error("keys do not follow the text")
	}
}
