#define INSTANCE instance_z128
#define REAL_BITS 64
#define PARTS 2
#define VECTOR_BITS 128
#include "kernels/cpu/instances/instance.h"
