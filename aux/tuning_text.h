/* The lines of a tuning table or of a tuning file. */
#ifndef AUX_TUNING_TEXT_H
#define AUX_TUNING_TEXT_H

#include "aux/tuning.h"

enum { LINE_SIZE = 256 };

/* A position in a text. It starts as {.next = text}. */
typedef struct {
    const char *next;
    int number;
    char fields[LINE_SIZE]; /* in printable ASCII, with one space between two, and no comment */
    bool too_long;
} text_line;

/* Moves to the next line that has a field. False after the last. */
bool next_text_line(text_line *line);

/* Returns what is wrong with the rule, or NULL. Without `kernels`, any kernel will do. */
const char *read_rule(const text_line *line, const kernel *const *kernels, operation *op, rule *r);

#endif
