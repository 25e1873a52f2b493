#define LEAVES ldl_s
#define REAL float
#define PARTS 1
#include "kernels/cpu/ldl/leaves.h"
