#define INSTANCE instance_c256
#define REAL_BITS 32
#define PARTS 2
#define VECTOR_BITS 256
#include "kernels/cpu/instances/instance.h"
