#!/bin/sh
# The formatters, linters and type checkers, against the build in the folder $1, with $2 jobs at once. The
# analyzer follows each function for at most $3 steps.
set -eu
. scripts/sources.sh
build=$1
jobs=$2
budget="--extra-arg=-Xclang --extra-arg=-analyzer-config --extra-arg=-Xclang --extra-arg=max-nodes=$3"

scripts/format.sh --check
scripts/check_layers.py
code '*.sh' '*.bash' .ci/run | xargs shellcheck --external-sources
code '*.py' | xargs -r flake8 --max-line-length 120
code '*.py' | grep -v ^python/tests/ | xargs build-python/bin/mypy --strict --ignore-missing-imports --cache-dir "$build/mypy" &
types=$! # one slow process, so the rest go on beside it
npx eslint --max-warnings 0 .
npx tsc --project jsconfig.json

# One file a run, since the analyzer loses track of va_start in later ones. Controllers are bodies, not whole C files.
# shellcheck disable=SC2086 # $budget holds four words
code '*.c' '*.cpp' | grep -vE '^(examples/controllers|apps/web/wasm)/' |
  xargs -P "$jobs" -n 1 clang-tidy -p "$build" --quiet --extra-arg=-Wno-unknown-warning-option \
    --extra-arg=-fno-caret-diagnostics $budget
code 'apps/web/wasm/*.c' | xargs -P "$jobs" -n 1 clang-tidy -p "$build/apps/web/wasm" --quiet
wait "$types"
echo "Formatting, lint and types are clean."
