/* A library for LD_PRELOAD that answers calls of Fortran's BLAS and LAPACK with Shoal.
 *
 * SHOAL_SHIM_ROUTINES  the names to answer, as "dgetrf dgetrs"; all others go on to Netlib
 * SHOAL_SHIM_SEED      if set, random tuning rules are drawn from this seed, every few calls
 * SHOAL_TEST_BACKEND   cuda, or else the CPU
 *
 * At exit it prints a line for each of those names: "shim: NAME ANSWERED". */
#ifndef TESTS_LAPACK_SHIM_H
#define TESTS_LAPACK_SHIM_H

#include "aux/view.h"

#include <shoal.h>
#include <stdarg.h>

enum { MAX_ARRAYS = 5 };

/* The device's copy of a Fortran array. */
typedef struct {
    void *host, *device;
    size_t bytes;
    bool written;
} array_copy;

/* One Fortran call. One that is declined loses its queue, so that Shoal runs nothing, and Netlib
 * gets it as it came. Bind all arguments before reading `queue`. */
typedef struct {
    shoal_queue *queue;
    shoal_type type;
    int copy_count;
    array_copy copies[MAX_ARRAYS];
} fortran_call;

/* Declines a call that LAPACK does not allow. Whatever is not declined, Shoal has to accept. */
void require(fortran_call *c, bool allowed);

/* `first` plus the place of the letter among `letters`, in either case. */
int option(fortran_call *c, const char *letter, const char *letters, int first);
shoal_uplo uplo_of(fortran_call *c, const char *letter);
shoal_side side_of(fortran_call *c, const char *letter);
shoal_trans trans_of(fortran_call *c, const char *letter);
shoal_diag diag_of(fortran_call *c, const char *letter);

/* For the routines that take T only with real types, and C only with complex ones. */
shoal_trans adjoint_option(fortran_call *c, const char *letter);

shoal_scalar scalar_at(shoal_type type, const void *x);

/* Batches of one member on the device. A column has n elements. */
shoal_batch input(fortran_call *c, void *a, int m, int n, int ld);
shoal_batch output(fortran_call *c, void *a, int m, int n, int ld);
shoal_batch input_column(fortran_call *c, shoal_type type, void *x, int n);
shoal_batch output_column(fortran_call *c, shoal_type type, void *x, int n);
int *output_info(fortran_call *c, int *info);

/* Declines a query, and less than the `least` that LAPACK asks for. */
void workspace(fortran_call *c, void *work, int lwork, int least);

/* Fortran passes every argument by address, so a routine's are a struct of pointers. */
typedef shoal_status translation(fortran_call *c, const void *arguments);

typedef struct entry {
    const char *name;
    shoal_type type;
    translation *translate;
    int argument_count;

    /* From the first call on. */
    void (*netlib)(void *, ...);
    bool routed;
    long answered;
    struct entry *next;
} entry;

void enter(entry *e, void *first, va_list others);

#define ENTRY(symbol, element, routine, arguments)                                                 \
    SHOAL_API void symbol##_(void *first, ...)                                                     \
    {                                                                                              \
        static entry e = {.name = #symbol,                                                         \
                          .type = (element),                                                       \
                          .translate = (routine),                                                  \
                          .argument_count = sizeof(arguments) / sizeof(void *)};                   \
        va_list others;                                                                            \
        va_start(others, first);                                                                   \
        enter(&e, first, others);                                                                  \
        va_end(others);                                                                            \
    }

/* Defines the four symbols of a translation, which is named as for complex types. */
#define ROUTE(real_name, routine, arguments)                                                       \
    ENTRY(s##real_name, SHOAL_S, routine, arguments)                                               \
    ENTRY(d##real_name, SHOAL_D, routine, arguments)                                               \
    ENTRY(c##routine, SHOAL_C, routine, arguments)                                                 \
    ENTRY(z##routine, SHOAL_Z, routine, arguments)

#endif
