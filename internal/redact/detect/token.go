package detect

import (
	"regexp"
	"strings"
	"sync"

	"github.com/git-ctx/ctx/internal/redact/gitleaks"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// A tokenFamily knows keys by their prefix alone. Unlike the gitleaks rules it
// needs no exact length, so it finds keys that were cut short or whose format
// has changed, and it spares the common keys a regular expression.
type tokenFamily struct {
	prefixes string
	shortest int             // of what follows the prefix
	class    func(byte) bool // of what follows the prefix
	opaque   bool            // words have this prefix too, so the rest must look random
}

var tokenFamilies = [...]tokenFamily{
	{
		prefixes: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- gldt- sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-v1- " +
			"sk_live_ sk_test_ rk_live_ rk_test_ whsec_ xoxb- xoxp- xoxa- xoxc- xoxd- xoxr- xoxs- xoxe- AIza GOCSPX- " +
			"dckr_pat_ shpat_ shpss_ dop_v1_ lin_api_ pypi-AgE sb_secret_ tskey- AGE-SECRET-KEY- ATATT3 sq0csp- sq0atp- npg_",
		shortest: 8, class: lex.IsToken,
	},
	{prefixes: "AKIA ASIA", shortest: 12, class: func(c byte) bool { return lex.IsUpper(c) || lex.IsDigit(c) }},
	{
		prefixes: "sk- sk_ pk_live_ hf_ npm_ gsk_ xai- r8_ pplx- nvapi- sbp_ tvly- pcsk_ lsv2_ figd_ ntn_ secret_ key- xapp- " +
			"nfp_ rnd_ napi_ phx_ pat- bkua_ csk- fw_ re_ ATBB NRAK- dapi hvs. dp.st. dp.pt. 1//0 fc- squ_ sqp_ sqa_ rpa_",
		shortest: 16, class: lex.IsToken, opaque: true,
	},
	{prefixes: "bce-v3/", shortest: 20, class: lex.IsKeyByte},
	{prefixes: "SG. ya29.", shortest: 20, class: lex.IsDotted, opaque: true},
	{prefixes: "eyJ", shortest: 16, class: func(c byte) bool { return lex.IsDotted(c) || c == '=' }},
	{prefixes: "$2a$ $2b$ $2y$ $5$ $6$ $y$ $apr1$ $argon2", shortest: 20, class: func(c byte) bool { return lex.IsBase64(c) || lex.IsOneOf(c, "$.,") }},
	// Private keys in base64: DER, OpenSSH's format, and PEM encoded again.
	{prefixes: "MIIE MIIC MIIJ MHcCAQEE MIGHAgEA MC4CAQAw b3BlbnNzaC1rZXk LS0tLS1CRUdJTi", shortest: 32, class: lex.IsBase64},
}

func (s *Scan) prefixed(start int, prefix string, family tokenFamily) {
	text, rest := s.text, start+len(prefix)
	if !strings.HasPrefix(text[start:], prefix) {
		return
	}
	tail := strings.TrimRight(text[rest:lex.SkipUpTo(text, rest, 128, family.class)], ".")
	inWord := !lex.StartsWord(text, start)
	if len(tail) < family.shortest || judge.IsMask(tail) ||
		family.opaque && (inWord || lex.At(text, start-1) == '-' || !judge.IsOpaque(tail) || judge.IsUUID(tail) && len(prefix) > len("sk-")) ||
		inWord && (len(tail) < 20 || !judge.IsOpaque(tail)) {
		return
	}
	s.Hide(start, start+len(strings.TrimRight(text[start:lex.Skip(text, rest, family.class)], ".")), Secret)
}

// authScheme hides the credential in "Bearer ..." and "Basic ...".
func (s *Scan) authScheme(start, end int) {
	if lex.At(s.text, end) != ' ' || !lex.StartsWord(s.text, start) {
		return
	}
	stop := lex.SkipUpTo(s.text, end+1, lex.MaxValue, lex.IsKeyByte)
	value := strings.TrimRight(s.text[end+1:stop], ".")
	if len(value) >= 8 && (judge.IsOpaque(value) || s.text[start+1]|0x20 == 'e' && judge.LooksLikePassword(value)) {
		s.Hide(end+1, end+1+len(value), Secret)
	}
}

// A providerRule is a gitleaks rule, compiled when it is first needed.
type providerRule struct {
	*gitleaks.Rule
	once sync.Once
	re   *regexp.Regexp
}

// labelReach is how far after its label a secret may start.
const labelReach = 48

// detect runs the rule on the stretch round its keyword, if a random word
// that is long enough is there.
func (p *providerRule) detect(s *Scan, start, end int) {
	text := s.text
	if end-start <= len("sk_") && lex.IsLower(text[start]) && !lex.StartsWord(text, start) {
		return // the middle of "task" or "items.len"
	}
	from := lex.SkipBack(text, start, 64, lex.IsKeyByte)
	if !p.Labelled && lex.SkipUpTo(text, end, p.Shortest, isURLByte)-from < p.Shortest || end <= s.searched[p] {
		return
	}
	stop, found := p.candidate(text, from, end)
	if !found {
		return
	}
	if s.searched == nil {
		s.searched = map[*providerRule]int{}
	}
	from, s.searched[p] = max(from, s.searched[p]), stop
	p.once.Do(func() { p.re = regexp.MustCompile(p.Pattern) })
	for _, match := range p.re.FindAllStringSubmatchIndex(text[from:stop], -1) {
		first, last := groupOf(match, p.Group)
		if judge.IsOpaque(text[from+first:from+last]) && !followsHashName(text, from+first) {
			s.Hide(from+first, from+last, Secret)
		}
	}
}

// candidate returns the end of the first word that could be the rule's secret.
func (p *providerRule) candidate(text string, from, keywordEnd int) (end int, found bool) {
	reach := keywordEnd
	if p.Labelled {
		reach += labelReach
	}
	for i := from; i < min(reach, len(text)); i++ {
		stop := lex.SkipUpTo(text, i, 320, isURLByte)
		if stop-i >= p.Shortest && stop > keywordEnd && judge.IsOpaque(text[i:stop]) {
			return lex.Skip(text, stop, isURLByte), true
		}
		i = stop
	}
	return 0, false
}

func isURLByte(c byte) bool { return lex.IsKeyByte(c) || c == '@' }

// groupOf returns the bounds of a group of a match, or those of the whole
// match if the group took no part in it.
func groupOf(match []int, group int) (start, end int) {
	if match[2*group] < 0 {
		group = 0
	}
	return match[2*group], match[2*group+1]
}
