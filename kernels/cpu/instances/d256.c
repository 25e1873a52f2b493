#define INSTANCE instance_d256
#define REAL_BITS 64
#define PARTS 1
#define VECTOR_BITS 256
#include "kernels/cpu/instances/instance.h"
