/* Large Hermitian problems, through LAPACKE, a member at a time on a packed copy. */
#include "kernels/cpu/cpu.h"
#include "kernels/cpu/elements.h"

#include <lapacke.h>
#include <math.h>
#include <omp.h>

enum {
    PANEL_COLUMNS = 128, /* of workspace, which is more than LAPACK's blocks take */
    MAX_ORDER = 32000    /* beyond it, the workspace is more than LAPACK can count */
};

typedef struct {
    member a, d, e, tau;
    void *work, *real_work;
    lapack_int *integer_work;
    lapack_int length, integer_length; /* the first serves both kinds of `work` */
} workspace;

static member take_member(scratch *s, shoal_type type, int m, int n)
{
    const int64_t size = element_size(type);
    return packed_member(type, scratch_take(s, (size_t)m * (size_t)n, (size_t)size), m, n);
}

static workspace take_workspace(scratch *s, const problem *p, int n)
{
    const shoal_type real = real_type(p->type);
    workspace w = {.length = (p->breadth > 0 ? 2 * n * n : 0) + PANEL_COLUMNS * (n + PANEL_COLUMNS),
                   .integer_length = 5 * n + 3};
    w.a = take_member(s, p->type, n, n);
    w.d = take_member(s, real, n, 1);
    w.e = take_member(s, real, n, 1);
    w.tau = take_member(s, p->type, n, 1);
    w.work = take_member(s, p->type, w.length, 1).data;
    w.real_work = take_member(s, real, w.length, is_complex(p->type)).data;
    w.integer_work = scratch_take(s, (size_t)w.integer_length, sizeof(lapack_int));
    return w;
}

/* The workspace, with the member's lower triangle in it. */
static workspace load(const plan *p, const view *a, int position)
{
    const member from = member_at(a, position);
    const workspace w = take_workspace(&(scratch){.memory = p->scratch}, &p->problem, from.n);
    copy_member(p->problem.type, SHOAL_LOWER, from, a->conjugated, w.a);
    make_diagonal_real(p->problem.type, w.a);
    return w;
}

static void store(shoal_type type, shoal_uplo part, member from, const view *to, int position)
{
    copy_member(type, part, from, to->conjugated, member_at(to, position));
}

static void call_hetrd(shoal_type type, const workspace *w)
{
    void *a = w->a.data, *d = w->d.data, *e = w->e.data, *tau = w->tau.data;
    const int n = w->a.n, ld = larger(n, 1);
    if (type == SHOAL_S)
        LAPACKE_ssytrd_work(LAPACK_COL_MAJOR, 'L', n, a, ld, d, e, tau, w->work, w->length);
    else if (type == SHOAL_D)
        LAPACKE_dsytrd_work(LAPACK_COL_MAJOR, 'L', n, a, ld, d, e, tau, w->work, w->length);
    else if (type == SHOAL_C)
        LAPACKE_chetrd_work(LAPACK_COL_MAJOR, 'L', n, a, ld, d, e, tau, w->work, w->length);
    else
        LAPACKE_zhetrd_work(LAPACK_COL_MAJOR, 'L', n, a, ld, d, e, tau, w->work, w->length);
}

static lapack_int call_heevd(shoal_type type, char job, const workspace *w)
{
    void *a = w->a.data, *d = w->d.data;
    const int n = w->a.n, ld = larger(n, 1);
    if (type == SHOAL_S)
        return LAPACKE_ssyevd_work(LAPACK_COL_MAJOR, job, 'L', n, a, ld, d, w->work, w->length,
                                   w->integer_work, w->integer_length);
    if (type == SHOAL_D)
        return LAPACKE_dsyevd_work(LAPACK_COL_MAJOR, job, 'L', n, a, ld, d, w->work, w->length,
                                   w->integer_work, w->integer_length);
    if (type == SHOAL_C)
        return LAPACKE_cheevd_work(LAPACK_COL_MAJOR, job, 'L', n, a, ld, d, w->work, w->length,
                                   w->real_work, w->length, w->integer_work, w->integer_length);
    return LAPACKE_zheevd_work(LAPACK_COL_MAJOR, job, 'L', n, a, ld, d, w->work, w->length,
                               w->real_work, w->length, w->integer_work, w->integer_length);
}

static void run_hetrd(call *c, const plan *p, const void *task)
{
    const reduction *t = task;
    const int threads = confine_blas();
    for (int position = -1; next_member(&c->members, &position);) {
        const workspace w = load(p, &t->a, position);
        call_hetrd(c->type, &w);
        store(c->type, SHOAL_LOWER, w.a, &t->a, position);
        store(c->type, SHOAL_FULL, w.tau, &t->tau, position);
        store(real_type(c->type), SHOAL_FULL, w.d, &t->d, position);
        store(real_type(c->type), SHOAL_FULL, w.e, &t->e, position);
    }
    omp_set_num_threads(threads);
}

/* LAPACK prints a complaint about a matrix that is not. */
static bool has_finite_triangle(shoal_type type, member a)
{
    bool finite = true;
    for (int j = 0; j < a.n; j++)
        for (int i = j; i < a.m; i++)
            finite &= isfinite(get(type, address(a, i, j), 0)) &&
                      isfinite(get(type, address(a, i, j), is_complex(type)));
    return finite;
}

static void run_heev(call *c, const plan *p, const void *task)
{
    const eigenproblem *t = task;
    const int threads = confine_blas();
    for (int position = -1; next_member(&c->members, &position);) {
        const workspace w = load(p, &t->a, position);
        const bool solved = has_finite_triangle(c->type, w.a) &&
                            call_heevd(c->type, t->vectors.n > 0 ? 'V' : 'N', &w) == 0;
        if (solved) {
            store(c->type, SHOAL_FULL, w.a, &t->vectors, position);
            store(real_type(c->type), SHOAL_FULL, w.d, &t->values, position);
        }
        report(&c->members, index_at(&c->members, position), !solved, 0);
    }
    omp_set_num_threads(threads);
}

static bool accepts(const device *d, const plan *p)
{
    (void)d;
    return p->problem.order <= MAX_ORDER;
}

static size_t scratch_bytes(const device *d, const plan *p)
{
    (void)d;
    scratch s = {0};
    take_workspace(&s, &p->problem, p->problem.order);
    return s.peak;
}

const kernel cpu_lapack_hetrd = {OP_HETRD, "lapack", {1}, accepts, scratch_bytes, run_hetrd};
const kernel cpu_lapack_heev = {OP_HEEV, "lapack", {1}, accepts, scratch_bytes, run_heev};
