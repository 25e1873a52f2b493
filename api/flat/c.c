#define FLAT(name) shoal_c##name
#define HERK(form) shoal_cherk_##form
#define UNMQR(form) shoal_cunmqr_##form
#define TYPE SHOAL_C
typedef float _Complex element;
typedef float part;
#include "api/flat/batched.h"
#include "api/flat/householder.h"
#include "api/flat/vbatched.h"
