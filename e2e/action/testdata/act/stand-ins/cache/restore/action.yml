name: restore
description: Stands in for actions/cache/restore, with the folder $STAND_IN_CACHE.
inputs:
  key: {description: The entry's name}
  path: {description: The folder to fill}
outputs:
  cache-hit: {description: Whether the entry exists, value: "${{ steps.copy.outputs.hit }}"}
runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      env: {KEY: "${{ inputs.key }}", FOLDER: "${{ inputs.path }}"}
      run: if [ -d "$STAND_IN_CACHE/$KEY" ]; then cp -R "$STAND_IN_CACHE/$KEY" "$FOLDER" && echo hit=true >>"$GITHUB_OUTPUT"; fi
