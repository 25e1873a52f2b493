/* Files of tuning rules, as people type them or spreadsheets save them. */
#ifndef BENCH_RULE_FILE_H
#define BENCH_RULE_FILE_H

#include <shoal/queue.h>

/* The file's rules in the library's own format, all valid for the queue. The caller frees them. */
char *read_rule_file(const char *path, shoal_queue *queue);

#endif
