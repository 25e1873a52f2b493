#!/bin/bash
# Tests the MPI example, with all ranks on this machine.
#
# usage: mpi.sh PROGRAM MPIEXEC [OPTION...]

example=${1:?usage: $0 PROGRAM MPIEXEC [OPTION...]}
program=${2:?usage: $0 PROGRAM MPIEXEC [OPTION...]}
options=("${@:3}")
source "$(dirname "$0")/harness.sh"

# MPICH's launcher keeps to the loopback interface, and the ranks to shared memory.
export HYDRA_LAUNCHER=fork HYDRA_IFACE=lo UCX_TLS=self,sm MPIEXEC_TIMEOUT=120 OMP_NUM_THREADS=1

run_on() { run "${options[@]}" -n "$1" "$example" "${@:2}"; }

# The weights of a member are (1, 1 - rho, ..., 1 - rho, 1) / (1 + rho).
solves() { # ranks members order
    run_on "$@" && awk -v ranks="$1" -v count="$2" -v n="$3" '
        $1 == "rank" { reports++; shared += $5; if ($5 > int(count / ranks) + 1) uneven = 1 }
        $1 == "sum" { sum = $NF }
        $1 == "difference" { difference = $NF }
        END {
            for (b = 1; b <= count; b++) {
                rho = b / count / 2
                exact += (2 + (n - 2) * (1 - rho)) / (1 + rho)
            }
            exit !(reports == ranks && shared == count && !uneven && (sum / exact - 1)^2 < 1e-24 &&
                   difference != "" && difference < 1e-14)
        }' "$log"
}

refuses() { # cause arguments
    ! run_on 3 "${@:2}" && [[ $(grep -c "$1" "$log") == 1 ]]
}

check solves 1 1000 24
check solves 3 1000 24
check solves 3 2 70
check refuses '"ten" is not a number' ten
check refuses '"5000" is not a number from 1 to 4096' 1 5000

((failures == 0))
