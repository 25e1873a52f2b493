/* Typed calls with the arguments of MAGMA's batched routines, for programs that are ported from it.
 * docs/porting.md lists their names, and how they differ from MAGMA's.
 *
 * shoal/flat/calls.h declares them once for the four precisions: SHOAL_FLAT(potrf_batched) stands
 * for shoal_spotrf_batched, shoal_dpotrf_batched, shoal_cpotrf_batched and shoal_zpotrf_batched.
 * Each has the contract of the routine that it calls, here shoal_potrf. Error messages, and a
 * negative `info`, speak of that routine's arguments. Matrices are column-major, and all arrays
 * live on the queue's device. */
#ifndef SHOAL_FLAT_H
#define SHOAL_FLAT_H

#include <shoal.h>

/* To use other complex types, such as cuFloatComplex and cuDoubleComplex, define both names before
 * including this header. Each must be a real part followed by an imaginary one. */
#if !defined SHOAL_FLOAT_COMPLEX && defined __cplusplus
#include <complex>
#define SHOAL_FLOAT_COMPLEX std::complex<float>
#define SHOAL_DOUBLE_COMPLEX std::complex<double>
#elif !defined SHOAL_FLOAT_COMPLEX
#define SHOAL_FLOAT_COMPLEX float _Complex
#define SHOAL_DOUBLE_COMPLEX double _Complex
#endif

/* Arrays of pointers to what is written, and to what is only read. The latter take both T ** and
 * const T **, which in C no typed parameter does. */
#define SHOAL_OUTPUTS SHOAL_ELEMENT *const *
#ifdef __cplusplus
#define SHOAL_INPUTS const SHOAL_ELEMENT *const *
#else
#define SHOAL_INPUTS const void *
#endif

#define SHOAL_FLAT(name) shoal_s##name
#define SHOAL_HERK(form) shoal_ssyrk_##form
#define SHOAL_UNMQR(form) shoal_sormqr_##form
#define SHOAL_ELEMENT float
#define SHOAL_PART float
#include <shoal/flat/calls.h>

#define SHOAL_FLAT(name) shoal_d##name
#define SHOAL_HERK(form) shoal_dsyrk_##form
#define SHOAL_UNMQR(form) shoal_dormqr_##form
#define SHOAL_ELEMENT double
#define SHOAL_PART double
#include <shoal/flat/calls.h>

#define SHOAL_FLAT(name) shoal_c##name
#define SHOAL_HERK(form) shoal_cherk_##form
#define SHOAL_UNMQR(form) shoal_cunmqr_##form
#define SHOAL_ELEMENT SHOAL_FLOAT_COMPLEX
#define SHOAL_PART float
#include <shoal/flat/calls.h>

#define SHOAL_FLAT(name) shoal_z##name
#define SHOAL_HERK(form) shoal_zherk_##form
#define SHOAL_UNMQR(form) shoal_zunmqr_##form
#define SHOAL_ELEMENT SHOAL_DOUBLE_COMPLEX
#define SHOAL_PART double
#include <shoal/flat/calls.h>

#undef SHOAL_INPUTS
#undef SHOAL_OUTPUTS

/* set_pointer and displace_pointers, for pivots. */
SHOAL_API shoal_status shoal_iset_pointer(int **out, int *A, int lda, int row, int column,
                                          int stride, int count, shoal_queue *queue);
SHOAL_API shoal_status shoal_idisplace_pointers(int **out, int *const *A, int lda, int row,
                                                int column, int count, shoal_queue *queue);

#endif
