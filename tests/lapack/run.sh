#!/bin/bash
# Runs LAPACK's own testers over Netlib's reference, with Shoal in place of the routines under test.
#
# usage: run.sh SHIM FOLDER ORDERS [SUITE...]
#
# FOLDER gets each run's input and output. ORDERS are those of the matrices, as "0 1 5". A SUITE is
# the first word of a line below; the default is all, but for the one in EXCEPT. TYPES=dz narrows
# the precisions, and shim.h has the shim's own variables.
set -u -o pipefail
export LC_ALL=C OMP_WAIT_POLICY=passive

shim=$(realpath "${1:?usage: $0 SHIM FOLDER ORDERS [SUITE...]}") || exit
mkdir -p "${2:?}" && cd "$2" || exit
read -ra orders <<<"${3:?}"
shift 3
libraries=/usr/lib/$(cc -print-multiarch)

# Netlib's folders go first. The caller's stay, since in a container they may lead to CUDA's driver.
library_path=$libraries/lapack:$libraries/blas${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}

# Only the routines of a line go to Shoal, so that Netlib computes the residuals. The names are
# those for complex types.
#
# suite   tester  its paths    routines
suites='
blas      blas    -            gemm herk trsm
lu        linear  GE           getrf getrs gesv getri laswp
cholesky  linear  PO           potrf potrs posv potri
triangle  linear  TR           trtri laset lacpy
hetrf     linear  HE           hetrf hetrs hesv
sytrf     linear  SY           sytrf sytrs sysv
qr        linear  QR,QL,LQ     geqrf geqlf gelqf
q         linear  QR,QL,LQ     unmqr unmql unmlq ungqr
block     linear  QR,QL,LQ,RQ  larft larfb
gels      linear  LS           gels
hetrd     eigen   9,10         hetrd unmtr ungtr
heev      eigen   9            heev
'

# The inputs are read by position, a line for each count and each list.
counted() { printf '%s\n' $# "$*"; }

orders_up_to() { # limit
    local sizes=() n
    for n in "${orders[@]}"; do sizes+=($((n < $1 ? n : $1))); done
    counted "${sizes[@]}"
}

# The tester's limit is order 65.
blas_input() { # type paths routine...
    local alpha=(0 1 0.7) beta=(0 1 1.3)
    [[ $1 == [cz] ]] && alpha=('(0,0)' '(1,0)' '(0.7,-0.9)') beta=('(0,0)' '(1,0)' '(1.3,-1.1)')
    printf '%s\n' "'/dev/stdout'" 7 "'unused'" -1 F F T 16.0
    orders_up_to 65
    counted "${alpha[@]}"
    counted "${beta[@]}"
    shift 2
    printf '%-6s T\n' "${@^^}"
}

# Netlib's own blocked routines get blocks of 3. A path without a count tries every kind of matrix.
linear_input() { # type paths
    local path limit=132
    [[ $2 == TR ]] && limit=50 # at 132 the tester gives Netlib's latrs3 too little workspace
    echo 'Linear equations'
    orders_up_to $limit # rows
    orders_up_to $limit # columns
    counted 1 2 15      # right-hand sides
    counted 3           # block sizes
    echo 0              # their crossover points
    counted 50          # ranks, in percent
    printf '%s\n' 30.0 T T T
    for path in ${2//,/ }; do echo "${1^^}$path"; done
}

# The threshold is that of LAPACK's own input file, which also leaves out the ninth kind of matrix.
# Netlib's own inverse iteration and MRRR, which take the results of hetrd, miss it now and then: on
# the tenth kind, and at order 132.
eigen_input() { # type kinds-to-leave-out
    local kinds
    mapfile -t kinds < <(seq 21 | grep -vxE "${2//,/|}")
    echo 'SEP: the Hermitian eigenproblem'
    orders_up_to 50
    counted 3         # block sizes
    printf '%s\n' 2 0 # the least of them, and their crossover points
    printf '%s\n' 50.0 T T T 1 "SEP ${#kinds[@]}" "${kinds[*]}"
}

program_of() { # tester type
    case $1 in
    blas) echo "$libraries/blas/xblat3$2" ;;
    linear) echo "$libraries/lapack/xlintst$2" ;;
    eigen) echo "$libraries/lapack/xeigtst$2" ;;
    esac
}

# The testers exit with 0 whatever they find.
has_passed() { # output
    grep -qi 'end of tests' "$1" &&
        ! grep -qiE 'fail|suspect|fatal|\*\*\*|returned info|not recognized|invalid' "$1"
}

# Prints how often Shoal answered, and fails if it never did.
count_calls() { # log routine
    local answered
    read -r _ _ answered < <(grep "^shim: $2 " "$1")
    echo -n " $2 ${answered:-0}"
    ((${answered:-0} > 0))
}

run() { # type suite tester paths routine...
    local type=$1 name=$2-$1 tester=$3 paths=$4 routines=() routine status=0 tests
    shift 4
    [[ $type == [sd] ]] && set -- "${@/#he/sy}" && set -- "${@/#un/or}" && paths=${paths/HE/SY}
    routines=("${@/#/$type}")
    "${tester}_input" "$type" "$paths" "${routines[@]}" >"$name.in"
    SHOAL_SHIM_ROUTINES="${routines[*]}" LD_LIBRARY_PATH=$library_path \
        LD_PRELOAD=$shim "$(program_of "$tester" "$type")" <"$name.in" 2>"$name.log" |
        cat >"$name.out" && has_passed "$name.out" || status=1
    tests=$(grep -oiE '[0-9]+ (tests run|calls)\)' "$name.out" | awk '{n += $1} END {print n + 0}')
    echo -n "$name: $tests tests; calls:"
    for routine in "${routines[@]}"; do count_calls "$name.log" "$routine" || status=1; done
    echo
    ((status == 0 && tests > 0)) && return
    echo "FAILED: see $PWD/$name.out"
    grep -hv -e '^ *$' -e 'NOT TESTED' "$name.out" "$name.log" | tail -n 20
    return 1
}

runs=0 failures=0
while read -ra line; do
    [[ ${line[0]:-} && ${line[0]} != "${EXCEPT:-}" ]] || continue
    [[ $# == 0 || " $* " == *" ${line[0]} "* ]] || continue
    for type in s d c z; do
        [[ ${TYPES:-sdcz} == *$type* ]] || continue
        [[ ${line[0]}-$type != sytrf-[sd] ]] || continue # the same as hetrf
        run $type "${line[@]}" || failures=$((failures + 1))
        runs=$((runs + 1))
    done
done <<<"$suites"
echo "$failures of $runs runs of LAPACK's testers failed"
((runs > 0 && failures == 0))
