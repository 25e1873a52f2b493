/* Views that depend on each member's own sizes. With variable sizes a kernel has to write them out
 * as new descriptors; this file has its step for one member. */
#ifndef KERNELS_DESCRIPTION_H
#define KERNELS_DESCRIPTION_H

#include "aux/members.h"
#include "aux/view.h"

typedef enum {
    REVERSE_ROWS,
    REVERSE_BOTH,
    ROWS_BESIDE_GUIDE, /* the first rows, as many as the guide has */
    ROWS_BELOW_GUIDE,  /* the others */
    UNLESS_WIDE,       /* the member as it is, or else 0 x 0 */
    ONLY_IF_TALL
} description_kind;

/* OP_DESCRIBE: to[position] becomes what is described of A's member. With an `argument`, a member
 * that has fewer rows than its guide is reported as wrong in that. */
typedef struct {
    view a, guide;
    description_kind kind;
    int argument;
    member *to;
} description;

PORTABLE member described(description_kind kind, member a, int guide_rows)
{
    switch (kind) {
    case REVERSE_ROWS:
        return member_reverse_rows(a);
    case REVERSE_BOTH:
        return member_reverse(a);
    case ROWS_BESIDE_GUIDE:
        return member_block(a, 0, 0, guide_rows, a.n);
    case ROWS_BELOW_GUIDE:
        return member_block(a, guide_rows, 0, a.m, a.n);
    default:
        return a.m > a.n || (a.m == a.n && kind == UNLESS_WIDE) ? a : member_block(a, 0, 0, 0, 0);
    }
}

PORTABLE void describe_at(const members *ms, const description *t, int position)
{
    const member a = member_at(&t->a, position);
    const int guide_rows = member_at(&t->guide, position).m;
    t->to[position] = described(t->kind, a, guide_rows);
    if (t->argument > 0 && a.m < guide_rows)
        report(ms, index_at(ms, position), -t->argument, 0);
}

#endif
