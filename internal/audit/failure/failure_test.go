package failure

import (
	"strings"
	"testing"

	"github.com/git-ctx/ctx/internal/provenance"
)

func TestClassify(t *testing.T) {
	const command, edit, read, delegate = provenance.ActionCommand, provenance.ActionEdit, provenance.ActionRead, provenance.ActionDelegate
	suite := strings.Repeat("=== RUN TestOpen\n", 8)
	for _, c := range []struct {
		action   provenance.Action
		code     int
		output   string
		category Category
		cause    Cause
	}{
		{command, 1, "Exit code 1\n2 failing", ExitCode, ""},
		{command, 127, "Exit code 127\nzsh:1: command not found: ruff", ExitCode, MissingProgram},
		{command, 1, suite + "open a: permission denied\nno such file or directory\ntimed out after 3s\n" + suite, ExitCode, ""},
		{command, 1, "Command: grep 'permission denied' log\nExit Code: 1", ExitCode, ""},
		{command, 1, "cat: a.txt: No such file or directory", PathNotFound, ""},
		{command, 126, "bash: ./run: Permission denied", PermissionDenied, ""},
		{command, 128, "fatal: Unable to create '.git/index.lock': Read-only file system", PermissionDenied, ""},
		{command, 2, "bash: -c: line 1: unexpected EOF while looking for matching `\"'", ShellQuoting, ""},
		{command, 1, "(eval):1: no matches found: *.go", ShellQuoting, ""},
		{command, 124, "", Timeout, ""},
		{command, 143, "Exit code 143\nCommand timed out after 2m 0s\n" + suite + suite, Timeout, ""},
		{command, 1, suite + suite + "husky - pre-commit script failed (code 1)", HookBlock, ""},
		{command, 0, "PreToolUse:Bash hook error: [guard]: permission denied for rm", HookBlock, ""},
		{command, 0, "Permission to use Bash was blocked by hook guard.sh", HookBlock, ""},
		{command, 0, "Claude requested permissions to use Bash, but you haven't granted it yet.", PermissionDenied, ""},
		{command, 0, "The user doesn't want to proceed with this tool use. The user said: fix the PreToolUse hook", UserRejected, ""},
		{edit, 0, "<tool_use_error>String to replace not found in file.\nString: hook error: timed out", EditMismatch, NoMatch},
		{edit, 0, "Editor operation failed: No replacement performed: text not found in /w/a.py.", EditMismatch, NoMatch},
		{edit, 0, "Editor operation failed: No replacement performed: multiple occurrences of text found in /w/a.py.", EditMismatch, Ambiguous},
		{edit, 0, "Could not find the exact text in cart.py. The old text must match exactly", EditMismatch, NoMatch},
		{edit, 0, "Found 2 occurrences of the text in cart.py. The text must be unique.", EditMismatch, Ambiguous},
		{edit, 0, "String replacement failed: Could not find matching text to replace.", EditMismatch, NoMatch},
		{edit, 0, "Error: Found 2 occurrences of the specified text, but change_all is false.", EditMismatch, Ambiguous},
		{edit, 0, "Found 2 matches of the string to replace", EditMismatch, Ambiguous},
		{edit, 0, "Could not find an exact match for 'old_string' in 'cart.py'.", EditMismatch, NoMatch},
		{edit, 0, "Failed to edit. Found 2 occurrences for old_string in cart.py but replace_all was not enabled.", EditMismatch, Ambiguous},
		{edit, 0, "File has not been read yet. Read it first", EditMismatch, NotRead},
		{edit, 0, "File has been modified since read", EditMismatch, Stale},
		{edit, 0, "apply_patch verification failed: Failed to find expected lines in a.py", EditMismatch, NoMatch},
		{edit, 0, "patch rejected: writing is blocked by read-only sandbox; rejected by user approval settings", PermissionDenied, ""},
		{edit, 0, "patch rejected by user", UserRejected, ""},
		{edit, 0, "Tool execution blocked: the file is frozen", HookBlock, ""},
		{command, 0, "approval required by policy, but AskForApproval is set to Never", PermissionDenied, ""},
		{command, 0, "Command injection detected: command substitution syntax", PermissionDenied, ""},
		{edit, 0, "File does not exist.", PathNotFound, ""},
		{read, 0, "EACCES: permission denied, open '/etc/shadow'", PermissionDenied, ""},
		{read, 0, "File content (399.5KB) exceeds maximum allowed size", Other, TooLarge},
		{read, 0, "<tool_use_error>Sibling tool call errored</tool_use_error>", Other, Cancelled},
		{delegate, 0, "collab spawn failed: agent thread limit reached (max 6)", SubagentLimit, ""},
		{delegate, 0, "Maximum depth exceeded", SubagentLimit, ""},
		{delegate, 0, "API Error: rate limit exceeded", Other, ""},
		{delegate, 0, "Agent type 'critic' not found", Other, ""},
		{provenance.ActionOther, 0, "Request timed out", Timeout, ""},
		{provenance.ActionOther, 0, "", Other, ""},
	} {
		category, cause := Classify(&provenance.Call{Action: c.action, ExitCode: c.code, Output: c.output})
		if category != c.category || cause != c.cause {
			t.Errorf("%q is %s/%s, want %s/%s", c.output, category, cause, c.category, c.cause)
		}
	}
}
