# Written by `ctx init --gitlab`. You may edit it: ctx then changes only CTX_SOURCE.
#
# To comment, set the masked variable CTX_COMMENT_TOKEN to a Reporter's token with the api scope.
# To carry notes, let job tokens push to this project, or set the protected variable CTX_NOTES_TOKEN
# to a Developer's token with the write_repository scope. A daily pipeline schedule catches up on
# merges that started no pipeline, and comments for forks.

.ctx:
  image: golang:1.26
  needs: []
  inherit:
    default: [tags]
  timeout: 30 minutes
  variables:
    CTX_SOURCE: PROJECT@REF # ctx
    GIT_STRATEGY: none # nothing of a merge request's is run
  script:
    - |
      build=$(mktemp -d)
      git init --quiet "$build"
      git -C "$build" -c credential.helper= \
        -c credential.helper='!f() { echo username=gitlab-ci-token; echo "password=$CI_JOB_TOKEN"; }; f' \
        fetch --quiet --depth=1 "$CI_SERVER_URL/${CTX_SOURCE%@*}.git" "${CTX_SOURCE#*@}"
      git -C "$build" checkout --quiet FETCH_HEAD
      CGO_ENABLED=0 GOFLAGS=-trimpath GOWORK=off go -C "$build" build -o "$build/bin/" ./cmd/ctx-action
    - '"$build/bin/ctx-action"'

ctx-comment:
  extends: .ctx
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_EVENT_TYPE != "merge_train"
  interruptible: true
  resource_group: ctx-comment-$CI_MERGE_REQUEST_IID
  artifacts:
    when: always
    expose_as: ctx summary
    paths: [ctx-summary.md, ctx-report.json]

# It is not interruptible: a newer pipeline would cancel it, and its merge would be missed.
ctx-carry:
  extends: .ctx
  rules:
    - if: $CI_COMMIT_BRANCH == null
      when: never
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH || $CI_COMMIT_REF_PROTECTED == "true"
  interruptible: false
  allow_failure: true # the notes must not hold up a deployment
