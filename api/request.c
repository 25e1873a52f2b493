/* The checks on a call's arguments. */
#include "api/request.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdalign.h>

request request_for(shoal_queue *queue, const char *routine)
{
    return (request){.queue = queue, .outcome = outcome_of(queue, routine)};
}

static const char *type_name(shoal_type type)
{
    static const char *const names[] = {"none",    "SHOAL_S", "SHOAL_D",
                                        "SHOAL_C", "SHOAL_Z", "SHOAL_INT"};
    return (unsigned)type <= SHOAL_INT ? names[type] : "unknown";
}

static bool runs(const request *r)
{
    return r->outcome.status == SHOAL_OK && r->count > 0 && !r->queue->query;
}

static void check_address(request *r, const char *name, const char *what, const void *address,
                          size_t alignment)
{
    if (!address || !runs(r))
        return;
    const device *d = r->queue->device;
    REQUIRE(r, (uintptr_t)address % alignment == 0, "%s%s (%p) is not aligned to %zu bytes", name,
            what, address, alignment);
    REQUIRE(r, d->backend->reaches(d, address), "%s%s (%p) is not memory that the %s can reach",
            name, what, address, d->name);
}

void check_array(request *r, const char *name, const void *array, size_t alignment)
{
    check_address(r, name, "", array, alignment);
}

static void check_addresses(request *r, const char *name, const shoal_batch *A)
{
    const bool empty = A->m == 0 || A->n == 0;
    if (A->form == SHOAL_STRIDED && !empty)
        check_address(r, name, "'s data", A->data, (size_t)element_size(real_type(A->type)));
    if (A->form != SHOAL_STRIDED)
        check_address(r, name, "'s array of pointers", A->data, alignof(void *));
    check_address(r, name, "'s array m", A->rows, alignof(int));
    check_address(r, name, "'s array n", A->columns, alignof(int));
    check_address(r, name, "'s array ld", A->ld, alignof(int));
    REQUIRE(r, A->data || empty || !runs(r), "%s's data is NULL", name);
}

/* Catches the usual ways for a strided output to overlap itself: two steps of one length, or a step
 * shorter than the run of elements that a step of 1 makes. */
static void check_distinct(request *r, const char *name, const shoal_batch *A)
{
    if (A->form != SHOAL_STRIDED || A->m == 0 || A->n == 0 || A->count == 0)
        return;
    static const char *const axes[] = {"row", "column", "member"};
    const int64_t strides[] = {A->row_stride, A->column_stride, A->member_stride};
    const int sizes[] = {A->transposed ? A->n : A->m, A->transposed ? A->m : A->n, A->count};
    for (int i = 0; i < 3; i++) {
        const int64_t step = imaxabs(strides[i]);
        bool overlaps = step == 0;
        for (int j = 0; j < 3; j++) {
            const int64_t other = imaxabs(strides[j]);
            overlaps |= j != i && other > 0 && step % other == 0 && step / other < sizes[j];
        }
        REQUIRE(r, sizes[i] == 1 || !overlaps,
                "%s is written, but its %s stride (%" PRId64 ") makes elements overlap", name,
                axes[i], strides[i]);
    }
}

/* Sizes that the host knows must agree with those of the operands so far, itself included. */
static void check_size(request *r, dimension d, int size)
{
    const int last = r->job.operand_count - 1;
    const shoal_batch *A = &r->job.operands[last].batch;
    REQUIRE(r, d != DIM_ONE || size == 1, "%s has %d columns, but must have 1", r->names[last],
            size);
    for (int i = 0; i <= last; i++) {
        const operand *o = &r->job.operands[i];
        const shoal_batch *B = &o->batch;
        if (has_variable_sizes(o) ||
            ((o->rows != d || B->m == size) && (o->columns != d || B->n == size)))
            continue;
        REQUIRE(r, i != last, "%s is %d x %d, but must be square", r->names[i], A->m, A->n);
        REQUIRE(r, false, "%s is %d x %d as it is used, which does not fit %s, %d x %d",
                r->names[last], A->m, A->n, r->names[i], B->m, B->n);
    }
}

void check_batch(request *r, const char *name, const shoal_batch *batch, unsigned use)
{
    if (batch->form == SHOAL_ABSENT) {
        REQUIRE(r, use & OPTIONAL, "%s is shoal_none(), but is not optional", name);
        return;
    }
    REQUIRE(r, !batch->fault, "%s has %s (%" PRId64 ")", name, batch->fault, batch->fault_value);
    if (r->outcome.status != SHOAL_OK)
        return;
    const shoal_type type = use & INTEGER ? SHOAL_INT : use & REAL ? real_type(r->type) : r->type;
    REQUIRE(r, r->type != SHOAL_INT || use & ANY_TYPE,
            "%s has type SHOAL_INT, but must be real or complex", name);
    REQUIRE(r, batch->type == type, "%s has type %s, but must have %s", name,
            type_name(batch->type), type_name(type));
    if (use & WRITTEN)
        check_distinct(r, name, batch);
    check_addresses(r, name, batch);
}

static void require_rows(request *r, const char *name, const shoal_batch *A, int needed)
{
    REQUIRE(r,
            A->m >= needed || A->form == SHOAL_VARIABLE || has_variable_sizes(&r->job.operands[0]),
            "%s has %d rows, but must have at least %d", name, A->m, needed);
}

void check_rows(request *r, int needed)
{
    const int last = r->job.operand_count - 1;
    if (r->outcome.status == SHOAL_OK)
        require_rows(r, r->names[last], &r->job.operands[last].batch, needed);
}

/* Pivots may be more than are needed, and are clipped. */
static void check_pivots(request *r, const char *name, shoal_batch *ipiv)
{
    const int needed = job_pivots(&r->job);
    require_rows(r, name, ipiv, needed);
    ipiv->m = smaller(ipiv->m, needed);
}

void bind_operand(request *r, view *v, const char *name, int argument, shoal_batch batch,
                  dimension rows, dimension columns, unsigned use)
{
    const int i = r->job.operand_count;
    if (i == 0) {
        r->type = batch.type;
        r->count = batch.count;
    }
    check_batch(r, name, &batch, use);
    if (batch.form == SHOAL_ABSENT || r->outcome.status != SHOAL_OK)
        return;
    REQUIRE(r, batch.count == r->count, "%s has a count of %d, but %s has %d", name, batch.count,
            r->names[0], r->count);
    if (rows == DIM_PIVOTS)
        check_pivots(r, name, &batch);
    r->job.operands[i] = (operand){batch, rows, columns, argument, (use & CUT) != 0};
    r->job.views[i] = v;
    r->names[i] = name;
    r->job.operand_count++;
    if (!has_variable_sizes(&r->job.operands[i])) {
        check_size(r, rows, batch.m);
        check_size(r, columns, batch.n);
    }
}

void check_triangle(request *r, shoal_uplo uplo)
{
    REQUIRE(r, uplo == SHOAL_LOWER || uplo == SHOAL_UPPER,
            "uplo is %d, but must be SHOAL_LOWER or SHOAL_UPPER", (int)uplo);
}

void check_part(request *r, shoal_uplo uplo)
{
    REQUIRE(r, uplo == SHOAL_LOWER || uplo == SHOAL_UPPER || uplo == SHOAL_FULL,
            "uplo is %d, but must be SHOAL_LOWER, SHOAL_UPPER or SHOAL_FULL", (int)uplo);
}

void check_real(request *r, const char *name, shoal_scalar x)
{
    REQUIRE(r, x.im == 0, "%s has an imaginary part (%g), but must be real", name, x.im);
}

static double rounded(const request *r, double x)
{
    return real_type(r->type) == SHOAL_S ? (float)x : x;
}

shoal_scalar checked_scalar(request *r, const char *name, shoal_scalar x)
{
    if (!is_complex(r->type))
        check_real(r, name, x);
    return shoal_complex(rounded(r, x.re), rounded(r, x.im));
}

double checked_magnitude(request *r, const char *name, double x)
{
    REQUIRE(r, x >= 0 && isfinite(rounded(r, x)),
            "%s is %g, but must be at least 0, and finite in the operands' precision", name, x);
    return rounded(r, x);
}

shoal_batch adjoint_of(shoal_batch A)
{
    return shoal_conjugate(shoal_transpose(A));
}

static void check_trans(request *r, const char *name, shoal_trans trans)
{
    REQUIRE(r, trans == SHOAL_NO_TRANS || trans == SHOAL_TRANS || trans == SHOAL_CONJ_TRANS,
            "%s is %d, but must be SHOAL_NO_TRANS, SHOAL_TRANS or SHOAL_CONJ_TRANS", name,
            (int)trans);
}

shoal_batch transformed(request *r, const char *name, shoal_trans trans, shoal_batch A)
{
    check_trans(r, name, trans);
    return trans == SHOAL_NO_TRANS ? A : trans == SHOAL_TRANS ? shoal_transpose(A) : adjoint_of(A);
}

shoal_batch as_lower(request *r, shoal_uplo uplo, shoal_batch A)
{
    check_triangle(r, uplo);
    return uplo == SHOAL_UPPER ? adjoint_of(A) : A;
}

bool is_right(request *r, shoal_side side)
{
    REQUIRE(r, side == SHOAL_LEFT || side == SHOAL_RIGHT,
            "side is %d, but must be SHOAL_LEFT or SHOAL_RIGHT", (int)side);
    return side == SHOAL_RIGHT;
}

bool is_adjoint(request *r, shoal_trans trans, shoal_type type)
{
    check_trans(r, "trans", trans);
    REQUIRE(r, trans != SHOAL_TRANS || !is_complex(type),
            "trans is SHOAL_TRANS, but complex types take SHOAL_NO_TRANS or SHOAL_CONJ_TRANS");
    return trans != SHOAL_NO_TRANS;
}

bool is_unit(request *r, shoal_diag diag)
{
    REQUIRE(r, diag == SHOAL_NON_UNIT || diag == SHOAL_UNIT,
            "diag is %d, but must be SHOAL_UNIT or SHOAL_NON_UNIT", (int)diag);
    return diag == SHOAL_UNIT;
}

/* Operands may not overlap in any other way, so their sizes need no comparing. */
bool is_same_batch(const shoal_batch *A, const shoal_batch *B)
{
    return A->data == B->data && A->form == B->form && A->first_row == B->first_row &&
           A->first_column == B->first_column;
}

double checked_floor(request *r, const shoal_pivot_floor *pivot_floor)
{
    if (!pivot_floor)
        return 0;
    r->replaced = pivot_floor->replaced;
    return checked_magnitude(r, "the floor's magnitude", pivot_floor->magnitude);
}

void report_failures(request *r, int *info)
{
    r->info = info;
    r->factors = true;
}

void report_factorization(request *r, factorization *t, int first_column, int *info)
{
    const int last = INT_MAX - smaller(r->job.operands[0].batch.m, r->job.operands[0].batch.n);
    REQUIRE(r, first_column >= 0 && first_column <= last,
            "first_column is %d, but must be from 0 to %d", first_column, last);
    t->first_column = first_column;
    report_failures(r, info);
    r->continues = first_column > 0;
}
