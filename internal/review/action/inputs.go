package action

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/config"
	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/review/action/runner"
	"github.com/git-ctx/ctx/internal/store/notes"
)

// A mode is what a run does.
type mode string

const (
	modeAuto    mode = "auto"    // as the event suggests
	modeComment mode = "comment" // the comment, the step summary and the outputs
	modeSummary mode = "summary" // the same without the comment
	modeCarry   mode = "carry"
)

// inputs is those of action.yml, which explains them.
type inputs struct {
	mode            mode
	token           string
	pullRequest     int
	commentAuthor   string
	level           notes.Level
	config          config.Config // of the input "ignore"
	requireNotes    bool
	notesRepository string
	notesToken      string
	catchUpDays     int
}

func readInputs(step *runner.Action) (inputs, error) {
	in := inputs{
		mode: modeAuto, token: step.GetInput("token"), level: notes.Full, catchUpDays: 14,
		commentAuthor: cmp.Or(step.GetInput("comment_author"), "github-actions[bot]"), notesToken: step.GetInput("notes_token"),
	}
	if in.token == "" {
		return in, errors.New(`the input "token" is empty`)
	}
	err := readInput(step, "notes_repository", &in.notesRepository, parseRepository)
	if in.notesRepository != "" {
		in.level = notes.Lines // its readers may be fewer than the pull request's
	}
	return in, errors.Join(err,
		readInput(step, "mode", &in.mode, parseMode),
		readInput(step, "pull_request", &in.pullRequest, parsePositive),
		readInput(step, "level", &in.level, notes.ParseLevel),
		readInput(step, "ignore", &in.config, parseIgnore),
		readInput(step, "require_notes", &in.requireNotes, parseBool),
		readInput(step, "catch_up_days", &in.catchUpDays, parsePositive),
	)
}

// readInput leaves the default in place if the input is empty.
func readInput[T any](step *runner.Action, name string, into *T, parse func(string) (T, error)) (err error) {
	if text := step.GetInput(name); text != "" {
		if *into, err = parse(text); err != nil {
			return fmt.Errorf("bad input %q: %w", name, err)
		}
	}
	return nil
}

func parseMode(text string) (mode, error) {
	if !slices.Contains([]mode{modeAuto, modeComment, modeSummary, modeCarry}, mode(text)) {
		return "", fmt.Errorf("%q is not auto, comment, summary, carry or install", text)
	}
	return mode(text), nil
}

func parsePositive(text string) (int, error) {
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
	if !regexp.MustCompile(`^\w[\w.-]*/[\w.-]+$`).MatchString(text) {
		return "", errors.New("it is not of the form OWNER/REPO")
	}
	return strings.TrimSuffix(text, ".git"), nil
}

func parseIgnore(text string) (config.Config, error) {
	var patterns []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, line)
		}
	}
	cfg, err := config.Parse(git.Config{"ctx.ignore": patterns})
	if bad, ok := errors.AsType[*config.KeyError](err); ok {
		err = bad.Err // the hint is about git's settings
	}
	return cfg, err
}
