# Sourced by the other scripts here. It goes to this folder, and installs Emscripten, its Node and
# the packages, unless they are there already.
cd "$(dirname "${BASH_SOURCE[0]}")"
../tools/setup.sh web
source ../tools/judges.sh
export PATH="$PWD/node_modules/.bin:$UMBER_JUDGES/emscripten/bin:$PATH"
[[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error
