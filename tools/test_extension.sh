#!/usr/bin/env bash
# Checks the types of the VS Code extension, and packs it as editors/vscode/umber.vsix.
set -euo pipefail
cd "$(dirname "$0")/../editors/vscode"
npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
npm run --silent package
python3 -m zipfile --list umber.vsix | grep extension/out/extension.js
