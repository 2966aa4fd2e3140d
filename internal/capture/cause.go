package capture

import (
	"fmt"

	"github.com/git-ctx/ctx/internal/store/state"
)

// A Cause is why a commit has no note, or only part of one.
type Cause string

// The causes.
const (
	CauseNoLogs     Cause = "no_logs"
	CauseNoSession  Cause = "no_session"
	CauseNoChange   Cause = "no_change"
	CauseNoText     Cause = "no_text"
	CauseMerge      Cause = "merge"
	CauseReplayed   Cause = "replayed"
	CauseDisabled   Cause = state.Disabled
	CauseLateLog    Cause = "late_log"
	CauseMissingLog Cause = "missing_log"
	CauseBadLog     Cause = "bad_log"
	CauseBadSetting Cause = "bad_setting"
	CauseDeadline   Cause = "deadline"
	CauseFailed     Cause = "failed"
	CauseBeforeInit Cause = "before_init"
	CauseElsewhere  Cause = "elsewhere"
	CauseRemoved    Cause = "removed"
)

// A Miss is a cause, in words for the user.
type Miss struct {
	Cause  Cause
	Reason string
	Hint   string // what to do about it, if anything
}

func explainMiss(cause Cause, detail string) Miss {
	const retry = "the next ctx command tries again"
	miss := func(reason, hint string) Miss { return Miss{cause, reason, hint} }
	switch cause {
	case CauseNoLogs:
		return miss("no agent had a recent log for this repository", "")
	case CauseNoSession:
		return miss("no session wrote what it changes", "")
	case CauseNoChange:
		return miss("it is empty", "")
	case CauseNoText:
		return miss("it changes only binary or very large files, or submodules", "")
	case CauseMerge:
		return miss("it is a merge that adds no lines of a session", "")
	case CauseReplayed:
		return miss(fmt.Sprintf("git made it from another commit (%s), and had no note to carry", detail), "")
	case CauseDisabled:
		return miss("CTX_DISABLE was set", "ctx backfill")
	case CauseLateLog:
		return miss(fmt.Sprintf("the %s log was behind", detail), retry)
	case CauseMissingLog:
		return miss(fmt.Sprintf("%s made it, but its log is missing", detail), "ctx attach, if the log is somewhere else")
	case CauseBadLog:
		return miss(detail, "")
	case CauseBadSetting:
		return miss("no prose was stored: "+detail, "correct the setting, and "+retry)
	case CauseDeadline:
		return miss("recording passed ctx.deadline, so it was queued", retry)
	case CauseBeforeInit:
		return miss("it was made before ctx init", "ctx backfill")
	case CauseElsewhere:
		return miss("no hook saw it: it was fetched, or a tool rewrote it", "ctx sync, or ctx backfill")
	case CauseRemoved:
		return miss("it was recorded, but its note has been removed", "ctx backfill")
	}
	return miss("recording failed: "+detail, retry)
}
