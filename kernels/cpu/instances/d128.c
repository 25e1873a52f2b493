#define INSTANCE instance_d128
#define REAL_BITS 64
#define PARTS 1
#define VECTOR_BITS 128
#include "kernels/cpu/instances/instance.h"
