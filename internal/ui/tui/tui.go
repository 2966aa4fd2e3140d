// Package tui is the interactive view of ctx show: a map of the steps, from which
// each opens in full. It draws only the rows that are on the screen.
package tui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"

	tea "charm.land/bubbletea/v2"

	"github.com/git-ctx/ctx/internal/query"
	"github.com/git-ctx/ctx/internal/ui/render"
	"github.com/git-ctx/ctx/internal/ui/terminal"
)

// A Terminal is where the view runs.
type Terminal struct {
	In     io.Reader
	Out    io.Writer
	Env    []string
	Colour terminal.Colour
}

// Run shows transcripts, which must have a step, until the user quits.
func Run(ctx context.Context, show *query.Show, t Terminal) error {
	program := tea.NewProgram(newModel(show, t.Colour),
		tea.WithContext(ctx), tea.WithInput(t.In), tea.WithOutput(t.Out), tea.WithEnvironment(t.Env), tea.WithFPS(120))
	_, err := program.Run()
	if errors.Is(err, tea.ErrInterrupted) {
		return context.Canceled
	}
	return cmp.Or(ctx.Err(), err)
}

// A model is the state of the view.
type model struct {
	show   *query.Show        // enough for the map
	whole  func() *query.Show // decoded when a step is first opened or searched
	page   render.Page
	height int // of the body, above the status line; 0 until the size is known

	rows     []render.Row
	rowOf    []int // by step number
	selected int   // a step's number
	top      int   // the first row on the screen

	open   bool     // the selected step fills the screen
	lines  []string // of that step
	scroll int      // its first line on the screen

	number    string // the digits typed so far
	searching bool   // keys go to the pattern
	pattern   string
	notice    string // shown until the next key
}

func newModel(show *query.Show, colour terminal.Colour) *model {
	return &model{show: show, whole: sync.OnceValue(show.Whole), page: render.Page{Colour: colour}, selected: max(show.Focus, 1), open: show.Focus > 0}
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	switch message := message.(type) {
	case tea.WindowSizeMsg:
		m.resize(cmp.Or(message.Width, 80), cmp.Or(message.Height, 24)) // some terminals do not know their size
	case tea.PasteMsg:
		if m.searching {
			m.pattern += terminal.OneLine(message.Content)
		}
	case tea.KeyPressMsg:
		if m.height == 0 {
			m.resize(80, 24)
		}
		if quit := m.press(message.String(), message.Text); quit {
			return m, tea.Quit
		}
	}
	return m, nil
}

func (m *model) resize(width, height int) {
	m.page.Columns, m.height = width, max(height-1, 1)
	m.rows, m.rowOf = m.page.Outline(m.show), make([]int, m.show.Len()+1)
	for i, row := range m.rows {
		if row.Step != nil {
			m.rowOf[row.Step.Number] = i
		}
	}
	scroll := m.scroll
	m.goTo(m.selected)
	m.scrollTo(scroll)
}

func (m *model) step(number int) query.Step {
	step, _ := m.whole().Step(number) // the number is in range
	return step
}

// goTo selects the nearest step to a number, and brings it onto the screen.
func (m *model) goTo(number int) {
	m.selected = min(max(number, 1), m.show.Len())
	switch m.selected {
	case 1:
		m.top = 0 // the head belongs with the first step
	case m.show.Len():
		m.top = max(0, len(m.rows)-m.height)
	}
	row := m.rowOf[m.selected]
	m.top = max(min(m.top, row), row-m.height+1)
	if m.open {
		m.lines, m.scroll = m.page.Lines(func(p render.Page) { p.Step(m.whole(), m.step(m.selected)) }), 0
	}
}

func (m *model) scrollTo(line int) { m.scroll = max(0, min(line, len(m.lines)-m.height)) }
