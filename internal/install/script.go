package install

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-ctx/ctx/internal/capture/message"
	"github.com/git-ctx/ctx/internal/privacy"
	"github.com/git-ctx/ctx/internal/store/state"
	"github.com/git-ctx/ctx/internal/system/wording"
)

// A hook is a git hook that ctx needs.
type hook struct {
	name string
	// skip is shell that returns when there is nothing to do, without starting a
	// process. $ctx_dir is the git directory.
	skip       []string
	readsInput bool
	// editsMessage means that the user's own hook must run first, to see the message as typed.
	editsMessage bool
	// trailerLater leaves the trailer until the user's commit-msg hook has run.
	trailerLater bool
}

// A rebase's own picks get their notes from post-rewrite. While it is stopped,
// a commit may be new work.
const (
	skipPick  = `if [ -d "$ctx_dir/rebase-merge" ] && [ ! -f "$ctx_dir/rebase-merge/stopped-sha" ]; then return 0; fi`
	skipPatch = `if [ -f "$ctx_dir/rebase-apply/rebasing" ]; then return 0; fi`
)

// whileUnlocked has a hook skip only if the notes ref has no lock, on which the
// rebase would fail. The second path is for a linked work tree.
func whileUnlocked(skip string) string {
	return `[ -e "$ctx_dir/refs/notes/ctx.lock" ] || [ -e "$ctx_dir/../../refs/notes/ctx.lock" ] || ` + skip
}

// Git sets GIT_EDITOR to ":" when no editor will open. The message is then final
// in prepare-commit-msg, which --no-verify does not skip. Otherwise the trailer
// waits for commit-msg, so that an empty message still aborts. A pick or a squash
// is noted in any case, since git forgets its source before post-commit.
const (
	skipWithEditor    = `[ "${GIT_EDITOR-}" = : ] || [ -f "$ctx_dir/MERGE_MSG" ] || [ -f "$ctx_dir/SQUASH_MSG" ] || [ -s "$ctx_dir/` + state.DraftFile + `" ] || return 0`
	skipWithoutEditor = `[ "${GIT_EDITOR-}" != : ] || return 0`
)

// skipQuiet enters a commit in the history, and empties its draft, if the message hook
// left nothing else to do. See [state.DraftFile]. Where any step fails, ctx runs.
var skipQuiet = []string{
	`ctx_draft=$ctx_dir/` + state.DraftFile + ` ctx_common=$ctx_dir`,
	`[ ! -f "$ctx_dir/commondir" ] || ctx_common=$ctx_dir/../..`,
	`if { read -r ctx_outcome <"$ctx_draft" && [ -n "$ctx_outcome" ] && [ -z "${CTX_DISABLE-}" ] && [ ! "$ctx_dir/index" -nt "$ctx_draft" ] &&` +
		` read -r ctx_head <"$ctx_dir/HEAD" && read -r ctx_head <"$ctx_common/${ctx_head#ref: }" && true >"$ctx_draft" &&` +
		` printf '\n{"commit":"%s",%s\n' "$ctx_head" "$ctx_outcome" >>"$ctx_common/ctx/history"; } 2>/dev/null; then return 0; fi`,
}

var hooks = []hook{
	{name: "prepare-commit-msg", skip: []string{skipWithEditor, skipPick}, editsMessage: true},
	{name: "commit-msg", skip: []string{skipWithoutEditor, skipPick}, editsMessage: true},
	{name: "post-commit", skip: append([]string{whileUnlocked(skipPick)}, skipQuiet...)},
	{name: "post-rewrite", readsInput: true},
	{name: "post-merge"},
	{name: "post-applypatch", skip: []string{whileUnlocked(skipPatch)}},
	{name: "pre-push", readsInput: true},
}

// afterUsersCommitMsg returns the hook for a folder that has the user's own commit-msg hook.
func (h hook) afterUsersCommitMsg() hook {
	h.trailerLater = h.editsMessage
	h.skip = slices.DeleteFunc(slices.Clone(h.skip), func(skip string) bool { return skip == skipWithoutEditor })
	return h
}

// function returns the statements of a shell function that runs ctx, and fails only to
// stop a push. With no program, it takes the one that git's settings name, and does
// nothing for someone who has not run ctx init.
func (h hook) function(program string) []string {
	var statements []string
	if h.name != "post-commit" { // which notes that recording was off, lest the commit be caught up with later
		statements = append(statements, `[ "${CTX_DISABLE-}" != 1 ] || return 0`)
	}
	if h.skip != nil {
		statements = append(append(statements, `ctx_dir=${GIT_DIR:-.git}`), h.skip...)
	}
	if program == "" {
		statements = append(statements, `ctx_program=$(git config --get `+ProgramKey+`) || return 0`)
	} else {
		statements = append(statements, `ctx_program=`+quote(program))
	}
	run, onFailure := `"$ctx_program" `+h.name+` "$@"`, ":"
	if h.trailerLater {
		run = message.LaterVariable + "=1 " + run
	}
	if h.name == "pre-push" {
		run = privacy.StopVariable + "=1 " + run
		onFailure = fmt.Sprintf(`[ $? != %d ] || return %[1]d`, privacy.StopStatus)
	}
	return append(statements,
		`[ -x "$ctx_program" ] || ctx_program=$(command -v ctx-hook) || return 0`,
		run+" || "+onFailure)
}

// command returns the hook as one line, to which git appends the arguments.
func (h hook) command(program string) string {
	return "ctx_hook() { " + strings.Join(h.function(program), "; ") + "; }; ctx_hook"
}

// script returns the hook as lines that can go at the top of another script.
// rerun is how that script starts itself again, made says that ctx made it, and
// alone that nothing of the user's is in it yet.
func (h hook) script(program, rerun string, made, alone bool) string {
	script := "ctx_hook() {\n\t" + strings.Join(h.function(program), "\n\t") + "\n}\n"
	switch {
	case h.editsMessage && alone: // a trap saves a second shell, and still follows lines that are added later
		return script + "ctx_message=${1-}\ntrap '[ $? != 0 ] || ctx_hook \"$ctx_message\"' EXIT\n"
	case h.editsMessage:
		return script + fmt.Sprintf(`# The rest of this file runs first, and sees the message as it was typed.
if [ "${CTX_INNER_HOOK-}" != "$0" ]; then
	CTX_INNER_HOOK=$0 %s "$@" || exit
	ctx_hook "$@"
	exit 0
fi
unset CTX_INNER_HOOK
`, rerun)
	case !h.readsInput:
		return script + "ctx_hook \"$@\"\n"
	}
	call := `printf %s "${ctx_input%.}" | ctx_hook "$@"`
	if h.name == "pre-push" {
		call = fmt.Sprintf(`[ "$ctx_status" != 0 ] || %s || [ $? != %d ] || ctx_status=1`, call, privacy.StopStatus)
		if made {
			call = lfsPush + "\n\t" + call
		}
	}
	return script + fmt.Sprintf(`# The rest of this file runs first, with its own copy of the input.
if [ "${CTX_INNER_HOOK-}" != "$0" ]; then
	ctx_input=$(cat; echo .) ctx_status=0
	printf %%s "${ctx_input%%.}" | CTX_INNER_HOOK=$0 %s "$@" || ctx_status=$?
	%s
	exit "$ctx_status"
fi
unset CTX_INNER_HOOK
`, rerun, call)
}

// lfsPush stands in for the hook of Git LFS, which will not install over ours.
// Without it a push would succeed and leave the large files behind.
const lfsPush = `if [ "$ctx_status" = 0 ] && command -v git-lfs >/dev/null && [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ]; then
		printf %s "${ctx_input%.}" | git lfs pre-push "$@" || ctx_status=$?
	fi`

// quote makes a path one word of shell.
func quote(path string) string { return wording.ShellWord(filepath.ToSlash(path)) }
