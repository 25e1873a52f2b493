#!/bin/bash
# Compiles each ```c block of some pages. One that includes headers or defines functions must stand
# alone; a run of statements may use the names of context.h. One with a main() is also run, and must
# print what the next ```console block shows, if that comes before another sample.
#
# usage: samples.sh BUILD CUDA_HOME PAGE...

build=$(realpath "${1:?usage: $0 BUILD CUDA_HOME PAGE...}")
cuda_include=${2:?usage: $0 BUILD CUDA_HOME PAGE...}/include
source "$(dirname "$0")/../examples/harness.sh"
program=$work/sample

# Writes the samples to numbered files, and lists each number with the page and the line.
extract() {
    awk -v work="$work" '
        FNR == 1 { shown = "" }
        /^ *```/ { close(file); file = "" }
        file ~ /\.c$/ || file && !/^\$ / { print >file }
        /^ *```c$/ {
            file = work "/" ++samples ".c"
            shown = work "/" samples ".out"
            printf "#line %d \"%s\"\n", FNR + 1, FILENAME >file
            print samples, FILENAME ":" FNR
        }
        /^ *```console$/ { file = shown; shown = "" }' "$@"
}

# What a sample declares, the reader's code would go on to use.
compile() {
    ${CC:-cc} -std=c23 -Iinclude -isystem "$cuda_include" -Wall -Wpedantic -Werror -Wno-unused \
        -x c "$@" >"$log" 2>&1
}

has() { grep -qE "$1" "$sample.c"; }
uses_cuda() { has '\bcu(da)?[A-Z]'; }

as_function() {
    ! uses_cuda || echo '#include <cuda_runtime_api.h>'
    ! has '\bn\[' || echo '#define VARIABLE_ORDERS'
    printf '#include "tests/manual/context.h"\nvoid sample(void)\n{\n%s\n}\n' "$(<"$sample.c")"
}

works() { # place
    if has '^int main\('; then
        compile "$sample.c" -L"$build" -Wl,-rpath,"$build" -lshoal -lm -o "$program" && run &&
            { [[ ! -e $sample.out ]] || cmp "$sample.out" "$log"; }
    elif has '^#include'; then
        compile -fsyntax-only "$sample.c"
    elif has '^(static|typedef|\{)'; then
        compile -fsyntax-only -include shoal.h "$sample.c"
    else
        as_function | compile -fsyntax-only -
    fi
}

extract "${@:3}" >"$work/list" || exit
[[ -s $work/list ]] || { echo "$name: FAILED: there are no samples"; exit 1; }
while read -r number place; do
    sample=$work/$number
    if uses_cuda && [[ ! -d $cuda_include ]]; then
        echo "$name: skipped $place: there is no CUDA toolkit"
    else
        check works "$place" </dev/null
    fi
done <"$work/list"

((failures == 0))
