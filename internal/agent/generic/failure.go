package generic

import (
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/system/lazyjson"
)

// failure reports whether a result says in any way that its call failed. Scripts
// write numbers and truth values as text, so each field is judged by how it reads.
func failure(result lazyjson.Value) (failed bool, exitCode int) {
	for key, value := range result.Fields() {
		word := wordOf(value)
		switch strings.ReplaceAll(strings.ToLower(key), "_", "") {
		case "exitcode", "returncode":
			code, _ := strconv.ParseFloat(word, 32) // a signal's name fails with no code
			failed, exitCode = failed || !isNo(word), int(int32(code))
		case "iserror", "failed":
			failed = failed || !isNo(word)
		case "error": // a message, which may be as short as "No"
			failed = failed || !isNo(word) || word == "no"
		case "success", "ok":
			failed = failed || value.Exists() && isNo(word)
		case "status":
			failed = failed || isFailingStatus(word)
		}
	}
	return failed, exitCode
}

func wordOf(value lazyjson.Value) string {
	if value.IsString() {
		return strings.ToLower(strings.TrimSpace(value.String()))
	}
	return string(value.Raw())
}

func isNo(word string) bool {
	return slices.Contains([]string{"", "0", "0.0", "false", "no", "null", "none", "nil", "[]"}, word)
}

// isFailingStatus takes a word, an exit status or an HTTP status.
func isFailingStatus(word string) bool {
	if code, err := strconv.Atoi(word); err == nil {
		return code != 0 && code/100 != 2
	}
	stems := []string{"err", "fail", "false", "denied", "declin", "reject", "refus", "cancel", "abort", "timeout", "timed", "skip"}
	return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
}
