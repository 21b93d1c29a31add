#!/usr/bin/env bash
# Cross-builds the command, both libraries and the stand-in for dxcompiler.dll for Windows, with
# warnings as errors, into build-windows: tools/build_windows.sh [Debug|Release]
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -B build-windows -G Ninja --toolchain cmake/mingw-w64.cmake -DUMBER_WERROR=ON \
    -DUMBER_BUILD_TESTS=ON -DCMAKE_BUILD_TYPE="${1:-Debug}"
cmake --build build-windows --parallel "$(getconf _NPROCESSORS_ONLN)"

# They must need no library that Windows lacks, and the shared one must export the API.
headers=$(x86_64-w64-mingw32-objdump -p build-windows/{umber.exe,libumber.dll,dxcompiler.dll})
if grep 'DLL Name:' <<< "$headers" | grep -viE '(kernel32|msvcrt|ole32|oleaut32)\.dll'; then
    echo "error: the Windows build needs the libraries above" >&2
    exit 1
fi
grep -q '\] umber_compile$' <<< "$headers"
[[ $(x86_64-w64-mingw32-objdump -p build-windows/dxil.dll |
    sed -n '/Ordinal\/Name Pointer/,/^$/s/.*\] \(Dxc\|[a-z]\)/\1/p' | xargs) == \
    "DxcCreateInstance DxcCreateInstance2" ]]

# Names with a dot are the compiler's own.
if x86_64-w64-mingw32-nm --extern-only --defined-only build-windows/libumber.a |
    grep -E ' [A-Z] [A-Za-z_]' | grep -v ' umber_'; then
    echo "error: the static library shows the names above, which lack its prefix" >&2
    exit 1
fi
