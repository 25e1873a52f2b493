/* The entry points of shoal/indefinite.h. */
#include "api/request.h"

#include <shoal/indefinite.h>
#include <stdalign.h>

typedef enum { HERMITIAN, SYMMETRIC } symmetry;

static void bind_factors(request *r, ldl_factors *f, symmetry kind, shoal_uplo uplo, shoal_batch A,
                         shoal_batch ipiv, unsigned use)
{
    check_triangle(r, uplo);
    f->symmetric = kind == SYMMETRIC;
    f->upper = uplo == SHOAL_UPPER;
    bind_operand(r, &f->a, "A", 2, A, DIM_N, DIM_N, use);
    bind_operand(r, &f->ipiv, "ipiv", 3, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER | use);
}

/* With a B, it solves too. */
static shoal_status factor(request r, symmetry kind, shoal_uplo uplo, shoal_batch A,
                           shoal_batch ipiv, const shoal_batch *B, int *info)
{
    indefinite_system t = {0};
    bind_factors(&r, &t.factors, kind, uplo, A, ipiv, WRITTEN);
    if (B)
        bind_operand(&r, &t.b, "B", 4, *B, DIM_N, DIM_RHS, WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_HETRF, hetrf_driver, &t);
}

static shoal_status solve(request r, symmetry kind, shoal_uplo uplo, shoal_batch A,
                          shoal_batch ipiv, shoal_batch B, int *info)
{
    ldl_solve t = {.steps = SOLVE_LDL};
    bind_factors(&r, &t.factors, kind, uplo, A, ipiv, READ);
    bind_operand(&r, &t.b, "B", 4, B, DIM_N, DIM_RHS, WRITTEN);
    r.info = info;
    return submit(&r, OP_HETRS, hetrs_driver, &t);
}

shoal_status shoal_hetrf(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch ipiv,
                         int *info)
{
    return factor(request_for(queue, "hetrf"), HERMITIAN, uplo, A, ipiv, NULL, info);
}

shoal_status shoal_hetrs(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch ipiv,
                         shoal_batch B, int *info)
{
    return solve(request_for(queue, "hetrs"), HERMITIAN, uplo, A, ipiv, B, info);
}

shoal_status shoal_hesv(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch ipiv,
                        shoal_batch B, int *info)
{
    return factor(request_for(queue, "hesv"), HERMITIAN, uplo, A, ipiv, &B, info);
}

shoal_status shoal_sytrf(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch ipiv,
                         int *info)
{
    return factor(request_for(queue, "sytrf"), SYMMETRIC, uplo, A, ipiv, NULL, info);
}

shoal_status shoal_sytrs(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch ipiv,
                         shoal_batch B, int *info)
{
    return solve(request_for(queue, "sytrs"), SYMMETRIC, uplo, A, ipiv, B, info);
}

shoal_status shoal_sysv(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch ipiv,
                        shoal_batch B, int *info)
{
    return factor(request_for(queue, "sysv"), SYMMETRIC, uplo, A, ipiv, &B, info);
}

shoal_status shoal_inertia(shoal_queue *queue, shoal_batch A, shoal_batch ipiv, int *counts)
{
    request r = request_for(queue, "inertia");
    sign_count t = {.counts = counts};
    bind_operand(&r, &t.a, "A", 1, A, DIM_N, DIM_N, READ);
    bind_operand(&r, &t.ipiv, "ipiv", 2, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER);
    check_array(&r, "counts", counts, alignof(int));
    REQUIRE(&r, counts || r.count == 0 || !queue || queue->query, "counts is NULL");
    return submit(&r, OP_INERTIA, inertia_driver, &t);
}

shoal_status shoal_lascl_2x2(shoal_queue *queue, shoal_uplo uplo, shoal_batch W, shoal_batch A)
{
    request r = request_for(queue, "lascl_2x2");
    pair_division t = {.upper = uplo == SHOAL_UPPER, .argument = 2};
    view shape; /* bound only so that A is checked against it */
    check_triangle(&r, uplo);
    bind_operand(&r, &t.w, "W", 2, W, DIM_M, DIM_K, READ);
    REQUIRE(&r, W.n == 2 || W.form == SHOAL_VARIABLE, "W has %d columns, but must have 2", W.n);
    bind_operand(&r, &shape, "W without D", 2, shoal_displace(W, 2, 0), DIM_N, DIM_K, READ);
    bind_operand(&r, &t.a, "A", 3, A, DIM_N, DIM_K, WRITTEN);
    return submit(&r, OP_LASCL_2X2, lascl_2x2_driver, &t);
}
