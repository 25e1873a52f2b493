/* Shoal factors and solves many small matrices at once, on an NVIDIA GPU or on the CPU.
 *
 * Every routine takes a queue, then the arguments of its LAPACK or BLAS namesake in their usual
 * order, with each matrix's pointer and sizes folded into a shoal_batch. These rules hold for all:
 *
 * - The matrices of a call have one type and one count, and an output overlaps no other operand.
 * - A bad argument returns SHOAL_INVALID_ARGUMENT with no operand changed; shoal_queue_error
 *   names it.
 * - `info` is one int a member, in memory that the queue's device reaches. It becomes 0 for
 *   success; j > 0 when the member failed at column j; or -i when the member was skipped because
 *   its sizes in the variable batch that is argument i (the queue being 0) are wrong.
 * - A member that fails keeps its right-hand sides, and changes no bit of another's result.
 * - Where `info` is NULL, or a routine has none, the next shoal_queue_sync reports the failures.
 * - On a GPU a call only enqueues work on the queue's stream, and can be captured in a graph. */
#ifndef SHOAL_H
#define SHOAL_H

#include <shoal/assembly.h>
#include <shoal/batch.h>
#include <shoal/blas.h>
#include <shoal/cholesky.h>
#include <shoal/covariance.h>
#include <shoal/eigen.h>
#include <shoal/front.h>
#include <shoal/householder.h>
#include <shoal/indefinite.h>
#include <shoal/inverse.h>
#include <shoal/lu.h>
#include <shoal/queue.h>
#include <shoal/types.h>
#include <shoal/version.h>

#endif
