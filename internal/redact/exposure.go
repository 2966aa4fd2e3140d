package redact

import (
	"path"
	"strings"

	"github.com/git-ctx/ctx/internal/provenance"
	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
)

// RevealsSecrets reports whether a call's output may show the content of a
// secret file, of the environment or of a secret store.
func RevealsSecrets(call *provenance.Call) bool {
	return call != nil && exposureOf(call) != exposesNothing
}

// An exposure says how much of a call's output is secret.
type exposure int

const (
	exposesNothing     exposure = iota
	exposesEnvironment          // variables, of which most are harmless
	exposesSecrets              // private settings, perhaps amid other output
	exposesOnlySecrets          // nothing else
)

func exposureOf(call *provenance.Call) exposure {
	var e exposure
	switch {
	case call.Action == provenance.ActionCommand:
		e = commandExposure(call.Target)
	case call.Action == provenance.ActionSearch && strings.Contains(call.Output, ".env:"):
		e = exposesSecrets
	case call.Action == provenance.ActionRead && IsSecretFile(call.Target):
		e = exposesOnlySecrets
	case call.Action != provenance.ActionDelegate && namesSecretFile(call.Target):
		e = exposesSecrets
	}
	if call.Outcome == provenance.Failed {
		return min(e, exposesSecrets)
	}
	return e
}

// commandExposure judges a shell command by its words alone, so that it also
// sees into the quoted commands given to ssh, docker or sh -c.
func commandExposure(command string) exposure {
	most, commands := exposesNothing, 0
	for simple := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("\n;|&`", r) }) {
		words := strings.FieldsFunc(simple, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'()<>,=`, r) })
		if len(words) > 0 {
			most = max(most, wordsExposure(words))
			commands++
		}
	}
	if commands > 1 {
		return min(most, exposesSecrets)
	}
	return most
}

// quietPrograms name files without printing them.
const quietPrograms = "ls rm cp mv touch chmod chown stat test [ [[ mkdir ln wc # echo printf"

func wordsExposure(words []string) exposure {
	program, last := path.Base(words[0]), words[len(words)-1]
	if program == "git" && (len(words) < 2 || !lex.HasWord("diff show log grep cat-file credential", words[1])) {
		return exposesNothing
	}
	quiet := lex.HasWord(quietPrograms, program)
	for i, word := range words {
		quiet = quiet && word != "$" // a command substitution
		switch {
		case !quiet && i+1 < len(words) && generatesSecret(word, words[i+1]):
			return exposesOnlySecrets
		case !quiet && namesSecretFile(word[strings.LastIndexByte(word, ':')+1:]),
			word == "printenv" && i+1 < len(words) && judge.Classify(words[i+1]) != judge.Harmless,
			(program == "echo" || program == "printf") && expandsSecret(word),
			i+1 < len(words) && readsSecretStore(program, word, words[i+1]):
			if len(words) == 2 && lex.HasWord("cat head tail type printenv echo", program) {
				return exposesOnlySecrets
			}
			return exposesSecrets
		}
	}
	if program == "printenv" || lex.HasWord("env printenv /usr/bin/env env: os.environ process.env", last) ||
		lex.HasWord("set export declare", program) && (len(words) == 1 || last == "-p" || last == "-x") {
		return exposesEnvironment
	}
	return exposesNothing
}

// namesSecretFile tells a file from a word of prose or code, such as "secret"
// or process.env.
func namesSecretFile(word string) bool {
	if pattern := path.Base(word); strings.HasPrefix(pattern, ".e") && strings.Contains(pattern, "*") {
		matches, _ := path.Match(pattern, ".env")
		return matches || IsSecretFile(word)
	}
	return strings.ContainsAny(word, "./_") && !lex.HasWord("process.env import.meta.env", word) && IsSecretFile(word)
}

func expandsSecret(word string) bool {
	_, variable, ok := strings.Cut(word, "$")
	return ok && judge.Classify(strings.Trim(variable, "{}")) != judge.Harmless
}

// generatesSecret recognises, by two words in a row, the commands that print a new secret.
func generatesSecret(first, second string) bool {
	return first == "openssl" && second == "rand" || first == "wg" && second == "genkey" || first == "pwgen" ||
		strings.HasPrefix(first, "secrets.token_") || second == "secret" && strings.HasSuffix(first, "rails")
}

// readsSecretStore recognises, by two words in a row, the commands that print
// what a secret manager holds.
func readsSecretStore(program, first, second string) bool {
	const commands = "gh:auth:token kubectl:get:secret kubectl:get:secrets vault:kv:get vault:vault:read op:op:read op:item:get " +
		"aws:secretsmanager:get-secret-value aws:ssm:get-parameter aws:configure:get aws:configure:export-credentials " +
		"aws:ecr:get-login-password gcloud:auth:print-access-token gcloud:versions:access az:secret:show " +
		"heroku:heroku:config heroku:heroku:config:get heroku:heroku:auth:token doppler:doppler:secrets pass:pass:show " +
		"security:security:find-generic-password security:security:find-internet-password git:credential:fill " +
		"sops:sops:-d sops:sops:--decrypt"
	return lex.HasWord("gh kubectl vault op aws gcloud az heroku doppler pass security git sops", program) &&
		lex.HasWord(commands, program+":"+first+":"+second)
}
