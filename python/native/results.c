/* What a call writes to, and what it returns.
 *
 * On a GPU all memory comes from the framework, and goes back when the call returns, which may be
 * before its work has run. That is safe because PyTorch and CuPy lend it again only to later work
 * on the same stream. */
#include "python/native/call.h"

#include "python/native/framework.h"
#include "python/native/queues.h"

#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static void allocate(call *c, operand *x, shoal_type type, const int64_t *shape, int rank,
                     member_kind kind)
{
    if (!c->failed)
        attach(c, x, framework_empty(c->framework, c->operands, shape, rank, type), kind);
}

/* Touching a large new array, a small page at a time, takes longer than most routines do. */
static void ask_for_huge_pages(const operand *x)
{
    enum { HUGE_PAGE = 2 << 20 };
    int64_t bytes = element_size(x->type);
    for (int i = 0; i < x->rank; i++)
        bytes *= x->shape[i];
    const int64_t skipped = (int64_t)(-(uintptr_t)x->data % HUGE_PAGE);
    if (bytes - skipped >= HUGE_PAGE)
        (void)madvise(x->data + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

operand *result(call *c, shoal_type type, member_kind kind, int m, int n)
{
    operand *x = new_operand(c, "the result");
    int64_t shape[MAX_RANK + MATRIX];
    memcpy(shape, c->shape, (size_t)c->rank * sizeof *shape);
    shape[c->rank] = m;
    shape[c->rank + 1] = n;
    allocate(c, x, type, shape, c->rank + kind, kind);
    if (!c->failed && c->device == HOST)
        ask_for_huge_pages(x);
    return x;
}

operand *temporary(call *c, shoal_type type, int m, int n)
{
    operand *x = new_operand(c, "a temporary");
    x->temporary = true;
    x->type = type;
    x->m = m;
    x->n = n;
    x->row_stride = n;
    x->column_stride = 1;
    x->member_stride = (int64_t)m * n;
    return x;
}

static bool may_overwrite(const call *c, const operand *x)
{
    if (c->failed || !c->overwrite || !x->writable || x->conjugated || x->batch_rank != c->rank ||
        memcmp(x->shape, c->shape, (size_t)c->rank * sizeof *c->shape) != 0 || overlaps_itself(x))
        return false;
    for (const operand *y = c->operands; y < c->operands + c->input_count; y++)
        if (y != x && overlap(x, y))
            return false;
    return true;
}

static operand *overwritten(call *c, operand *x)
{
    PyObject *answer = framework_overwrite(c->framework, x);
    c->failed = !answer;
    Py_XDECREF(answer);
    return x;
}

static operand *starting_as(operand *copy, const operand *x)
{
    copy->source = x;
    return copy;
}

operand *result_from(call *c, operand *x)
{
    return may_overwrite(c, x) ? overwritten(c, x)
                               : starting_as(result(c, x->type, kind_of(x), x->m, x->n), x);
}

operand *temporary_from(call *c, operand *x)
{
    return may_overwrite(c, x) ? overwritten(c, x)
                               : starting_as(temporary(c, x->type, x->m, x->n), x);
}

/* On the host, malloc is quicker than any framework. */
static void allocate_temporary(call *c, operand *x, int64_t count)
{
    int64_t bytes = 0;
    if (!ckd_mul(&count, x->member_stride, count) &&
        !ckd_mul(&bytes, count, element_size(x->type))) {
        if (c->device != HOST) {
            operand *flat = new_operand(c, x->name);
            allocate(c, flat, x->type, &count, 1, SCALAR);
            x->data = flat->data;
            x->handle = flat->handle;
            c->operand_count--;
            return;
        }
        x->data = malloc(bytes > 0 ? (size_t)bytes : 1);
    }
    if (!x->data) {
        PyErr_NoMemory();
        c->failed = true;
    }
}

/* `info` is written a run at a time, so the axes after a run come before it. */
static bool info_is_reordered(const call *c)
{
    return c->schedule.after > 1;
}

static void allocate_info(call *c, operand *x)
{
    const int64_t by_runs[] = {c->schedule.before, c->schedule.after, c->schedule.length};
    if (info_is_reordered(c))
        allocate(c, x, SHOAL_INT, by_runs, 3, SCALAR);
    else
        allocate(c, x, SHOAL_INT, c->shape, c->rank, SCALAR);
}

static void follow_stream(call *c)
{
    PyObject *number = framework_stream(c->framework, c->operands);
    void *stream = number ? PyLong_AsVoidPtr(number) : NULL;
    Py_XDECREF(number);
    c->failed = PyErr_Occurred() != NULL;
    if (!c->failed)
        check(c, shoal_queue_set_stream(c->queue, stream));
}

void provide(call *c)
{
    for (int i = 0; i < c->operand_count && !c->failed; i++)
        if (c->operands[i].temporary)
            allocate_temporary(c, &c->operands[i], c->schedule.piece_size);
    if (c->reporting != NO_INFO && !c->failed) {
        c->infos = temporary(c, SHOAL_INT, 1, 1);
        if (c->reporting == RAISE && c->device == HOST)
            allocate_temporary(c, c->infos, member_count(c));
        else
            allocate_info(c, c->infos);
    }
    if (c->failed)
        return;
    c->queue = queue_for(c->device);
    c->failed = !c->queue;
    if (!c->failed && c->device != HOST)
        follow_stream(c);
}

static bool all_succeeded(const int *info, int64_t count)
{
    int any = 0;
#pragma omp simd reduction(| : any)
    for (int64_t i = 0; i < count; i++)
        any |= info[i];
    return any == 0;
}

/* Returns `info` as an array of the batch's shape. */
static PyObject *info_array(call *c)
{
    operand *x = c->infos;
    if (!x->handle) {
        x = new_operand(c, "info");
        allocate_info(c, x);
        if (c->failed)
            return NULL;
        memcpy(x->data, c->infos->data, (size_t)member_count(c) * sizeof(int));
    }
    return info_is_reordered(c) ? in_batch_order(x, c->shape, c->rank) : Py_NewRef(array_of(x));
}

/* A short `info` is sooner fetched from a GPU than searched there by the framework. */
static bool is_known_to_succeed(const call *c)
{
    int fetched[4096];
    const int64_t count = member_count(c);
    if (c->device == HOST || count == 0)
        return all_succeeded((const int *)c->infos->data, count);
    if (count > (int64_t)(sizeof fetched / sizeof *fetched))
        return false;
    PyThreadState *released = PyEval_SaveThread();
    const bool done =
        shoal_queue_copy(c->queue, fetched, c->infos->data, count * sizeof(int)) == SHOAL_OK &&
        shoal_queue_sync(c->queue) == SHOAL_OK;
    PyEval_RestoreThread(released);
    return done && all_succeeded(fetched, count);
}

static PyObject *with_report(call *c, PyObject *results)
{
    if (c->reporting == NO_INFO || (c->reporting == RAISE && is_known_to_succeed(c)))
        return Py_NewRef(results);
    PyObject *info = info_array(c);
    if (!info || c->reporting == RETURN_INFO)
        return info ? Py_BuildValue("ON", results, info) : NULL;
    PyObject *answer = raise_failures(c->routine, info);
    Py_DECREF(info);
    Py_XDECREF(answer);
    return answer ? Py_NewRef(results) : NULL;
}

static void raise_status(const call *c)
{
    PyErr_SetString(c->status == SHOAL_INVALID_ARGUMENT ? PyExc_ValueError
                    : c->status == SHOAL_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                        : PyExc_RuntimeError,
                    shoal_queue_error(c->queue));
}

static PyObject *pack(const operand *first, const operand *second, const operand *third)
{
    if (!second)
        return Py_NewRef(array_of(first));
    return PyTuple_Pack(third ? 3 : 2, array_of(first), array_of(second),
                        third ? array_of(third) : NULL);
}

PyObject *finish(call *c, const operand *first, const operand *second, const operand *third)
{
    if (!c->failed && c->status != SHOAL_OK) {
        raise_status(c);
        c->failed = true;
    }
    PyObject *results = c->failed ? NULL : pack(first, second, third);
    PyObject *answer = results ? with_report(c, results) : NULL;
    Py_XDECREF(results);
    for (const operand *x = c->operands; x < c->operands + c->operand_count; x++) {
        if (x->temporary && !x->handle)
            free(x->data);
        Py_XDECREF(x->handle);
    }
    Py_XDECREF(c->framework);
    return answer;
}
