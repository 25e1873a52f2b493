/* The module shoal._native. _linalg.py documents its functions, and gives them keywords. */
#include "python/native/call.h"

#include "python/native/framework.h"
#include "python/native/moves.h"
#include "python/native/queues.h"

static shoal_uplo triangle(bool lower)
{
    return lower ? SHOAL_LOWER : SHOAL_UPPER;
}

static operand *square_input(call *c, const char *name, PyObject *array)
{
    operand *a = input(c, name, array, MATRIX, NUMBERS);
    require_shape(c, a->m == a->n, a, a);
    return a;
}

static operand *right_hand_sides(call *c, PyObject *array, const operand *a)
{
    operand *b = input(c, "b", array, RIGHT_HAND_SIDES, NUMBERS);
    require_shape(c, b->m == a->m, b, a);
    return b;
}

static PyObject *cholesky(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a;
    int upper, overwrite, info;
    if (!PyArg_ParseTuple(args, "Oppp", &a, &upper, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, "cholesky", overwrite, info);
    operand *A = square_input(&c, "a", a);
    settle(&c);
    const operand *L = result_from(&c, A);
    while (next_piece(&c)) {
        zero_outside(&c, triangle(!upper), L);
        check(&c, shoal_potrf(c.queue, triangle(!upper), L->batch, c.info));
    }
    return finish(&c, L, NULL, NULL);
}

/* What solve may assume of a; _linalg.py has the same numbers. */
enum { GENERAL, DEFINITE, HERMITIAN, SYMMETRIC };

static PyObject *solve(PyObject *Py_UNUSED(module), PyObject *args)
{
    static const char *const names[] = {"solve", "solve(assume_a='pos')", "solve(assume_a='her')",
                                        "solve(assume_a='sym')"};
    PyObject *a, *b;
    int kind, lower, overwrite, info;
    if (!PyArg_ParseTuple(args, "OOippp", &a, &b, &kind, &lower, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, names[kind], overwrite, info);
    operand *A = square_input(&c, "a", a);
    operand *B = right_hand_sides(&c, b, A);
    settle(&c);
    const operand *X = result_from(&c, B);
    const operand *F = temporary_from(&c, A);
    const operand *ipiv = kind == DEFINITE ? NULL : temporary(&c, SHOAL_INT, A->n, 1);
    while (next_piece(&c))
        if (kind == GENERAL)
            check(&c, shoal_gesv(c.queue, F->batch, ipiv->batch, X->batch, c.info));
        else if (kind == DEFINITE)
            check(&c, shoal_posv(c.queue, triangle(lower), F->batch, X->batch, c.info));
        else
            check(&c, (kind == HERMITIAN ? shoal_hesv : shoal_sysv)(
                          c.queue, triangle(lower), F->batch, ipiv->batch, X->batch, c.info));
    return finish(&c, X, NULL, NULL);
}

static void factor_ldl(call *c, const ldl_parts *p)
{
    check(c, (p->hermitian ? shoal_hetrf : shoal_sytrf)(
                 c->queue, triangle(p->lower), p->factors->batch, p->ipiv->batch, c->info));
}

/* There the framework takes the factors apart. */
static PyObject *ldl_on_gpu(call *c, operand *A, ldl_parts p)
{
    p.factors = result_from(c, A);
    p.ipiv = result(c, SHOAL_INT, VECTOR, A->n, 1);
    while (next_piece(c))
        factor_ldl(c, &p);
    if (c->failed || c->status != SHOAL_OK)
        return finish(c, p.factors, NULL, NULL);
    PyObject *handles = framework_split_ldl(c->framework, p.factors, p.ipiv, p.lower, p.hermitian);
    c->failed = !handles;
    operand *parts[3] = {};
    for (int i = 0; i < 3 && !c->failed; i++) {
        parts[i] = new_operand(c, "the result");
        attach(c, parts[i], PySequence_GetItem(handles, i), i < 2 ? MATRIX : VECTOR);
    }
    Py_XDECREF(handles);
    return finish(c, parts[0], parts[1], parts[2]);
}

static PyObject *ldl(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a;
    int lower, hermitian, overwrite, info;
    if (!PyArg_ParseTuple(args, "Opppp", &a, &lower, &hermitian, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, "ldl", overwrite, info);
    operand *A = square_input(&c, "a", a);
    settle(&c);
    ldl_parts p = {.lower = lower, .hermitian = hermitian};
    if (!c.failed && c.device != HOST)
        return ldl_on_gpu(&c, A, p);
    p.outer = result(&c, c.type, MATRIX, A->n, A->n);
    p.d = result(&c, c.type, MATRIX, A->n, A->n);
    p.order = result(&c, SHOAL_INT, VECTOR, A->n, 1);
    p.factors = temporary_from(&c, A);
    p.ipiv = temporary(&c, SHOAL_INT, A->n, 1);
    while (next_piece(&c)) {
        factor_ldl(&c, &p);
        split_ldl(&c, &p);
    }
    return finish(&c, p.outer, p.d, p.order);
}

/* SciPy's pivots count from 0, and the library's from 1. On a GPU the framework shifts them. */
static PyObject *lu_factor(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a;
    int overwrite, info;
    if (!PyArg_ParseTuple(args, "Opp", &a, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, "lu_factor", overwrite, info);
    operand *A = input(&c, "a", a, MATRIX, NUMBERS);
    settle(&c);
    const operand *LU = result_from(&c, A);
    operand *ipiv = result(&c, SHOAL_INT, VECTOR, smaller(A->m, A->n), 1);
    while (next_piece(&c)) {
        check(&c, shoal_getrf(c.queue, LU->batch, ipiv->batch, c.info));
        if (c.device == HOST)
            shift_pivots(ipiv, ipiv, -1);
    }
    if (!c.failed && c.device != HOST)
        c.failed = !framework_add_in_place(ipiv, -1);
    return finish(&c, LU, ipiv, NULL);
}

static PyObject *lu_solve(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *lu, *piv, *b;
    int trans, overwrite;
    if (!PyArg_ParseTuple(args, "OOOip", &lu, &piv, &b, &trans, &overwrite))
        return NULL;
    call c;
    begin(&c, "lu_solve", overwrite, NO_INFO);
    const operand *LU = square_input(&c, "lu", lu);
    operand *pivots = input(&c, "piv", piv, VECTOR, PIVOTS);
    require_shape(&c, pivots->m == LU->m, pivots, LU);
    operand *B = right_hand_sides(&c, b, LU);
    settle(&c);
    if (!c.failed && c.device != HOST)
        attach(&c, pivots, framework_add(c.framework, pivots, 1), VECTOR);
    const operand *X = result_from(&c, B);
    const operand *ipiv = c.device == HOST ? temporary(&c, SHOAL_INT, LU->m, 1) : pivots;
    while (next_piece(&c)) {
        if (c.device == HOST)
            shift_pivots(pivots, ipiv, 1);
        check(&c,
              shoal_getrs(c.queue, SHOAL_NO_TRANS + trans, LU->batch, ipiv->batch, X->batch, NULL));
    }
    return finish(&c, X, NULL, NULL);
}

static PyObject *inv(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a;
    int overwrite, info;
    if (!PyArg_ParseTuple(args, "Opp", &a, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, "inv", overwrite, info);
    operand *A = square_input(&c, "a", a);
    settle(&c);
    operand *X = result_from(&c, A);
    X->source = NULL; /* the library reads A itself */
    while (next_piece(&c))
        check(&c, shoal_inverse(c.queue, A->batch, X->batch, c.info));
    return finish(&c, X, NULL, NULL);
}

static PyObject *solve_triangular(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a, *b;
    int trans, lower, unit, overwrite;
    if (!PyArg_ParseTuple(args, "OOippp", &a, &b, &trans, &lower, &unit, &overwrite))
        return NULL;
    call c;
    begin(&c, "solve_triangular", overwrite, NO_INFO);
    const operand *A = square_input(&c, "a", a);
    operand *B = right_hand_sides(&c, b, A);
    settle(&c);
    const operand *X = result_from(&c, B);
    while (next_piece(&c))
        check(&c,
              shoal_trsm(c.queue, SHOAL_LEFT, triangle(lower), SHOAL_NO_TRANS + trans,
                         unit ? SHOAL_UNIT : SHOAL_NON_UNIT, shoal_real(1), A->batch, X->batch));
    return finish(&c, X, NULL, NULL);
}

/* The factorization takes place in Q or in R, if either has A's shape. */
static PyObject *qr(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a;
    int with_q, complete, overwrite;
    if (!PyArg_ParseTuple(args, "Oppp", &a, &with_q, &complete, &overwrite))
        return NULL;
    call c;
    begin(&c, "qr", overwrite, NO_INFO);
    operand *A = input(&c, "a", a, MATRIX, NUMBERS);
    settle(&c);
    const int reflectors = smaller(A->m, A->n), k = complete ? A->m : reflectors;
    const bool in_r = k == A->m;
    const operand *F = in_r || with_q ? result_from(&c, A) : temporary_from(&c, A);
    const operand *R = in_r ? F : result(&c, c.type, MATRIX, k, A->n);
    const operand *Q = !with_q ? NULL : in_r ? result(&c, c.type, MATRIX, k, k) : F;
    const operand *tau = temporary(&c, c.type, reflectors, 1);
    while (next_piece(&c)) {
        check(&c, shoal_geqrf(c.queue, F->batch, tau->batch));
        if (Q || !in_r)
            copy(&c, F, in_r ? Q : R);
        zero_outside(&c, SHOAL_UPPER, R);
        if (Q)
            check(&c, shoal_ungqr(c.queue, Q->batch, tau->batch));
    }
    return Q ? finish(&c, Q, R, NULL) : finish(&c, R, NULL, NULL);
}

/* The squared norm of each column of a temporary, without its first rows. A complex column counts
 * as two real ones. */
static void sum_squares(call *c, const operand *x, int first_row, const operand *sums)
{
    const int parts = is_complex(x->type) ? 2 : 1;
    for (int64_t j = 0; j < (int64_t)x->n * parts; j++) {
        const char *data = x->data + j * element_size(sums->type);
        const shoal_batch column = shoal_tensor(sums->type, data, x->m, 1, x->row_stride * parts, 1,
                                                x->member_stride * parts, x->batch.count);
        const shoal_batch rest = shoal_displace(column, first_row, 0);
        check(c, shoal_gemm(c->queue, SHOAL_TRANS, SHOAL_NO_TRANS, shoal_real(1), rest, rest,
                            shoal_real((double)(j % parts)),
                            shoal_block(sums->batch, (int)(j / parts), 0, 1, 1)));
    }
}

static PyObject *lstsq(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a, *b;
    int overwrite, info;
    if (!PyArg_ParseTuple(args, "OOpp", &a, &b, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, "lstsq", overwrite, info);
    operand *A = input(&c, "a", a, MATRIX, NUMBERS);
    const operand *B = right_hand_sides(&c, b, A);
    settle(&c);
    const operand *X = result(&c, c.type, kind_of(B), A->n, B->n);
    const operand *residuals = result(&c, real_type(c.type), VECTOR, B->n, 1);
    const operand *F = temporary_from(&c, A);
    operand *Y = temporary(&c, c.type, A->m > A->n ? A->m : A->n, B->n);
    Y->source = B;
    while (next_piece(&c)) {
        check(&c, shoal_gels(c.queue, SHOAL_NO_TRANS, F->batch, Y->batch, c.info));
        copy(&c, Y, X);
        sum_squares(&c, Y, A->n, residuals);
    }
    return finish(&c, X, residuals, NULL);
}

static PyObject *eigh(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *a;
    int vectors, lower, overwrite, info;
    if (!PyArg_ParseTuple(args, "Opppp", &a, &vectors, &lower, &overwrite, &info))
        return NULL;
    call c;
    begin(&c, vectors ? "eigh" : "eigvalsh", overwrite, info);
    operand *A = square_input(&c, "a", a);
    settle(&c);
    const operand *w = result(&c, real_type(c.type), VECTOR, A->n, 1);
    const operand *V = vectors ? result_from(&c, A) : temporary_from(&c, A);
    while (next_piece(&c))
        check(&c, shoal_heev(c.queue, vectors ? SHOAL_VECTORS : SHOAL_NO_VECTORS, triangle(lower),
                             V->batch, w->batch, c.info));
    return finish(&c, w, vectors ? V : NULL, NULL);
}

/* An input with an entry, or a column, for each snapshot of X; NULL for None. */
static const operand *per_snapshot(call *c, const char *name, PyObject *array, member_kind kind,
                                   const operand *X)
{
    if (array == Py_None)
        return NULL;
    const operand *y = input(c, name, array, kind, kind == VECTOR ? WEIGHTS : NUMBERS);
    require_shape(c, (kind == VECTOR ? y->m : y->n) == X->n, y, X);
    return y;
}

static PyObject *cov_solve(PyObject *Py_UNUSED(module), PyObject *args)
{
    PyObject *x, *b, *weights, *d;
    double relative, absolute;
    int overwrite, info;
    if (!PyArg_ParseTuple(args, "OOOOddpp", &x, &b, &weights, &d, &relative, &absolute, &overwrite,
                          &info))
        return NULL;
    call c;
    begin(&c, "cov_solve", overwrite, info);
    const operand *X = input(&c, "x", x, MATRIX, NUMBERS);
    const operand *W = per_snapshot(&c, "weights", weights, VECTOR, X);
    const operand *D = per_snapshot(&c, "d", d, MATRIX, X);
    operand *B = D ? NULL : right_hand_sides(&c, b, X);
    settle(&c);
    const operand *Y = D ? result(&c, c.type, MATRIX, X->m, D->m) : result_from(&c, B);
    while (next_piece(&c))
        check(&c,
              shoal_cov_solve(c.queue, X->batch, W ? W->batch : shoal_none(),
                              D ? D->batch : shoal_none(), relative, absolute, Y->batch, c.info));
    return finish(&c, Y, NULL, NULL);
}

static PyMethodDef routines[] = {
    {"cholesky", cholesky, METH_VARARGS, NULL},
    {"solve", solve, METH_VARARGS, NULL},
    {"ldl", ldl, METH_VARARGS, NULL},
    {"lu_factor", lu_factor, METH_VARARGS, NULL},
    {"lu_solve", lu_solve, METH_VARARGS, NULL},
    {"inv", inv, METH_VARARGS, NULL},
    {"solve_triangular", solve_triangular, METH_VARARGS, NULL},
    {"qr", qr, METH_VARARGS, NULL},
    {"lstsq", lstsq, METH_VARARGS, NULL},
    {"eigh", eigh, METH_VARARGS, NULL},
    {"cov_solve", cov_solve, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "shoal._native", .m_size = -1,
                                     .m_methods = routines};
    return import_frameworks() && prepare_queues() ? PyModule_Create(&definition) : NULL;
}
