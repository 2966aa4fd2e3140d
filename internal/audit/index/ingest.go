package index

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/git-ctx/ctx/internal/agent"
	"github.com/git-ctx/ctx/internal/audit/facts"
	"github.com/git-ctx/ctx/internal/provenance"
)

// A reading is what a job found, redacted and ready to store.
type reading struct {
	*job
	facts.Rows
	charges   []provenance.Charge
	place     place
	project   string
	rules     int64
	headless  bool
	fromNotes bool
	read      []readLog
}

type readLog struct {
	agent.Log
	bookmark facts.Bookmark
	damaged  int
	problem  string
}

// ingest reads what is new in a job's logs. It does not touch the database.
func (p *projects) ingest(ctx context.Context, j *job) reading {
	reader := facts.Reader{WorkTree: func(dir string) string { return p.locate(dir).tree }}
	if j.afresh {
		j.dir, j.root = "", ""
	}
	reader.Dir = j.dir
	result := reading{job: j}
	for _, log := range j.logs {
		if j.afresh {
			log.bookmark = facts.Bookmark{}
		} else if !log.changed {
			continue
		}
		bookmark, damaged, err := reader.Read(ctx, log.Log, log.bookmark)
		if errors.Is(err, agent.ErrReplaced) && !j.afresh {
			j.afresh = true
			return p.ingest(ctx, j)
		}
		result.read = append(result.read, newReadLog(log.Log, bookmark, damaged, err))
	}
	j.dir = reader.Dir
	result.charges, result.headless, result.place = reader.Charges, reader.Headless, p.placeOf(j, reader.FirstEdit)
	project := p.open(ctx, result.place)
	result.Rows = facts.Rows{}.Merge(facts.Rows{Turns: facts.Turns(reader.Usage, project.prices), Calls: reader.Calls})
	result.redact(project, p.isForgotten(j.name))
	return result
}

func newReadLog(log agent.Log, bookmark facts.Bookmark, damaged int, err error) readLog {
	read := readLog{Log: log, bookmark: bookmark, damaged: damaged}
	if err != nil {
		read.problem = err.Error()
	}
	if errors.As(err, new(*fs.PathError)) {
		read.Size = -1 // it may become readable without changing
	}
	return read
}

// placeOf gives a session that started above any repository to the first that it edited.
func (p *projects) placeOf(j *job, firstEdit string) place {
	started := p.locate(j.dir)
	for _, at := range []place{started, p.locate(j.root), p.locate(path.Dir(firstEdit))} {
		if at.commonDir != "" {
			return at
		}
	}
	return started
}

func (r *reading) redact(p *project, forgotten bool) {
	clean := p.cleaner()
	r.project, r.rules = clean(r.place.root), p.stamp
	for i := range r.Turns {
		turn := &r.Turns[i]
		turn.Model, turn.Requested = clean(turn.Model), clean(turn.Requested)
	}
	for i := range r.Calls {
		call := &r.Calls[i]
		if call.Action != provenance.ActionCommand {
			call.Target = r.shorten(call.Target, p)
		}
		if forgotten {
			call.Target = ""
		}
		call.Tool, call.Target, call.Model = clean(call.Tool), clean(call.Target), clean(call.Model)
	}
	for i := range r.read {
		r.read[i].problem = clean(r.read[i].problem)
	}
}

// shorten makes a path in the work tree relative, and drops one that is excluded.
func (r *reading) shorten(file string, p *project) string {
	for _, dir := range []string{r.place.tree, r.dir} {
		if facts.Within(file, dir) {
			file = strings.TrimPrefix(file[len(strings.TrimSuffix(dir, "/")):], "/")
			break
		}
	}
	if file != "" && p.excludes(file) {
		return ""
	}
	return file
}
