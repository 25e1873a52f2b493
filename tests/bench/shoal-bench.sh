#!/bin/bash
# Tests shoal-bench on the CPU: its readers, its CSV and its exit status.
#
# usage: shoal-bench.sh PROGRAM
set -u -o pipefail
export LC_ALL=C OMP_NUM_THREADS=1

program=$(realpath "${1:?usage: $0 PROGRAM}") || exit
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
cd "$work" || exit
failures=0

# At these rates the floor counts bytes, so it tells one list of orders from another.
run() { "$program" --backend cpu --rates 0.001,1000 --runs 1 --csv "$@" >out 2>log; }

# The columns that say what ran: the case without its sizes, the plan, and the floor.
what_ran() { run --no-peer "$@" && tail -n +2 out | cut -d, -f1-7,9,10,14; }

# Writes each text, with its escapes, to `file`. All must give what the first does.
read_alike() { # options text...
    local options=$1 expected='' got text
    shift
    for text in "$@"; do
        printf '%b' "$text" >file
        # shellcheck disable=SC2086
        got=$(what_ran $options file) && [[ $got == "${expected:=$got}" ]] && continue
        echo "misread: $text" >>log
        return 1
    done
}

exits() { # status message option...
    run "${@:3}"
    [[ $? == "$1" ]] && grep -qF -- "$2" log && return
    echo "expected status $1 and \"$2\" from: ${*:3}" >>log
    return 1
}

refuses_file() { # message text option...
    printf '%b' "$2" >file
    exits 2 "$1" "${@:3}" file
}

every_routine_is_right() {
    local variants
    for variants in plain upper,trans,weights,padded,backward right,pointers,rowwise row-major; do
        run -p all -n 1,19 -b 5 -v $variants && [[ $(grep -c ',ok$' out) -ge 352 ]] &&
            ! grep -q wrong log || return
    done
    run -p all -n 40 -b 20 --sizes skewed --plan all && grep -q ',split 20,' out
}

tall_and_wide_members_are_right() {
    local variants
    for variants in plain trans,backward right,rowwise; do
        run geqrf geqlf gelqf gels unmqr unmql unmlq ungqr larft larfb -p sz -m 3,21 -n 8 -r 2 -b 3 \
            -v $variants && [[ $(grep -c ',ok$' out) == 40 ]] && ! grep -q wrong log || return
    done
}

sets_the_batch_by_its_footprint() {
    run potrf gemm -n 8 --footprint 48K,1.5MiB && [[ $(cut -d, -f7 out | xargs) == 'batch 32 1024 96 3072' ]] &&
        exits 2 'not a size' -f 4096 && exits 2 'contradicts --batch' -f 1M -b 3 &&
        exits 2 'one number or a list' -b 65,536
}

splits_lu_by_its_columns() {
    run getrf -m 30 -n 12,50 -b 3 --plan all && grep -q ',split 6,' out && grep -q ',split 25,' out &&
        run gesv inverse -n 1,2,9 -b 3 --plan all
}

fronts_are_right() {
    printf 'level,nfront,npiv\n1,70,30\n0,0,0\n0,5,0\n2,9,9\n0,7,1\n1,3,2\n' >fronts
    local variants
    for variants in plain upper,padded; do
        run front_lu front_cholesky -p all -r 3 -v $variants --sizes fronts --plan all &&
            ! grep -q wrong log &&
            run front_ldl front_lu_solve front_cholesky_solve -p all -r 3 -v $variants --sizes fronts &&
            ! grep -q wrong log || return
    done
    printf 'nfront,npiv\n4,2\n1030,20\n' >fronts
    exits 0 'only the fronts above order 1024' front_lu --sizes fronts
}

# Whether a timed bound holds is not the test's business.
sweeps() { run --sweep "$@" || [[ $? == 3 ]]; }

column() { awk -F, -v name="$1" 'NR == 1 { while (++i < NF && $i != name); next } { print $i }' out; }

sweeps_make_their_cases() {
    sweeps batches potrf -p s -n 8 &&
        [[ $(column batch | xargs) == '1 10 100 1000' ]] &&
        sweeps variants potrs -p s -n 32 &&
        [[ $(column variant | xargs) == 'upper row-major pointers padded' ]] &&
        sweeps shapes gels -p s -n 8 &&
        [[ $(cut -d, -f3,6 out | xargs) == 'm,nrhs 8,1 8,10 8,100 8,1000 32,1 2,1' ]] &&
        sweeps host potrf -p s && [[ $(grep -c '^s potrf ' log) == 2 ]] &&
        sweeps cpu getrf -p z -n 6 && [[ $(column batch) == 873 ]] &&
        exits 2 'no sweep "order"' --sweep order && exits 2 'no case passes' --sweep solves potrf
}

# A jump is the ratio of two rows' times over their floors, and only between neighbours.
a_sweep_measures_what_it_says() {
    sweeps orders laset -p s -n 100,101,103 --rates 1e6,1e6 &&
        paste <(column over_floor) <(column measure) | awk '
            NR == 2 { right = ($1 / last - $2) ^ 2 < 1e-4 } { last = $1; fields = fields NF }
            END { exit !(right && fields == "121") }'
}

a_sweep_gives_its_verdict() {
    exits 0 'holds' --sweep solves potrs -p s -n 64 --rates 1e-6,1 &&
        exits 3 'MISSES: worst' --sweep solves potrs -p s -n 64 --rates 1e6,1e6 &&
        exits 0 'holds' --sweep scratch getrf -p s -n 32 && [[ $(column measure | tail -n 1) != 0.00 ]]
}

the_summary_is_of_the_rows() {
    run potrf getrf -n 3,9,5 -b 40 --rates 1e6,1e6 --no-peer --summary &&
        column over_floor | tail -n 3 | awk -v line="$(grep '^d getrf ' log)" '
            { logs += log($1); worst = $1 > worst ? $1 : worst }
            END { split(line, f, " ")
                  exit !(f[3] == 3 && (f[4] / exp(logs / 3) - 1) ^ 2 < 1e-4 && f[7] == worst) }'
}

reads_fronts_as_people_save_them() {
    read_alike 'front_lu -n 10 --sizes' 'level,nfront,npiv\n0,3,1\n1,40,40\n0,9,4\n1,8,8\n' \
        '\xEF\xBB\xBFMy fronts\r\n\r\nNPiv;Level;NFront\r\n1;0;3\r\n;;\r\n4;0;9\r\n8;1;8\r\n' \
        'level nfront npiv\n0 3 1\nlevel nfront npiv\n7 8 8\n0 9 4\n' &&
        grep -q '^front_lu,d,10,10,0,0,3,file,' out
}

names_what_is_wrong_with_fronts() {
    refuses_file 'line 2: a front of order 3 cannot have 4' 'nfront,npiv\n3,4\n' front_lu -s &&
        refuses_file 'before the column of pivots' 'nfront,npiv\n3,1\n3\n' front_lu -s &&
        refuses_file 'every front' 'nfront,npiv\n3,1\n' front_lu -n 2 -s &&
        printf 'level,nfront,nipv\n0,3,1\n' >file && exits 0 '"nipv" is ignored' front_lu -s file
}

reads_cases_as_people_save_them() {
    read_alike --cases \
        'op,precision,m,n,k,nrhs,batch,sizes\nposv,z,4,4,0,2,1200,\ngemm,s,3,5,7,0,9,\n' \
        '\xEF\xBB\xBFOp;Precision;M;N;K;NRHS;Batch\r\nPOSV;Z;4;4;;2;1.200\r\n;;\r\nGemm;S;3;5;7;;9\r\n' \
        'My cases\n\nn\top\tprec\tBatch size\tm\tk\trhs\n4\tposv\tz\t1.2e3\t\t\t2\n5\tgemm\ts\t9\t3\t7\t-' \
        '# a note\rop precision m n k nrhs batch\rposv  z 4 4 0 2 1200\rgemm  s 3 5 7 0 9\r' \
        '"op","type",m,n,k,nrhs,batch,note\nposv,z,4.0,4.0,NA,2,"1,200","a, b"\ngemm,s,3,5,7,0,9,\n' &&
        [[ $(cut -d, -f1-7 out | tail -n 2 | xargs) == 'posv,z,4,4,0,2,1200 gemm,s,3,5,7,0,9' ]]
}

reads_utf16_and_its_own_output() {
    local expected
    expected=$(what_ran trsm -n 3,6 -b 7 -s uniform -v upper,right) && cp out own.csv &&
        iconv -f UTF-8 -t UTF-16 own.csv >wide.csv &&
        [[ $(what_ran --cases own.csv) == "$expected" && $(what_ran --cases wide.csv) == "$expected" ]]
}

names_what_is_wrong_with_cases() {
    local header='op,precision,n,batch\n'
    refuses_file 'no header' 'potrf,d,8\n' --cases &&
        refuses_file 'no column "precision"' 'op,n\npotrf,8\n' --cases &&
        refuses_file 'line 3: n is "8.5"' "$header\npotrf,d,8.5,1\n" --cases &&
        refuses_file 'may mean 1 or 1000' "${header}potrf,d,8,1.000\n" --cases &&
        refuses_file 'the row has 5 cells' "${header}potrf,d,8,1,200\n" --cases &&
        refuses_file 'never closed' "${header}potrf,\"d,8,1\n" --cases &&
        refuses_file 'not a text file' 'PK\x03\x04\x00' --cases
}

says_what_it_leaves_out() {
    printf 'op,precision,n,bacth\npotfr,d,2,1\npotrf,d,2,1\n' >file
    exits 0 'routines: potfr' --cases file && grep -q '"bacth" is ignored' log
}

reads_orders_as_people_save_them() {
    read_alike 'potrf --sizes' '3\n0\n17\n' '3, 0, 17' '\xEF\xBB\xBF3\r\n\r\n0\r\n17\r\n' \
        'Front sizes\n3\n0\n17\n' 'Sizes\n3 0 17\n' 'Level 1\nid;N\n1;3\n2;0\n3;17\n' \
        'id order\n1 3\n2 0\n3 17\n' '3.000e+00\n0.000e+00\n1.700e+01\n' &&
        grep -q '^potrf,d,17,17,0,0,3,' out
}

names_what_is_wrong_with_orders() {
    refuses_file 'several columns' '1,3\n2,17\n' --sizes &&
        refuses_file 'line 2: an order is "-4"' '3\n-4\n' --sizes &&
        refuses_file 'line 2: an order is "#REF!"' '3\n#REF!\n' --sizes &&
        refuses_file 'a number like 1,024' '512, 1,024\n' --sizes &&
        refuses_file 'no order' '' --sizes
}

finds_a_list_beside_its_case_file() {
    mkdir folder && echo 5 >folder/orders && echo 7 >orders &&
        printf 'op,precision,n,sizes\npotrf,d,,orders\n' >folder/cases &&
        run --cases folder/cases && grep -q '^potrf,d,5,' out &&
        run --cases folder/cases --sizes folder/orders && grep -q ',1,orders,' out &&
        exits 2 'no case passes' --cases folder/cases --sizes orders
}

reads_rules_as_people_save_them() {
    read_alike 'potrf -n 4,9 -b 3 --rules' \
        'potrf d 4 * * lanes 128\npotrf * 1024 * * split 5\n' \
        '\xEF\xBB\xBFPOTRF;D;4;*;*;Lanes;128;\r\n;;\r\nPotrf;*;1.024;*;*;Split;5;\r\n' \
        'potrf on 2 cores\nop,types,order\npotrf,d,4,*,*,lanes,128 # "small\npotrf,*,"1,024",*,*,split,5' &&
        [[ $(cut -d, -f10 out | xargs) == 'plan lanes 128 split 5' ]]
}

names_what_is_wrong_with_rules() {
    refuses_file 'line 3 ("potfr d 4 * * lanes 128")' 'Mine\n\npotfr d 4 * * lanes 128\n' --rules &&
        refuses_file '7 fields' 'potrf d 4 * lanes 128\n' --rules &&
        refuses_file 'no line is a rule' 'op,precision,n\npotrf,d,8\n' --rules
}

keeps_paths_as_text() {
    echo 3 >'=1+1' && echo 3 >'a,"b"' &&
        run potrf --sizes '=1+1' && grep -qF ',./=1+1,' out &&
        run potrf --sizes 'a,"b"' && grep -qF ',"a,""b""",' out
}

refuses_input_past_its_limits() {
    truncate -s 17M large && exits 2 'limit of 16 MiB' --cases large &&
        awk 'BEGIN { print "op,type,n"; for (i = 0; i <= 100000; i++) print "potrf,d,2" }' >many &&
        exits 2 'limit of 100000' --cases many &&
        exits 2 '8192 x 8192' potrf -n 8193 &&
        exits 2 'above the limit' potrf -b 99999999999999999999
}

tells_bad_options_from_failed_cases() {
    run --help && grep -q cov_solve out &&
        exits 2 'no routine "potfr"' potfr &&
        exits 2 '--help' --nonsense &&
        exits 2 'not libmkl_rt' --mkl libm.so.6 &&
        exits 2 'rising range' -n 8:4 &&
        exits 2 'no plan could run' potrf --plan 'lanes 3' &&
        exits 1 'cannot spare' potrf -n 8192 -b 2000000000
}

check() {
    if "$1"; then
        echo "shoal-bench: ok: $1"
    else
        echo "shoal-bench: FAILED: $1"
        cat log
        failures=$((failures + 1))
    fi
}

check every_routine_is_right
check tall_and_wide_members_are_right
check sets_the_batch_by_its_footprint
check splits_lu_by_its_columns
check fronts_are_right
check sweeps_make_their_cases
check a_sweep_measures_what_it_says
check a_sweep_gives_its_verdict
check the_summary_is_of_the_rows
check reads_fronts_as_people_save_them
check names_what_is_wrong_with_fronts
check reads_cases_as_people_save_them
check reads_utf16_and_its_own_output
check names_what_is_wrong_with_cases
check says_what_it_leaves_out
check reads_orders_as_people_save_them
check names_what_is_wrong_with_orders
check finds_a_list_beside_its_case_file
check reads_rules_as_people_save_them
check names_what_is_wrong_with_rules
check keeps_paths_as_text
check refuses_input_past_its_limits
check tells_bad_options_from_failed_cases
((failures == 0))
