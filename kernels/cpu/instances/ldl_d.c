#define LEAVES ldl_d
#define REAL double
#define PARTS 1
#include "kernels/cpu/ldl/leaves.h"
