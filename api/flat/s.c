#define FLAT(name) shoal_s##name
#define HERK(form) shoal_ssyrk_##form
#define UNMQR(form) shoal_sormqr_##form
#define TYPE SHOAL_S
typedef float element;
typedef float part;
#include "api/flat/batched.h"
#include "api/flat/householder.h"
#include "api/flat/vbatched.h"
