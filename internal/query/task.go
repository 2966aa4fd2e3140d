package query

import (
	"cmp"
	"strings"

	"github.com/git-ctx/ctx/internal/intent"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// Changes is what each call of each session left in some files.
type Changes map[string]map[string]intent.Change

// AddFile counts a file's lines. Those of a generated file, and blank ones, weigh nothing.
func (c Changes) AddFile(file File) {
	add := func(source provenance.Source, added string, removed int) {
		if !source.Origin.Credited() {
			return
		}
		if c[source.Session] == nil {
			c[source.Session] = map[string]intent.Change{}
		}
		change := c[source.Session][source.Call]
		if !file.Ignored {
			if change.Removed += removed; strings.TrimSpace(added) != "" {
				change.Added, change.Lines = change.Added+1, append(change.Lines, added)
			}
		}
		if len(change.Paths) == 0 || change.Paths[len(change.Paths)-1] != file.Path {
			change.Paths = append(change.Paths, file.Path)
		}
		c[source.Session][source.Call] = change
	}
	for _, line := range file.Added {
		add(line.Source, line.Text, 0)
	}
	for _, deletion := range file.Deleted {
		add(deletion.Source, "", deletion.Lines)
	}
}

func changesOf(commits ...*Commit) (changes Changes, subjects string) {
	changes = Changes{}
	for _, commit := range commits {
		subjects += commit.Subject() + "\n"
		for _, file := range commit.Files {
			changes.AddFile(file)
		}
	}
	return changes, subjects
}

// Task says in a line what the agents were asked, or is empty. It comes from the
// session that did most of the work.
func (c *Commit) Task() string {
	changes, subject := changesOf(c)
	task, most := "", -1
	for _, session := range c.Sessions() {
		var whole intent.Work
		for _, change := range changes[session.ID] {
			whole.Added, whole.Removed = whole.Added+change.Added, whole.Removed+change.Removed
		}
		if whole.Size() > most {
			// A session that is silent must not lend its work to a smaller one.
			task, most = taskOf(session, changes, subject), whole.Size()
		}
	}
	return task
}

// TaskOf says in a line what one of the commit's sessions was asked.
func (c *Commit) TaskOf(session provenance.Session) string {
	changes, subject := changesOf(c)
	return taskOf(session, changes, subject)
}

// taskOf says in a line what a session was asked for its changes.
func taskOf(session provenance.Session, changes Changes, subjects string) string {
	conversation := intent.Read(session.Steps)
	if main := intent.Main(conversation.Work(changes[session.ID]), subjects); main.Request != nil {
		return cmp.Or(main.Task(subjects), wording.OneLine(session.Title))
	}
	return cmp.Or(wording.OneLine(session.Title), conversation.Opening().Task(subjects))
}

// taskBehind says in a line what was asked of the call that wrote a line.
func (c *Commit) taskBehind(source provenance.Source) string {
	session, _ := c.Session(source)
	c.naming.Lock()
	defer c.naming.Unlock()
	if c.tasks == nil {
		c.tasks = map[callName]string{}
	}
	name, whole := callName{source.Session, source.Call}, callName{session: source.Session}
	if _, known := c.tasks[whole]; !known {
		changes, subject := changesOf(c)
		c.tasks[whole] = taskOf(session, changes, subject)
		conversation, tasks := intent.Read(session.Steps), map[*intent.Request]string{}
		for _, work := range conversation.Work(changes[session.ID]) {
			tasks[work.Request] = work.Task(subject)
		}
		for i, step := range session.Steps {
			if _, changed := changes[session.ID][step.ID]; changed {
				c.tasks[callName{session.ID, step.ID}] = tasks[conversation.Behind(i)]
			}
		}
	}
	return cmp.Or(c.tasks[name], c.tasks[whole])
}
