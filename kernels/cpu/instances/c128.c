#define INSTANCE instance_c128
#define REAL_BITS 32
#define PARTS 2
#define VECTOR_BITS 128
#include "kernels/cpu/instances/instance.h"
