package detect

import (
	"strings"
	"unicode"

	"github.com/git-ctx/ctx/internal/redact/lex"
)

const (
	// afterLabel may follow a label that is not part of a longer name.
	afterLabel = "for of to on in at that which you i we it do does did should shall will has is are was so and or but here now please " +
		"from with before if when again set just earlier below above too as used " +
		"last yesterday today tonight this a an the then already once still since after because got can must might would he she they de do da du des für ist es est"
	// foreignAttributes make a label the name of something else: its length, field or page.
	foreignAttributes = "长度 長度 字段 欄位 类型 格式 规则 策略 强度 模式 算法 接口 页面 校验 输入框 画面 の長さ の形式 のハッシュ ポリシー"
	// pronouns stand for a label in a later clause.
	pronouns = "it one ones that this which they mine value new password"
	// foreignPronouns are pronouns and adverbs, which come before "is" where no new subject does.
	foreignPronouns = "就 都 也 还 還 在 别 別 的 该 該 然 律 一 认 認 前 像 能 直 实 个 個 它 值 値 不 ， ） ) の れ 今"
)

// isWholeName tells "the password for it" from "the password policy". The label ends at i.
func isWholeName(text string, i int) bool {
	rest := strings.TrimLeft(text[i:min(len(text), i+32)], " *`\"'")
	if lex.IsLetter(lex.At(rest, 0)) {
		next := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.Is(unicode.Latin, r) }))]
		return lex.HasFoldedWord(afterLabel, next) || lex.HasAnySuffix(next, "ed ly")
	}
	return !lex.HasAnyPrefix(rest, foreignAttributes)
}

// changesSubject reports whether the words from a label to a linking word have turned
// to something else: "…, and the region is", "…，错误码是".
func changesSubject(between string) bool {
	if subject, isChinese := strings.CutSuffix(between, "是"); isChinese || strings.HasSuffix(between, "は") {
		subject = strings.TrimRight(strings.TrimSuffix(subject, "は"), " ")
		return lex.ContainsPart(subject, "， 、 的 の") && !lex.HasAnySuffix(subject, foreignPronouns) && !lex.IsAlnum(subject[len(subject)-1])
	}
	start := max(strings.LastIndex(between, ". "), strings.LastIndex(between, " and "))
	if start < 0 || lex.HasAnyPrefix(strings.TrimSpace(between), "for of on") && !lex.ContainsWord(between[:start], "is are was") {
		return false // "the password for staging and the replica is"
	}
	return lex.ContainsWord(between[start:], "the its our their") && !lex.ContainsWord(between[start:], pronouns)
}
