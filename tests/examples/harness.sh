# What the examples' tests share. Each sets `program`, and then sources this file.
set -u -o pipefail
export LC_ALL=C

name=$(basename "$0" .sh)
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
log=$work/log
failures=0

run() { "$program" "$@" >"$log" 2>&1; }

check() { # test [arguments]
    if "$@"; then
        echo "$name: ok: $*"
    else
        echo "$name: FAILED: $*"
        cat "$log"
        failures=$((failures + 1))
    fi
}
