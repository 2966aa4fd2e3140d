package predecessor_test

import (
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/query/predecessor"
)

func TestLayoutKeepsTheMeaning(t *testing.T) {
	for _, c := range []struct {
		old, new string
		layout   bool
	}{
		{"tags = ['red' 'green']", "tags = ['red', 'green']", false},
		{"fields = ('name')", "fields = ('name',)", false},
		{"tags = ['red' 'green' 'blue']", "tags = ['red', 'green'\n  'blue']", false},
		{"tags = ['red', 'green']", `tags = ["red", "green",];`, true},
		{`label = "Name:" + name`, `label = "Name: " + name`, false},
		{"path = 'my files'", "path = 'myfiles'", false},
		{"text = f'{net+tax} due' # isn't  paid, won't be", `text = f"{net + tax} due"  # isn't paid, won't be`, true},
		{`""" Add the tax. """`, `"""Add the tax."""`, true},
		{`<p class="a  b" id = 'c'>`, `<p class="a b" id="c">`, true},
		{"send(first, second)", "send(\n  first,\n  second,\n)", true},
	} {
		change := provenance.Change{Old: []string{c.old}, New: strings.Split(c.new, "\n"), Removed: []int{0}}
		for j := range change.New {
			change.Added = append(change.Added, j)
		}
		if old, layout := predecessor.InHunk(change, 0); old != 0 || layout != c.layout {
			t.Errorf("%q: got line %d, layout %v", c.new, old, layout)
		}
	}
}
