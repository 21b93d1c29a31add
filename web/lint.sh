#!/usr/bin/env bash
# Checks the types and the format of web/, and runs eslint on the whole project.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
tsc # the playground's types come from its output
tsc -p playground
list() { git ls-files --cached --others --exclude-standard -- "$@"; }
list '*.ts' '*.js' '*.css' '*.html' | xargs prettier --check --log-level warn
cd ..
list '*.ts' '*.js' '*.mjs' '*.cjs' | xargs eslint --config web/eslint.config.js --max-warnings 0
