// Package wording shapes numbers and text for a message, the same way in a
// terminal, a page and a comment. It escapes nothing.
package wording

import (
	"strings"

	"github.com/dustin/go-humanize"
)

// Number writes 12345 as "12,345".
func Number[N int | int64](n N) string { return humanize.Comma(int64(n)) }

// Count writes "1 file" or "2 files".
func Count(n int, noun string) string { return Number(n) + " " + Plural(n, noun, noun+"s") }

// Plural picks the form of a word that goes with n.
func Plural[N int | int64](n N, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// OneLine turns each run of white space into one space, and trims the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Clip cuts text to limit bytes, between characters, and puts a mark after the cut.
func Clip(text string, limit int, mark string) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + mark
}

// Backticks returns a delimiter for text as Markdown code: a run of at least
// shortest backticks that is not in it.
func Backticks(text string, shortest int) string {
	run := strings.Repeat("`", shortest)
	for strings.Contains(text, run) {
		run += "`"
	}
	return run
}

// ShellWord quotes text as one word of a POSIX shell.
func ShellWord(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Untagged drops the tag, such as <error>, in which some agents wrap a whole result.
func Untagged(result string) string {
	tag, rest, _ := strings.Cut(result, ">")
	name, opens := strings.CutPrefix(tag, "<")
	if inner, closes := strings.CutSuffix(rest, "</"+name+">"); opens && closes && strings.HasSuffix(name, "error") {
		return inner
	}
	return result
}
