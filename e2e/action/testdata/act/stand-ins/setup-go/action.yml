name: setup-go
description: Stands in for actions/setup-go. Go is on the PATH already.
inputs:
  go-version: {description: A range of versions}
  check-latest: {description: Ignored}
  cache: {description: Ignored}
runs:
  using: composite
  steps:
    - shell: bash
      env: {VERSION: "${{ inputs.go-version }}"}
      run: echo "setting up go $VERSION"
