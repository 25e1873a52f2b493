#define INSTANCE instance_d512
#define REAL_BITS 64
#define PARTS 1
#define VECTOR_BITS 512
#include "kernels/cpu/instances/instance.h"
