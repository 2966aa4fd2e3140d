package query

import (
	"strings"
	"unicode"
)

// assent is the words of a prompt that only lets the agent go on, or chooses among its offers.
const assent = " y yes yeah yep yup ok okay k sure fine good great nice perfect cool lgtm right correct agreed approved" +
	" no nope go ahead on do it that this these them all the a and then now please pls thanks thank you looks sounds to me" +
	" continue proceed resume retry try again keep going next done let lets s commit push ship change changes work your" +
	" option b c d first second third last one with can you we fix apply implement plan" +
	" both carry for ja oui si sí sim da да hazlo dale weiter 请继续 没问题 开始吧 继续吧 好 好的 是 是的 可以 继续 はい 続けて 네 "

// Substance returns what a prompt asks for, or "" for one that says nothing by
// itself. Of a slash command, only a sentence after it counts.
func Substance(prompt string) string {
	prompt = strings.TrimSpace(prompt)
	if fields := strings.Fields(prompt); len(fields) > 0 && isSlashCommand(fields[0]) {
		const sentence = 4 // words
		if len(fields) <= sentence {
			return ""
		}
		prompt = strings.TrimSpace(strings.TrimPrefix(prompt, fields[0]))
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(prompt), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if !strings.Contains(assent, " "+word+" ") {
			return prompt
		}
	}
	return ""
}

func isSlashCommand(word string) bool {
	name, slashed := strings.CutPrefix(word, "/")
	return slashed && !strings.ContainsAny(name, "/.") // else it is a path
}
