# The commit gate as a hook for the pre-commit framework; see docs/git-hook.md.
- id: memo
  name: memo
  description: Stop a commit that makes a lesson false or breaks one that enforces itself.
  entry: sh -c 'command -v memo >/dev/null || exit 0; memo lint --staged; [ $? -ne 1 ] || exit 1; memo check --staged; [ $? -ne 2 ]'
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
