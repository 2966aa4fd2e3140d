// Package detect finds secrets and personal details in one text, by their shape and
// by the words round them.
//
// Start with [Scan.Run]. It makes one pass in search of keywords, and runs a detector
// only where its keyword occurs. Each detector marks spans, which [Scan.Replace] turns
// into markers. Package lex finds where a value ends, and package judge says whether
// it is a secret.
package detect

import (
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/redact/gitleaks"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A detector looks for something to hide round the keyword at text[start:end].
// It reads a bounded stretch of the text, unless it hides what it read.
type detector func(s *Scan, start, end int)

var keywords = sync.OnceValue(newKeywords)

func newKeywords() *lex.Dictionary[detector] {
	d := lex.NewDictionary[detector](1000)
	add := func(words string, detect detector) { d.AddList(words, " ", detect) }
	addPhrases := func(phrases string, detect detector) { d.AddList(phrases, ",", detect) }
	d.Add("PRIVATE KEY", (*Scan).privateKey)
	d.Add("Private-Lines:", (*Scan).keyBody)
	d.Add("identified ", (*Scan).sqlPassword)
	add("://", (*Scan).url)
	add(judge.NameKeywords, (*Scan).named)
	add(judge.ForeignKeywords, (*Scan).foreign)
	addPhrases(latinPasswordWords, (*Scan).foreignName)
	add(foreignKeyWords, (*Scan).foreignKey)
	add(judge.ForeignKeywords, (*Scan).topic)
	addPhrases(accessWords, (*Scan).topic)
	add(encodingSigns, func(s *Scan, _, _ int) { s.isEncoded = true })
	add(accountWords, (*Scan).account)
	add("admin root", (*Scan).usualUser)
	add(loginCalls, func(s *Scan, _, end int) { s.lastLiteral(end - 1) })
	add("bcrypt.hash( bcrypt.hashSync( hashpw( password_hash(", func(s *Scan, _, end int) { s.quoted(end, judge.Password) })
	d.Add(":5432:", (*Scan).pgpassLine)
	addPhrases("login,log in,signin,sign in,authenticate,creds,credentials", (*Scan).login)
	d.Add("ConvertTo-SecureString ", func(s *Scan, _, end int) { s.quoted(end, judge.Password) })
	for _, command := range positionalCommands {
		d.Add(command.start, command.detect)
	}
	d.Add(" /p:", (*Scan).windowsSwitch)
	add("bearer basic", (*Scan).authScheme)
	add("10. 172. 192.168. 169.254. 100.", (*Scan).ipv4)
	add("fc0 fd fe80:", (*Scan).ipv6)
	add("ip-10- ip-172- ip-192-168-", (*Scan).cloudHost)
	add(internalZones+" "+publicZones, (*Scan).hostname)
	add("host server endpoint", (*Scan).hostSetting)
	add("%40", (*Scan).emailAddress)
	addPhrases(passwordReaders, (*Scan).pipedPassword)
	addPhrases(secretStores, (*Scan).storedPairs)
	addPhrases(passwordPlaces, (*Scan).passwordPlace)
	d.Add(" -p ", (*Scan).passwordFlag)
	d.Add("stringData:", (*Scan).stringData)
	for _, program := range programs {
		add(program.names, program.detect)
	}
	for _, family := range tokenFamilies {
		for prefix := range strings.SplitSeq(family.prefixes, " ") {
			d.Add(prefix, func(s *Scan, start, _ int) { s.prefixed(start, prefix, family) })
		}
	}
	rules := make([]providerRule, len(gitleaks.Rules))
	for i := range rules {
		rules[i].Rule = &gitleaks.Rules[i]
		add(rules[i].Keywords, rules[i].detect)
	}
	return d
}

// labels finds the words that may name a secret. Those of no class have yet to be judged.
var labels = sync.OnceValue(func() *lex.Dictionary[judge.Class] {
	d := lex.NewDictionary[judge.Class](80)
	d.AddList("pass pw pin secret token key cred", " ", judge.Harmless)
	d.AddList("login キー トークン", " ", judge.Credential)
	d.AddList(latinPasswordWords, ",", judge.Password)
	d.AddList(judge.ForeignKeywords, " ", judge.Password)
	return d
})

// Run runs the built-in rules.
func (s *Scan) Run() {
	if s.detectAsWritten(); s.isEncoded {
		s.decoded()
	}
}

func (s *Scan) detectAsWritten() {
	keywords().Find(s.text, s.keyword)
	s.atSigns()
	s.randomWords()
	s.strongPasswords()
}

// HasKnownSecret reports whether a text holds a secret that a prefix or a name
// gives away, and that does not merely look random.
func HasKnownSecret(text string) bool { return len(labelled(text).spans) > 0 }

// LabelledSecrets returns the secrets that a prefix or a name gives away.
func LabelledSecrets(text string) []string { return labelled(text).Secrets() }

func labelled(text string) *Scan {
	s := New(text)
	keywords().Find(text, s.keyword)
	return s
}

func (s *Scan) keyword(start, end int, detect detector) {
	if !s.IsCovered(start) && !s.isInBlob(start) {
		detect(s, start, end)
	}
}

// blobSize is the length from which a run of base64 is taken for data, such as
// an image. Every short keyword occurs in one by chance.
const blobSize = 1024

// isInBlob reports whether i is inside a blob, past its first few bytes. Calls
// must come in order.
func (s *Scan) isInBlob(i int) bool {
	if i >= s.base64.end {
		s.base64 = span{start: i, end: lex.Skip(s.text, i, lex.IsBase64Digit)}
	}
	return s.base64.end-s.base64.start >= blobSize && i > s.base64.start
}
