name: setup-go
description: Stands in for actions/setup-go. Go is on the PATH already.
inputs:
  go-version-file: {description: A go.mod file}
  cache: {description: Ignored}
runs:
  using: composite
  steps:
    - shell: bash
      env: {FILE: "${{ inputs.go-version-file }}"}
      run: grep '^go ' "$FILE" | sed 's/^/setting up /'
