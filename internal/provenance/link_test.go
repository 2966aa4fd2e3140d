package provenance_test

import (
	"strings"
	"testing"
)

func TestWhatLinksASession(t *testing.T) {
	const twice = "def preview():\n    render(draft)\n    disabled = is_running\ndef submit():\n    send(form)\n    disabled = is_running\n"
	// later commits another file, so that what came before is older than the parent.
	later := func(w *world) {
		w.input.Since = w.tick()
		w.save("mine", store)
	}
	for name, c := range map[string]struct {
		parent string
		play   func(w *world)
		linked bool
	}{
		"a one-line fix amid a person's work": {cart, func(w *world) {
			w.replace("a", "return amount", "return None")
			w.save("mine", store)
		}, true},
		"a removal amid a person's work": {cart, func(w *world) {
			w.replace("a", "import math\n", "")
			w.save("mine", store)
		}, true},
		"a bracket that is the whole commit": {"run(\n  job,\n", func(w *world) { w.replace("a", "job,\n", "job,\n)\n") }, true},
		"an old line of its own": {cart, func(w *world) {
			w.replace("a", "sum(items)", "fsum(items)")
			later(w)
		}, true},
		"an old stock line that is the whole commit": {cart, func(w *world) {
			w.replace("a", "return amount", "return None")
			w.input.Since = w.tick()
		}, true},
		"blank lines and a rule": {cart, func(w *world) {
			w.replace("a", "import math\n", "import math\n\n---\n\n")
			w.save("mine", store)
		}, false},
		"a blank line that is the whole commit": {cart, func(w *world) { w.replace("a", "import math\n", "import math\n\n") }, false},
		"an old stock line": {cart, func(w *world) {
			w.replace("a", "    return amount\n", "    return amount\n    pass\n")
			later(w)
		}, false},
		"an old import": {cart, func(w *world) {
			w.replace("a", "import math\n", "import math\nimport json\n")
			later(w)
		}, false},
		"an old line that the file has already": {twice, func(w *world) {
			w.replace("a", "def submit():\n", "def submit():\n    render(draft)\n")
			later(w)
		}, false},
		"an old removal": {cart, func(w *world) {
			w.replace("a", "import math\n", "")
			later(w)
		}, false},
		"a committed removal, whose twin a person removes": {twice, func(w *world) {
			w.replace("a", "    render(draft)\n    disabled = is_running\n", "    render(draft)\n")
			w.commit()
			w.change("a", "    disabled = is_running\n", "")
		}, false},
		"a committed replacement, whose twin a person changes": {twice, func(w *world) {
			w.replace("a", "    render(draft)\n    disabled = is_running\n", "    render(draft)\n    enable(button)\n")
			w.commit()
			w.change("a", "    disabled = is_running\n", "    check(target)\n")
		}, false},
	} {
		for d := withBefore; d <= bare; d++ {
			w := newWorld(d, files{"a": c.parent})
			c.play(w)
			if got := w.attribute(); len(got.Authors) > 0 != c.linked || len(got.Claims) > 0 != c.linked {
				t.Errorf("%s, log %v: got %+v\n%s", name, d, got.Authors, strings.TrimSpace(w.tree["a"]))
			}
		}
	}
}
