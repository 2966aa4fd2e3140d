package query

import "testing"

func TestSubstance(t *testing.T) {
	for prompt, want := range map[string]string{
		"y": "", "OK, do it.": "", "2": "", "👍": "", "继续": "", "/clear": "", "/review 12": "", "looks good to me, commit and push": "",
		"Option B": "", "can you fix 2 and 3?": "", "fix the tax": "fix the tax",
		"/plan add coupons to the cart": "add coupons to the cart",
		"/src/cart.py crashes":          "/src/cart.py crashes",
		"yes, and add a test":           "yes, and add a test",
		"给购物车加上优惠券":                     "给购物车加上优惠券",
	} {
		if got := Substance(prompt); got != want {
			t.Errorf("Substance(%q) = %q, want %q", prompt, got, want)
		}
	}
}
