package review

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A Mode is what a run does.
type Mode string

// The modes.
const (
	ModeAuto    Mode = "auto"    // as the event suggests
	ModeComment Mode = "comment" // the comment, and the report for the runner
	ModeSummary Mode = "summary" // the same without the comment
	ModeCarry   Mode = "carry"
)

// Settings are the inputs of action.yml that mean the same on every forge.
type Settings struct {
	Mode            Mode
	Number          int // of the request, if the event is not to name it
	Level           notes.Level
	RequireNotes    bool
	NotesRepository string
	NotesToken      string

	ignore, prices []string
	catchUpDays    int
	inputs         Inputs
}

// Inputs are a job's settings as text, by their names in action.yml.
type Inputs interface {
	// Get returns "" for one that is not set.
	Get(name string) string
	// Spell returns the name under which a user sets one.
	Spell(name string) string
}

// ReadSettings names every bad input in its error.
func ReadSettings(inputs Inputs) (s Settings, err error) {
	s = Settings{Mode: ModeAuto, Level: notes.Full, NotesToken: inputs.Get("notes_token"), catchUpDays: 14, inputs: inputs}
	err = readInput(inputs, "notes_repository", &s.NotesRepository, parseRepository)
	if s.NotesRepository != "" {
		s.Level = notes.Lines // its readers may be fewer than the request's
	}
	err = errors.Join(err,
		readInput(inputs, "mode", &s.Mode, parseMode),
		readInput(inputs, "pull_request", &s.Number, ParsePositive),
		readInput(inputs, "level", &s.Level, notes.ParseLevel),
		readInput(inputs, "ignore", &s.ignore, parseIgnore),
		readInput(inputs, "prices", &s.prices, parsePrices),
		readInput(inputs, "require_notes", &s.RequireNotes, parseBool),
		readInput(inputs, "catch_up_days", &s.catchUpDays, ParsePositive),
	)
	return s, err
}

// Lately returns how far back a run looks.
func (s Settings) Lately() time.Time { return time.Now().AddDate(0, 0, -s.catchUpDays) }

// readInput leaves the default in place if the input is empty.
func readInput[T any](inputs Inputs, name string, into *T, parse func(string) (T, error)) (err error) {
	if text := inputs.Get(name); text != "" {
		if *into, err = parse(text); err != nil {
			return fmt.Errorf("bad input %q: %w", inputs.Spell(name), err)
		}
	}
	return nil
}

func parseMode(text string) (Mode, error) {
	if !slices.Contains([]Mode{ModeAuto, ModeComment, ModeSummary, ModeCarry}, Mode(text)) {
		return "", fmt.Errorf("%q is not auto, comment, summary or carry", text)
	}
	return Mode(text), nil
}

// ParsePositive reads a request's number, or a count.
func ParsePositive(text string) (int, error) {
	number, err := strconv.ParseInt(text, 10, 32)
	if err != nil || number <= 0 {
		return 0, fmt.Errorf("%q is not a positive whole number", text)
	}
	return int(number), nil
}

// parseBool takes what GitHub's own toolkit takes.
func parseBool(text string) (bool, error) {
	switch text {
	case "true", "True", "TRUE":
		return true, nil
	case "false", "False", "FALSE":
		return false, nil
	}
	return false, fmt.Errorf("%q is not true or false", text)
}

// parseRepository does not repeat a bad value, which might be a URL with a password.
func parseRepository(text string) (string, error) {
	if !regexp.MustCompile(`^\w[\w.-]*(/[\w.-]+)+$`).MatchString(text) {
		return "", errors.New("it is not of the form OWNER/REPO")
	}
	return strings.TrimSuffix(text, ".git"), nil
}

// entries returns a list's lines, less blank ones and comments.
func entries(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

func parsePrices(text string) ([]string, error) {
	_, err := cost.NewPrices(entries(text))
	return entries(text), err
}

func parseIgnore(text string) ([]string, error) {
	cfg, err := config.Parse(git.Config{"ctx.ignore": entries(text)})
	if bad, ok := errors.AsType[*config.KeyError](err); ok {
		err = bad.Err // the hint is about git's settings
	}
	return cfg.Ignore, err
}
