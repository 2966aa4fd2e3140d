# docs/internals/releasing.md says how to use this.
version: 2
project_name: ctx

before:
  hooks:
    - go run -trimpath ./tools/packaging bin/release

env:
  - CGO_ENABLED=0

builds:
  - &program
    id: ctx
    main: ./cmd/ctx
    binary: ctx
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/git-ctx/ctx/internal/ui/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: ctx-hook
    main: ./cmd/ctx-hook
    binary: ctx-hook

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    name_template: "ctx_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files:
      - LICENSE
      - README*
      - docs
      - { src: bin/release/THIRD-PARTY-LICENSES, strip_parent: true }
      - { src: bin/release/completions, dst: completions }
      - { src: bin/release/man, dst: man/man1 }
      - src: 'bin/release/{{ if eq .Os "windows" }}windows{{ else }}unix{{ end }}/git-ctx'
        strip_parent: true
        info: { mode: 0755 }

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: '{{ envOrDefault "CTX_MAINTAINER" "The ctx authors" }}'
    description: |-
      find out why a coding agent wrote a line
      ctx stores the agent session behind each commit in git notes, and leads
      from any line to the prompt and the tool call that wrote it.
    license: MIT
    section: vcs
    priority: optional
    dependencies: ["git (>= 1:2.39)"]
    contents:
      - { src: ctx, dst: /usr/bin/git-ctx, type: symlink }
      - { src: bin/release/man/*.1, dst: /usr/share/man/man1/ }
      - { src: bin/release/completions/ctx.bash, dst: /usr/share/bash-completion/completions/ctx }
      # Git's completion loads this name to find _git_ctx.
      - { src: ctx, dst: /usr/share/bash-completion/completions/git-ctx, type: symlink }
      - { src: bin/release/completions/_ctx, dst: /usr/share/zsh/vendor-completions/_ctx }
      - { src: bin/release/completions/ctx.fish, dst: /usr/share/fish/vendor_completions.d/ctx.fish }
      - { src: LICENSE, dst: /usr/share/doc/ctx/copyright }
      - { src: bin/release/THIRD-PARTY-LICENSES, dst: /usr/share/doc/ctx/THIRD-PARTY-LICENSES }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

# The project names no host. Whoever releases it uploads dist/.
release:
  disable: true
