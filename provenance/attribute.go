package provenance

import (
	"iter"
	"time"

	"github.com/git-ctx/ctx/provenance/internal/lines"
	"github.com/git-ctx/ctx/provenance/internal/replay"
)

// Input is a commit, and the sessions that may have written it.
type Input struct {
	// Roots are the absolute folders, with forward slashes, that stand for the
	// repository's root: its work trees, and symbolic links to them.
	Roots   []string
	Changes []Change
	// Sessions are as read from their logs, whole or in part.
	Sessions []Session
	// Commit is the commit's id, if it has one yet. A session that made the
	// commit earns nothing with the calls that follow in its log.
	Commit string
	// Until bounds every other session: calls that began after it earn nothing.
	// Zero is no bound.
	Until time.Time
	// Since is when the parent was committed; zero if unknown.
	Since time.Time
	// Modified holds the modification times of changed paths, where the work
	// tree still has the committed content. They only corroborate a command
	// that is known to write the path.
	Modified map[string]time.Time
	// Discards holds, by path, the signs that git threw work away.
	Discards map[string]Discard
	// Unchanged returns the lines of a file that the commit has but does not
	// change, and nil for any other path. It may be nil. It is called only to
	// follow a copy, a script or a file that was renamed before its first commit.
	Unchanged func(path string) []string
	// Uncommitted returns the lines of a file as the work tree has it at the commit,
	// or nil. It may be nil. It tells code that was moved from code that was copied.
	Uncommitted func(path string) []string
	// Earlier returns the versions of a file in the parent's ancestors that were
	// committed after a call began. It may be nil, and may return none for a file that
	// nothing has written since the last call on it ended.
	Earlier func(path string, began, ended time.Time) [][]string
}

// Result is what the sessions explain of a commit.
type Result struct {
	Claims  []Claim  // one for each change with a credited line or deletion
	Authors []Author // in the order of Input.Sessions
}

// An Author is a session that wrote part of a commit.
type Author struct {
	Agent, Session string
	Calls          map[string]bool // the ids of the calls that did
}

// Attribute works out which calls produced the lines that a commit adds and
// removes.
//
// It replays the sessions' edits over the parent's version of each file, and
// aligns the outcome with the committed version. What the evidence does not
// settle stays unclaimed.
func Attribute(in Input) Result {
	a := attribution{
		Input: in, roots: newRoots(in.Roots), calls: make([]map[string]bool, len(in.Sessions)),
		spent: map[deed]bool{}, scratch: map[string]string{},
	}
	a.tree = replay.NewTree(replayChanges(in.Changes), a.unchanged)
	for _, e := range timeline(in) {
		a.play(e)
	}
	findings := make([][]finding, len(in.Changes))
	deleted := make([][]Deletion, len(in.Changes))
	for i, verdict := range a.tree.Finish(a.uncommitted) {
		if a.retyped(in.Changes[i], verdict) {
			continue
		}
		findings[i], deleted[i] = a.findings(in.Changes[i], verdict), a.deletions(in.Changes[i], verdict)
	}
	// What is inferred may depend on whether a session wrote anything else.
	var result Result
	for i, change := range in.Changes {
		claim := newClaim(change, a.sources(a.infer(change, findings[i])))
		if claim.Deleted = deleted[i]; len(claim.Runs) > 0 || len(claim.Deleted) > 0 {
			result.Claims = append(result.Claims, claim)
		}
	}
	for s, session := range in.Sessions {
		if a.calls[s] != nil {
			result.Authors = append(result.Authors, Author{session.Agent, session.ID, a.calls[s]})
		}
	}
	return result
}

type attribution struct {
	Input
	roots   roots
	tree    *replay.Tree
	acts    []*act        // by ID
	spent   map[deed]bool // what an earlier commit has had
	leads   leads
	scratch map[string]string // the text of files that a later command may use
	calls   []map[string]bool // for each session, the calls that are credited
}

func replayChanges(changes []Change) []replay.Change {
	converted := make([]replay.Change, len(changes))
	for i, c := range changes {
		converted[i] = replay.Change{
			Path: composed(c.Path), OldPath: composed(c.OldPath),
			Old: c.Old, New: c.New, Added: c.Added, Removed: c.Removed,
		}
	}
	return converted
}

func (a *attribution) unchanged(path string) []string {
	if a.Unchanged == nil || isAbsolute(path) {
		return nil
	}
	return a.Unchanged(path)
}

func (a *attribution) uncommitted(path string) []string {
	if a.Uncommitted == nil || isAbsolute(path) {
		return nil
	}
	return a.Uncommitted(path)
}

// credit makes an act's session an author of the commit.
func (a *attribution) credit(act *act) {
	if a.calls[act.session] == nil {
		a.calls[act.session] = map[string]bool{}
	}
	a.calls[act.session][act.step.ID] = true
}

func (a *attribution) source(f finding) Source {
	session := &a.Sessions[f.act.session]
	return Source{f.origin, session.Agent, session.ID, f.act.step.ID, f.act.step.Model, f.evidence}
}

func (a *attribution) sources(findings []finding) iter.Seq2[int, Source] {
	return func(yield func(int, Source) bool) {
		for j, f := range findings {
			if f.act != nil && !yield(j, a.source(f)) {
				return
			}
		}
	}
}

// A finding is an act's share in one line. The zero value is none.
type finding struct {
	act      *act
	origin   Origin
	evidence Evidence
}

// findings returns a finding for each line of change.New, or nil if no call had
// to do with the file. Only added lines are credited.
func (a *attribution) findings(change Change, verdict replay.Verdict) []finding {
	if len(verdict.Lines) == 0 {
		return nil
	}
	findings := make([]finding, len(change.New))
	for j, credit := range verdict.Lines {
		if credit.Author != nil {
			findings[j] = a.acts[credit.Author.ID].finding(change.New[j], credit.Fate)
		}
	}
	added := mask(change.Added, len(change.New))
	slide(findings, change.New, added, func(j int) bool { return !verdict.Lines[j].Foreign })
	for j := range Respaced(change) {
		added[j] = false
	}
	a.dropRetired(findings, change, verdict)
	passInwards(findings, change.New, added, verdict.Lines)
	followBlocks(findings, change.New, added, verdict.Lines)
	for j, f := range findings {
		if !added[j] {
			findings[j] = finding{}
		} else if f.act != nil {
			a.credit(f.act)
		}
	}
	return findings
}

func (a *attribution) deletions(change Change, verdict replay.Verdict) []Deletion {
	// A change without lines, such as a rename, still belongs to who made it.
	if last := verdict.Last; last != nil && len(change.Added)+len(change.Removed) == 0 && a.acts[last.ID].explains(change, a.Since) {
		a.credit(a.acts[last.ID])
	}
	var deletions []Deletion
	places := map[Source]int{}
	for _, remover := range verdict.Removers {
		act := a.acts[remover.ID]
		if a.spent[deed{act, change.Path}] {
			continue
		}
		a.credit(act)
		source := a.source(finding{act, act.origin, act.evidence})
		if _, seen := places[source]; !seen {
			places[source] = len(deletions)
			deletions = append(deletions, Deletion{Source: source})
		}
		deletions[places[source]].Lines++
	}
	return deletions
}

// An act is a call's work on files, done in one manner.
type act struct {
	replay.Author
	event
	origin   Origin
	evidence Evidence
	spelled  map[lines.Key]bool // lines that a command has in its own text
	renames  bool
}

func (a *act) finding(line string, fate replay.Fate) finding {
	f := finding{a, a.origin, a.evidence}
	if a.spelled != nil && a.spelled[lines.KeyOf(line)] {
		f.origin = Agent
	}
	switch fate {
	case replay.Intact:
	case replay.Formatted:
		f.evidence = EvidenceFormatted
	case replay.Moved:
		f.evidence = EvidenceMoved
	case replay.Altered:
		// Without a result, the edit may never have happened at all.
		if a.origin != Agent || a.step.Call.Outcome != Succeeded {
			return finding{}
		}
		f.origin, f.evidence = Edited, EvidenceSimilar
	}
	return f
}

// explains reports whether the act accounts for a change that has no lines.
func (a *act) explains(change Change, since time.Time) bool {
	if change.OldPath != "" && change.OldPath != change.Path {
		return a.renames
	}
	return change.Blob != change.OldBlob && !a.step.Time.Before(since) && a.step.Call.Outcome == Succeeded
}

func mask(indexes []int, length int) []bool {
	set := make([]bool, length)
	for _, i := range indexes {
		set[i] = true
	}
	return set
}
