/* Reads rows of cells from text, as people type it or spreadsheets save it. */
#ifndef BENCH_SHEET_H
#define BENCH_SHEET_H

#include "bench/messages.h"

enum { MAX_FILE_MIB = 16, CELL_SIZE = 1024, MAX_TITLE_LINES = 100 };

/* How programs and people write an empty cell. */
#define NO_VALUE "- na n/a nan none null"

/* A position in the text. A copy of it reads ahead. */
typedef struct {
    const char *next;
    origin at;
    const char *separators; /* any of these ends a cell; a run of spaces counts as one */
    bool row_ended;
} sheet;

/* The file as UTF-8, its lines ended by '\n'. The caller frees it. */
char *read_text(const char *path);

sheet sheet_of(const char *text, const char *path);

/* Moves to the first row that is neither empty nor a # comment, then to each next one. */
bool first_row(sheet *s);
bool next_row(sheet *s);

/* Reads the row's next cell, without its quotes and outer blanks. False after the last. */
bool next_cell(sheet *s, char cell[CELL_SIZE]);

/* How many cells the row has left. */
int row_width(sheet row);

/* Whether one of them is one of `names`. */
bool has_cell(sheet row, const char *names);

/* Moves to the header: the first row in which, with one of the usual separators, some cell is one
 * of `names`. Without such a row it returns false and stays. */
bool find_header(sheet *s, const char *names);

/* Whether `word` is one of `names`, which are separated by spaces. Letter case does not count, and
 * a space, a hyphen and an underscore are the same. */
bool is_one_of(const char *word, const char *names);

void lower_case(char *word);

/* Reads a whole number up to `limit`. `what` names it in a refusal. */
int whole_number(const char *text, int limit, origin at, const char *what);

/* Refuses an item of a list that looks like the rest of a number cut at its thousands mark. */
void check_not_thousands(const char *item, origin at);

#endif
