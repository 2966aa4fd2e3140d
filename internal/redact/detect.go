package redact

import (
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/redact/gitleaks"
)

// A detector looks for something to hide round the keyword at text[start:end].
// It reads a bounded stretch of the text, unless it hides what it read.
type detector func(s *scan, start, end int)

var keywords = sync.OnceValue(newKeywords)

func newKeywords() *dictionary[detector] {
	const nodes, words = 4096, 1024 // enough, so that the table is never copied to grow
	d := &dictionary[detector]{nodes: make([]trieNode, 0, nodes), values: make([][]detector, 0, words)}
	add := func(words string, detect detector) {
		for word := range strings.SplitSeq(words, " ") {
			d.add(word, detect)
		}
	}
	d.add("PRIVATE KEY", (*scan).privateKey)
	d.add("Private-Lines:", (*scan).keyBody)
	d.add("identified ", (*scan).sqlPassword)
	add("://", (*scan).url)
	add(nameKeywords, (*scan).named)
	add(foreignKeywords, (*scan).foreign)
	for word := range strings.SplitSeq(latinPasswordWords, ",") {
		d.add(word, (*scan).foreignName)
	}
	add(foreignKeyWords, (*scan).foreignKey)
	add(encodingSigns, func(s *scan, _, _ int) { s.isEncoded = true })
	add("admin root", (*scan).usualUser)
	add(loginCalls, func(s *scan, _, end int) { s.lastLiteral(end - 1) })
	add("bcrypt.hash( bcrypt.hashSync( hashpw( password_hash(", func(s *scan, _, end int) { s.quoted(end, password) })
	d.add(":5432:", (*scan).pgpassLine)
	for _, word := range []string{"login", "log in", "signin", "sign in", "authenticate", "creds", "credentials"} {
		d.add(word, (*scan).login)
	}
	d.add("ConvertTo-SecureString ", func(s *scan, _, end int) { s.quoted(end, password) })
	for _, command := range positionalCommands {
		d.add(command.start, command.detect)
	}
	d.add(" /p:", (*scan).windowsSwitch)
	add("bearer basic", (*scan).authScheme)
	add("10. 172. 192.168. 169.254. 100.", (*scan).ipv4)
	add("fc0 fd fe80:", (*scan).ipv6)
	add("ip-10- ip-172- ip-192-168-", (*scan).cloudHost)
	add(internalZones+" "+publicZones, (*scan).hostname)
	add("host server endpoint", (*scan).hostSetting)
	add("%40", (*scan).emailAddress)
	add(passwordReaders, (*scan).pipedPassword)
	for _, program := range programs {
		add(program.names, program.detect)
	}
	for _, family := range tokenFamilies {
		for prefix := range strings.SplitSeq(family.prefixes, " ") {
			d.add(prefix, func(s *scan, start, _ int) { s.prefixed(start, prefix, family) })
		}
	}
	rules := make([]providerRule, len(gitleaks.Rules))
	for i := range rules {
		rules[i].Rule = &gitleaks.Rules[i]
		add(rules[i].Keywords, rules[i].detect)
	}
	return d
}

// detect runs the built-in rules.
func (s *scan) detect() {
	if s.detectAsWritten(); s.isEncoded {
		s.decoded()
	}
}

func (s *scan) detectAsWritten() {
	keywords().find(s.text, s.keyword)
	s.atSigns()
	s.randomWords()
	s.strongPasswords()
}

func (s *scan) keyword(start, end int, detect detector) {
	if !s.isCovered(start) && !s.isInBlob(start) {
		detect(s, start, end)
	}
}

// blobSize is the length from which a run of base64 is taken for data, such as
// an image. Every short keyword occurs in one by chance.
const blobSize = 1024

// isInBlob reports whether i is inside a blob, past its first few bytes. Calls
// must come in order.
func (s *scan) isInBlob(i int) bool {
	if i >= s.base64.end {
		s.base64 = span{start: i, end: skip(s.text, i, isBase64Digit)}
	}
	return s.base64.end-s.base64.start >= blobSize && i > s.base64.start
}
