#!/usr/bin/env sh
# Becomes the memo binary that was installed with this package. It runs on every hook, so it
# starts no Node, and after "npm install -g" no other process. It looks only inside and beside
# its own package, never in the working folder.

memo_package=${0%/*}/../lib/node_modules/@NAME@
if ! [ "$0" -ef "$memo_package/bin/memo" ]; then
  memo_package=$0
  while [ -L "$memo_package" ]; do
    memo_link=$(readlink "$memo_package") || exit 127
    case $memo_link in
      /*) memo_package=$memo_link ;;
      *) memo_package=${memo_package%/*}/$memo_link ;;
    esac
  done
  memo_package=${memo_package%[/\\]*}/..
fi

# find_binary succeeds if just one of the platforms is installed.
find_binary() {
  for memo_stem in "$memo_package/node_modules/@NAME@" "$memo_package/../@FOLDER@"; do
    memo_binary=
    for memo_platform; do
      [ -f "$memo_stem-$memo_platform/bin/memo" ] || continue
      [ -z "$memo_binary" ] || return 1
      memo_binary=$memo_stem-$memo_platform/bin/memo
    done
    [ -z "$memo_binary" ] || return 0
  done
  return 1
}

if ! find_binary @PLATFORMS@; then
  case $(uname -s) in
    MINGW* | MSYS* | CYGWIN*) memo_system=win32 ;;
    *) memo_system=$(uname -s | tr '[:upper:]' '[:lower:]') ;;
  esac
  memo_system=$memo_system-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  if ! find_binary "$memo_system"; then
    echo "memo: the package @NAME@-$memo_system is missing; install @NAME@ again, with its optional dependencies." >&2
    echo "There are packages for @PLATFORMS@." >&2
    exit 127
  fi
fi
exec "$memo_binary" "$@"
