# The commit gate as a hook for the pre-commit framework; see docs/git-hook.md.
- id: memo
  name: memo
  description: Stop a commit that makes a lesson false or breaks one that enforces itself.
  entry: |
    sh -c 'command -v memo >/dev/null || exit 0
    [ -z "$PRE_COMMIT_REMOTE_NAME$PRE_COMMIT_CHECKOUT_TYPE$PRE_COMMIT_IS_SQUASH_MERGE" ] || exit 0
    [ -z "$PRE_COMMIT_REWRITE_COMMAND$PRE_COMMIT_PRE_REBASE_UPSTREAM" ] || exit 0
    [ -z "$PRE_COMMIT_FROM_REF" ] || exec memo lint --since "$PRE_COMMIT_FROM_REF"
    if [ -z "$GIT_INDEX_FILE" ] && { [ $# -gt 0 ] || git diff --cached --quiet; }; then exec memo lint; fi
    memo lint --staged; [ $? -ne 1 ] || exit 1; memo check --staged; [ $? -ne 2 ]' --
  language: golang
  files: ^\.pre-commit-config\.yaml$
  always_run: true
