#!/usr/bin/env bash
# Installs what is needed to build, to test as well, or for all that CI does, unless it is there
# already: tools/setup.sh [build|test|all]. The scripts in web/ ask for `web` and `web-test`.
#
# Programs come from Debian, as root or by sudo. Where there is an installer for conda-forge, the
# judges and Python's linters come from there, into a cache folder. Otherwise Debian's older judges
# serve, and the tests that are beyond them are skipped.
set -euo pipefail
source "$(dirname "$0")/judges.sh"
purpose=${1:-all}
conda=$(type -P micromamba || type -P mamba || type -P conda || true)

fail() {
    echo "setup: $*" >&2
    exit 1
}

# from_debian SIGN:PACKAGE...  The sign of a package is a program, or the pattern of a file.
from_debian() {
    local entry missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for entry in "$@"; do
        if ! command -v "${entry%:*}" > /dev/null && ! compgen -G "/usr/${entry%:*}" > /dev/null; then
            missing+=("${entry#*:}")
        fi
    done
    ((${#missing[@]})) || return 0
    command -v apt-get > /dev/null || fail "install these with your package manager: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo > /dev/null || fail "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo "${as_root[@]}")
    fi
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends libc6-dev ca-certificates \
        "${missing[@]}"
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
    local folder=$1 stamp=$1/umber-packages action=create
    shift
    [[ -f $stamp && $(< "$stamp") == "$*" ]] && return
    [[ -d $folder/conda-meta ]] && action=install
    "$conda" "$action" -y -p "$folder" --override-channels -c conda-forge "$@"
    echo "$*" > "$stamp"
}

# from_npm FOLDER PACKAGE VERSION
from_npm() {
    grep -qs "\"version\": \"$3\"" "$1/node_modules/$2/package.json" ||
        npm install --prefix "$1" --no-save --no-package-lock --ignore-scripts --no-audit --no-fund \
            --loglevel=error "$2@$3"
}

to_build=(cc:gcc cmake:cmake make:make include/zlib.h:zlib1g-dev
          include/jansson.h:libjansson-dev)
to_test=(ninja:ninja-build python3:python3 llvm-bcanalyzer-14:llvm-14 git:git pkg-config:pkgconf)
if [[ $conda ]]; then
    to_test+=(node:nodejs npm:npm)
else
    to_test+=(spirv-val:spirv-tools include/vulkan/vulkan.h:libvulkan-dev
              'share/vulkan/icd.d/lvp_icd*:mesa-vulkan-drivers')
fi
for_ci=(clang:clang clang-tidy:clang-tidy clang-format:clang-format
        'lib/llvm-14/lib/clang/*/lib/linux/libclang_rt.fuzzer-*:libclang-rt-14-dev'
        x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
        x86_64-w64-mingw32/include/zlib.h:libz-mingw-w64-dev wine:wine lib/wine/wine64:wine64
        clang-cl-14:clang-tools-14 include/wine/wine/msvcrt:libwine-dev qemu-aarch64:qemu-user
        aarch64-linux-gnu-gcc:gcc-aarch64-linux-gnu aarch64-linux-gnu/lib/libc.a:libc6-dev-arm64-cross
        i686-linux-gnu-gcc:gcc-i686-linux-gnu i686-linux-gnu/lib/libc.a:libc6-dev-i386-cross)

case $purpose in
build) from_debian "${to_build[@]}" ;;
test) from_debian "${to_build[@]}" "${to_test[@]}" ;;
all)
    [[ $conda ]] || fail "CI's judges come from conda-forge: install micromamba, mamba or conda"
    from_debian "${to_build[@]}" "${to_test[@]}" "${for_ci[@]}"
    ;;
web)
    [[ $conda ]] || fail "Emscripten comes from conda-forge: install micromamba, mamba or conda"
    from_debian cmake:cmake ninja:ninja-build
    from_conda_forge "$UMBER_JUDGES/emscripten" emscripten=4.0.9 nodejs=20
    exit
    ;;
web-test)
    [[ ${CHROMIUM:-} ]] || from_debian chromium:chromium share/fonts/truetype/dejavu:fonts-dejavu-core
    exit
    ;;
*) fail "usage: tools/setup.sh [build|test|all|web|web-test]" ;;
esac

if [[ $MACHTYPE == x86_64*linux* ]] && ! (from_debian musl-gcc:musl-tools); then
    echo "setup: going on without musl, with which the command starts sooner"
fi
[[ $purpose != build ]] || exit 0

if [[ $conda ]]; then
    from_conda_forge "$UMBER_JUDGES" spirv-tools=2026.4 mesa-lavapipe=26.2 libvulkan-loader \
        libvulkan-headers ruff mypy actionlint
    # Apart, because the package of spirv-tools allows only its own version of the headers.
    from_conda_forge "$UMBER_JUDGES/grammars" spirv-headers=1.4.350
    # The WebGPU of Chromium and that of Firefox, in their makers' packages. Both run on lavapipe.
    from_npm "$UMBER_JUDGES/dawn" webgpu 0.6.2
    from_npm "$UMBER_JUDGES/naga" deno 2.9.6
    # Two clients for the language server.
    from_conda_forge "$UMBER_JUDGES/nvim" nvim=0.12
    from_npm "$UMBER_JUDGES/protocol" vscode-languageserver-protocol 3.18.7
else
    echo "setup: using Debian's judges; with micromamba, mamba or conda, no test is skipped"
fi
