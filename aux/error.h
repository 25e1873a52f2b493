/* Errors are values: a status and a message, kept by the queue. */
#ifndef AUX_ERROR_H
#define AUX_ERROR_H

#include "aux/portable.h"

#include <shoal/types.h>

/* The outcome of one public call. Its first error stays, and later ones are dropped, so a sequence
 * of steps need only look at the end. */
typedef struct {
    const char *routine;
    shoal_status status;
    char *message; /* MESSAGE_SIZE bytes, written only on an error */
} outcome;

enum { MESSAGE_SIZE = 320 };

/* Records an error, its message prefixed with the routine's name. Returns the outcome's status. */
C_LINKAGE shoal_status fail(outcome *o, shoal_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
