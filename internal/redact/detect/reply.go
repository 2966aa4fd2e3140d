package detect

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A Request says how plainly a message asks for a secret.
type Request uint8

// The requests.
const (
	NoRequest Request = iota
	// Mention is a question or a request that is about a secret: "Do you have a token?"
	Mention
	// Demand has a password as its object, so that even a plain word in reply is one.
	Demand
)

const (
	// requestEnd is how much of the end of a message is searched for a request.
	requestEnd = 600
	// maxReply is how much of the start of a reply is searched for the secret.
	maxReply = 300

	demandWords    = "what which provide paste give send enter type need needs tell share supply"
	foreignDemands = "什么 什麼 多少 提供 告诉 告訴 输入 輸入 发给 发我 给我 教えて 入力 必要です 何 알려 입력 cuál Cuál quel Quel lautet"
	askingWords    = "please need needs requires wants asks asking prompting waiting without"
	foreignAsking  = "? ？ 请 請 需要 ください 必要"
	// replyWords answer a request without granting it.
	replyWords = "continue skip cancel proceed stop wait retry abort ignore nope yeah sure thanks dunno nevermind other resume next"
)

// RequestIn reports whether the end of a message asks for a secret.
func RequestIn(message string) Request {
	text, most := message[max(0, len(message)-requestEnd):], NoRequest
	labels().Find(text, func(start, end int, c judge.Class) {
		if text[start] < utf8.RuneSelf {
			start, end = lex.SkipBack(text, start, lex.MaxName, lex.IsWord), lex.SkipUpTo(text, end, lex.MaxName, lex.IsWord)
		}
		switch label := text[start:end]; {
		case label == "PIN":
			c = judge.Password
		case c == judge.Harmless && !lex.HasFoldedWord("pass pin", label): // which are verbs
			c = classInContext(text, start, end)
		}
		if c > judge.Ambiguous && most != Demand {
			most = max(most, requestFor(text, start, end, c))
		}
	})
	return most
}

// requestFor judges the sentence round the label at text[start:end].
func requestFor(text string, start, end int, c judge.Class) Request {
	inSentence := func(c byte) bool { return !lex.IsOneOf(c, ".?!\n") }
	lead := text[lex.SkipBack(text, start, 64, inSentence):start]
	sentence := text[start-len(lead) : lex.SkipUpTo(text, end, 96, inSentence)]
	// In "Which passphrase protects it?" a verb follows.
	if verb, _ := nextWord(text, end); !isWholeName(text, end) && (!lex.HasFoldedWord("what which", lex.WordBefore(text, start)) || !strings.HasSuffix(verb.text, "s")) {
		return NoRequest
	}
	clause := lead[strings.LastIndexByte(lead, ',')+1:]
	if _, task, isTold := strings.Cut(clause, "need to "); isTold { // what is needed is no secret, but a deed
		clause = task
	}
	demands := lex.ContainsWord(clause, demandWords) || lex.ContainsPart(sentence, foreignDemands) || len(lead) <= 1 && lex.At(text, end) == '?'
	if demands && c == judge.Password && !lex.ContainsWord(lead, "how where whether if should") && !lex.ContainsPart(sentence, foreignAttributes) {
		return Demand
	}
	if round := text[max(0, start-96):]; demands || lex.ContainsPart(round, foreignAsking) || lex.ContainsWord(round, askingWords) {
		return Mention
	}
	return NoRequest
}

// SecretsInReply returns the words of a reply that grant a request.
func SecretsInReply(reply string, request Request) (secrets []string) {
	const fewWords = 8
	reply = strings.TrimSpace(reply)
	isShort := len(reply) <= maxReply && strings.Count(reply, " ") < fewWords
	for at := 0; at < min(len(reply), maxReply); at++ {
		start, end := lex.ProseWord(reply, at)
		at = max(at, end)
		word := reply[start:end]
		if user, password, isPair := strings.Cut(strings.Replace(word, ":", "/", 1), "/"); isPair && isShort && lex.ConsistsOf(user, lex.IsWord) && judge.IsChosen(password) {
			word = password
		}
		if judge.IsChosen(word) || isShort && (request == Demand && judge.LooksLikePassword(word) && !judge.IsNumberedName(word) || word == reply && isPastedKey(word)) {
			secrets = append(secrets, word)
		}
	}
	if request == Demand && isShort && len(secrets) == 0 {
		if opening := lex.PrefixIn(reply, "it's It's it’s It’s its Its try Try 是"); opening != "" && !lex.IsLetter(lex.At(reply, len(opening))) {
			reply = reply[len(opening):]
		}
		s := New("the password is " + strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(reply, "。"), "です")))
		s.Run()
		secrets = slices.DeleteFunc(s.Secrets(), func(value string) bool {
			return value[0] >= utf8.RuneSelf || lex.ContainsWord(value, replyWords)
		})
	}
	return secrets
}
