name: save
description: Stands in for actions/cache/save, with the folder $STAND_IN_CACHE.
inputs:
  key: {description: The entry's name}
  path: {description: The folder to keep}
runs:
  using: composite
  steps:
    - shell: bash
      env: {KEY: "${{ inputs.key }}", FOLDER: "${{ inputs.path }}"}
      run: mkdir -p "$STAND_IN_CACHE" && cp -R "$FOLDER" "$STAND_IN_CACHE/$KEY"
