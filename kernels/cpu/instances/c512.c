#define INSTANCE instance_c512
#define REAL_BITS 32
#define PARTS 2
#define VECTOR_BITS 512
#include "kernels/cpu/instances/instance.h"
