/* What a consumer reads of DLPack's ABI, version 1. */
#ifndef PYTHON_NATIVE_DLPACK_H
#define PYTHON_NATIVE_DLPACK_H

#include <stdint.h>

enum { DL_CPU = 1, DL_CUDA = 2, DL_PINNED = 3, DL_MANAGED = 13 };
enum { DL_INT = 0, DL_UNSIGNED = 1, DL_FLOAT = 2, DL_COMPLEX = 5, DL_BOOL = 6 };
enum { DL_READ_ONLY = 1 };

/* A capsule named "dltensor" starts with this. */
typedef struct {
    void *data;
    int32_t device_kind, device;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL for C's order */
    uint64_t byte_offset;
} dl_tensor;

/* One named "dltensor_versioned" holds this. */
typedef struct {
    uint32_t major, minor;
    void *owner;
    void (*release)(void *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned;

#endif
