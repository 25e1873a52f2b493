/* The tuning table: which kernel runs a problem. Every size threshold of the library is a rule in
 * one of the files of aux/tables/, whose format docs/design.md describes. */
#ifndef AUX_TUNING_H
#define AUX_TUNING_H

#include "aux/error.h"
#include "aux/operation.h"

/* A problem as the table sees it. If it is `variable`, all three numbers are upper bounds. */
typedef struct {
    operation op;
    shoal_type type;
    int order;   /* the larger dimension of the matrix that is factored, solved with or written */
    int breadth; /* right-hand sides; for gemm and copy, the smaller dimension of the result */
    int count;
    bool variable;

    /* For getrf, geqrf, unmqr and fronts, `order` and `breadth` are the rows and columns of the
     * matrix or of its reflectors, and these are the right-hand sides; for gemm, they are the terms
     * of a sum, and for laswp the rows. No rule speaks of them, but a kernel may find them too many
     * or too few. */
    int beside;
} problem;

struct call;
struct device;
struct plan;

typedef struct {
    operation op;
    const char *name;
    int parameters[12]; /* the values that a rule may give, up to the first 0 */

    /* Whether it can run the problem on this device. NULL: it runs any. */
    bool (*accepts)(const struct device *, const struct plan *);
    /* The bytes of scratch that it needs. NULL: none. */
    size_t (*scratch_bytes)(const struct device *, const struct plan *);
    void (*run)(struct call *, const struct plan *, const void *task);
} kernel;

typedef struct plan {
    problem problem;
    const kernel *kernel; /* NULL: split the problem, at a multiple of `parameter` */
    int parameter;
    int at_once;   /* the members that share a launch; set for `scratch_bytes` and the run */
    void *scratch; /* set for the run */
} plan;

enum { ONLY_FIXED = 1 << 16 }; /* among a rule's types: it is not for variable sizes */

/* A problem within all three limits is run this way, unless an earlier rule takes it. */
typedef struct {
    unsigned types; /* a bit for each shoal_type */
    bool only_variable;
    int order, breadth, count;
    const kernel *kernel;
    int parameter;
} rule;

enum { MAX_RULES = 384 }; /* for each operation */

/* Too large for a stack. Only the rules within an operation's count need have a value. */
typedef struct {
    rule rules[OP_COUNT][MAX_RULES];
    int rule_count[OP_COUNT];
} tuning;

/* The built-in tables, as text. The CUDA default suits any GPU, and stands behind a chip's own. */
C_LINKAGE const char cpu_table[];
C_LINKAGE const char cuda_table[];
C_LINKAGE const char hopper_table[];

/* Puts the rules in `text` before those that the table has. `kernels` ends with NULL. On an error,
 * whose message gives the line, the table is unchanged. */
C_LINKAGE shoal_status tuning_prepend(tuning *t, const char *text, const kernel *const *kernels,
                                      outcome *o);

/* Whether the rule is for the problem's type and kind of sizes, whatever its limits. */
C_LINKAGE bool speaks_of(const rule *r, problem p);

/* Follows the first rule that covers the problem and can run it. The built-in tables end in rules
 * that run any. A rule to split applies only where there is something to split. */
C_LINKAGE plan tuning_plan(const tuning *t, const struct device *d, problem p);

/* The largest order below the problem's at which a rule for it ends, or 0. Rules behind the
 * first that covers the problem do not count. */
C_LINKAGE int tuning_next_limit(const tuning *t, problem p);

#endif
