# Written by `ctx init --github`. You may edit it: ctx then changes only its `uses` lines.
name: ctx

on:
  pull_request:
    # An edit can change the base. The job runs on the others too, as a skipped check counts as passed.
    types: [opened, synchronize, reopened, edited]
  push:
    branches: ["**"]
  # These two catch up on merges that started no workflow, such as those with [skip ci].
  schedule:
    - cron: "37 3 * * *"
  workflow_dispatch:

permissions: {}

jobs:
  comment:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
      pull-requests: write
    concurrency:
      group: ctx-comment-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      - uses: OWNER/REPO@REF # ctx

  # No concurrency group here: a newer run would displace a waiting one, and its merge would be missed.
  carry:
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' || github.event_name == 'push' &&
      (github.ref_name == github.event.repository.default_branch || github.ref_protected)
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
      pull-requests: read
    steps:
      - uses: OWNER/REPO@REF # ctx
