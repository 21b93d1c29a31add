#!/usr/bin/env bash
# Builds and tests the package and the playground: web/test.sh [TEST_FILE...]
# The tests compare with a native command of the same sources: $UMBER, or else build/umber.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
./build.sh
../tools/setup.sh web-test
(($#)) || set -- tests/*.test.js
node --test --test-reporter=spec --test-concurrency="$(getconf _NPROCESSORS_ONLN)" "$@"
