package terminal

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-ctx/ctx/internal/git"
)

// A Style is the parameters of an ANSI colour sequence.
type Style string

// The styles.
const (
	Bold    Style = "1"
	Dim     Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Blue    Style = "34"
	Magenta Style = "35"
	Cyan    Style = "36"
)

// Colour says whether output is coloured.
type Colour bool

// Paint returns text in a style, if colour is on.
func (c Colour) Paint(style Style, text string) string {
	if !c || text == "" || style == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[m"
}

// ChooseColour decides from the --color flag, NO_COLOR, color.ctx and color.ui,
// in that order.
func ChooseColour(flag string, getenv func(string) string, settings git.Config, onTerminal bool) (Colour, error) {
	if flag == "" && getenv("NO_COLOR") != "" {
		return false, nil
	}
	when := strings.ToLower(cmp.Or(flag, settings.Get("color.ctx"), settings.Get("color.ui"), "auto"))
	if when == "always" || when == "never" {
		return when == "always", nil
	}
	if when != "auto" {
		on, err := git.ParseBool(when)
		if err != nil {
			return false, fmt.Errorf("bad --color, color.ctx or color.ui: %q is not always, never or auto", when)
		}
		if !on {
			return false, nil
		}
	}
	return Colour((onTerminal || getenv("GIT_PAGER_IN_USE") != "") && getenv("TERM") != "dumb"), nil
}
