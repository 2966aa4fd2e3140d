package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/git-ctx/ctx/internal/ui/terminal"
)

const reverse terminal.Style = "7"

func (m *model) View() tea.View {
	view := tea.NewView(m.screen())
	view.AltScreen = true
	return view
}

func (m *model) screen() string {
	if m.height == 0 {
		return ""
	}
	body := make([]string, m.height, m.height+1)
	if m.open {
		copy(body, m.lines[m.scroll:])
	} else {
		for i := range min(m.height, len(m.rows)-m.top) {
			body[i] = m.row(m.top + i)
		}
	}
	return strings.Join(append(body, m.highlight(m.status())), "\n")
}

func (m *model) row(index int) string {
	if index != m.rowOf[m.selected] {
		return m.page.Row(m.rows[index], false)
	}
	plain := m.page
	plain.Colour = false
	return m.highlight(plain.Row(m.rows[index], true))
}

func (m *model) highlight(text string) string {
	return m.page.Colour.Paint(reverse, terminal.Pad(terminal.Truncate(text, m.page.Columns), m.page.Columns))
}

func (m *model) status() string {
	place := fmt.Sprintf(" %d/%d  ", m.selected, m.show.Len())
	switch {
	case m.searching:
		return "/" + terminal.Escape(m.pattern) + "_"
	case m.notice != "":
		return place + terminal.Escape(m.notice)
	case m.number != "":
		return place + "step " + m.number + "_  Enter opens it"
	case m.open && m.scroll+m.height < len(m.lines):
		return place + "down: more  left/right: step  Enter: map  /: search  q: quit"
	case m.open:
		return place + "left/right: step  Enter: map  /: search  q: quit"
	case m.pattern != "":
		return place + "n/N: next or previous match  Enter: open  /: search  q: quit"
	}
	return place + "arrows or a number  Enter: open  /: search  f: next failure  q: quit"
}
