#define FLAT(name) shoal_d##name
#define HERK(form) shoal_dsyrk_##form
#define UNMQR(form) shoal_dormqr_##form
#define TYPE SHOAL_D
typedef double element;
typedef double part;
#include "api/flat/batched.h"
#include "api/flat/householder.h"
#include "api/flat/vbatched.h"
