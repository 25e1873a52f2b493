#define INSTANCE instance_s512
#define REAL_BITS 32
#define PARTS 1
#define VECTOR_BITS 512
#include "kernels/cpu/instances/instance.h"
