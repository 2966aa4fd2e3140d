package archive

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/git-ctx/ctx/internal/agent"
)

// Options says what [Archive.Save] takes.
type Options struct {
	WorkTrees []string              // none means every project
	Progress  func(done, total int) // in sessions; may be nil
}

// A Report counts sessions by what [Archive.Save] did with them.
type Report struct {
	Saved, Unchanged, Forgotten, Expired int
	Read                                 int64 // bytes of originals that were copied
	Sessions                             int   // in the whole archive, afterwards
	Size                                 int64
	// Problems kept a session, or a part of one, out of the archive.
	Problems []error
	// Warnings are about copies that cannot be read. They are left as they are.
	Warnings []error
}

// Save copies each session that has changed since it was last copied. One
// session's problem does not stop the others.
func (a *Archive) Save(ctx context.Context, options Options) (Report, error) {
	if err := a.create(); err != nil {
		return Report{}, fmt.Errorf("creating the archive: %w", err)
	}
	s := &saver{Archive: a, projects: &projects{archive: a}}
	err := a.locked(ctx, func() (err error) {
		if s.ledger, err = a.readLedger(); err != nil {
			return err
		}
		s.saveAll(ctx, options)
		return s.finish(ctx)
	})
	return s.report, err
}

// A saver is one run of Save.
type saver struct {
	*Archive
	projects *projects
	links    links

	mu     sync.Mutex
	ledger ledger // replaced, never changed, since sieves hold on to it
	report Report
}

func (s *saver) saveAll(ctx context.Context, options Options) {
	sessions := s.gather(options.WorkTrees)
	var group errgroup.Group
	group.SetLimit(min(runtime.GOMAXPROCS(0), 8))
	done := 0
	for _, key := range slices.Sorted(maps.Keys(sessions)) {
		group.Go(func() error {
			if ctx.Err() != nil {
				return nil
			}
			session := sessions[key]
			result, err := session.save(ctx)
			s.mu.Lock()
			defer s.mu.Unlock()
			s.count(session, result, err)
			if done++; options.Progress != nil {
				options.Progress(done, len(sessions))
			}
			return nil
		})
	}
	_ = group.Wait() // problems are in the report
}

// gather returns the sessions in scope, whether they have logs, copies or both.
func (s *saver) gather(workTrees []string) map[string]*session {
	scope := agent.Scope{Dirs: workTrees}
	logs, problems := agent.Find(s.user, scope)
	for _, problem := range problems {
		s.report.Problems = append(s.report.Problems, problem)
	}
	var err error
	if s.links, err = s.findLinks(); err != nil {
		s.report.Problems = append(s.report.Problems, err)
	}
	all, _ := s.list() // finish reports what is still unreadable
	sessions := map[string]*session{}
	add := func(agentName, id string, logs []agent.Log) {
		name := label{Agent: agentName, Session: id}
		sessions[name.key()] = &session{saver: s, name: name, logs: logs, copies: all[name.key()]}
	}
	near := agent.Near(scope)
	for _, copies := range all {
		if c := copies[0]; c.Session != "" && (len(workTrees) == 0 || slices.ContainsFunc(s.dirsOf(c.outline), near)) {
			add(c.Agent, c.Session, nil)
		}
	}
	for _, logs := range bySession(logs) {
		add(logs[0].Agent, sessionOf(logs[0]), logs)
	}
	for _, name := range agent.Names() {
		if len(workTrees) == 0 && len(s.links.of(name, []string{unlinked})) > 0 {
			add(name, unlinked, nil)
		}
	}
	return sessions
}

func (s *saver) count(session *session, result result, err error) {
	s.report.Read += session.read
	switch {
	case err != nil:
		s.report.Problems = append(s.report.Problems, fmt.Errorf("session %s:%s: %w", session.name.Agent, session.name.Session, err))
	case len(session.logs) == 0:
	case result == saved:
		s.report.Saved++
	case result == unchanged:
		s.report.Unchanged++
	case result == forgotten:
		s.report.Forgotten++
	case result == expired:
		s.report.Expired++
	}
}

// heed adds what some projects have forgotten to the ledger, and returns that.
func (s *saver) heed(projects policy) ledger {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range projects {
		if len(p.forgotten) == 0 {
			continue
		}
		s.ledger = maps.Clone(s.ledger)
		for key, before := range p.forgotten {
			s.ledger.add(key, before)
		}
		p.forgotten = nil
	}
	return s.ledger
}

// finish applies the ledger to the copies that were not made anew, and measures.
func (s *saver) finish(ctx context.Context) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if len(s.ledger) > 0 {
		if err := s.writeJSON(ledgerFile, s.ledger); err != nil {
			return err
		}
		if err := s.erase(ctx, s.readable(), s.ledger); err != nil {
			return err
		}
	}
	var all contents
	all, s.report.Warnings = s.list()
	for _, copies := range all {
		if slices.ContainsFunc(copies, func(c stored) bool { return c.Kind == kindLog }) {
			s.report.Sessions++
		}
		for _, c := range copies {
			s.report.Size += c.size
		}
	}
	return nil
}
