module github.com/git-ctx/ctx/internal/redact/gitleaks/gen

go 1.26.0

require github.com/pelletier/go-toml/v2 v2.4.3
