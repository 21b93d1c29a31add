#!/usr/bin/env bash
# Installs what the tests and the linters need, unless it is there already: compilers from Debian,
# and the judges from conda-forge into a cache folder.
set -euo pipefail
source "$(dirname "$0")/judges.sh"

# Each is PROGRAM:PACKAGE.
debian=(gcc:gcc cmake:cmake ninja:ninja-build python3:python3 clang:clang clang-tidy:clang-tidy
        clang-format:clang-format node:nodejs npm:npm llvm-bcanalyzer-14:llvm-14)

missing=()
for entry in "${debian[@]}"; do
    command -v "${entry%:*}" > /dev/null || missing+=("${entry#*:}")
done
if ((${#missing[@]})); then
    if ! command -v apt-get > /dev/null; then
        echo "setup: install these with your package manager: ${missing[*]}" >&2
        exit 1
    fi
    as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends libc6-dev "${missing[@]}"
fi

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
    local folder=$1 stamp=$1/umber-packages action=create installer
    shift
    [[ -f $stamp && $(< "$stamp") == "$*" ]] && return
    installer=$(type -P micromamba || type -P mamba || type -P conda) || {
        echo "setup: the judges come from conda-forge: install micromamba, mamba or conda" >&2
        exit 1
    }
    [[ -d $folder/conda-meta ]] && action=install
    "$installer" "$action" -y -p "$folder" --override-channels -c conda-forge "$@"
    echo "$*" > "$stamp"
}

from_conda_forge "$UMBER_JUDGES" spirv-tools=2026.4 mesa-lavapipe=26.2 libvulkan-loader \
    libvulkan-headers ruff mypy
# Apart, because the package of spirv-tools allows only its own version of the headers beside it.
from_conda_forge "$UMBER_JUDGES/grammars" spirv-headers=1.4.350

# Dawn, the WebGPU of Chromium, as its authors' package for Node. It runs on the lavapipe above.
webgpu=0.6.2
grep -qs "\"version\": \"$webgpu\"" "$UMBER_JUDGES/dawn/node_modules/webgpu/package.json" ||
    npm install --prefix "$UMBER_JUDGES/dawn" --no-save --no-package-lock --ignore-scripts \
        --no-audit --no-fund --loglevel=error "webgpu@$webgpu"
