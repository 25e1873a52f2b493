#define INSTANCE instance_s128
#define REAL_BITS 32
#define PARTS 1
#define VECTOR_BITS 128
#include "kernels/cpu/instances/instance.h"
