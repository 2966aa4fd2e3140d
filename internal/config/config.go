// Package config reads ctx's settings, which are git config keys. The one file
// that a commit can change, [PolicyFile], cannot weaken redaction or redirect notes.
package config

import (
	"context"
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"time"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/provenance/cost"
	"github.com/git-ctx/ctx/internal/redact"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// Config is the settings in force in one repository.
type Config struct {
	Git    git.Config // every setting, ctx's or not
	Policy Policy     // which the settings below have taken in

	Trailer        bool          // ctx.trailer
	Share          notes.Level   // ctx.share; empty keeps notes local
	ShareRemote    string        // ctx.shareRemote: the remote that consent was given for
	ShareURL       string        // ctx.shareUrl: where notes would have gone at that time
	Remote         string        // ctx.remote: a separate repository for the notes
	Exclude        Paths         // ctx.exclude
	Ignore         Paths         // ctx.ignore
	AlsoAt         []string      // ctx.alsoAt: other paths of this work tree
	Retention      time.Duration // ctx.retention; zero keeps everything
	RedactPatterns []string      // ctx.redactPattern
	RedactNames    []string      // ctx.redactName
	Budget         int           // ctx.budget, in bytes of prose a session
	Deadline       time.Duration // ctx.deadline
	PushDeadline   time.Duration // ctx.pushDeadline
}

// Load reads the settings. With an error that names each bad key, it still
// returns the good ones, and defaults for the rest.
func Load(ctx context.Context, repo *git.Repo) (Config, error) {
	settings, readErr := repo.Config(ctx)
	config, err := Parse(settings)
	return config.Tightened(ctx, repo), errors.Join(readErr, err)
}

// Parse is [Load] for settings that were read already, without a policy.
func Parse(settings git.Config) (Config, error) {
	c := Config{
		Git:            settings,
		Trailer:        true,
		ShareRemote:    settings.Get("ctx.shareRemote"),
		ShareURL:       settings.Get("ctx.shareUrl"),
		Remote:         settings.Get("ctx.remote"),
		Exclude:        settings.All("ctx.exclude"),
		Ignore:         settings.All("ctx.ignore"),
		AlsoAt:         settings.All("ctx.alsoAt"),
		RedactPatterns: settings.All("ctx.redactPattern"),
		RedactNames:    settings.All("ctx.redactName"),
		Budget:         64 << 10,
		Deadline:       2 * time.Second,
		PushDeadline:   15 * time.Second,
	}
	return c, errors.Join(
		read(settings, "ctx.trailer", &c.Trailer, git.ParseBool),
		read(settings, "ctx.share", &c.Share, ParseShare),
		read(settings, "ctx.retention", &c.Retention, ParseDuration),
		read(settings, "ctx.budget", &c.Budget, parseBudget),
		read(settings, "ctx.deadline", &c.Deadline, ParseDuration),
		read(settings, "ctx.pushDeadline", &c.PushDeadline, ParseDuration),
		checkEach(settings, "ctx.redactPattern", checkRegexp),
		checkEach(settings, "ctx.exclude", checkPathPattern),
		checkEach(settings, "ctx.ignore", checkPathPattern),
	)
}

// Redactor returns what hides secrets by these settings, for the user with a home directory.
func (c Config) Redactor(home string) (*redact.Redactor, error) {
	return redact.New(redact.Options{Patterns: c.RedactPatterns, Names: c.RedactNames, Home: home})
}

// Prices returns the list prices with ctx.price applied. A bad one stops only
// what shows money, so [Parse] does not look at them.
func (c Config) Prices() (*cost.Prices, error) {
	prices, err := cost.NewPrices(c.Git.All("ctx.price"))
	if err != nil {
		return nil, badValue("ctx.price", err)
	}
	return prices, nil
}

// A KeyError is a setting with a bad value.
type KeyError struct {
	Key string
	Err error
}

func (e *KeyError) Error() string { return fmt.Sprintf("bad %s: %v", e.Key, e.Err) }
func (e *KeyError) Unwrap() error { return e.Err }

func badValue(key string, err error) error {
	return hint.Wrap(&KeyError{key, err}, "git config --show-origin --get-all "+key)
}

func read[T any](settings git.Config, key string, into *T, parse func(string) (T, error)) error {
	text, set := settings.Lookup(key)
	if !set {
		return nil
	}
	value, err := parse(text)
	if err != nil {
		return badValue(key, err)
	}
	*into = value
	return nil
}

func checkEach(settings git.Config, key string, check func(string) error) error {
	for _, value := range settings.All(key) {
		if err := check(value); err != nil {
			return badValue(key, err)
		}
	}
	return nil
}

func checkRegexp(pattern string) error {
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err
}

// ParseShare reads a sharing level. True means full, and false means none,
// which is the empty level.
func ParseShare(value string) (notes.Level, error) {
	if on, err := git.ParseBool(value); err == nil && on {
		return notes.Full, nil
	} else if err == nil || strings.EqualFold(value, "none") {
		return "", nil
	}
	return notes.ParseLevel(strings.ToLower(value))
}

func parseBudget(value string) (int, error) {
	size, err := git.ParseSize(value)
	return int(min(size, notes.MaxSize)), err
}
