# Sourced by the other scripts: where tools/setup.sh puts the judges, and a PATH that finds them.
export UMBER_JUDGES="${UMBER_JUDGES:-${XDG_CACHE_HOME:-$HOME/.cache}/umber/judges}"
export PATH="$UMBER_JUDGES/bin:$PATH"
