/* The start of a call: its inputs, their common type, and the shape of the batch. */
#include "python/native/call.h"

#include "python/native/framework.h"

#include <stddef.h>
#include <string.h>

/* Here and below, the long arrays are left unset: clearing them would slow a small call. */
void begin(call *c, const char *routine, bool overwrite, reporting r)
{
    memset(c, 0, offsetof(call, shape));
    c->routine = routine;
    c->overwrite = overwrite;
    c->reporting = r;
}

operand *new_operand(call *c, const char *name)
{
    operand *x = &c->operands[c->operand_count++];
    memset(x, 0, offsetof(operand, shape));
    x->name = name;
    return x;
}

static void refuse_unlike(call *c, PyObject *error, const operand *x, const char *likeness)
{
    PyErr_Format(error, "shoal.%s: %s is not %s as %s", c->routine, x->name, likeness,
                 c->operands[0].name);
    c->failed = true;
}

void attach(call *c, operand *x, PyObject *handle, member_kind kind)
{
    Py_XDECREF(x->handle);
    x->handle = handle;
    c->failed = !handle || !describe(x, kind, c->routine);
    if (x == c->operands)
        c->device = x->device;
    if (!c->failed && x->device != c->device)
        refuse_unlike(c, PyExc_ValueError, x, "on the same device");
}

operand *input(call *c, const char *name, PyObject *array, member_kind kind, operand_role role)
{
    operand *x = new_operand(c, name);
    x->role = role;
    c->input_count++;
    if (c->failed)
        return x;
    PyObject *framework = framework_of(array);
    if (x == c->operands)
        c->framework = Py_XNewRef(framework);
    if (framework && framework != c->framework)
        refuse_unlike(c, PyExc_TypeError, x, "the same kind of array");
    else
        attach(c, x, framework ? framework_take(framework, array) : NULL, kind);
    Py_XDECREF(framework);
    return x;
}

/* As in numpy.linalg, integers count as doubles. */
static shoal_type common_type(const call *c)
{
    bool single = true, real = true;
    for (const operand *x = c->operands; x < c->operands + c->input_count; x++)
        if (x->role != PIVOTS) {
            single &= real_type(x->type) == SHOAL_S;
            real &= !is_complex(x->type);
        }
    return real ? (single ? SHOAL_S : SHOAL_D) : (single ? SHOAL_C : SHOAL_Z);
}

static void convert(call *c, operand *x)
{
    const shoal_type type = x->role == PIVOTS    ? SHOAL_INT
                            : x->role == WEIGHTS ? real_type(c->type)
                                                 : c->type;
    if (x->role == PIVOTS ? x->type != SHOAL_INT : is_complex(x->type) && !is_complex(type)) {
        PyErr_Format(PyExc_TypeError, "shoal.%s: %s must hold %s", c->routine, x->name,
                     x->role == PIVOTS ? "integers" : "real numbers");
        c->failed = true;
    } else if (x->type != type || !x->usable) {
        attach(c, x, framework_convert(c->framework, x, type), kind_of(x));
    }
}

/* Batch shapes are aligned at their ends, from which `axis` counts. */
static int64_t size_from_end(const operand *x, int axis)
{
    return axis <= x->batch_rank ? x->shape[x->batch_rank - axis] : 1;
}

static void broadcast(call *c, int axis)
{
    const operand *longest = c->operands;
    for (const operand *x = c->operands + 1; x < c->operands + c->input_count; x++) {
        const int64_t size = size_from_end(x, axis);
        if (size_from_end(longest, axis) == 1)
            longest = x;
        require_shape(c, size == 1 || size == size_from_end(longest, axis), x, longest);
    }
    c->shape[c->rank - axis] = size_from_end(longest, axis);
}

void settle(call *c)
{
    c->type = common_type(c);
    for (int i = 0; i < c->input_count && !c->failed; i++) {
        convert(c, &c->operands[i]);
        if (c->operands[i].batch_rank > c->rank)
            c->rank = c->operands[i].batch_rank;
    }
    for (int axis = 1; axis <= c->rank && !c->failed; axis++)
        broadcast(c, axis);
}

void require_shape(call *c, bool fits, const operand *x, const operand *y)
{
    if (fits || c->failed)
        return;
    c->failed = true;
    const bool like_vectors = kind_of(x) == MATRIX && x->rank == y->rank - 1;
    PyObject *first = shape_tuple(x->shape, x->rank);
    PyObject *second = first ? shape_tuple(y->shape, y->rank) : NULL;
    if (second && x == y)
        PyErr_Format(PyExc_ValueError, "shoal.%s: %s has shape %R, but its matrices must be square",
                     c->routine, x->name, first);
    else if (second)
        PyErr_Format(PyExc_ValueError, "shoal.%s: %s has shape %R, which does not fit %s, %R%s",
                     c->routine, x->name, first, y->name, second,
                     like_vectors ? "; a batch of vectors needs a last axis of 1" : "");
    Py_XDECREF(first);
    Py_XDECREF(second);
}
