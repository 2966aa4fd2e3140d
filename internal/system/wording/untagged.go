package wording

import "strings"

// Untagged drops the tag, such as <error>, in which some agents wrap a whole result.
func Untagged(result string) string {
	tag, rest, _ := strings.Cut(result, ">")
	name, opens := strings.CutPrefix(tag, "<")
	if inner, closes := strings.CutSuffix(rest, "</"+name+">"); opens && closes && strings.HasSuffix(name, "error") {
		return inner
	}
	return result
}
