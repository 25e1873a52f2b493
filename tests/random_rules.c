#include "tests/random_rules.h"

#include <stdio.h>

/* Each kernel and parameter has the same chance. If there is none, the plan is to split. */
static plan draw_plan(const backend *b, operation op, int (*below)(int))
{
    plan p = {.parameter = 1 + below(12)};
    if (can_split(op) && below(3) == 0)
        return p;
    int seen = 0;
    for (const kernel *const *k = b->kernels; *k; k++)
        for (int i = 0; (*k)->op == op && i < LENGTH((*k)->parameters) && (*k)->parameters[i]; i++)
            if (below(++seen) == 0)
                p = (plan){.kernel = *k, .parameter = (*k)->parameters[i]};
    return p;
}

void draw_rules(const shoal_queue *queue, int (*below)(int), char *rules, size_t size)
{
    const int first = below(OP_COUNT);
    size_t used = 0;
    for (int i = 0; i < OP_COUNT; i++) {
        const operation op = (first + i) % OP_COUNT;
        const plan p = draw_plan(queue->device->backend, op, below);
        if (!p.kernel && !can_split(op))
            continue;
        const size_t length =
            (size_t)snprintf(rules + used, size - used, "%s * * * * %s %d\n", operation_name(op),
                             p.kernel ? p.kernel->name : "split", p.parameter);
        if (used + length < size)
            used += length;
    }
    rules[used] = '\0';
}
