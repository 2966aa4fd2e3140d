package intent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
)

const openMark, doneMark = "- [ ] ", "- [x] "

// A TaskList follows an agent's changes to its list.
type TaskList struct {
	items   []provenance.Item
	private map[string]bool
}

// Apply takes in a step's changes. The items that a private step brings are never shown.
func (l *TaskList) Apply(changes []provenance.Item, private bool) {
	if l.private == nil {
		l.private = map[string]bool{}
	}
	if len(changes) == 0 || changes[0].Key == "" {
		l.items = nil
	}
	for _, change := range changes {
		if _, known := l.private[change.Text]; !known {
			l.private[change.Text] = private
		}
		i := slices.IndexFunc(l.items, func(item provenance.Item) bool { return item.Key == change.Key && item.Key != "" })
		if i < 0 {
			l.items = append(l.items, change)
			continue
		}
		change.Text = cmp.Or(change.Text, l.items[i].Text)
		l.items[i] = change
	}
}

// Checklist returns the list in Markdown.
func (l *TaskList) Checklist() string {
	var lines []string
	for _, item := range l.items {
		mark := openMark
		if item.Done {
			mark = doneMark
		}
		if item.Text != "" && !item.Dropped && !l.private[item.Text] {
			lines = append(lines, mark+strings.Join(strings.Fields(item.Text), " "))
		}
	}
	return strings.Join(lines, "\n")
}
