/* All that the bench knows about a routine is one entry of a table in routines/. */
#ifndef BENCH_ROUTINES_H
#define BENCH_ROUTINES_H

#include "aux/tuning.h"

#include <shoal.h>

enum {
    VARIANT_UPPER = 1 << 0,
    VARIANT_TRANS = 1 << 1,
    VARIANT_RIGHT = 1 << 2,
    VARIANT_WEIGHTS = 1 << 3,
    VARIANT_ROW_MAJOR = 1 << 4,
    VARIANT_POINTERS = 1 << 5,
    VARIANT_PADDED = 1 << 6,
    VARIANT_BACKWARD = 1 << 7,
    VARIANT_ROWWISE = 1 << 8,
    LAYOUT_VARIANTS = VARIANT_ROW_MAJOR | VARIANT_POINTERS | VARIANT_PADDED, /* suit any routine */
    WITH_PEER = 1 << 9 /* not a variant, but like one it may call for an operand */
};

typedef struct {
    int m, n, k, nrhs; /* a front has k pivots */
} shape;

typedef enum {
    AXIS_ONE,
    AXIS_M,
    AXIS_N,
    AXIS_K,
    AXIS_NRHS,
    AXIS_MIN_MN,
    AXIS_MAX_MN,
    AXIS_M_LESS_ONE
} axis;

typedef enum { UNUSED, INPUT, OUTPUT, IN_PLACE } data_flow;

typedef enum {
    RANDOM,          /* uniform in (-1, 1) */
    HERMITIAN,       /* the same, and so indefinite */
    SYMMETRIC,       /* the same, without conjugation */
    DOMINANT,        /* Hermitian, with a diagonal of 1.5 n + 1 */
    LU_FACTORS,      /* the same, but divided by that number under the diagonal */
    WEIGHTS,         /* real, uniform in (0, 1) */
    LOADING,         /* DIAGONAL_LOADING times the identity */
    EXCHANGES,       /* integers: for each row, itself or a later one */
    BLOCK_EXCHANGES, /* the same as hetrf has them, for blocks of order 1 and 2 in turn */

    /* These are derived from a whole member. */
    TAUS,        /* make the reflectors of operand 0 unitary */
    BLOCK_FACTOR /* the T of those reflectors */
} filling;

#define DIAGONAL_LOADING 1.0
#define LASET_OFF_DIAGONAL 2.0
#define LASET_DIAGONAL 3.0

/* The part that an operand plays in the plain case of a routine. */
typedef struct {
    axis rows, columns;
    data_flow flow;
    filling filling;
    bool triangular;      /* only one triangle is read or written */
    bool overwritten;     /* but all of it is written */
    bool without_schur;   /* of a front, the block F22 is not read */
    unsigned adjoint_in;  /* this variant stores the adjoint */
    unsigned reversed_in; /* this one stores the rows and the columns from last to first */
    unsigned only_in;     /* if not 0, the operand exists only in this variant */
    bool spoiled_by_peer; /* an input that has to be restored even so */
} role;

/* Pivots are always operand IPIV, so a routine shares its code with its twin that has none. */
enum { IPIV = 2, TAU = 2, MAX_ROLES = 4 };

/* The options of LAPACK that a set of variants stands for. */
typedef struct {
    shoal_uplo uplo;
    shoal_trans trans;
    shoal_side side;
} call_options;

typedef struct {
    shoal_queue *queue;
    unsigned variants;
    call_options is;
    shoal_batch x[MAX_ROLES];
    const int *pivots; /* of each front; NULL for fixed sizes */
    int max_pivots;
    int *info;
} arguments;

struct peer_call;
struct sample;

typedef struct {
    const char *name;
    operation op; /* under which the tuning table knows it */
    role roles[MAX_ROLES];
    unsigned variants;
    unsigned implied; /* it is another routine in these variants */
    axis like_n;      /* it defaults to m, and in a variable batch is each member's order */
    bool has_info;
    bool of_fronts;
    bool of_reflectors; /* k counts them, and is at most m */
    bool peer_has_two_ways;
    bool unplanned;                /* it is always composed of other operations */
    problem (*table_sizes)(shape); /* NULL where plans.c tells them from the operation */
    double (*flops)(shape);        /* in real arithmetic */
    shoal_status (*call)(const arguments *);
    double (*error_ratio)(struct sample *); /* NULL: front_ratio */
    bool (*peer)(const struct peer_call *); /* NULL if no library has it */
} routine;

/* Places count from 0. After the last routine comes NULL. */
const routine *routine_at(int place);
int place_of_routine(const routine *r);

/* In any letter case. NULL if there is none. */
const routine *routine_named(const char *name);

bool has_axis(const routine *r, axis a);
bool follows_order(const routine *r, axis a);
int extent(shape s, axis a);
call_options options_of(unsigned variants);

/* In gemm, the variant `trans` transposes the left factor, and `right` the right one. */
shoal_trans right_factor_trans(call_options is);

/* The plain case applies the adjoint of Q, and so the variant `trans` applies Q itself. */
shoal_trans reflector_trans(call_options is);

#endif
