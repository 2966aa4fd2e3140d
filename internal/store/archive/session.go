package archive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/git-ctx/ctx/internal/agent"
)

// A result is what became of a session.
type result int

const (
	saved result = iota
	unchanged
	forgotten
	expired
)

// A session is one that is being saved. When it has changed, it is copied again
// from its start: a secret that it shows late may also stand in an early record.
type session struct {
	*saver
	name   label // with the outline, once that is known
	logs   []agent.Log
	copies []stored

	read    int64 // bytes
	unknown error // names a log that no reader understood
}

func (s *session) save(ctx context.Context) (result, error) {
	if s.heed(nil).hasAll(s.name.key()) {
		return forgotten, nil
	}
	if len(s.copies) > 0 {
		s.name.outline = latest(s.copies).outline
		if projects, err := s.projects.of(ctx, s.name.outline); err != nil || s.isCurrent(projects) {
			return unchanged, err
		}
	}
	if err := s.survey(ctx); err != nil {
		return saved, err
	}
	projects, err := s.projects.of(ctx, s.name.outline)
	if err != nil {
		return saved, err
	}
	s.heedForks(ctx, projects)
	originals, reason := s.wanted(projects)
	if len(originals) == 0 && len(s.copies) == 0 {
		return reason, nil
	}
	through, err := s.newSieve(ctx, projects)
	if err != nil {
		return saved, err
	}
	s.name.Settings = projects.digest()
	err = s.copyAll(ctx, originals, through)
	return reason, errors.Join(err, s.siftRest(ctx, through))
}

// isCurrent reports whether the copies are what saving again would make.
func (s *session) isCurrent(projects policy) bool {
	if slices.ContainsFunc(s.copies, func(c stored) bool { return c.Settings != projects.digest() }) {
		return false
	}
	type stamp struct {
		kind           kind
		size, modified int64
	}
	copied := map[stamp]bool{}
	for _, c := range s.copies {
		copied[stamp{c.Kind, c.Size, c.Modified.UnixNano()}] = true
	}
	originals, _ := s.wanted(projects)
	return !slices.ContainsFunc(originals, func(o original) bool {
		return o.Kind != kindProject && !copied[stamp{o.Kind, o.Size, o.Modified.UnixNano()}]
	})
}

// wanted returns the originals that may be kept and, if none may, the reason.
func (s *session) wanted(projects policy) ([]original, result) {
	isLog := func(o original) bool { return o.Kind == kindLog }
	erased, cutoff := s.heed(projects), projects.cutoff(time.Now())
	originals := slices.DeleteFunc(s.originals(), func(o original) bool { return erased.dooms(o.label) })
	if len(s.logs) > 0 && !slices.ContainsFunc(originals, isLog) {
		return nil, forgotten
	}
	if !slices.ContainsFunc(originals, func(o original) bool { return o.Kind != kindProject && o.Modified.After(cutoff) }) {
		return nil, expired
	}
	return originals, saved
}

// copyAll copies the logs last, so that none is there without what it refers to.
func (s *session) copyAll(ctx context.Context, originals []original, through sieve) (problems error) {
	replaceable := map[string]bool{}
	for _, c := range s.copies {
		replaceable[c.path] = s.outlived(c, s.logs)
	}
	generation, written := s.generation(originals, replaceable), map[string]bool{}
	for _, o := range slices.Backward(originals) {
		path := s.path(copiesDir, generation, o.place)
		o.Masked, o.Settings = s.name.Masked, s.name.Settings
		if o.Kind == kindProject {
			o.label = label{Kind: kindProject, Whole: true}
		}
		err := s.copyOne(ctx, path, o, through)
		if err == nil {
			s.read, written[path] = s.read+o.Size, true
		} else if o.Kind == kindLog || !errors.Is(err, fs.ErrNotExist) {
			problems = errors.Join(problems, fmt.Errorf("%s: %w", o.log.Path, err))
		}
	}
	s.copies = slices.DeleteFunc(s.copies, func(c stored) bool {
		// A log that was moved has its new copy in another place.
		return written[c.path] || replaceable[c.path] && problems == nil && len(written) > 0 && s.remove(c) == nil
	})
	return problems
}

func (s *session) copyOne(ctx context.Context, path string, o original, through sieve) error {
	if o.Kind == kindLog || o.Kind == kindProject {
		return s.copyTo(ctx, path, o, through)
	}
	// An empty copy records that the file was seen, and left out.
	leaveOut := func() error { return s.write(path, &o.label, writeNothing) }
	if through.exclusion.leavesOut(o.log.Path) {
		return leaveOut()
	}
	err := s.copyTo(ctx, path, o, through)
	if errors.Is(err, errNotText) {
		return leaveOut()
	}
	return err
}

// generation returns the first folder in which copying the originals would
// overwrite nothing that they lack.
func (s *session) generation(originals []original, replaceable map[string]bool) string {
	for n := 1; ; n++ {
		generation := strconv.Itoa(n)
		if !slices.ContainsFunc(originals, func(o original) bool {
			path := s.path(copiesDir, generation, o.place)
			if _, err := os.Lstat(path); err != nil || o.Kind == kindProject {
				return false
			}
			if o.Kind == kindLog {
				return !replaceable[path]
			}
			earlier, err := readLabel(path)
			return err != nil || earlier.Size > o.Size
		}) {
			return generation
		}
	}
}

// siftRest applies new settings to the copies whose originals are gone.
func (s *session) siftRest(ctx context.Context, through sieve) (problems error) {
	for _, c := range s.copies {
		if c.Settings == s.name.Settings {
			continue
		}
		c.Settings, through.standIns = s.name.Settings, s.standIns(c.outline)
		if c.Kind != kindLog && through.exclusion.leavesOut(c.path) {
			problems = errors.Join(problems, s.write(c.path, &c.label, writeNothing))
		} else {
			problems = errors.Join(problems, s.siftAgain(ctx, c, through))
		}
	}
	return problems
}
