package provenance

import (
	"time"

	core "github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/slim"
)

// Input is a commit, and the sessions that may have written it.
type Input struct {
	// Roots are the absolute folders, with forward slashes, that stand for the
	// repository's root: its work trees, and symbolic links to them.
	Roots    []string
	Changes  []Change
	Sessions []Session // not yet slimmed
	// Commit is the commit's id, if it has one yet. A session that made the
	// commit earns nothing with its later calls.
	Commit string
	// Since is when the parent was committed. Calls of the other sessions that
	// began after Until earn nothing. Either may be zero.
	Since, Until time.Time
}

// Result is what the sessions explain of a commit. It has Claims on the files with
// a credited line, and the Authors in the order of the input's sessions.
type Result = core.Result

// An Author is the Agent and Session that wrote part of a commit, with the set of
// the ids of the Calls that did.
type Author = core.Author

// Attribute works out which calls produced the lines that a commit adds. It replays
// the sessions' edits over the parent's version of each file, and aligns the outcome
// with the committed version. What the evidence does not settle stays unclaimed.
func Attribute(in Input) Result {
	return core.Attribute(core.Input{
		Roots: in.Roots, Changes: in.Changes, Sessions: in.Sessions, Commit: in.Commit, Since: in.Since, Until: in.Until,
	})
}

// Touched returns the absolute paths that a call may have written or removed, shell
// commands included. A path may be a folder, which stands for any file below it.
func Touched(call *Call) []string { return core.Touched(call) }

// SlimOptions says what [Slim] keeps.
type SlimOptions struct {
	Roots  []string // as in [Input]
	Home   string   // the folder that is shown as "~"
	Budget int      // the most prose to keep, in bytes; zero is no limit
	// Since and Until bound the work to keep. Zero is no bound.
	Since, Until time.Time
	// Keep is an [Author]'s Calls. If there are any, only the requests behind
	// them are kept, even from before Since.
	Keep map[string]bool
	// Exclude reports whether a relative path's text must be left out. It may be nil.
	Exclude func(path string) bool
	// Clean removes secrets from a text before it is cut. If it is nil, none are removed.
	Clean func(string) string
}

// Slim returns the part of a session that belongs in a note: what was asked, said
// and done, without the text of edits and of files.
func Slim(session Session, opts SlimOptions) Session {
	return slim.Session(session, slim.Options{
		Roots: opts.Roots, Home: opts.Home, Budget: opts.Budget, Since: opts.Since, Until: opts.Until,
		Keep: opts.Keep, Exclude: opts.Exclude, Clean: opts.Clean,
	})
}
