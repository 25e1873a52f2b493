#!/bin/bash
# Installs the last commit as users do, from the archive and from a git URL, and builds programs on
# it outside the checkout.
#
# usage: install.sh ARCHIVE VERSION PYTHON

usage="usage: $0 ARCHIVE VERSION PYTHON"
archive=$(realpath "${1:?$usage}")
version=${2:?$usage}
python=${3:?$usage}
checkout=$PWD
source "$(dirname "$0")/../examples/harness.sh"
cp tests/install/{solve.c,solve.py,CMakeLists.txt} "$work"
cd "$work" || exit
unset MAKEFLAGS MAKELEVEL WERROR BUILD LD_LIBRARY_PATH PYTHONPATH

# Optimizing would take most of the time, and change nothing that is tested here.
export CUDA=0 CFLAGS=-O0

make_install() { # sources [variables]
    make -C "$@" install >"$log" 2>&1 && rm -rf "$1"
}

installs_from_the_archive() {
    tar -xf "$archive" && make_install "shoal-$version" PREFIX="$prefix"
}

# As a distribution does: staged, then moved into place, with a deeper folder for libraries.
installs_from_a_git_url() {
    git clone "file://$checkout" clone >"$log" 2>&1 &&
        make_install clone DESTDIR="$work/stage" PREFIX="$prefix" LIBDIR="$libdir" &&
        [[ ! -e $prefix ]] && mv "$work/stage$prefix" "$prefix"
}

solves() { # program shared|static
    program=$1
    run && [[ $(<"$log") == "$version" ]] || return
    local needed
    needed=$(readelf --dynamic "$program" | grep -o 'libshoal[.a-z0-9]*')
    [[ $2 == shared && $needed == "libshoal.so.${version%.*}" || $2 == static && -z $needed ]]
}

# xargs undoes pkg-config's escapes.
c_links() { # shared|static
    local options=(--cflags --libs) link=("-Wl,-rpath,$libdir")
    [[ $1 == shared ]] || { options+=(--static); link=(-Wl,--as-needed -l:libshoal.a); }
    PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config "${options[@]}" "shoal = $version" 2>"$log" |
        xargs cc solve.c -o c-program "${link[@]}" >>"$log" 2>&1 && solves ./c-program "$1"
}

cmake_finds() { # version
    cmake -S . -B "cmake-$origin" -DCMAKE_PREFIX_PATH="$prefix" -DWANTED="$1" >"$log" 2>&1
}

cmake_refuses() { ! cmake_finds "$1" && grep -q 'requested version' "$log"; }

cxx_links() { # shared|static
    cmake --build "cmake-$origin" --target "$1" >"$log" 2>&1 && solves "cmake-$origin/$1" "$1"
}

bench_runs() { program=$prefix/bin/shoal-bench run potrf --n 4 --batch 10; }

# With no cache, pip cannot reuse the wheel of an earlier run.
pip_installs() { # source
    "$python" -m venv --clear venv >"$log" 2>&1 &&
        venv/bin/python -m pip install --no-cache-dir "$1" >"$log" 2>&1 &&
        program=venv/bin/python run solve.py && [[ $(<"$log") == "$version" ]]
}

use_it() {
    check cmake_finds "${version%.*}"
    for kind in shared static; do
        check c_links $kind
        check cxx_links $kind
    done
    check bench_runs
}

origin=archive prefix="$work/from the archive"
libdir=$prefix/lib
check installs_from_the_archive
use_it

origin=git prefix=$work/usr
libdir=$prefix/lib/$(cc -print-multiarch)
check installs_from_a_git_url
use_it
check cmake_finds "0...$version"
check cmake_refuses 0.0.1
check cmake_refuses 1000

check pip_installs "$archive"
check pip_installs "git+file://$checkout"

((failures == 0))
