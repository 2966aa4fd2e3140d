name: ctx
description: Tell reviewers what an agent was asked and which lines it wrote, and keep that record through the merge button.
branding:
  icon: message-square
  color: gray-dark

inputs:
  mode:
    description: >-
      auto goes by the event. comment writes the comment, the step summary and the outputs, and summary only the
      last two. carry gives merged commits their notes. install puts ctx on the PATH for later steps.
    default: auto
  token:
    description: The token for the API and for git.
    default: ${{ github.token }}
  pull_request:
    description: The number of the pull request, for an event that names none.
    default: ""
  comment_author:
    description: The login under which the token's comments appear.
    default: github-actions[bot]
  level:
    description: >-
      How much of the notes the comment, summary and report may repeat: lines, prompts or full. The default is
      full, or lines when notes_repository is set.
    default: ""
  ignore:
    description: Paths that stay out of the agent's share, one a line, written as in .gitignore.
    default: ""
  prices:
    description: Prices that override the list, one a line, written as for ctx.price.
    default: ""
  require_notes:
    description: Fail when a commit has an Agent-Session trailer but no note.
    default: "false"
  notes_repository:
    description: A separate repository that holds the notes, as OWNER/REPO.
    default: ""
  notes_token:
    description: The token for notes_repository.
    default: ""
  catch_up_days:
    description: How far back a manual or scheduled run looks for merged pull requests.
    default: "14"

outputs:
  share:
    description: The percentage of the added lines that agents wrote.
    value: ${{ steps.run.outputs.share }}
  sessions:
    description: The number of sessions behind the pull request.
    value: ${{ steps.run.outputs.sessions }}
  report:
    description: The path of a JSON file with the whole report, as `ctx summary --json` prints it.
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  steps:
    # hashFiles and setup-go's own cache see only the workspace, so the key is computed here.
    # It has the month, so that a cached binary does not go without Go's fixes for long.
    - id: plan
      name: Identify the source
      shell: bash
      env:
        INPUT_MODE: ${{ inputs.mode }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        programs=ctx-action
        if [ "$INPUT_MODE" = install ]; then programs="ctx ctx-hook"; fi
        source=$(find go.mod go.sum cmd internal notes provenance -type f -print0 | LC_ALL=C sort -z | xargs -0 git hash-object --no-filters | git hash-object --stdin)
        key="${programs// /+}-$RUNNER_OS-$RUNNER_ARCH-$(date -u +%Y-%m)-$source"
        {
          echo "programs=$programs"
          echo "key=$key"
          sed -nE 's/^go ([0-9]+\.[0-9]+).*/go=\1.x/p' go.mod
          echo "bin=$RUNNER_TEMP/$key"
        } >>"$GITHUB_OUTPUT"

    - id: cache
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.bin }}

    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/setup-go@924ae3a1cded613372ab5595356fb5720e22ba16 # v6.5.0
      with:
        go-version: ${{ steps.plan.outputs.go }}
        check-latest: true
        cache: false

    - if: steps.cache.outputs.cache-hit != 'true'
      name: Build ctx
      shell: bash
      env:
        BIN: ${{ steps.plan.outputs.bin }}
        PROGRAMS: ${{ steps.plan.outputs.programs }}
        CGO_ENABLED: "0"
        GOFLAGS: -buildvcs=false -trimpath
        GOWORK: "off"
      run: |
        cd "$GITHUB_ACTION_PATH"
        for program in $PROGRAMS; do go build -ldflags="-s -w" -o "$BIN/" "./cmd/$program"; done

    # Saved at once: a job that fails later would not save it, and a later step could change it.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.plan.outputs.key }}
        path: ${{ steps.plan.outputs.bin }}

    - if: inputs.mode == 'install'
      name: Put ctx on the PATH
      shell: bash
      env:
        BIN: ${{ steps.plan.outputs.bin }}
      run: echo "$BIN" >>"$GITHUB_PATH"

    # A composite action's steps get no INPUT_* variables unless they are set here.
    - id: run
      if: inputs.mode != 'install'
      name: Run ctx
      shell: bash
      env:
        BIN: ${{ steps.plan.outputs.bin }}
        INPUT_MODE: ${{ inputs.mode }}
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_PULL_REQUEST: ${{ inputs.pull_request }}
        INPUT_COMMENT_AUTHOR: ${{ inputs.comment_author }}
        INPUT_LEVEL: ${{ inputs.level }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_PRICES: ${{ inputs.prices }}
        INPUT_REQUIRE_NOTES: ${{ inputs.require_notes }}
        INPUT_NOTES_REPOSITORY: ${{ inputs.notes_repository }}
        INPUT_NOTES_TOKEN: ${{ inputs.notes_token }}
        INPUT_CATCH_UP_DAYS: ${{ inputs.catch_up_days }}
      run: '"$BIN/ctx-action"'
