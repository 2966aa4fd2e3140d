package redact

import (
	"path"
	"strings"

	"github.com/git-ctx/ctx/provenance"
)

// IsSecretFile reports whether a file of this name usually holds secrets: an
// environment file, a private key or a tool's credentials. Templates such as
// .env.example do not.
func IsSecretFile(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	dir, base := path.Split(name)
	ext := path.Ext(base)
	if hasWord(templateExtensions, ext) || hasWord(sourceExtensions, ext) {
		return hasWord(secretSourceFiles, base)
	}
	stem := strings.TrimSuffix(base, ext)
	if hasWord(templateExtensions, path.Ext(stem)) {
		return false
	}
	parent := path.Base(dir)
	return hasWord(secretFiles, base) || hasWord(secretExtensions, ext) || hasWord(secretFiles, parent+"/"+base) ||
		hasWord(secretStems, stem) || hasWord(secretExtensions, path.Ext(stem)) ||
		hasAnyPrefix(base, ".env. .env- .env_ .env* client_secret service-account service_account serviceaccount") ||
		hasAnyPrefix(base, "id_rsa id_dsa id_ecdsa id_ed25519") ||
		hasWord(secretFolders, parent) && base != ""
}

const (
	templateExtensions = ".example .sample .template .tmpl .tpl .dist .schema .pub"
	sourceExtensions   = ".go .py .js .mjs .cjs .jsx .ts .tsx .rb .rs .java .kt .swift .c .h .cc .cpp .cs .php .ex .scala .md .rst .html .vue .tf"
	secretSourceFiles  = "wp-config.php local_settings.py"
	secretExtensions   = ".env .pem .key .p8 .p12 .pfx .ppk .jks .keystore .tfvars .tfstate .secret .secrets .token .kubeconfig .ovpn"
	secretStems        = "secret secrets credentials .credentials creds passwords"
	secretFolders      = "secrets .secrets"
	secretFiles        = ".envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .htpasswd .git-credentials " +
		".s3cfg .boto .vault-token .vault_pass .dockercfg .terraformrc kubeconfig auth.json token.json token.txt password.txt " +
		"local.settings.json credentials.tfrc.json application_default_credentials.json oauth_creds.json " +
		".docker/config.json .kube/config gh/hosts.yml etc/shadow self/environ"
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
	exposesSecrets              // settings or bare values, all of them private
)

func exposureOf(call *provenance.Call) exposure {
	if call.Action == provenance.ActionCommand {
		return commandExposure(call.Target)
	}
	if call.Action != provenance.ActionDelegate && IsSecretFile(call.Target) {
		return exposesSecrets
	}
	return exposesNothing
}

// commandExposure judges a shell command by its words alone, so that it also
// sees into the quoted commands given to ssh, docker or sh -c.
func commandExposure(command string) exposure {
	most := exposesNothing
	for simple := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("\n;|&`", r) }) {
		words := strings.FieldsFunc(simple, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"'()<>,=`, r) })
		if len(words) > 0 {
			most = max(most, wordsExposure(words))
		}
	}
	return most
}

// quietPrograms name files without printing them.
const quietPrograms = "ls rm cp mv touch chmod chown stat test [ [[ mkdir ln wc # echo printf"

func wordsExposure(words []string) exposure {
	program, last := path.Base(words[0]), words[len(words)-1]
	if program == "git" && (len(words) < 2 || !hasWord("diff show log grep cat-file credential", words[1])) {
		return exposesNothing
	}
	quiet := hasWord(quietPrograms, program)
	for i, word := range words {
		quiet = quiet && word != "$" // a command substitution
		switch {
		case !quiet && namesSecretFile(word[strings.LastIndexByte(word, ':')+1:]),
			word == "printenv" && i+1 < len(words) && classify(words[i+1]) != harmless,
			(program == "echo" || program == "printf") && expandsSecret(word),
			i+1 < len(words) && readsSecretStore(program, word, words[i+1]):
			return exposesSecrets
		}
	}
	if program == "printenv" || hasWord("env printenv /usr/bin/env env: os.environ process.env", last) ||
		hasWord("set export declare", program) && (len(words) == 1 || last == "-p" || last == "-x") {
		return exposesEnvironment
	}
	return exposesNothing
}

// namesSecretFile tells a file from a word of prose or code, such as "secret"
// or process.env.
func namesSecretFile(word string) bool {
	return strings.ContainsAny(word, "./_") && IsSecretFile(word) &&
		!hasWord("process.env import.meta.env", word) && (!strings.HasSuffix(word, ".key") || len(word) > len("item.key") || strings.Contains(word, "/") || word == "tls.key")
}

func expandsSecret(word string) bool {
	_, variable, ok := strings.Cut(word, "$")
	return ok && classify(strings.Trim(variable, "{}")) != harmless
}

// readsSecretStore recognises, by two words in a row, the commands that print
// what a secret manager holds.
func readsSecretStore(program, first, second string) bool {
	const commands = "gh:auth:token kubectl:get:secret kubectl:get:secrets vault:kv:get vault:vault:read op:op:read op:item:get " +
		"aws:secretsmanager:get-secret-value aws:ssm:get-parameter aws:configure:get aws:configure:export-credentials " +
		"aws:ecr:get-login-password gcloud:auth:print-access-token gcloud:versions:access az:secret:show " +
		"heroku:heroku:config heroku:heroku:config:get heroku:heroku:auth:token doppler:doppler:secrets pass:pass:show " +
		"security:security:find-generic-password security:security:find-internet-password git:credential:fill " +
		"sops:sops:-d sops:sops:--decrypt openssl:openssl:rand"
	return hasWord("gh kubectl vault op aws gcloud az heroku doppler pass security git sops openssl", program) &&
		hasWord(commands, program+":"+first+":"+second)
}
