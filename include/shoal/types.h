/* Statuses, element types, scalars and the options of LAPACK and BLAS. */
#ifndef SHOAL_TYPES_H
#define SHOAL_TYPES_H

#ifdef __cplusplus
#define SHOAL_API extern "C" __attribute__((visibility("default")))
#else
#define SHOAL_API __attribute__((visibility("default")))
#endif

typedef enum {
    SHOAL_OK,
    SHOAL_INVALID_ARGUMENT,
    SHOAL_OUT_OF_MEMORY,
    SHOAL_MEMBER_FAILED, /* from shoal_queue_sync: a member failed in a call without `info` */
    SHOAL_DEVICE_ERROR,  /* CUDA reported an error */
    SHOAL_NOT_BUILT,     /* this library was built without the CUDA back end */
    SHOAL_NO_DRIVER,     /* the CUDA driver is missing or too old */
    SHOAL_NO_DEVICE,     /* there is no GPU that this library has kernels for */
    SHOAL_UNSUPPORTED    /* the tuning file is for another device */
} shoal_status;

/* A sentence that explains a status. The string is static. */
SHOAL_API const char *shoal_status_string(shoal_status status);

/* Complex elements are a real part followed by an imaginary one, aligned like one part. */
typedef enum {
    SHOAL_S = 1, /* float */
    SHOAL_D,     /* double */
    SHOAL_C,     /* float complex */
    SHOAL_Z,     /* double complex */
    SHOAL_INT    /* int */
} shoal_type;

/* An `alpha` or a `beta`. With real operands its imaginary part must be 0. */
typedef struct {
    double re, im;
} shoal_scalar;

SHOAL_API shoal_scalar shoal_real(double x);
SHOAL_API shoal_scalar shoal_complex(double re, double im);

/* The values are those of CBLAS and MAGMA. For real types SHOAL_CONJ_TRANS is SHOAL_TRANS. */
typedef enum { SHOAL_NO_TRANS = 111, SHOAL_TRANS, SHOAL_CONJ_TRANS } shoal_trans;
typedef enum { SHOAL_UPPER = 121, SHOAL_LOWER, SHOAL_FULL } shoal_uplo;
typedef enum { SHOAL_NON_UNIT = 131, SHOAL_UNIT } shoal_diag;
typedef enum { SHOAL_LEFT = 141, SHOAL_RIGHT } shoal_side;

#endif
