package redact

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-ctx/ctx/internal/redact/judge"
	"github.com/git-ctx/ctx/internal/redact/lex"
	"github.com/git-ctx/ctx/internal/system/plaintext"
)

// IsSecretFile reports whether a file of this name usually holds secrets: an
// environment file, a private key or a tool's credentials. Templates such as
// .env.example do not.
func IsSecretFile(name string) bool {
	name = strings.ToLower(strings.ReplaceAll(name, `\`, "/"))
	dir, base := path.Split(name)
	ext := path.Ext(base)
	if lex.HasWord(judge.TemplateExtensions, ext) || lex.HasWord(judge.SourceExtensions, ext) {
		return lex.HasWord(secretSourceFiles, base)
	}
	stem := strings.TrimSuffix(base, ext)
	if lex.HasWord(judge.TemplateExtensions, path.Ext(stem)) {
		return false
	}
	parent := path.Base(dir)
	return lex.HasWord(secretFiles, base) || lex.HasWord(judge.SecretExtensions, ext) || lex.HasWord(secretFiles, parent+"/"+base) ||
		lex.HasWord(secretStems, stem) || lex.HasWord(judge.SecretExtensions, path.Ext(stem)) ||
		lex.HasAnyPrefix(base, ".env. .env- .env_ .env* client_secret service-account service_account serviceaccount") ||
		lex.HasAnyPrefix(base, "id_rsa id_dsa id_ecdsa id_ed25519") ||
		lex.HasWord(secretFolders, parent) && base != ""
}

const (
	secretSourceFiles = "wp-config.php local_settings.py"
	secretStems       = "secret secrets credentials .credentials creds passwords"
	secretFolders     = "secrets .secrets"
	secretFiles       = ".envrc .flaskenv .dev.vars .netrc _netrc .npmrc .pypirc .pgpass pgpass.conf .my.cnf .htpasswd .git-credentials " +
		".s3cfg .boto .vault-token .vault_pass .dockercfg .terraformrc kubeconfig auth.json token.json token.txt password.txt " +
		"local.settings.json credentials.tfrc.json application_default_credentials.json oauth_creds.json " +
		".docker/config.json .kube/config gh/hosts.yml etc/shadow self/environ"
)

// maxEnvFile is the size of the largest secret file that is read.
const maxEnvFile = 256 << 10

// LearnFolder remembers the values of the secret files that are directly in dir.
func (r *Redactor) LearnFolder(dir string) {
	entries, _ := os.ReadDir(dir) // a bare repository has none
	for _, entry := range entries {
		if !IsSecretFile(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= maxEnvFile {
			content, _ := os.ReadFile(path) // what cannot be read could not be printed either
			r.learnEnvFile(content)
		}
	}
}

func (r *Redactor) learnEnvFile(content []byte) {
	text, _ := plaintext.Decode(content) // what can be read of it is worth knowing
	for v := range settings(string(text), exposesOnlySecrets) {
		r.learnSetting(v)
	}
}
