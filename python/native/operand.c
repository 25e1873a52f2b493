/* From a DLPack capsule to an operand. The capsule is only read, and so stays its producer's. */
#include "python/native/operand.h"

#include "python/native/dlpack.h"

#include <inttypes.h>

static const dl_tensor *open_capsule(operand *x)
{
    PyObject *capsule = PyTuple_GetItem(x->handle, 1);
    x->conjugated = PyTuple_GetItem(x->handle, 2) == Py_True;
    x->writable = true;
    if (!PyCapsule_IsValid(capsule, "dltensor_versioned"))
        return PyCapsule_GetPointer(capsule, "dltensor");
    const dl_versioned *exported = PyCapsule_GetPointer(capsule, "dltensor_versioned");
    x->writable = !(exported->flags & DL_READ_ONLY);
    return &exported->tensor;
}

static bool read_type(operand *x, const dl_tensor *t)
{
    if (t->code == DL_FLOAT && (t->bits == 32 || t->bits == 64))
        x->type = t->bits == 32 ? SHOAL_S : SHOAL_D;
    else if (t->code == DL_COMPLEX && (t->bits == 64 || t->bits == 128))
        x->type = t->bits == 64 ? SHOAL_C : SHOAL_Z;
    else if (t->code == DL_INT || t->code == DL_UNSIGNED || t->code == DL_BOOL)
        x->type = SHOAL_INT;
    else
        return false;
    x->usable = t->bits == 8 * element_size(x->type) &&
                (uintptr_t)x->data % (uintptr_t)element_size(real_type(x->type)) == 0;
    return true;
}

static bool read_device(operand *x, const dl_tensor *t)
{
    x->device = t->device_kind == DL_CUDA || t->device_kind == DL_MANAGED ? t->device : HOST;
    return x->device != HOST || t->device_kind == DL_CPU || t->device_kind == DL_PINNED;
}

/* CuPy divides a stride in bytes by the element's size as unsigned numbers. Multiplying likewise
 * brings a negative one back, and changes no other. */
static int64_t signed_stride(int64_t stride, int size)
{
    return (int64_t)((uint64_t)stride * (uint64_t)size) / size;
}

static void read_axes(operand *x, const dl_tensor *t)
{
    uint64_t packed = 1;
    for (int i = x->rank - 1; i >= 0; i--) {
        const int64_t stride = t->strides ? t->strides[i] : (int64_t)packed;
        x->shape[i] = t->shape[i];
        x->strides[i] = t->shape[i] > 1 ? signed_stride(stride, element_size(x->type)) : 0;
        packed *= (uint64_t)t->shape[i];
    }
}

/* A lone row or column gets the stride that it has in shoal_row_major. */
static bool read_member(operand *x)
{
    const int64_t m = kind_of(x) >= VECTOR ? x->shape[x->batch_rank] : 1;
    const int64_t n = kind_of(x) == MATRIX ? x->shape[x->batch_rank + 1] : 1;
    x->m = (int)m;
    x->n = (int)n;
    x->row_stride = m > 1 ? x->strides[x->batch_rank] : n;
    x->column_stride = n > 1 ? x->strides[x->batch_rank + 1] : 1;
    return m <= INT_MAX && n <= INT_MAX;
}

static bool refuse(PyObject *error, const char *routine, const operand *x, const char *fault)
{
    PyErr_Format(error, "shoal.%s: %s %s", routine, x->name, fault);
    return false;
}

bool describe(operand *x, member_kind kind, const char *routine)
{
    const dl_tensor *t = open_capsule(x);
    if (!t)
        return false;
    x->data = t->data ? (char *)t->data + t->byte_offset : NULL;
    x->rank = t->rank;
    x->batch_rank = x->rank - (kind != RIGHT_HAND_SIDES ? kind : x->rank > 1 ? MATRIX : VECTOR);
    if (!read_type(x, t))
        return refuse(PyExc_TypeError, routine, x,
                      "must hold integers, or numbers in single or double precision");
    if (!read_device(x, t))
        return refuse(PyExc_ValueError, routine, x, "must be on the CPU or on a CUDA device");
    if (x->batch_rank < 0)
        return refuse(PyExc_ValueError, routine, x,
                      kind == MATRIX ? "must have at least two axes" : "must have an axis");
    if (x->rank > MAX_RANK)
        return refuse(PyExc_ValueError, routine, x, "has more than 64 axes");
    read_axes(x, t);
    return read_member(x) ||
           refuse(PyExc_ValueError, routine, x, "has more than 2^31 - 1 rows or columns");
}

static int64_t reach(const operand *x, int axis)
{
    return (x->shape[axis] - 1) * x->strides[axis];
}

/* No overlap is possible if each step is longer than all the shorter ones reach together. */
bool overlaps_itself(const operand *x)
{
    for (int i = 0; i < x->rank; i++) {
        int64_t within = 0;
        for (int j = 0; j < x->rank; j++)
            if (j != i && imaxabs(x->strides[j]) <= imaxabs(x->strides[i]))
                within += imaxabs(reach(x, j));
        if (x->shape[i] > 1 && imaxabs(x->strides[i]) <= within)
            return true;
    }
    return false;
}

typedef struct {
    intptr_t first, end;
} extent;

static extent extent_of(const operand *x)
{
    const int size = element_size(x->type);
    extent e = {(intptr_t)x->data, (intptr_t)x->data + size};
    for (int i = 0; i < x->rank; i++)
        *(x->strides[i] < 0 ? &e.first : &e.end) += reach(x, i) * size;
    return e;
}

bool overlap(const operand *x, const operand *y)
{
    const extent a = extent_of(x), b = extent_of(y);
    return a.first < b.end && b.first < a.end;
}

PyObject *shape_tuple(const int64_t *shape, int rank)
{
    PyObject *tuple = PyTuple_New(rank);
    for (int i = 0; tuple && i < rank; i++) {
        PyObject *size = PyLong_FromLongLong(shape[i]);
        if (!size || PyTuple_SetItem(tuple, i, size) != 0)
            Py_CLEAR(tuple);
    }
    return tuple;
}
