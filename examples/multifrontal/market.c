#define _GNU_SOURCE /* for strcasestr */
#include "market.h"

#include "../common/fatal.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORDS = 5 };

typedef enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN, SYMMETRIES } symmetry;

typedef struct {
    FILE *file;
    const char *path;
    char *text;
    size_t capacity;
    long line;
    char *words[MAX_WORDS];
    int count; /* of the line's words, kept or not */
} reader;

#define REJECT(r, format, ...) fatal("%s:%ld: " format, (r)->path, (r)->line, __VA_ARGS__)

/* The analyzer loses track of the whole reader when getline is given two of its fields. */
// NOLINTBEGIN(clang-analyzer-unix.*, clang-analyzer-security.ArrayBound)

/* Splits the next line that has any words before one of the characters of `comment`. */
static bool next_line(reader *r, const char *comment)
{
    r->count = 0;
    while (r->count == 0 && getline(&r->text, &r->capacity, r->file) >= 0) {
        r->line++;
        r->text[strcspn(r->text, comment)] = '\0';
        for (char *word = strtok(r->text, " \t\r\n"); word; word = strtok(NULL, " \t\r\n"))
            if (r->count++ < MAX_WORDS)
                r->words[r->count - 1] = word;
    }
    if (ferror(r->file))
        fatal("cannot read %s: %s", r->path, strerror(errno));
    return r->count > 0;
}

static double number(const reader *r, int word)
{
    char *end;
    const double x = strtod(r->words[word], &end);
    if (*end != '\0')
        REJECT(r, "'%.40s' is not a number like -1.5e3", r->words[word]);
    if (!isfinite(x))
        REJECT(r, "%.40s is not finite in double precision", r->words[word]);
    return x;
}

static int integer(const reader *r, int word, const char *name, int least, int most)
{
    const double x = number(r, word);
    if (x != floor(x) || x < least || x > most)
        REJECT(r, "%s is %.40s, but must be an integer from %d to %d", name, r->words[word], least,
               most);
    return (int)x;
}

static symmetry read_banner(reader *r, bool *is_complex)
{
    static const char *const names[] = {"general", "symmetric", "skew-symmetric", "hermitian"};
    /* Searching the first word also passes over a byte-order mark. */
    if (!next_line(r, "") || !strcasestr(r->words[0], "%MatrixMarket"))
        fatal("%s must be uncompressed ASCII or UTF-8 text, and start with a line like "
              "'%%%%MatrixMarket matrix coordinate real general'",
              r->path);
    if (r->count != 5)
        REJECT(r, "the first line must have 5 words and end in LF or CRLF, but has %d", r->count);
    if (strcasecmp(r->words[2], "coordinate") != 0)
        REJECT(r, "the format is '%.40s', but must be 'coordinate'", r->words[2]);
    const char *field = r->words[3];
    *is_complex = strcasecmp(field, "complex") == 0;
    if (!*is_complex && strcasecmp(field, "real") != 0 && strcasecmp(field, "integer") != 0)
        REJECT(r, "the values are '%.40s', but must be real, integer or complex", field);
    for (symmetry s = GENERAL; s < SYMMETRIES; s++)
        if (strcasecmp(r->words[4], names[s]) == 0)
            return s;
    REJECT(r, "'%.40s' is not general, symmetric, skew-symmetric or hermitian", r->words[4]);
}

static void read_entries(reader *r, int declared, symmetry kind, cholmod_triplet *list)
{
    const int n = (int)list->nrow, words = list->xtype == CHOLMOD_COMPLEX ? 4 : 3;
    bool below = false, above = false;
    for (int e = 0; e < declared; e++) {
        if (!next_line(r, "%"))
            REJECT(r, "the file ends after %d of its %d entries", e, declared);
        if (r->count != words)
            REJECT(r, "an entry needs %d numbers between spaces, not %d", words, r->count);
        const int i = integer(r, 0, "the row", 1, n) - 1, j = integer(r, 1, "the column", 1, n) - 1;
        const double complex x = number(r, 2) + (words == 4 ? number(r, 3) * I : 0);
        append(list, i, j, x);
        if (kind == GENERAL)
            continue;
        const double complex mirrored = kind == SKEW ? -x : kind == HERMITIAN ? conj(x) : x;
        if (i != j)
            append(list, j, i, mirrored);
        else if (mirrored != x)
            REJECT(r, "diagonal element %d must be %s", i + 1, kind == SKEW ? "zero" : "real");
        below |= i > j;
        above |= i < j;
        if (below && above)
            REJECT(r, "entry (%d, %d) is in a second triangle, which only a general file may hold",
                   i + 1, j + 1);
    }
    if (next_line(r, "%"))
        REJECT(r, "the file goes on after the %d entries that it declares", declared);
}

matrix read_matrix(cholmod_common *cholmod, const char *path)
{
    reader r = {.file = fopen(path, "r"), .path = path};
    if (!r.file)
        fatal("cannot read %s: %s", path, strerror(errno));
    bool is_complex;
    const symmetry kind = read_banner(&r, &is_complex);

    if (!next_line(&r, "%") || r.count != 3)
        REJECT(&r, "the sizes must be 3 numbers (rows, columns, entries), not %d", r.count);
    const int m = integer(&r, 0, "the number of rows", 1, INT_MAX);
    const int n = integer(&r, 1, "the number of columns", 1, INT_MAX);
    const int declared = integer(&r, 2, "the number of entries", 0, INT_MAX);
    if (m != n)
        REJECT(&r, "the matrix is %d x %d, but must be square", m, n);

    cholmod_triplet *list =
        start_list(cholmod, n, (kind == GENERAL ? 1.0 : 2.0) * declared, is_complex);
    read_entries(&r, declared, kind, list);
    free(r.text);
    fclose(r.file);
    return compress(cholmod, list);
}

// NOLINTEND(clang-analyzer-unix.*, clang-analyzer-security.ArrayBound)
