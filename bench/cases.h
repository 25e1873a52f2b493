/* A case is what one row of the report times: a routine, a precision, sizes and a variant. */
#ifndef BENCH_CASES_H
#define BENCH_CASES_H

#include "bench/routines.h"
#include "bench/sizes.h"

enum {
    MAX_CASES = 100000,
    MAX_EXTENT = 1 << 24,
    MAX_MEMBER_ENTRIES = 1 << 26,
    MAX_VARIABLE_COUNT = 1 << 26,
    NAMES_SIZE = 80
};

typedef struct {
    const routine *routine;
    shoal_type type;
    shape shape; /* for a variable batch, the bounds */
    int count;   /* 0 leaves it to the machine */
    const member_sizes *sizes;
    unsigned variants;
    int footprint_kib; /* if not 0, the size of the operands decides the count */
} bench_case;

typedef struct {
    bench_case *cases;
    int count;
} case_list;

/* Gives the extents that are 0 their defaults, drops what the routine lacks, and refuses a case
 * that makes no sense. */
bench_case completed_case(bench_case c, origin at);

void add_case(case_list *list, bench_case c, origin at);

/* Whether two cases share a line of a summary. */
bool are_akin(const bench_case *a, const bench_case *b);

/* The case's own, and those that its routine implies. */
unsigned all_variants(const bench_case *c);

/* The shape of the case's member of the given order, in a variable batch. */
shape shape_of_order(const bench_case *c, int order);

/* The pivots of a front for which no list gives them. */
int pivots_of_order(const bench_case *c, int order);

/* The entries of a member's largest operand. */
int64_t largest_operand(const bench_case *c);

shoal_type read_precision(const char *word, origin at);
char precision_letter(shoal_type type);

/* Variants are words joined by + or commas. */
unsigned read_variants(const char *words, origin at);
const char *variant_names(unsigned variants, char names[NAMES_SIZE]);

#endif
