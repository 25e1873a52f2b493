#!/bin/bash
# Tests shoal-bench tune on the CPU. What wins depends on the clock, so nothing here does.
#
# usage: tune.sh PROGRAM

program=$(realpath "${1:?usage: $0 PROGRAM}") || exit
source "$(dirname "$0")/../examples/harness.sh"
export OMP_NUM_THREADS=1
mkdir "$work/files" && cd "$work/files" || exit

tune() { run tune --backend cpu "$@"; }
bench() { run --backend cpu --rates 1,1 --runs 1 --no-peer "$@"; }
says() { grep -q -- "$1" "$log"; }

writes_a_file_that_gives_right_results() { # cases...
    tune "$@" && says '^shoal-tuning.txt: .* rules for the CPU, from \([0-9]*\) of \1 cases$' &&
        [[ $(head -2 shoal-tuning.txt) == $'shoal-tuning 1\ndevice CPU' ]] &&
        SHOAL_TUNING=shoal-tuning.txt bench "$@" && rm shoal-tuning.txt && [[ -z $(ls) ]]
}

# All routines at 512 orders would take hours.
ends_with_its_budget() {
    tune -n 1:512 -p d --budget 1 --output short && says 'budget ran out' &&
        SHOAL_TUNING=short bench potrf -n 4 -b 4 && rm short
}

replaces_a_bad_file_that_the_environment_names() {
    echo nonsense >bad
    ! SHOAL_TUNING=bad bench potrf -n 4 -b 4 && says 'SHOAL_TUNING: bad is no tuning file' &&
        SHOAL_TUNING=bad tune potrf -n 4 -b 4 --output bad &&
        SHOAL_TUNING=bad bench potrf -n 4 -b 4 && rm bad
}

# The limit on file sizes stands for a full disk. The messages pass it by, through a pipe.
keeps_the_old_file_if_the_new_one_does_not_fit() {
    echo old >kept
    (trap '' XFSZ && ulimit -f 0 && "$program" tune --backend cpu potrf -n 4 -b 4 --output kept) 2>&1 |
        cat >"$log"
    [[ $? == 2 && $(<kept) == old && $(ls) == kept ]] && says 'kept: cannot write it' && rm kept
}

refuses() { # message argument...
    run "${@:2}"
    [[ $? == 2 ]] && says "$1" && ! says 'tuning .* cases'
}

check writes_a_file_that_gives_right_results -n 12 -p z -b 3
check writes_a_file_that_gives_right_results getrf gesv potrf -n 40 -p s -b 1,20
check writes_a_file_that_gives_right_results posv front_lu gemm -n 40 -p d -b 20 --sizes skewed
check ends_with_its_budget
check replaces_a_bad_file_that_the_environment_names
check keeps_the_old_file_if_the_new_one_does_not_fit
check refuses 'No such file' tune --output missing/file
check refuses 'not a plain file' tune --output .
check refuses 'budget' tune --budget soon
check refuses 'takes only --backend' tune --plan all
check refuses 'shoal-bench tune' potrf --budget 5
((failures == 0))
