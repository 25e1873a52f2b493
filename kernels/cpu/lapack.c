/* The eigenproblems of large tridiagonal matrices, through LAPACKE, a member at a time. */
#include "kernels/cpu/cpu.h"
#include "kernels/cpu/elements.h"

#include <lapacke.h>
#include <math.h>
#include <omp.h>

typedef struct {
    member z;
    void *work;
    lapack_int *integer_work;
    lapack_int length, integer_length;
} workspace;

/* For n eigenvectors, which may be none. */
static workspace take_workspace(scratch *s, shoal_type real, int n)
{
    const size_t size = (size_t)element_size(real);
    workspace w = {.length = n * n + 4 * n + 1, .integer_length = 5 * n + 3};
    w.z = packed_member(real, scratch_take(s, (size_t)n * (size_t)n, size), n, n);
    w.work = scratch_take(s, (size_t)w.length, size);
    w.integer_work = scratch_take(s, (size_t)w.integer_length, sizeof(lapack_int));
    return w;
}

static lapack_int call_stedc(shoal_type real, member d, member e, const workspace *w)
{
    const char job = w->z.n > 0 ? 'I' : 'N';
    const int ld = larger(w->z.n, 1);
    return real == SHOAL_S ? LAPACKE_sstedc_work(LAPACK_COL_MAJOR, job, d.m, (float *)d.data,
                                                 (float *)e.data, (float *)w->z.data, ld, w->work,
                                                 w->length, w->integer_work, w->integer_length)
                           : LAPACKE_dstedc_work(LAPACK_COL_MAJOR, job, d.m, (double *)d.data,
                                                 (double *)e.data, (double *)w->z.data, ld, w->work,
                                                 w->length, w->integer_work, w->integer_length);
}

/* LAPACK prints a complaint about a matrix that is not. */
static bool is_finite(shoal_type real, member column)
{
    bool finite = true;
    for (int i = 0; i < column.m; i++)
        finite &= isfinite(get(real, address(column, i, 0), 0));
    return finite;
}

static void store_reals(shoal_type type, member from, double factor, member to)
{
    for (int j = 0; j < from.n; j++)
        for (int i = 0; i < from.m; i++) {
            put(type, address(to, i, j), is_complex(type), 0);
            put(type, address(to, i, j), 0, factor * get(type, address(from, i, j), 0));
        }
}

static void run(call *c, const plan *p, const void *task)
{
    const tridiagonal_eigenproblem *t = task;
    const shoal_type real = real_type(c->type);
    const int threads = confine_blas();
    for (int position = -1; next_member(&c->members, &position);) {
        const member d = member_at(&t->d, position), e = member_at(&t->e, position);
        const member vectors = member_at(&t->vectors, position);
        const double factor = *(const double *)member_at(&t->factor, position).data;
        const workspace w = take_workspace(&(scratch){.memory = p->scratch}, real, vectors.n);
        const bool solved =
            is_finite(real, d) && is_finite(real, e) && call_stedc(real, d, e, &w) == 0;
        if (solved) {
            store_reals(real, d, 1 / factor, member_at(&t->values, position));
            store_reals(c->type, w.z, 1, vectors);
        }
        report(&c->members, index_at(&c->members, position), !solved, 0);
    }
    omp_set_num_threads(threads);
}

static size_t scratch_bytes(const device *, const plan *p)
{
    scratch s = {0};
    take_workspace(&s, real_type(p->problem.type), p->problem.breadth);
    return s.peak;
}

static bool has_countable_workspace(const device *, const plan *p)
{
    enum { LARGEST_ORDER = 46000 }; /* whose square fits a lapack_int */
    return p->problem.order <= LARGEST_ORDER;
}

const kernel cpu_lapack_stedc = {OP_STEDC,      "lapack", {1}, has_countable_workspace,
                                 scratch_bytes, run};
