/* The entry points of shoal/householder.h. */
#include "api/request.h"

#include <shoal/householder.h>

static shoal_status factor(shoal_queue *queue, const char *routine, driver *run, shoal_batch A,
                           shoal_batch tau)
{
    request r = request_for(queue, routine);
    qr_system t = {0};
    bind_operand(&r, &t.a, "A", 1, A, DIM_M, DIM_N, WRITTEN);
    bind_operand(&r, &t.tau, "tau", 2, tau, DIM_PIVOTS, DIM_ONE, WRITTEN);
    return submit(&r, OP_GEQRF, run, &t);
}

shoal_status shoal_geqrf(shoal_queue *queue, shoal_batch A, shoal_batch tau)
{
    return factor(queue, "geqrf", geqrf_driver, A, tau);
}

shoal_status shoal_geqlf(shoal_queue *queue, shoal_batch A, shoal_batch tau)
{
    return factor(queue, "geqlf", geqlf_driver, A, tau);
}

shoal_status shoal_gelqf(shoal_queue *queue, shoal_batch A, shoal_batch tau)
{
    return factor(queue, "gelqf", geqrf_driver, adjoint_of(A), tau);
}

/* Checks `side` and `trans`, and turns the product into one from the left: C Q is (Q^H C^H)^H.
 * Returns whether that is with the adjoint. */
static bool from_the_left(request *r, shoal_side side, shoal_trans trans, shoal_batch *C)
{
    const bool right = is_right(r, side);
    if (right)
        *C = adjoint_of(*C);
    return is_adjoint(r, trans, r->type) != right;
}

/* The Q of an LQ factorization is the adjoint of that of A^H. */
static shoal_status multiply(request r, driver *run, bool by_rows, shoal_side side,
                             shoal_trans trans, shoal_batch A, shoal_batch tau, shoal_batch C)
{
    reflection t = {0};
    bind_operand(&r, &t.v, "A", 3, by_rows ? adjoint_of(A) : A, DIM_M, DIM_N, READ);
    bind_operand(&r, &t.tau, "tau", 4, tau, DIM_PIVOTS, DIM_ONE, READ);
    t.adjoint = from_the_left(&r, side, trans, &C) != by_rows;
    bind_operand(&r, &t.c, "C", 5, C, DIM_M, DIM_RHS, WRITTEN);
    return submit(&r, OP_UNMQR, run, &t);
}

shoal_status shoal_unmqr(shoal_queue *queue, shoal_side side, shoal_trans trans, shoal_batch A,
                         shoal_batch tau, shoal_batch C)
{
    return multiply(request_for(queue, "unmqr"), unmqr_driver, false, side, trans, A, tau, C);
}

shoal_status shoal_unmql(shoal_queue *queue, shoal_side side, shoal_trans trans, shoal_batch A,
                         shoal_batch tau, shoal_batch C)
{
    return multiply(request_for(queue, "unmql"), unmql_driver, false, side, trans, A, tau, C);
}

shoal_status shoal_unmlq(shoal_queue *queue, shoal_side side, shoal_trans trans, shoal_batch A,
                         shoal_batch tau, shoal_batch C)
{
    return multiply(request_for(queue, "unmlq"), unmqr_driver, true, side, trans, A, tau, C);
}

shoal_status shoal_ungqr(shoal_queue *queue, shoal_batch A, shoal_batch tau)
{
    request r = request_for(queue, "ungqr");
    reflection t = {0};
    bind_operand(&r, &t.c, "A", 1, A, DIM_M, DIM_N, WRITTEN);
    bind_operand(&r, &t.v, "A", 1, A, DIM_M, DIM_N, READ);
    bind_operand(&r, &t.tau, "tau", 2, tau, DIM_K, DIM_ONE, READ);
    return submit(&r, OP_UNGQR, ungqr_driver, &t);
}

static void bind_vectors(request *r, block_reflector *t, shoal_direction direction,
                         shoal_storage storage, int argument, shoal_batch V)
{
    REQUIRE(r, direction == SHOAL_FORWARD || direction == SHOAL_BACKWARD,
            "direction is %d, but must be SHOAL_FORWARD or SHOAL_BACKWARD", (int)direction);
    REQUIRE(r, storage == SHOAL_COLUMNWISE || storage == SHOAL_ROWWISE,
            "storage is %d, but must be SHOAL_COLUMNWISE or SHOAL_ROWWISE", (int)storage);
    t->backward = direction == SHOAL_BACKWARD;
    bind_operand(r, &t->v, "V", argument, storage == SHOAL_ROWWISE ? adjoint_of(V) : V, DIM_M,
                 DIM_N, READ);
}

shoal_status shoal_larft(shoal_queue *queue, shoal_direction direction, shoal_storage storage,
                         shoal_batch V, shoal_batch tau, shoal_batch T)
{
    request r = request_for(queue, "larft");
    block_reflector t = {0};
    bind_vectors(&r, &t, direction, storage, 3, V);
    bind_operand(&r, &t.tau, "tau", 4, tau, DIM_PIVOTS, DIM_ONE, READ);
    bind_operand(&r, &t.t, "T", 5, T, DIM_N, DIM_N, WRITTEN);
    return submit(&r, OP_FORM_T, larft_driver, &t);
}

shoal_status shoal_larfb(shoal_queue *queue, shoal_side side, shoal_trans trans,
                         shoal_direction direction, shoal_storage storage, shoal_batch V,
                         shoal_batch T, shoal_batch C)
{
    request r = request_for(queue, "larfb");
    block_reflector t = {0};
    bind_vectors(&r, &t, direction, storage, 5, V);
    bind_operand(&r, &t.t, "T", 6, T, DIM_N, DIM_N, READ);
    t.adjoint = from_the_left(&r, side, trans, &C);
    bind_operand(&r, &t.c, "C", 7, C, DIM_M, DIM_RHS, WRITTEN);
    return submit(&r, OP_LARFB, larfb_driver, &t);
}

shoal_status shoal_gels(shoal_queue *queue, shoal_trans trans, shoal_batch A, shoal_batch B,
                        int *info)
{
    request r = request_for(queue, "gels");
    qr_system t = {0};
    A = is_adjoint(&r, trans, A.type) ? adjoint_of(A) : A;
    bind_operand(&r, &t.a, "A", 2, A, DIM_M, DIM_N, WRITTEN);
    bind_operand(&r, &t.b, "B", 3, B, DIM_K, DIM_RHS, WRITTEN);
    check_rows(&r, larger(A.m, A.n));
    report_failures(&r, info);
    return submit(&r, OP_GEQRF, gels_driver, &t);
}

/* Starts the task of a routine whose A has the argument number `first`. */
static void bind_reduced(request *r, tridiagonal_form *t, shoal_uplo uplo, int first, shoal_batch A,
                         unsigned use)
{
    check_triangle(r, uplo);
    t->upper = uplo == SHOAL_UPPER;
    bind_operand(r, &t->a, "A", first, A, DIM_N, DIM_N, use);
    report_failures(r, NULL); /* of members whose columns are too short */
}

static void bind_tau(request *r, tridiagonal_form *t, int argument, shoal_batch tau, unsigned use)
{
    t->tau_argument = argument;
    bind_operand(r, &t->tau, "tau", argument, tau, DIM_K, DIM_ONE, use);
    check_rows(r, job_size(&r->job, DIM_N) - 1);
}

shoal_status shoal_hetrd(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch d,
                         shoal_batch e, shoal_batch tau)
{
    request r = request_for(queue, "hetrd");
    tridiagonal_form t = {0};
    bind_reduced(&r, &t, uplo, 2, A, WRITTEN);
    bind_operand(&r, &t.d, "d", 3, d, DIM_PIVOTS, DIM_ONE, REAL | WRITTEN);
    bind_operand(&r, &t.e, "e", 4, e, DIM_RHS, DIM_ONE, REAL | WRITTEN);
    check_rows(&r, job_size(&r.job, DIM_N) - 1);
    bind_tau(&r, &t, 5, tau, WRITTEN);
    return submit(&r, OP_HETRD, hetrd_driver, &t);
}

shoal_status shoal_unmtr(shoal_queue *queue, shoal_side side, shoal_uplo uplo, shoal_trans trans,
                         shoal_batch A, shoal_batch tau, shoal_batch C)
{
    request r = request_for(queue, "unmtr");
    tridiagonal_form t = {0};
    bind_reduced(&r, &t, uplo, 4, A, READ);
    bind_tau(&r, &t, 5, tau, READ);
    t.adjoint = from_the_left(&r, side, trans, &C);
    bind_operand(&r, &t.c, "C", 6, C, DIM_N, DIM_RHS, WRITTEN);
    return submit(&r, OP_UNMQR, unmtr_driver, &t);
}

shoal_status shoal_ungtr(shoal_queue *queue, shoal_uplo uplo, shoal_batch A, shoal_batch tau)
{
    request r = request_for(queue, "ungtr");
    tridiagonal_form t = {0};
    bind_reduced(&r, &t, uplo, 2, A, WRITTEN);
    bind_tau(&r, &t, 3, tau, READ);
    return submit(&r, OP_UNGQR, ungtr_driver, &t);
}
