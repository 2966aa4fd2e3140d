package failure

// A rule applies to a message that has one of its phrases, which are in lower case.
type rule struct {
	category Category
	cause    Cause
	phrases  []string
}

var hookRefusal = rule{HookBlock, "", []string{
	"pretooluse", "beforetool", "hook error", "hook blocked", "hook denied", "blocked by hook", "blocked by a hook", "denied by hook", "by a hook",
	"tool execution blocked",
}}

// refusals say that a call was not allowed to run, or to finish.
var refusals = []rule{
	{UserRejected, "", []string{
		"user doesn't want to", "user does not want to", "user rejected", "user denied", "user declined", "user cancel", "user did not allow",
		"rejected by user", "rejected by the user", "denied by user", "denied by the user", "interrupted by user",
		"cancelled by user", "cancelled by the user", "canceled by user", "aborted by user", "user aborted",
	}},
	hookRefusal,
	{PermissionDenied, "", []string{
		"requested permissions to", "haven't granted", "permission to use", "permission for this", "could not request permission",
		"requires approval", "require approval", "requires user confirmation", "requires permission", "approval policy", "approval settings",
		"denied by policy", "blocked by policy", "rule which prevents", "denied by your permission", "was blocked. for security",
		"sandbox denied", "failed in sandbox", "path not in workspace", "outside the allowed", "outside of the project",
		"read-only sandbox", "approval required", "command injection detected",
	}},
	{SubagentLimit, "", []string{
		"subagent limit", "sub-agent limit", "agent thread limit", "agent depth limit", "too many subagents", "too many agents",
		"concurrent subagents", "concurrent agents", "number of subagents", "subagents cannot",
	}},
}

// mismatches say that an edit did not fit its file.
var mismatches = []rule{
	{EditMismatch, NoMatch, []string{
		"string to replace not found", "string not found", "old_string not found", "oldstring not found", "could not find oldstring",
		"could not find the string", "could not find an exact match", "0 occurrences found", "no match found", "failed to find expected lines", "failed to find context",
		"not found in file", "not found in the file", "does not apply", "did not match", "performed: text not found",
		"could not find the exact text", "could not find matching text",
	}},
	{EditMismatch, Ambiguous, []string{
		"matches of the string", "multiple matches", "multiple locations", "multiple times", "occurrences but found", "occurrence but found", "not unique",
		"but replace_all", "multiple occurrences of text", "occurrences of the text", "but change_all",
	}},
	{EditMismatch, NotRead, []string{"has not been read", "must read", "read it first", "read the file first", "requires_prior_read"}},
	{EditMismatch, Stale, []string{"modified since", "unexpectedly modified", "changed since"}},
	{EditMismatch, NoChange, []string{"no changes to make", "no changes to apply", "must be different", "are identical"}},
	{EditMismatch, "", []string{"invalid hunk", "invalid patch"}},
}

// toolErrors come from the tool itself.
var toolErrors = []rule{
	{Other, Cancelled, []string{"sibling tool call errored", "cancelled: parallel tool call"}},
	{Other, TooLarge, []string{"exceeds maximum allowed", "file is too large", "exceeds the maximum"}},
	{Other, BadInput, []string{"inputvalidationerror", "invalid arguments", "invalid parameters", "failed to parse function arguments"}},
	{PathNotFound, "", []string{"file does not exist", "path does not exist", "directory does not exist", "file not found", "directory not found", "path not found"}},
	{Timeout, "", []string{"timed out", "timeout of", "timeout after", "timeout exceeded", "etimedout", "deadline exceeded"}},
}

// shellErrors come from a shell, from git's hooks, or from the agent that ran them.
var shellErrors = []rule{
	{ShellQuoting, "", []string{
		"unexpected eof while looking for", "syntax error near unexpected token", "syntax error: unexpected end of file", "unterminated quoted string",
		": unmatched '", ": unmatched \"", ": unmatched `", ": parse error near", ": bad substitution", ": no matches found:", ": bad pattern:",
		": event not found", "delimited by end-of-file", "string is missing the terminator", "syntax error: \"(\" unexpected",
	}},
	{Timeout, "", []string{"command timed out", "exceeded the timeout", "exceeding timeout", "timed out after"}},
	{HookBlock, "", []string{"hook declined", "hook failed", "hook exited with", "husky - ", "- hook id: "}},
	{UserRejected, "", []string{"[request interrupted by user"}},
	{ExitCode, MissingProgram, []string{"command not found", "is not recognized as"}},
}

// systemErrors come from the operating system.
var systemErrors = []rule{
	{PathNotFound, "", []string{"no such file or directory", "enoent", "cannot find the path", "cannot find the file", "cannot find path", "can't cd to"}},
	{PermissionDenied, "", []string{"permission denied", "operation not permitted", "eacces", "eperm:", "read-only file system", "access is denied"}},
}
