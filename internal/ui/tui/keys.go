package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/query"
)

// press handles a key, given by its name and the text that it types.
func (m *model) press(key, text string) (quit bool) {
	m.notice = ""
	switch {
	case key == "ctrl+c" || key == "q" && !m.searching:
		return true
	case m.searching:
		m.editPattern(key, text)
	case len(key) == 1 && key[0] >= '0' && key[0] <= '9':
		m.typeNumber(m.number + key)
	case m.number != "" && key == "backspace":
		m.typeNumber(m.number[:len(m.number)-1])
	case m.number != "" && key == "enter":
		m.openNumber()
	default:
		m.number = ""
		m.command(key)
	}
	return false
}

func (m *model) command(key string) {
	far := len(m.rows) + len(m.lines)
	switch key {
	case "up", "k":
		m.move(-1)
	case "down", "j":
		m.move(1)
	case "pgup", "b":
		m.move(-m.height)
	case "pgdown", "space":
		m.move(m.height)
	case "home", "g":
		m.move(-far)
	case "end", "G":
		m.move(far)
	case "left", "h":
		m.goTo(m.selected - 1)
	case "right", "l":
		m.goTo(m.selected + 1)
	case "enter":
		m.open = !m.open
		m.goTo(m.selected)
	case "esc", "backspace":
		m.open = false
	case "/":
		m.searching, m.pattern = true, ""
	case "n":
		m.search(1, 1)
	case "N":
		m.search(-1, -1)
	case "f":
		if !m.find(1, 1, query.Step.Failed) {
			m.notice = "no step failed"
		}
	}
}

// move scrolls an open step, or moves through the map.
func (m *model) move(by int) {
	if m.open {
		m.scrollTo(m.scroll + by)
	} else {
		m.goTo(m.selected + by)
	}
}

// typeNumber follows the digits through the map as they are typed.
func (m *model) typeNumber(digits string) {
	const maxDigits = 9
	m.number = digits[:min(len(digits), maxDigits)]
	if number, err := strconv.Atoi(m.number); err == nil && !m.open {
		m.goTo(number)
	}
}

func (m *model) openNumber() {
	number, _ := strconv.Atoi(m.number) // it is a few digits
	m.number = ""
	if number < 1 || number > m.show.Len() {
		m.notice = fmt.Sprintf("there is no step %d: the last is %d", number, m.show.Len())
		return
	}
	m.open = true
	m.goTo(number)
}

func (m *model) editPattern(key, text string) {
	switch key {
	case "enter":
		m.searching = false
		m.search(0, 1)
	case "esc":
		m.searching, m.pattern = false, ""
	case "backspace":
		_, size := utf8.DecodeLastRuneInString(m.pattern)
		m.searching, m.pattern = size > 0, m.pattern[:len(m.pattern)-size]
	default:
		m.pattern += text
	}
}

// search goes to the next step that has the pattern, and in an open step to its line.
func (m *model) search(offset, direction int) {
	switch {
	case m.pattern == "":
		m.notice = "type / and a word to search"
	case !m.find(offset, direction, func(step query.Step) bool { return step.Contains(m.pattern) }):
		m.notice = "not found: " + m.pattern
	case m.open:
		pattern := strings.ToLower(m.pattern)
		line := slices.IndexFunc(m.lines, func(line string) bool { return strings.Contains(strings.ToLower(line), pattern) })
		m.scrollTo(line - m.height/2)
	}
}

// find selects the first wanted step from an offset on, and goes round at the end.
func (m *model) find(offset, direction int, wanted func(query.Step) bool) bool {
	count := m.show.Len()
	for i := range count {
		if number := (m.selected-1+offset+i*direction+count)%count + 1; wanted(m.step(number)) {
			m.goTo(number)
			return true
		}
	}
	return false
}
