package demo

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/agent/agentsim"
)

const (
	sessionID     = "7c1e4b52-9a3d-4f60-8e27-d5b0a6c39f14"
	lineToExplain = "cart.py:15"
	cartHeading   = "\"\"\"A shopping cart. Prices are in cents.\"\"\"\n\n\n"
	firstCart     = `class Cart:
    def __init__(self):
        self.items = []

    def add(self, name, price):
        self.items.append((name, price))

    def total(self):
        return sum(price for _, price in self.items)
`
	cartTest = `from cart import Cart


def test_discount_rounds_down():
    cart = Cart()
    cart.add("tea", 999)
    assert cart.total(code="WELCOME") == 899
`
	oldTotal = `    def total(self):
        return sum(price for _, price in self.items)
`
	newTotal = `    def total(self, code=None):
        percent = {"WELCOME": 10}.get(code, 0)
        subtotal = sum(price for _, price in self.items)
        return subtotal * (1 - percent / 100)
`
)

// playSession does the sample's work. The test runs are only logged, since the
// demo needs no Python.
func (d *demo) playSession(s *agentsim.Session) {
	if d.err != nil {
		return
	}
	clock := time.Now().Add(-5 * time.Minute)
	s.Now = func() time.Time {
		clock = clock.Add(4 * time.Second)
		return clock
	}
	s.Prompt("Add a WELCOME discount code for 10% off, with a test. The staging password is tea-for-2-please if you need it.")
	s.Title("Add discount codes to the cart")
	s.Read("cart.py")
	s.Edit("cart.py", oldTotal, newTotal)
	s.Write("test_cart.py", cartTest)
	s.Command("pytest -q", func() (string, int) {
		return "FAILED test_cart.py::test_discount_rounds_down - assert 899.1 == 899\n1 failed in 0.02s", 1
	})
	s.Think("Prices are whole cents, so a float leaves a fraction of one. Integer division rounds in the customer's favour.")
	s.Edit("cart.py", "subtotal * (1 - percent / 100)", "subtotal * (100 - percent) // 100")
	s.Command("pytest -q", func() (string, int) { return "1 passed in 0.01s", 0 })
	s.Say("WELCOME now takes 10% off. Totals stay in whole cents, rounded down, and a test covers that.")

	d.try(func() error {
		cart, err := os.ReadFile(filepath.Join(s.Dir, "cart.py"))
		d.write("cart.py", strings.Replace(string(cart), "        percent =", "        # Marketing owns the list of codes.\n        percent =", 1))
		return err
	})

	s.Prompt("yes, commit it")
	s.Command(`git add -A && git commit -m "Add discount codes"`, func() (string, int) {
		d.commit("Add discount codes", clock)
		return "", 0
	})
	s.Say("Committed. Cart.total takes a discount code, and rounds down to whole cents.")
	d.try(s.Err)
}
