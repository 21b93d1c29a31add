#!/usr/bin/env bash
# Builds for Windows, and runs the tests of dxcompiler.dll under Wine. Arguments go to CTest.
set -euo pipefail
cd "$(dirname "$0")/.."
tools/build_windows.sh

# A prefix of its own, without the parts that Wine would offer to download.
export WINEPREFIX=$PWD/build-windows/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
[[ -d $WINEPREFIX ]] || wine wineboot --init
ctest --test-dir build-windows --output-on-failure --no-tests=error "$@"
