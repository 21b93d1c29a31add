#!/usr/bin/env bash
# Installs what it needs, and builds the package in web/dist and the page in web/playground/dist.
set -euo pipefail
source "$(dirname "$0")/environment.sh"

# No build type, since each would bring an -O of its own.
[[ -f build/build.ninja ]] || emcmake cmake -G Ninja -B build -DCMAKE_BUILD_TYPE=None
cmake --build build --parallel "$(getconf _NPROCESSORS_ONLN)"

rm -rf dist
tsc
cp build/umber.wasm build/command.wasm dist
cat <(echo '#!/usr/bin/env node') build/command.cjs > dist/command.cjs
chmod +x dist/command.cjs
# The programs hold Emscripten's C library, which is musl's, parts of LLVM's runtime, and tables
# made from SPIR-V's grammars.
emscripten=$(em-config EMSCRIPTEN_ROOT)
cp ../LICENSE .
cp -R ../docs dist/docs
cat "$emscripten"/{LICENSE,system/lib/libc/musl/COPYRIGHT,system/lib/compiler-rt/LICENSE.TXT} \
    ../licenses/spirv-headers.txt > dist/third-party-licences.txt

vite build playground --logLevel warn
cat LICENSE dist/third-party-licences.txt > playground/dist/compiler-licences.txt
