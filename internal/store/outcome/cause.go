package outcome

import (
	"fmt"
)

// A Cause is why a commit has no note, or only part of one.
type Cause string

// The causes.
const (
	NoLogs      Cause = "no_logs"
	NoSession   Cause = "no_session"
	NoChange    Cause = "no_change"
	NoText      Cause = "no_text"
	Merge       Cause = "merge"
	Replayed    Cause = "replayed"
	Disabled    Cause = "disabled"
	LateLog     Cause = "late_log"
	MissingLog  Cause = "missing_log"
	BadLog      Cause = "bad_log"
	UnknownTool Cause = "unknown_tool"
	BadSetting  Cause = "bad_setting"
	Deadline    Cause = "deadline"
	Failed      Cause = "failed"
	BeforeInit  Cause = "before_init"
	Elsewhere   Cause = "elsewhere"
	Removed     Cause = "removed"
)

// A Miss is a cause, in words for the user.
type Miss struct {
	Cause  Cause
	Reason string
	Hint   string // what to do about it, if anything
}

// Miss puts the outcome's cause into words.
func (o Outcome) Miss() Miss {
	cause, detail := o.Cause, o.Detail
	const retry = "the next ctx command tries again"
	miss := func(reason, hint string) Miss { return Miss{cause, reason, hint} }
	switch cause {
	case NoLogs:
		return miss("no agent had a recent log for this repository", "")
	case NoSession:
		return miss("no session wrote what it changes", "")
	case NoChange:
		return miss("it is empty", "")
	case NoText:
		return miss("it changes only binary or very large files, or submodules", "")
	case Merge:
		return miss("it is a merge that adds no lines of a session", "")
	case Replayed:
		return miss(fmt.Sprintf("git made it from another commit (%s), and had no note to carry", detail), "")
	case Disabled:
		return miss("CTX_DISABLE was set", "ctx backfill")
	case LateLog:
		return miss(fmt.Sprintf("the %s log was behind", detail), retry)
	case MissingLog:
		return miss(fmt.Sprintf("%s made it, but its log is missing", detail), "ctx attach, if the log is somewhere else")
	case BadLog, UnknownTool:
		return miss(detail, "")
	case BadSetting:
		return miss("no prose was stored: "+detail, "correct the setting, and "+retry)
	case Deadline:
		return miss("recording passed ctx.deadline, so it was queued", retry)
	case BeforeInit:
		return miss("it was made before ctx init", "ctx backfill")
	case Elsewhere:
		return miss("no hook saw it: it was fetched, or a tool rewrote it", "ctx sync, or ctx backfill")
	case Removed:
		return miss("it was recorded, but its note has been removed", "ctx backfill")
	}
	return miss("recording failed: "+detail, retry)
}
