/* Checks the output that a call left on the device. */
#ifndef BENCH_CHECK_H
#define BENCH_CHECK_H

#include "bench/workload.h"

typedef struct {
    double ratio;             /* the worst among the members that were checked */
    char fault[MESSAGE_SIZE]; /* empty if the output is right */
} verdict;

/* Both take the error ratio of a spread of members. The first also reads every `info`, and the
 * second looks at the first `count` members, but for those that the peer omits. */
verdict check_shoal(const workload *w);
verdict check_peer(const workload *w, int count);

#endif
