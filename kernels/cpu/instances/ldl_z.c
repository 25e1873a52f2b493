#define LEAVES ldl_z
#define REAL double
#define PARTS 2
#include "kernels/cpu/ldl/leaves.h"
