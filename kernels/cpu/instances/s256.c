#define INSTANCE instance_s256
#define REAL_BITS 32
#define PARTS 1
#define VECTOR_BITS 256
#include "kernels/cpu/instances/instance.h"
