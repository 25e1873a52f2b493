#!/bin/bash
# Tests the multifrontal example on its default back end: the GPU, where there is one.
#
# usage: multifrontal.sh PROGRAM [FOLDER-OF-MATRICES]

program=${1:?usage: $0 PROGRAM [FOLDER-OF-MATRICES]}
matrices=${2:-}
source "$(dirname "$0")/harness.sh"
in=$work/in.mtx

make_file() { # 'field symmetry' line...
    printf '%s\n' "%%MatrixMarket matrix coordinate $1" "${@:2}" >"$in"
}

# A 5-point stencil on a 20 x 20 grid. A diagonal of "degree" makes each row's sum 0.
make_grid() { # 'field symmetry' diagonal below [above]
    awk -v diagonal="$2" -v below="$3" -v above="${4:-}" '
        function link(i, j) {
            print i, j, below; if (above != "") print j, i, above
            degree[i]++; degree[j]++
        }
        BEGIN {
            for (i = 1; i <= 400; i++) { if (i % 20 != 1) link(i, i - 1); if (i > 20) link(i, i - 20) }
            for (i = 1; i <= 400; i++) print i, i, diagonal == "degree" ? degree[i] : diagonal
        }' >"$work/entries"
    make_file "$1" "400 400 $(wc -l <"$work/entries")" "$(<"$work/entries")"
}

solves() { # pattern-in-the-report [arguments]
    if (($# > 1)); then run "${@:2}"; else run "$in"; fi && grep -q "$1" "$log" &&
        awk '$1 == "Shoal" && $5 ~ /^[0-9]/ { ok = $5 < 1e-14 } END { exit !ok }' "$log"
}

refuses() { # message [arguments]
    if (($# > 1)); then run "${@:2}"; else run "$in"; fi
    [[ $? == 1 ]] && grep -q "^multifrontal: .*$1" "$log" && ! grep -q '^Shoal' "$log"
}

solves_meshes() {
    solves Cholesky --2d 1 && solves 'device: *CPU' --cpu --2d 40 && solves '^CHOLMOD.*e-' --3d 12
}

solves_definite_matrices() {
    make_grid 'real general' 4 -1 -1 && solves Cholesky &&
        make_grid 'complex hermitian' '4 0' '-0.6 0.8' && solves Cholesky
}

solves_general_matrices() {
    make_grid 'real general' 0.5 -1.3 0.7 && solves '^UMFPACK.*e-' &&
        make_grid 'complex general' '1 1' '-1 0.5' '0.3 2' && solves '^UMFPACK.*e-' &&
        make_grid 'complex symmetric' '4 0' '-0.6 0.8' && solves 'LU;'
}

solves_indefinite_matrices() {
    make_grid 'real symmetric' 2.5 -1 && solves 'not positive definite' &&
        make_grid 'complex hermitian' '-0.3 0' '-0.6 0.8' && solves 'not positive definite' &&
        solves 'not positive definite' --saddle --2d 30
}

# The grid's eigenvalues are the diagonal less 2 cos(i pi / 21) + 2 cos(j pi / 21).
counts_the_eigenvalues_of_a_grid() { # field diagonal below
    local negative
    negative=$(awk -v diagonal="${2% *}" 'BEGIN {
        step = atan2(0, -1) / 21
        for (i = 1; i <= 20; i++) for (j = 1; j <= 20; j++) n += diagonal < 2 * (cos(i * step) + cos(j * step))
        print n }')
    make_grid "$@" && solves 'LDL^H' &&
        grep -q "inertia: *$((400 - negative)) positive, $negative negative$" "$log"
}

solves_saddle_points_by_ldl() {
    solves 'inertia: *1681 positive, 820 negative$' --saddle --2d 41 &&
        solves 'inertia: *1000 positive, 500 negative$' --saddle --3d 10 &&
        make_file 'real symmetric' '2 2 1' '2 1 3' && solves 'LDL^H.*; 0 pivots raised'
}

# Without its diagonal, a path has pivot blocks that are singular.
mends_raised_pivots_by_refinement() {
    make_file 'real symmetric' '400 400 399' "$(seq 399 | awk '{ print $1 + 1, $1, 1 }')" &&
        solves 'LDL^H.*; [1-9][0-9]* pivots raised'
}

solves_with_a_zero_diagonal() {
    make_file 'integer skew-symmetric' '2 2 1' '2 1 3' && solves 'LU; 0 pivots raised'
}

keeps_the_tiny_pivot_of_an_ill_conditioned_matrix() {
    make_file 'real general' '2 2 4' '1 1 1' '1 2 2' '2 1 1' '2 2 2.00000000001' &&
        solves 'LU; 0 pivots raised'
}

solves_a_forest_of_single_fronts() {
    make_file 'real general' '3 3 3' '1 1 2' '2 2 -3' '3 3 4' && solves '3 fronts in 1 level'
}

solves_at_any_scale() {
    make_grid 'real general' 4e-310 -1e-310 -2e-310 && solves LU &&
        make_grid 'real symmetric' 4e307 -1e307 && solves Cholesky &&
        make_file 'real general' '2 2 4' '1 1 1e-200' '1 2 2e-200' '2 1 3e200' '2 2 4e200' && solves LU
}

reads_files_as_people_save_them() {
    printf '\xef\xbb\xbf%%%%matrixmarket MATRIX Coordinate Real Symmetric\r\n%% note\r\n\r\n' >"$in"
    printf ' 2 2 4\r\n1\t1\t+4.\r\n1 2 -1E0 %% upper\r\n\r\n2 2 3\r\n2.0 2 .5e1' >>"$in"
    solves 'order 2, 4 entries, 1-norm 9$'
}

refuses_entries() { # message line...
    make_file 'real symmetric' '2 2 2' '1 1 1' "${@:2}" && refuses "$1"
}

refuses_malformed_files() {
    refuses_entries ":4: '1,5' is not a number" '2 2 1,5' &&
        refuses_entries "'1D3' is not a number" '2 2 1D3' &&
        refuses_entries 'not finite' '2 2 nan' &&
        refuses_entries 'not finite' '2 2 1e999' &&
        refuses_entries 'row is 0' '0 1 1' &&
        refuses_entries 'column is 3' '2 3 1' &&
        refuses_entries 'needs 3 numbers' '2 2 1 1' &&
        refuses_entries 'ends after 1 of' &&
        refuses_entries 'goes on after' '2 2 1' '2 1 1' &&
        make_file 'real symmetric' '2 2 2' '2 1 1' '1 2 1' && refuses 'second triangle' &&
        make_file 'complex hermitian' '1 1 1' '1 1 1 1' && refuses 'must be real' &&
        make_file 'real general' '1 1 2' '1 1 1e308' '1 1 1e308' && refuses overflow &&
        make_file 'pattern general' '1 1 1' '1 1' && refuses "'pattern'" &&
        make_file 'real general' '2 3 0' && refuses square &&
        : >"$in" && refuses MatrixMarket && refuses 'cannot read' "$work/absent.mtx"
}

refuses_singular_matrices() {
    make_grid 'real symmetric' degree -1 && refuses singular &&
        make_grid 'real skew-symmetric' 0 1 && refuses singular &&
        make_file 'real general' '2 2 4' '1 1 1' '1 2 2' '2 1 3' '2 2 6' && refuses singular &&
        make_file 'real general' '2 2 2' '1 1 1' '1 2 1' && refuses 'row 2 is zero' &&
        make_file 'real general' '2000000000 2000000000 1' '1 1 1' && refuses singular
}

# In a cyclic shift, nearly every pivot belongs to another front.
refuses_what_needs_pivots_from_other_fronts() {
    make_file 'real general' '400 400 400' "$(seq 400 | awk '{ print $1, $1 % 400 + 1, 1 }')" &&
        refuses 'row exchanges between fronts'
}

refuses_bad_options() {
    refuses 'too large' --3d 2000 && refuses 'points on a side' --2d &&
        refuses 'points on a side' --2d 0 && refuses unexpected --2d 3 "$in" &&
        refuses 'not for a file' --saddle "$in" && refuses 'too large' --saddle --2d 2000000000
}

# hangGlider_2 of the SuiteSparse collection has a zero block, on which LU fails.
solves_file() {
    if [[ $1 == */hangGlider_2.mtx ]]; then
        solves 'LDL^H' "$1"
    else
        solves method "$1"
    fi
}

check solves_meshes
grep '^device' "$log"
check solves_definite_matrices
check solves_general_matrices
check solves_indefinite_matrices
check counts_the_eigenvalues_of_a_grid 'real symmetric' 2.5 -1
check counts_the_eigenvalues_of_a_grid 'complex hermitian' '-0.3 0' '-0.6 0.8'
check solves_saddle_points_by_ldl
check mends_raised_pivots_by_refinement
check solves_with_a_zero_diagonal
check keeps_the_tiny_pivot_of_an_ill_conditioned_matrix
check solves_a_forest_of_single_fronts
check solves_at_any_scale
check reads_files_as_people_save_them
check refuses_malformed_files
check refuses_singular_matrices
check refuses_what_needs_pivots_from_other_fronts
check refuses_bad_options
if compgen -G "${matrices:-/dev/null}/*.mtx" >/dev/null; then
    for file in "$matrices"/*.mtx; do check solves_file "$file"; done
else
    echo "multifrontal: skipped: there are no matrices in '$matrices'"
fi
((failures == 0))
