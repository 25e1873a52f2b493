#define FLAT(name) shoal_z##name
#define HERK(form) shoal_zherk_##form
#define UNMQR(form) shoal_zunmqr_##form
#define TYPE SHOAL_Z
typedef double _Complex element;
typedef double part;
#include "api/flat/batched.h"
#include "api/flat/householder.h"
#include "api/flat/vbatched.h"
