/* An array as a batch: its last one or two axes are a member, and the others count members. */
#ifndef PYTHON_NATIVE_OPERAND_H
#define PYTHON_NATIVE_OPERAND_H

#define Py_LIMITED_API 0x030A0000 /* one build serves every Python from 3.10 on */
#include <Python.h>

#include <shoal.h>

enum { MAX_RANK = 64 }; /* NumPy's limit */
enum { HOST = -1 };     /* other devices are CUDA's ordinals */

/* The rank of a member. Right-hand sides are one vector if the whole array has one axis. */
typedef enum { RIGHT_HAND_SIDES = -1, SCALAR, VECTOR, MATRIX } member_kind;

/* Weights have the real type of the others, and pivots are integers. */
typedef enum { NUMBERS, WEIGHTS, PIVOTS } operand_role;

typedef struct operand {
    const char *name;
    operand_role role;
    PyObject *handle; /* a Handle of _frameworks.py; NULL for a temporary on the host */
    char *data;
    int device;
    shoal_type type; /* for every kind of integer, SHOAL_INT */
    bool usable;     /* the library can read the elements where and as they are */
    bool writable, conjugated;
    int rank, batch_rank;
    int m, n;
    int64_t row_stride, column_stride;

    bool temporary;               /* it has room for one piece, and no batch axes */
    const struct operand *source; /* NULL, or what each piece starts as a copy of */
    int64_t member_stride;        /* within a piece */
    shoal_batch batch;            /* the current piece */

    /* The first `rank` are set. An axis of one element has stride 0, and so broadcasts. */
    int64_t shape[MAX_RANK], strides[MAX_RANK];
} operand;

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline bool is_complex(shoal_type type)
{
    return type == SHOAL_C || type == SHOAL_Z;
}

static inline shoal_type real_type(shoal_type type)
{
    return type == SHOAL_C ? SHOAL_S : type == SHOAL_Z ? SHOAL_D : type;
}

static inline int element_size(shoal_type type)
{
    return (real_type(type) == SHOAL_D ? 8 : 4) * (is_complex(type) ? 2 : 1);
}

static inline member_kind kind_of(const operand *x)
{
    return (member_kind)(x->rank - x->batch_rank);
}

/* Borrowed. */
static inline PyObject *array_of(const operand *x)
{
    return PyTuple_GetItem(x->handle, 0);
}

/* Fills in an operand from its handle. Returns false, with an exception set, if it is no batch. */
bool describe(operand *x, member_kind kind, const char *routine);

/* Whether two of its elements, or an element of each, may be at one address. */
bool overlaps_itself(const operand *x);
bool overlap(const operand *x, const operand *y);

PyObject *shape_tuple(const int64_t *shape, int rank);

#endif
