/* The entry points of shoal/front.h. */
#include "api/request.h"

#include <limits.h>
#include <shoal/front.h>
#include <stdalign.h>

shoal_front shoal_front_whole(shoal_batch F, const int *pivots, int max_pivots)
{
    if (pivots)
        return (shoal_front){F, F, F, F, pivots, max_pivots};
    const int p = larger(max_pivots, 0);
    return (shoal_front){shoal_block(F, 0, 0, p, p),
                         shoal_block(F, 0, p, p, INT_MAX),
                         shoal_block(F, p, 0, INT_MAX, p),
                         shoal_displace(F, p, p),
                         NULL,
                         max_pivots};
}

shoal_front shoal_front_blocks(shoal_batch F11, shoal_batch F12, shoal_batch F21, shoal_batch F22)
{
    return (shoal_front){F11, F12, F21, F22, NULL, INT_MAX};
}

/* The blocks beside F11 that a routine takes, and what it does to them. */
typedef struct {
    bool hermitian, mirrored, factors;
    int b_argument;
} front_use;

static void bind_rows(request *r, front *t, shoal_batch B, front_use use)
{
    const unsigned how = WRITTEN | (use.factors ? OPTIONAL : 0);
    const operand *f11 = &r->job.operands[0];
    if (r->outcome.status != SHOAL_OK || B.form == SHOAL_ABSENT || has_variable_sizes(f11)) {
        bind_operand(r, &t->b1, "B", use.b_argument, B, DIM_N, DIM_RHS, how | CUT);
        bind_operand(r, &t->b2, "B", use.b_argument, B, DIM_M, DIM_RHS, how | CUT);
        return;
    }
    const int p = f11->batch.m;
    bind_operand(r, &t->b1, "B1", use.b_argument, shoal_block(B, 0, 0, p, INT_MAX), DIM_N, DIM_RHS,
                 how);
    bind_operand(r, &t->b2, "B2", use.b_argument, shoal_displace(B, p, 0), DIM_M, DIM_RHS, how);
}

/* F is always the second argument. */
static void bind_front(request *r, front *t, shoal_front F, shoal_batch B, front_use use)
{
    const unsigned how = (use.factors ? WRITTEN : READ) | (F.pivots ? CUT : 0);
    REQUIRE(r, F.max_pivots >= 0, "F has a negative max_pivots (%d)", F.max_pivots);
    r->job.cuts = (front_cuts){true, F.pivots, F.max_pivots};
    bind_operand(r, &t->a11, "F11", 2, F.f11, DIM_N, DIM_N, how);
    check_array(r, "F's array of pivots", F.pivots, alignof(int));
    bind_operand(r, &t->a21, use.mirrored ? "F12" : "F21", 2, F.f21, DIM_M, DIM_N, how);
    if (!use.hermitian)
        bind_operand(r, &t->a12, "F12", 2, F.f12, DIM_N, DIM_M, how);
    if (use.factors)
        bind_operand(r, &t->a22, "F22", 2, F.f22, DIM_M, DIM_M, how);
    bind_rows(r, t, B, use);
}

static front in_form(request *r, shoal_lu_form form)
{
    REQUIRE(r, form == SHOAL_FACTORED || form == SHOAL_SOLVED,
            "form is %d, but must be SHOAL_FACTORED or SHOAL_SOLVED", (int)form);
    return (front){.solved = form == SHOAL_SOLVED};
}

shoal_status shoal_front_lu(shoal_queue *queue, shoal_lu_form form, shoal_front F, shoal_batch ipiv,
                            shoal_batch B, const shoal_pivot_floor *pivot_floor, int *info)
{
    request r = request_for(queue, "front_lu");
    front t = in_form(&r, form);
    bind_front(&r, &t, F, B, (front_use){.factors = true, .b_argument = 4});
    bind_operand(&r, &t.ipiv, "ipiv", 3, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER | WRITTEN | OPTIONAL);
    t.pivot_floor = checked_floor(&r, pivot_floor);
    report_failures(&r, info);
    return submit(&r, OP_FRONT_LU, front_lu_driver, &t);
}

shoal_status shoal_front_lu_forward(shoal_queue *queue, shoal_lu_form form, shoal_front F,
                                    shoal_batch ipiv, shoal_batch B, int *info)
{
    request r = request_for(queue, "front_lu_forward");
    front t = in_form(&r, form);
    bind_front(&r, &t, F, B, (front_use){.b_argument = 4});
    bind_operand(&r, &t.ipiv, "ipiv", 3, ipiv, DIM_PIVOTS, DIM_ONE, INTEGER | OPTIONAL);
    r.info = info;
    return submit(&r, OP_FRONT_LU, lu_forward_driver, &t);
}

shoal_status shoal_front_lu_backward(shoal_queue *queue, shoal_lu_form form, shoal_front F,
                                     shoal_batch B, int *info)
{
    request r = request_for(queue, "front_lu_backward");
    front t = in_form(&r, form);
    bind_front(&r, &t, F, B, (front_use){.b_argument = 3});
    r.info = info;
    return submit(&r, OP_FRONT_LU, lu_backward_driver, &t);
}

/* Binds the blocks of the triangle `uplo` as those of the lower one; but F11 as it is given. */
static void bind_triangle(request *r, front *t, shoal_uplo uplo, shoal_front F, shoal_batch B,
                          front_use use)
{
    use.hermitian = true;
    use.mirrored = uplo == SHOAL_UPPER;
    F.f21 = as_lower(r, uplo, use.mirrored ? F.f12 : F.f21);
    F.f22 = as_lower(r, uplo, F.f22);
    bind_front(r, t, F, B, use);
}

static shoal_status run_cholesky(request r, driver *run, shoal_uplo uplo, shoal_front F,
                                 shoal_batch B, int *info)
{
    const bool factors = run == front_cholesky_driver;
    front t = {0};
    F.f11 = as_lower(&r, uplo, F.f11);
    bind_triangle(&r, &t, uplo, F, B, (front_use){.factors = factors, .b_argument = 3});
    r.info = info;
    r.factors = factors;
    return submit(&r, OP_FRONT_CHOLESKY, run, &t);
}

shoal_status shoal_front_cholesky(shoal_queue *queue, shoal_uplo uplo, shoal_front F, shoal_batch B,
                                  int *info)
{
    return run_cholesky(request_for(queue, "front_cholesky"), front_cholesky_driver, uplo, F, B,
                        info);
}

shoal_status shoal_front_cholesky_forward(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                          shoal_batch B, int *info)
{
    return run_cholesky(request_for(queue, "front_cholesky_forward"), cholesky_forward_driver, uplo,
                        F, B, info);
}

shoal_status shoal_front_cholesky_backward(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                           shoal_batch B, int *info)
{
    return run_cholesky(request_for(queue, "front_cholesky_backward"), cholesky_backward_driver,
                        uplo, F, B, info);
}

static shoal_status run_ldl(request r, driver *run, shoal_uplo uplo, shoal_front F,
                            shoal_batch ipiv, shoal_batch B, const shoal_pivot_floor *pivot_floor,
                            int *info)
{
    const bool factors = run == front_ldl_driver;
    indefinite_front t = {.upper = uplo == SHOAL_UPPER};
    bind_triangle(&r, &t.blocks, uplo, F, B, (front_use){.factors = factors, .b_argument = 4});
    bind_operand(&r, &t.blocks.ipiv, "ipiv", 3, ipiv, DIM_PIVOTS, DIM_ONE,
                 INTEGER | (factors ? WRITTEN : READ));
    t.blocks.pivot_floor = checked_floor(&r, pivot_floor);
    r.info = info;
    r.factors = factors;
    return submit(&r, factors ? OP_HETRF : OP_HETRS, run, &t);
}

shoal_status shoal_front_ldl(shoal_queue *queue, shoal_uplo uplo, shoal_front F, shoal_batch ipiv,
                             shoal_batch B, const shoal_pivot_floor *pivot_floor, int *info)
{
    return run_ldl(request_for(queue, "front_ldl"), front_ldl_driver, uplo, F, ipiv, B, pivot_floor,
                   info);
}

shoal_status shoal_front_ldl_forward(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                     shoal_batch ipiv, shoal_batch B, int *info)
{
    return run_ldl(request_for(queue, "front_ldl_forward"), ldl_forward_driver, uplo, F, ipiv, B,
                   NULL, info);
}

shoal_status shoal_front_ldl_backward(shoal_queue *queue, shoal_uplo uplo, shoal_front F,
                                      shoal_batch ipiv, shoal_batch B, int *info)
{
    return run_ldl(request_for(queue, "front_ldl_backward"), ldl_backward_driver, uplo, F, ipiv, B,
                   NULL, info);
}
