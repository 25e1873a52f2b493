#define LEAVES ldl_c
#define REAL float
#define PARTS 2
#include "kernels/cpu/ldl/leaves.h"
