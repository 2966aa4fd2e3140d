version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, unconvert, unparam]
  settings:
    misspell:
      ignore-rules: [analyses]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
