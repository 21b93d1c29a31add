#!/usr/bin/env bash
# Builds the playground, and serves it on this machine alone: web/playground.sh [VITE_FLAG...]
set -euo pipefail
source "$(dirname "$0")/environment.sh"
./build.sh
exec vite preview playground "$@"
