package config

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/git"
	"github.com/git-ctx/ctx/internal/store/notes"
	"github.com/git-ctx/ctx/internal/system/hint"
)

// PolicyFile, at the root of a work tree, holds a team's settings in git's syntax.
const PolicyFile = ".ctxconfig"

// A Policy is what came of reading [PolicyFile]. Anyone who can commit writes
// that file, so it can only keep more back than the user's own settings do.
type Policy struct {
	Ignored []string // the settings in it that could do anything else
	// Broken says why what the team wants kept back is unknown. No text may then be
	// stored, and nothing published.
	Broken error

	maxShare *notes.Level
}

// Limit returns as much of a sharing level as the policy allows.
func (p Policy) Limit(level notes.Level) notes.Level {
	order := []notes.Level{"", notes.Lines, notes.Prompts, notes.Full}
	if p.maxShare != nil && slices.Index(order, *p.maxShare) < slices.Index(order, level) {
		return *p.maxShare
	}
	return level
}

// largestPolicy is in bytes.
const largestPolicy = 64 << 10

var errNoPlainFile = fmt.Errorf("it must be a plain file of at most %d KiB", largestPolicy>>10)

// Tightened returns the settings with a repository's policy applied: the copy that is
// checked out, and the team's, which an older branch lacks.
func (c Config) Tightened(ctx context.Context, repo *git.Repo) Config {
	if repo.WorkTree == "" || repo.CommonDir == "" {
		return c
	}
	apply := func(name string, text []byte, settings git.Config, err error) {
		if len(settings) > 0 {
			err = c.tighten(settings)
		}
		// To git such a file is one line, and so all of it can be a comment.
		if bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n")) {
			err = errors.New("its lines must end in LF or CRLF")
		}
		if err != nil {
			c.Policy.Broken = hint.Wrap(fmt.Errorf("%s is broken: %w", name, err), "correct "+name+" and commit it")
		}
	}
	own, settings, err := readPolicy(ctx, repo, filepath.Join(repo.WorkTree, PolicyFile))
	apply(PolicyFile, own, settings, err)
	branch, teams := repo.OnDefaultBranch(ctx, cmp.Or(c.ShareRemote, "origin"), PolicyFile, largestPolicy)
	if branch == "" || c.Policy.Broken != nil {
		return c
	}
	if teams.Size > largestPolicy {
		apply(PolicyFile+" on "+branch, nil, nil, errNoPlainFile)
	} else if !bytes.Equal(own, teams.Data) {
		settings, err = repo.ConfigInBlob(ctx, teams.ID)
		apply(PolicyFile+" on "+branch, teams.Data, settings, err)
	}
	return c
}

func readPolicy(ctx context.Context, repo *git.Repo, path string) (text []byte, settings git.Config, err error) {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular() || info.Size() > largestPolicy:
		return nil, nil, errNoPlainFile
	}
	if text, err = os.ReadFile(path); err == nil {
		settings, err = repo.ConfigIn(ctx, path)
	}
	return text, settings, err
}

// tighten applies every good setting, and returns the first bad one.
func (c *Config) tighten(settings git.Config) (bad error) {
	all := git.Config{}
	maps.Copy(all, c.Git)
	c.Git = all
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		for _, value := range settings[key] {
			if err := c.tightenBy(key, value); err != nil && bad == nil {
				bad = fmt.Errorf("bad %s: %w", key, err)
			}
		}
	}
	slices.Sort(c.Policy.Ignored)
	c.Share, c.Policy.Ignored = c.Policy.Limit(c.Share), slices.Compact(c.Policy.Ignored)
	return bad
}

func (c *Config) tightenBy(key, value string) error {
	// The last pattern that matches decides, so the user's own cannot undo these.
	add := func() []string {
		c.Git[key] = append(slices.Clip(c.Git[key]), value)
		return c.Git[key]
	}
	switch key {
	case "ctx.maxshare":
		level, err := ParseShare(value)
		if err != nil {
			return err
		}
		c.Policy.maxShare = new(c.Policy.Limit(level))
	case "ctx.retention":
		age, err := ParseDuration(value)
		if age > 0 && (c.Retention == 0 || age < c.Retention) {
			c.Retention = age
		}
		return err
	case "ctx.exclude":
		if strings.HasPrefix(value, "!") {
			c.Policy.Ignored = append(c.Policy.Ignored, key+" = "+value)
			return nil
		}
		if err := checkPathPattern(value); err != nil {
			return err
		}
		c.Exclude = add()
	case "ctx.redactpattern":
		if err := checkRegexp(value); err != nil {
			return err
		}
		c.RedactPatterns = add()
	case "ctx.redactname":
		if !utf8.ValidString(value) {
			return errors.New("it is not UTF-8, so it would match nothing")
		}
		c.RedactNames = add()
	default:
		c.Policy.Ignored = append(c.Policy.Ignored, key)
	}
	return nil
}

// ExportLevel returns how much of a note may go into what is made to be passed on: the
// level that the user shares at, or else all that the policy allows.
func (c Config) ExportLevel() (notes.Level, error) {
	level := c.Policy.Limit(cmp.Or(c.Share, notes.Full))
	if level == "" && c.Policy.Broken == nil {
		return "", hint.Wrap(errors.New("this team shares no notes"), "ctx.maxShare in "+PolicyFile+" says so")
	}
	return level, c.Policy.Broken
}
