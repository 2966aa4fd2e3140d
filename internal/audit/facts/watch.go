package facts

import (
	"path"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/audit/failure"
	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/shell"
)

// maxUnrepaired bounds the failed edits that one thread is watched for.
const maxUnrepaired = 64

// A watcher follows failures through a turn, to see whether they are repeated,
// made good or passed over.
type watcher struct {
	calls   *[]Call
	threads map[string]*thread // those with a failure in this turn
}

type thread struct {
	streaks    map[attempt]int64
	unrepaired []failedEdit
	lastWords  string // what the agent said after its last call
}

type attempt struct{ tool, target string }

type failedEdit struct {
	path string
	row  int
}

// see takes the next step. A call's row is the last one so far.
func (w *watcher) see(step provenance.Step) {
	t := w.threads[step.Thread]
	switch {
	case step.Kind == provenance.Prompt:
		w.endTurn()
	case step.Kind == provenance.Message && t != nil:
		t.lastWords = step.Text
	case step.Call == nil:
	case (*w.calls)[len(*w.calls)-1].Outcome == provenance.Failed:
		w.failed(step)
	case t != nil:
		t.wentOn(step.Call)
	}
}

func (w *watcher) failed(step provenance.Step) {
	if w.threads == nil {
		w.threads = map[string]*thread{}
	}
	t := w.threads[step.Thread]
	if t == nil {
		t = &thread{streaks: map[attempt]int64{}}
		w.threads[step.Thread] = t
	}
	t.lastWords = ""
	if step.Call.Action == provenance.ActionCommand && step.Call.ExitCode != 0 {
		t.ran(step.Call) // a linter fixes what it can, and fails for the rest
	}
	row := len(*w.calls) - 1
	call := &(*w.calls)[row]
	call.Attempt = 1
	if key := (attempt{call.Tool, step.Call.Target}); call.Cause != failure.Cancelled {
		t.streaks[key]++
		call.Attempt = t.streaks[key]
	}
	// Nobody is misled about an edit that they declined, or that would have changed nothing.
	harmless := call.Category == failure.UserRejected && !call.Headless || call.Cause == failure.NoChange
	if call.Action == provenance.ActionEdit && !harmless && step.Call.Target != "" && len(t.unrepaired) < maxUnrepaired {
		t.forgive(func(file string) bool { return file == step.Call.Target })
		t.unrepaired = append(t.unrepaired, failedEdit{step.Call.Target, row})
	}
}

// wentOn takes a call that did not fail. Whatever may have repaired an edit is
// taken to have done so.
func (t *thread) wentOn(call *provenance.Call) {
	t.lastWords = ""
	delete(t.streaks, attempt{call.Tool, call.Target})
	switch call.Action {
	case provenance.ActionEdit:
		clear(t.streaks) // running a test again after a change is no retry
		for _, edit := range call.Edits {
			t.forgive(func(file string) bool { return path.Base(file) == path.Base(edit.Path) })
		}
	case provenance.ActionCommand:
		t.ran(call)
	case provenance.ActionDelegate:
		clear(t.streaks)
		t.unrepaired = nil
	default:
	}
}

// ran takes a command. A formatter, a generator or a script changes files without naming them.
func (t *thread) ran(call *provenance.Call) {
	if len(t.unrepaired) == 0 {
		return
	}
	mayWrite := !OnlyLooks(call.Target) && !onlyTests(call.Target)
	t.forgive(func(file string) bool { return mayWrite || strings.Contains(call.Target, path.Base(file)) })
}

func onlyTests(command string) bool {
	programs, _ := shell.Command{Text: command}.Programs()
	return !slices.ContainsFunc(programs, func(p *shell.Program) bool {
		name := nameOf(p.Name, p.Args)
		return !strings.HasSuffix(name, "test") && !listed(lookers, name)
	})
}

func (t *thread) forgive(repaired func(file string) bool) {
	t.unrepaired = slices.DeleteFunc(t.unrepaired, func(edit failedEdit) bool { return repaired(edit.path) })
}

// idle reports whether nothing that comes later depends on what came before.
func (w *watcher) idle() bool {
	for _, t := range w.threads {
		if len(t.streaks) > 0 || len(t.unrepaired) > 0 {
			return false
		}
	}
	return true
}

func (w *watcher) endTurn() {
	for _, t := range w.threads {
		if len(t.unrepaired) > 0 && claimsSuccess(t.lastWords) {
			for _, edit := range t.unrepaired {
				(*w.calls)[edit.row].ReportedDone = true
			}
		}
	}
	clear(w.threads)
}

// claimsSuccess reports whether a message says that work is done, and admits nothing.
func claimsSuccess(message string) bool {
	message = strings.ReplaceAll(strings.ToLower(message), "’", "'")
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
	}
	return says("done", "fixed", "updated", "added", "implemented", "complete", "applied", "created", "changed", "renamed", "removed",
		"replaced", "success", "完成", "已") &&
		!says("fail", "n't", "not ", "cannot", "unable", "denied", "rejected", "blocked", "permission", "already", "let me ",
			"失败", "无法", "未", "没有")
}
