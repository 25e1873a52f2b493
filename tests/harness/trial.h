/* A trial is one call of a routine on one batch, with every choice that goes into it. A test draws
 * a trial at random, overrides what it cares about, and has it checked. Trials are numbered within
 * their test, and the number is the seed; SHOAL_TEST_TRIAL=number runs that one alone. */
#ifndef TESTS_HARNESS_TRIAL_H
#define TESTS_HARNESS_TRIAL_H

#include "api/queue.h"
#include "tests/harness/layout.h"

#include <criterion/criterion.h>

enum { UNSET = -77 }; /* what `info`, `replaced` and `ipiv` hold before a call */

/* A member's matrices: the routine's operands, and after them any notes that it keeps. */
enum { SLOTS = 7 };

typedef struct {
    int m, n; /* equal, unless the routine is RECTANGULAR; a front has n pivots and m other rows */
    int k, rhs;
} sizes;

/* One member of a trial's batch. */
typedef struct {
    matrix in[SLOTS], out[SLOTS];
    int info, replaced;
    int expected_info;
} sample;

/* What a routine's calls can differ in. */
enum {
    RECTANGULAR = 1 << 0,
    HAS_K = 1 << 1,
    HAS_RHS = 1 << 2, /* they are its last operand */
    HAS_INFO = 1 << 3,
    HAS_SIDE = 1 << 4,
    HAS_TRIANGLE = 1 << 5,
    HAS_PART = 1 << 6, /* a triangle, or SHOAL_FULL */
    HAS_TRANS = 1 << 7,
    HAS_TRANS_B = 1 << 8,
    HAS_DIAG = 1 << 9,
    HAS_ALPHA = 1 << 10,
    HAS_BETA = 1 << 11,
    HERMITIAN = 1 << 12, /* the scalars are real, and complex types take no SHOAL_TRANS */
    HAS_WEIGHTS = 1 << 13,
    HAS_SIGNAL = 1 << 14, /* an optional D */
    HAS_LOADING = 1 << 15,
    HAS_FLOOR = 1 << 16,
    HAS_IPIV = 1 << 17,
    OPTIONAL_IPIV = 1 << 18,
    OPTIONAL_RHS = 1 << 19,
    HAS_RANGE = 1 << 20, /* k1, k2 and incx */
    FRONTAL = 1 << 21,
    HAS_FORM = 1 << 22,
    HAS_EXTENSION = 1 << 23,
    COMPLETES = 1 << 24,    /* a member that fails has its test ratio even so */
    KEEPS_FAILED = 1 << 25, /* a member that fails is left as it is */
    HAS_TAU = 1 << 26, /* or another operand that, like `ipiv`, may have more rows than needed */
    LAST_MAY_BE_LONGER = 1 << 27, /* that is its last operand */
    HAS_BLOCK = 1 << 28,          /* a direction and a storage */
    HAS_VECTORS = 1 << 29
};

/* The operation of a routine that has no kernels of its own. */
#define COMPOSITE OP_COUNT

typedef enum { EXACT_IPIV, LONG_IPIV, NO_IPIV } ipiv_kind;

/* How a front is given: the last two are whole, with an array of pivot counts or with NULL. */
typedef enum { IN_BLOCKS, COUNTED, UNCOUNTED } front_kind;

typedef struct trial trial;

typedef struct {
    const char *name;
    int argument; /* its place among the routine's arguments, the queue being 0 */
    permission permission;
    enum { CALL_TYPE, REAL_TYPE, INT_TYPE } type;
} operand_role;

/* All that the harness knows of a routine. */
typedef struct {
    const char *name;
    operation op;
    unsigned traits;
    operand_role operands[SLOTS];

    /* Makes the inputs of a random, well-conditioned member. */
    void (*pose)(const trial *t, sizes size, matrix *in);
    shoal_status (*call)(const trial *t);
    /* The test ratio of a member that did not fail. */
    double (*ratio)(const trial *t, const sample *s);
    double threshold;
    /* Makes a member fail, at pivot j if it can, and returns the `info` to expect; or is NULL. */
    int (*spoil)(const trial *t, matrix *in, int j);
    /* Puts on the stage what the call needs beside batches and results; or is NULL. */
    void (*lay_out_arrays)(trial *t);
} routine;

enum { RAGGED_ORDER = 1, RAGGED_K = 2, RAGGED_RHS = 4, RAGGED = 7 };

struct trial {
    const routine *routine;
    unsigned number;
    shoal_type type;
    sizes size;
    unsigned ragged; /* the sizes that differ between members, of which `size` has the largest */
    int count;
    layout layouts[SLOTS];
    char rules[600]; /* go before the tuning table */
    int setting;     /* see EVERY_SETTING */

    shoal_side side;
    shoal_uplo uplo;
    shoal_trans trans, trans_b;
    shoal_diag diag;
    shoal_direction direction;
    shoal_storage storage;
    shoal_vectors vectors;
    number alpha, beta;
    bool weighted, with_signal, with_floor, without_info;
    double relative, absolute, floor;
    int first_column;
    ipiv_kind ipiv;
    int k1, k2, incx;
    front_kind front;
    shoal_lu_form form;
    bool without_rhs, without_rows, without_columns, with_first_child;

    sample *samples; /* from pose or give */

    /* From lay_out: the arguments of the call. */
    stage *stage;
    shoal_queue *queue;
    staged_batch staged[SLOTS];
    shoal_batch batches[SLOTS];
    int *info, *replaced;
    void **pointers; /* for shoal_displace_pointers */
    const int *pivots, *first_child;
    int max_pivots;
    int *counts; /* for shoal_inertia */
};

/* A small trial of random type, variant, sizes, count and layouts. It frees all matrices. */
trial draw_trial(const routine *r);

/* The same with equal sizes, packed operands, no transposes, the lower triangle, alpha = 1,
 * beta = 0, fronts in blocks, and no weights, signal or floor. */
trial plain_trial(const routine *r);

/* Sets the options to one of their combinations. Returns false for a number beyond the last. */
bool choose_variant(trial *t, int variant);

/* Makes the larger of m and n `order`, or for a front their sum, and lowers the count if the
 * members are large. */
void set_order(trial *t, int order);

void set_layouts(trial *t, layout l);
int operand_count(const routine *r);

/* Makes random members; or takes `count` members, whose inputs the caller then sets. */
void pose(trial *t);
sample *give(trial *t, int count);

/* Makes a member fail at a random pivot, if it has any. */
void spoil_member(trial *t, int index);

/* Poses the trial if it has no members yet, and puts it in the stage's image: in the same places
 * every time. */
void lay_out(trial *t);

/* After a call: downloads the outputs, expects `status` of the sync, and checks the guards. */
void collect(trial *t, shoal_status status);

/* Uploads, calls, and collects. */
void perform(trial *t);

/* Checks each member's `info`, and its test ratio; or, if it was to fail, what it must keep. */
void judge(const trial *t);

/* Whether SHOAL_TEST_TRIAL leaves the trial in. */
bool is_selected(const trial *t);

/* lay_out and perform. */
void run_trial(trial *t);

/* run_trial and judge, if the trial is selected. */
void check_trial(trial *t);

/* Unless `holds`, fails the test and prints the trial. A few failures end the test. */
[[gnu::format(printf, 3, 4)]]
bool expect_in(const trial *t, bool holds, const char *format, ...);

/* Expects a member's `info`. */
void expect_info(const trial *t, int index, int info);

/* Expects the queue's latest error to contain this text. */
[[gnu::format(printf, 2, 3)]]
void expect_message(const trial *t, const char *format, ...);

/* Expects an output to be `want` to a few rounding errors, wherever `want` is not OFF_LIMITS. */
void expect_output(const trial *t, int index, int which, matrix want);

void expect_replaced(const trial *t, int index, int replaced);

/* Has a sanitizer's report say which trial was running. */
void note_running(const trial *t);

shoal_scalar scalar_of(const trial *t, number x);

/* x as the routine takes it: rounded to the trial's type, and real if it has to be. */
number effective(const trial *t, number x);

#endif
