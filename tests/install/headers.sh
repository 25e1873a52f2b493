#!/bin/bash
# Tests the public headers in the oldest and the newest C and C++ that they serve, and the names
# that the libraries export.
#
# usage: headers.sh BUILD CUDA_HOME

build=$(realpath "${1:?usage: $0 BUILD CUDA_HOME}")
cuda_include=${2:?usage: $0 BUILD CUDA_HOME}/include
source "$(dirname "$0")/../examples/harness.sh"
program=$work/solve

compile() { # standard arguments
    local compiler="${CC:-cc} -x c"
    [[ $1 != c++* ]] || compiler="${CXX:-c++} -x c++ -Wold-style-cast"
    $compiler -std="$1" -Iinclude -Wall -Wextra -Wshadow -Wpedantic -Wconversion -Werror "${@:2}" \
        >"$log" 2>&1
}

each_header_stands_alone() { # standard
    local header
    for header in include/shoal.h include/shoal/*.h; do
        compile "$1" -fsyntax-only -include "$header" - <<<'int main(void) { return 0; }' || return
    done
}

solves() { # standard [options]
    compile "$@" tests/install/solve.c -L"$build" -Wl,-rpath,"$build" -lshoal -o "$program" && run
}

takes_its_own_complex_type() { solves "$1"; }

takes_cuda_complex_types() { # standard
    solves "$1" -isystem "$cuda_include" -include cuComplex.h \
        -DSHOAL_FLOAT_COMPLEX=cuFloatComplex -DSHOAL_DOUBLE_COMPLEX=cuDoubleComplex
}

functions_in() { grep -oE '\bshoal_\w+ ?\(' | tr -d ' (' | sort -u; }
declared() { ${CC:-cc} -Iinclude -E -P "$@" | functions_in; }

exports_just_what_is_declared() { # library
    nm --extern-only --defined-only --format=just-symbols "$build/$1" | sort |
        diff <(declared include/shoal/flat.h) - >"$log"
}

porting_page_names_each_flat_call() {
    comm -13 <(declared include/shoal.h) <(declared include/shoal/flat.h) |
        comm -23 - <(grep -oE '\bshoal_\w+' docs/porting.md | sort -u) | diff /dev/null - >"$log"
}

for standard in c11 c23 c++17 c++23; do
    check each_header_stands_alone $standard
    check takes_its_own_complex_type $standard
    if [[ -e $cuda_include/cuComplex.h ]]; then
        check takes_cuda_complex_types $standard
    else
        echo "$name: skipped cuDoubleComplex in $standard: there is no CUDA toolkit"
    fi
done
check exports_just_what_is_declared libshoal.so
check exports_just_what_is_declared libshoal.a
check porting_page_names_each_flat_call

((failures == 0))
