package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/detect"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// Learn remembers a session's secrets, so as to hide them wherever they recur:
// the values that it printed from, or wrote to, secret files and the
// environment, those that its words and commands give away, and those given in
// reply to a request. The parts of one session must be learnt in order.
func (r *Redactor) Learn(s provenance.Session) {
	for _, step := range s.Steps {
		r.learnText(step.Text)
		r.learnReply(step)
		for _, item := range step.Items() {
			r.learnText(item.Text)
		}
		if step.Call != nil {
			r.learnCall(step.Call)
		}
	}
}

// Teaches reports whether a step has secrets that must be learnt even if the step
// itself is not stored: it shows or writes a secret file, gives a secret, or asks for one.
func Teaches(step provenance.Step) bool {
	if call := step.Call; call != nil {
		return call.Output != "" && RevealsSecrets(call) ||
			call.Action == provenance.ActionCommand && (writesEnvFile(call.Target) || labelsSecret(call.Target) || len(printedPasswords(call)) > 0) ||
			slices.ContainsFunc(call.Edits, func(edit provenance.Edit) bool { return IsSecretFile(edit.Path) })
	}
	if isPersons(step) {
		var r Redactor
		r.learnText(step.Text)
		return len(r.known) > 0 || mayBeInExchange(step)
	}
	return labelsSecret(step.Text) || mayBeInExchange(step) ||
		slices.ContainsFunc(step.Items(), func(item provenance.Item) bool { return labelsSecret(item.Text) })
}

// labelsSecret reports whether a text has a secret that would not be known without its label.
func labelsSecret(text string) bool {
	return slices.ContainsFunc(detect.LabelledSecrets(text), func(value string) bool {
		return isDistinct(value) && !detect.HasKnownSecret(value)
	})
}

// printedPasswords returns the passwords that a command's output labels. Much output
// is code, whose other secrets are mostly fixtures with ordinary words in them.
func printedPasswords(call *provenance.Call) []string {
	if !lex.ContainsPart(call.Output, "assword ASSWORD 密码 パスワード") {
		return nil
	}
	return slices.DeleteFunc(detect.LabelledSecrets(call.Output), func(value string) bool { return !judge.IsChosen(value) })
}

func (r *Redactor) learnCall(call *provenance.Call) {
	r.learnPrinted(call.Output, exposureOf(call))
	if call.Action == provenance.ActionCommand {
		r.learnText(call.Target)
		r.learnFound(printedPasswords(call))
		if writesEnvFile(call.Target) {
			r.learnPrinted(call.Target, exposesSecrets)
			r.learnPrinted(echoedLines(call.Target), exposesSecrets)
		}
	}
	for _, edit := range call.Edits {
		if !IsSecretFile(edit.Path) {
			continue
		}
		r.learnPrinted(edit.Old+"\n"+edit.New, exposesOnlySecrets)
		if edit.Before != nil {
			r.learnPrinted(*edit.Before, exposesOnlySecrets)
		}
		for _, hunk := range edit.Hunks {
			r.learnPrinted(strings.Join(hunk.Lines, "\n"), exposesOnlySecrets)
		}
	}
}

// echoedLines puts each word of a command on a line of its own, where a setting is looked for.
func echoedLines(command string) string {
	return strings.NewReplacer(" ", "\n", `\n`, "\n", ">", "\n", `"`, "", "'", "").Replace(command)
}

// writesEnvFile reports whether a command redirects into a secret file.
func writesEnvFile(command string) bool {
	for i := range lex.Indexes(command, ">") {
		if start, end := lex.ShellWord(command, lex.SkipUpTo(command, i+1, 2, lex.IsBlank)); namesSecretFile(command[start:end]) {
			return true
		}
	}
	return false
}

// learnPrinted remembers each value, and each whole setting: "PORT=5432" is
// hidden even though "5432" alone is not.
func (r *Redactor) learnPrinted(text string, e exposure) {
	for v := range settings(text, e) {
		r.learnSetting(v)
		if v.name != "" && v.end-v.nameStart <= maxLiteral && !isOrdinary(v.value) {
			r.addLiteral(text[v.nameStart:v.end], literal{keep: v.start - v.nameStart})
		}
	}
}

func (r *Redactor) learnSetting(v setting) {
	value := v.value
	r.learnText(value) // the password inside a URL
	if isOrdinary(value) || judge.IsPath(value) {
		return
	}
	plain := lex.ConsistsOf(value, lex.IsLetter) || lex.ConsistsOf(value, lex.IsDigit)
	switch {
	case judge.Classify(v.name) > judge.Ambiguous && (len(value) >= 6 || len(value) >= 4 && !plain),
		judge.IsOpaque(value) && !judge.IsCommitID(value),
		!v.harmless && !describesProject(v.name) && (len(value) >= 8 || len(value) >= 6 && !plain):
		r.learnValue(value)
	}
}

// describesProject recognises settings whose values, such as a project's name,
// are all over a session for good reasons.
func describesProject(name string) bool {
	_, last := judge.CutLastWord(name)
	return lex.HasWord("name env environment mode level port region zone tz timezone lang locale version dir path file model "+
		"driver connection provider timeout ttl format branch title module", last)
}

// isOrdinary reports whether a value is too common to hide wherever it occurs.
func isOrdinary(value string) bool {
	const ordinary = "development production staging testing test local debug info warn warning verbose localhost postgres " +
		"postgresql mysql sqlite redis admin root user secret example default enabled disabled utf-8 127.0.0.1 0.0.0.0"
	return judge.IsPlaceholder(value) || lex.HasFoldedWord(ordinary, value) || judge.IsVersion(value) && strings.Count(value, ".") < 3 ||
		lex.HasAnyPrefix(value, "http://localhost http://127.0.0.1") && !strings.ContainsAny(value, "?@")
}

func (r *Redactor) learnText(text string) {
	s := detect.New(text)
	s.Run()
	r.learnFound(s.Secrets())
}

// learnFound remembers those secrets that cannot be taken for words.
func (r *Redactor) learnFound(secrets []string) {
	for _, value := range secrets {
		if isDistinct(value) {
			r.learnValue(value)
		}
	}
}

func isDistinct(value string) bool {
	return len(value) <= maxLiteral && !isOrdinary(value) && !strings.Contains(value, "[REDACTED") &&
		(judge.LooksLikePassword(value) || len(value) >= 8 && !judge.IsCommonWord(value))
}

const (
	// maxLiteral bounds the work at each place in a text. Longer values are
	// learnt in pieces.
	maxLiteral = 256
	// tokenEnd is how much of either end of a token identifies it.
	tokenEnd = 16
)

// learnValue remembers a value as it is, as programs encode it, and as it
// looks when output is cut off in the middle of it.
func (r *Redactor) learnValue(value string) {
	for len(value) > maxLiteral {
		r.addLiteral(value[:maxLiteral/2], literal{part: true})
		value = value[maxLiteral/2:]
	}
	l := literal{part: len(value) >= 8 && !lex.ConsistsOf(value, lex.IsLetter) && !lex.ConsistsOf(value, lex.IsDigit), name: mayBeName(value)}
	r.addLiteral(value, l)
	r.addLiteral(url.QueryEscape(value), l)
	if decoded, err := url.PathUnescape(value); err == nil && len(decoded) >= 6 {
		r.addLiteral(decoded, l)
	}
	r.addLiteral(shellEscaped(value), l)
	quoted := strconv.Quote(value)
	r.addLiteral(quoted[1:len(quoted)-1], l)
	if len(value) >= 6 {
		r.addLiteral(base64.RawStdEncoding.EncodeToString([]byte(value)), literal{part: true})
	}
	if len(value) >= judge.ShortestRandom && lex.ConsistsOf(value, lex.IsToken) {
		for _, end := range []string{value[:tokenEnd], value[len(value)-tokenEnd:]} {
			if judge.IsOpaque(end) {
				r.addLiteral(end, literal{grow: true})
			}
		}
	}
}

// shellEscaped returns a value as it is typed in a shell without quotes.
func shellEscaped(value string) string {
	var escaped strings.Builder
	for i := range len(value) {
		if lex.IsOneOf(value[i], " !\"#$&'()*;<>?[\\]`{|}") {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(value[i])
	}
	return escaped.String()
}
