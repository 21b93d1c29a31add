#!/usr/bin/env bash
# Checks the platforms that CI has no machine of: tools/test_platforms.sh UMBER
#
# Builds for other processors must write the same bytes as that command, under qemu. MSVC's view of
# the sources is checked by clang-cl, with Wine's headers in place of Microsoft's.
set -euo pipefail
umber=$(realpath "$1")
cd "$(dirname "$0")/.."
cores=$(getconf _NPROCESSORS_ONLN)

# compare PROCESSOR QEMU'S-NAME-FOR-IT
compare() {
    cmake -B "build-$1" -G Ninja -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$1" \
        -DCMAKE_C_COMPILER="$1-linux-gnu-gcc" -DCMAKE_BUILD_TYPE=Release -DUMBER_WERROR=ON \
        -DUMBER_BUILD_TESTS=OFF -DUMBER_SHARED=OFF > /dev/null
    cmake --build "build-$1" --target umber --parallel "$cores" -- --quiet
    tools/compare_builds.py "$umber" "qemu-$2 $PWD/build-$1/umber"
}

compare aarch64 aarch64
compare i686 i386

wine=/usr/include/wine/wine
git ls-files 'src/*.c' 'cli/*.c' 'dxcompiler/*.c' 'lsp/*.c' 'examples/*.c' |
    xargs -P "$cores" -n 32 clang-cl-14 --target=x86_64-pc-windows-msvc /Zs /std:c11 /W3 /WX \
        /utf-8 /X -imsvc $wine/msvcrt -imsvc $wine/windows -Xclang -idirafter -Xclang /usr/include \
        /D_CRT_SECURE_NO_WARNINGS /Iinclude /Isrc --
