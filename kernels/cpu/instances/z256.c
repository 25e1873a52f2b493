#define INSTANCE instance_z256
#define REAL_BITS 64
#define PARTS 2
#define VECTOR_BITS 256
#include "kernels/cpu/instances/instance.h"
