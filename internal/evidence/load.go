package evidence

import (
	"cmp"
	"errors"
	"maps"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/provenance"
)

// cacheWeight bounds the segments that are kept in memory for a second use.
const cacheWeight = 8 << 20

// A reference names one segment.
type reference struct {
	log      *logIndex
	position int
}

func (ref reference) touches(paths pathSet) bool { return ref.log.at(ref.position).Paths.meets(paths) }

func latestFirst(a, b reference) int {
	if a.log == b.log {
		return cmp.Compare(b.position, a.position)
	}
	return cmp.Or(cmp.Compare(b.log.at(b.position).Last, a.log.at(a.position).Last), cmp.Compare(b.log.key, a.log.key))
}

// A segmentCache keeps the segments that were read last.
type segmentCache struct {
	sessions map[reference]provenance.Session
	order    []weighed
	weight   int
}

type weighed struct {
	reference
	weight int
}

func (c *segmentCache) put(ref reference, session provenance.Session) {
	if c.sessions == nil {
		c.sessions = map[reference]provenance.Session{}
	}
	weight := weigh(session)
	c.sessions[ref], c.order, c.weight = session, append(c.order, weighed{ref, weight}), c.weight+weight
	for c.weight > cacheWeight && len(c.order) > 1 {
		delete(c.sessions, c.order[0].reference)
		c.weight, c.order = c.weight-c.order[0].weight, c.order[1:]
	}
}

func (c *segmentCache) forget(l *logIndex) {
	maps.DeleteFunc(c.sessions, func(ref reference, _ provenance.Session) bool { return ref.log == l })
}

// load reads a segment again. One that cannot be read is empty, and its log has
// a problem.
func (ref reference) load() provenance.Session {
	l := ref.log
	session, cached := l.index.loaded.sessions[ref]
	if cached {
		return session
	}
	_, err := l.read(l.Log, l.at(ref.position).Start, func(segment agent.Segment) bool {
		session = segment.Session
		return false
	})
	if errors.Is(err, agent.ErrReplaced) {
		l.discard()
	} else if err != nil {
		l.err = err
	}
	l.index.loaded.put(ref, session)
	return session
}

// weigh returns about how much memory a session takes.
func weigh(session provenance.Session) int {
	const overhead = 256
	weight := overhead * (1 + len(session.Usage))
	for _, step := range session.Steps {
		if weight += agent.SizeOf(step); step.Call != nil {
			weight += len(step.Call.Shown)
		}
	}
	return weight
}

// lighten returns a session's calls without the copies of whole files that some
// agents log with every edit, and without their output.
func lighten(session provenance.Session) provenance.Session {
	light := session
	light.Steps, light.Usage = nil, nil
	for _, step := range session.Steps {
		if step.Call == nil {
			continue
		}
		call := *step.Call
		call.Output, call.Shown, call.Edits = "", "", nil
		for _, edit := range step.Call.Edits {
			if edit.Op != provenance.OpWrite {
				edit.Before = nil
			}
			call.Edits = append(call.Edits, edit)
		}
		step.Call = &call
		light.Steps = append(light.Steps, step)
	}
	return light
}
