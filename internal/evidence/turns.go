package evidence

import (
	"context"
	"slices"
	"sort"
	"time"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
)

// turnsWeight bounds the steps from which a note's prose is chosen. It is over a
// hundred times the usual budget.
const turnsWeight = 8 << 20

// Turns returns what a note may need of a session: its work since a time, the
// turns in which the kept calls were made, and the end of the turn that was under way
// at the commit. Earlier turns are read only if a prompt leans on them. Unread counts the steps that there
// was no room for.
func (e *Edits) Turns(ctx context.Context, name provenance.SessionName, since time.Time, keep map[string]bool) (session provenance.Session, unread int, err error) {
	logs, err := e.index.logsOf(ctx, name)
	if err != nil {
		return provenance.Session{}, 0, err
	}
	plan := turnsPlan{since: since, planned: map[reference]bool{}, turns: map[reference]bool{}, starts: map[reference]bool{}}
	for ref, part := range e.picked {
		if ref.log.session() == name && slices.ContainsFunc(part.Steps, func(step provenance.Step) bool { return keep[step.ID] }) {
			plan.addWork(ref, logs)
		}
	}
	for _, l := range logs {
		plan.addWindow(l, e.query.Until)
	}
	if session, unread, err = e.read(ctx, name, plan); err != nil || !intent.Read(session.Steps).LooksBack(keep) {
		return session, unread, err
	}
	plan.addEarlier(withFolders(e.tree, e.query.Paths))
	return e.read(ctx, name, plan)
}

func (e *Edits) read(ctx context.Context, name provenance.SessionName, plan turnsPlan) (session provenance.Session, unread int, err error) {
	segments, weight, fromStart := map[reference]provenance.Session{}, 0, false
	for _, ref := range plan.inOrder() {
		fromStart = fromStart || ref.log.Thread == "" && ref.position == 0
		if ctx.Err() != nil {
			return provenance.Session{}, 0, ctx.Err()
		}
		part, held := e.picked[ref]
		switch essential := plan.planned[ref]; {
		case weight < turnsWeight || essential && !held:
			part = ref.load()
			weight += weigh(part)
		case !held:
			unread += ref.log.at(ref.position).Steps
			continue
		}
		segments[ref] = part
	}
	if session = merge(name, segments); !fromStart {
		session.Title = "" // it tells of the first turn
	}
	return session, unread, nil
}

// A turnsPlan lists the segments to read.
type turnsPlan struct {
	since   time.Time
	planned map[reference]bool // true for those that must be read whatever they weigh
	turns   map[reference]bool // segments whose whole turn is planned
	starts  map[reference]bool // of the turns that are planned in any part
}

func (p turnsPlan) add(l *logIndex, position int, essential bool) {
	if ref := (reference{l, position}); 0 <= position && position < l.len() {
		p.planned[ref] = p.planned[ref] || essential
	}
}

// addWork plans a segment that wrote lines, with the turn of the main agent that
// it is part of.
func (p turnsPlan) addWork(ref reference, logs []*logIndex) {
	p.add(ref.log, ref.position, true)
	if ref.log.Thread == "" {
		p.addTurn(ref.log, ref.position)
		return
	}
	for _, l := range logs {
		if l.Thread == "" {
			p.addTurn(l, l.lastBegunBy(time.UnixMilli(ref.log.at(ref.position).Last)))
		}
	}
}

func (p turnsPlan) addTurn(l *logIndex, position int) {
	if position < 0 || p.turns[reference{l, position}] {
		return
	}
	start, end := p.addEdges(l, position)
	// What a long turn did before the session's previous commit is in that commit's note.
	if first := l.search(p.since); start < first && first <= position {
		p.addApproval(l, start, first)
		start = first
	}
	for i := start; i <= end; i++ {
		p.turns[reference{l, i}] = true
		p.add(l, i, false)
	}
}

// addApproval plans what a turn said just before its first work, where a plan is agreed.
func (p turnsPlan) addApproval(l *logIndex, start, end int) {
	const before = 2 // segments
	for work := start; work <= end; work++ {
		if len(l.at(work).Paths) > 0 {
			for i := max(start, work-before); i <= work; i++ {
				p.add(l, i, false)
			}
			return
		}
	}
}

// addEdges plans the start and end of a segment's turn.
func (p turnsPlan) addEdges(l *logIndex, position int) (start, end int) {
	start = l.at(position).Turn
	end = position + sort.Search(l.len()-position-1, func(i int) bool { return l.at(position+1+i).Turn != start })
	// The prompt may answer the message before it, and the next shows that the turn has ended.
	for _, i := range []int{start - 1, start, end, end + 1} {
		p.add(l, i, true)
	}
	p.starts[reference{l, start}] = true
	return start, end
}

// addEarlier plans the turns that give a "yes, do it" its meaning. Of a long one,
// it takes the two ends, its work on these paths, and a sign of any other work.
func (p turnsPlan) addEarlier(paths pathSet) {
	const ends = 8 // segments
	for ref := range p.starts {
		l, end := ref.log, ref.position-1
		for n := 0; n < intent.Reach && end >= 0; n++ {
			start, worked := l.at(end).Turn, false
			for i := end; i >= start; i-- {
				works := len(l.at(i).Paths) > 0
				if i == start || i > end-ends || works && !worked || l.at(i).Paths.meets(paths) {
					p.add(l, i, i == start || i == end || works && !worked)
				}
				worked = worked || works
			}
			p.addApproval(l, start, end)
			end = start - 1
		}
	}
}

func (p turnsPlan) addWindow(l *logIndex, until time.Time) {
	first, last := l.search(p.since), l.lastBegunBy(until)
	for i := first; i <= last; i++ {
		p.add(l, i, false)
	}
	if l.Thread == "" && last >= 0 {
		p.addEdges(l, min(first, last))
		p.addEdges(l, last)
		if p.starts[reference{l, 0}] {
			p.add(l, l.head.Title, true)
		}
	}
}

// inOrder returns the essential segments and then the others, the latest first.
func (p turnsPlan) inOrder() []reference {
	var essential, others []reference
	for ref, must := range p.planned {
		if must {
			essential = append(essential, ref)
		} else {
			others = append(others, ref)
		}
	}
	slices.SortFunc(essential, latestFirst)
	slices.SortFunc(others, latestFirst)
	return append(essential, others...)
}

// logsOf returns the logs of a session and its subagents, up to date.
func (x *Index) logsOf(ctx context.Context, name provenance.SessionName) ([]*logIndex, error) {
	var logs []*logIndex
	for _, l := range x.logs {
		if l.session() == name {
			if err := l.update(ctx); err != nil {
				return nil, err
			}
			logs = append(logs, l)
		}
	}
	return logs, nil
}

// Secrets hands learn each part of a session that shows a secret file, however
// long ago: its values may recur in any later step.
func (x *Index) Secrets(ctx context.Context, name provenance.SessionName, learn func(provenance.Session)) error {
	logs, err := x.logsOf(ctx, name)
	for _, l := range logs {
		for _, position := range l.head.Secrets {
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if 0 <= position && position < l.len() {
				learn(reference{l, position}.load())
			}
		}
	}
	return err
}
