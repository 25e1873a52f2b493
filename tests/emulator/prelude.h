/* Goes before each .cu file, to make up for what nvcc does and g++ does not. */
#ifndef EMULATOR_PRELUDE_H
#define EMULATOR_PRELUDE_H

#include "cuda_runtime.h"

/* For the kernels alone, since <format> has an attribute of this name. */
#define __noinline__ // NOLINT(bugprone-reserved-identifier)

/* Only in C's structures does g++ let a field have the name of its type, as in `device *device`. */
extern "C" {
#include "kernels/backend.h"
}

#endif
