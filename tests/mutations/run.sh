#!/bin/bash
# Builds the emulated tests once for each fault in a list, and expects them to fail. The faults go
# into copies of the kernels. rules.mk gives the commands.
#
# usage: run.sh LIST BUILD [KERNEL...]
set -u -o pipefail
export OMP_WAIT_POLICY=passive SHOAL_TEST_BACKEND=cuda

list=${1:?usage: $0 LIST BUILD [KERNEL...]} build=${2:?}
shift 2
work=$build/mutations

# Copies the kernels, and changes one line of a file.
mutate() { # file script
    rm -rf "$work/kernels" && mkdir -p "$work/kernels" && cp -r kernels/cuda "$work/kernels" &&
        sed -i "$2" "$work/kernels/cuda/$1" || return
    [[ $(diff "kernels/cuda/$1" "$work/kernels/cuda/$1" | grep -c '^<') == 1 ]]
}

# shellcheck disable=SC2086 # these are commands and lists
build_mutant() { # kernel
    $COMPILE_KERNEL -iquote "$work" -c "$work/kernels/cuda/$1" -o "$work/mutant.o" &&
        $LINK_TESTS ${OBJECTS/"$build/emulated/kernels/cuda/$1.o"/$work/mutant.o} $LIBRARIES \
            -o "$work/mutant"
}

passes() { "$1" --fail-fast --filter "$2" >"$3" 2>&1; } # program filter log

verdict() { # kernel filter file script
    if ! mutate "${3:-$1}" "$4"; then
        echo 'THE SCRIPT DOES NOT CHANGE ONE LINE'
    elif ! build_mutant "$1" >&2; then
        echo 'DOES NOT BUILD'
    elif passes "$work/mutant" "$2" "$work/$1.log"; then
        echo SURVIVED
    elif ! passes "$build/shoal-tests-emulated" "$2" "$work/$1.sound.log"; then
        echo 'FAILS WITHOUT THE FAULT TOO'
    else
        echo caught
    fi
}

tried=0 caught=0
while IFS='|' read -ru 3 kernel filter file script; do
    [[ $# == 0 || " $* " == *" $kernel "* ]] || continue
    result=$(verdict "$kernel" "$filter" "$file" "$script")
    echo "$kernel, by $filter: $result"
    tried=$((tried + 1))
    [[ $result == caught ]] && caught=$((caught + 1))
done 3< <(sed -E '/^(#|$)/d; s/ *\| */|/g' "$list")
echo "$caught of $tried faults were caught; the logs are in $work"
((tried > 0 && caught == tried))
