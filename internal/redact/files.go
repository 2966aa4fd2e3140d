package redact

import (
	"path"
	"strings"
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
