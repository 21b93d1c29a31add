#!/usr/bin/env bash
# Installs what the tests need, builds, and runs them: tools/test.sh [PRESET [CTEST_FLAG...]]
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/judges.sh
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} # For a new build folder only.
preset=${1:-release}
cores=$(getconf _NPROCESSORS_ONLN)

tools/setup.sh test
# Outside CI the preset's flags stay as they are, so that a build that is there need not be made again.
cmake --preset "$preset" ${CI:+-DUMBER_WERROR=ON} -DUMBER_JUDGES="$UMBER_JUDGES"
cmake --build --preset "$preset" --parallel "$cores"
ctest --preset "$preset" --parallel "$cores" "${@:2}"
