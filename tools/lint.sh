#!/usr/bin/env bash
# Runs every linter, on the whole project or on the C of some folders: tools/lint.sh [PATH...]
set -uo pipefail
cd "$(dirname "$0")/.."
source tools/judges.sh
status=0

list() {
    git ls-files --cached --others --exclude-standard -- "${@:2}" | grep -E "$1" |
        grep -v /generated/
}

list '\.[ch]$' "$@" | xargs -r clang-format --dry-run -Werror || status=1
list '\.c$' "$@" | xargs -r -P "$(getconf _NPROCESSORS_ONLN)" -I {} \
    clang-tidy --quiet {} -- -std=c11 -fno-caret-diagnostics -Iinclude -Isrc -Idxcompiler \
    -isystem "$UMBER_JUDGES/include" || status=1

if (($# == 0)); then
    tools/check_includes.py || status=1
    tools/check_order.py || status=1
    actionlint || status=1
    list '\.py$' | xargs ruff check --quiet || status=1
    list '\.py$' | xargs mypy --strict --cache-dir .cache/mypy || status=1
    list '\.sh$|^\.ci/run$' | xargs -n 1 bash -n || status=1
    web/lint.sh || status=1
fi
exit $status
