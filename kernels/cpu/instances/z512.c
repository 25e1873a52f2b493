#define INSTANCE instance_z512
#define REAL_BITS 64
#define PARTS 2
#define VECTOR_BITS 512
#include "kernels/cpu/instances/instance.h"
