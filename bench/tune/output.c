#include "bench/tune/output.h"

#include "aux/tuning_file.h"
#include "bench/cases.h"
#include "kernels/backend.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DRAFT_SIZE = PATH_MAX + 32 };

/* A new file beside the one that it will replace, which must not be a device or a link. */
static FILE *open_draft(char draft[DRAFT_SIZE], const char *path)
{
    struct stat old;
    if (*path == '\0' || (lstat(path, &old) == 0 && !S_ISREG(old.st_mode)))
        refuse((origin){"--output", 0}, "\"%s\" is not a plain file", path);
    snprintf(draft, DRAFT_SIZE, "%s.%d", path, (int)getpid());
    FILE *file = fopen(draft, "wx");
    if (!file)
        refuse((origin){path, 0}, "cannot write it: %s", strerror(errno));
    return file;
}

void check_output(const char *path)
{
    char draft[DRAFT_SIZE];
    fclose(open_draft(draft, path));
    unlink(draft);
}

static void write_limit(FILE *file, int value, int width)
{
    if (value == INT_MAX)
        fprintf(file, "%-*s ", width, "*");
    else
        fprintf(file, "%-*d ", width, value);
}

static void write_rule(FILE *file, operation op, const rule *r)
{
    char types[sizeof "vsdcz"] = {r->only_variable ? 'v' : 'f'};
    int length = 1;
    for (shoal_type type = SHOAL_S; type <= SHOAL_Z; type++)
        if (r->types >> type & 1)
            types[length++] = precision_letter(type);
    fprintf(file, "%-14s %-6s ", operation_name(op), types);
    write_limit(file, r->order, 6);
    write_limit(file, r->breadth, 8);
    write_limit(file, r->count, 6);
    fprintf(file, "%-9s %d\n", kernel_name(r->kernel), r->parameter);
}

static int write_text(FILE *file, const findings *f, const tuning *t)
{
    int total = 0;
    fprintf(file, FORMAT_KEYWORD " %d\n" DEVICE_KEYWORD " %s\n\n", TUNING_FORMAT, f->device->name);
    fputs("# operation    types  order  breadth  count  kernel    parameter\n", file);
    for (operation op = 0; op < OP_COUNT; op++)
        for (int i = 0; i < t->rule_count[op] - f->built_in.rule_count[op]; i++, total++)
            write_rule(file, op, &t->rules[op][i]);
    return total;
}

int write_output(const char *path, const findings *f, const tuning *t)
{
    char draft[DRAFT_SIZE];
    FILE *file = open_draft(draft, path);
    const int rules = write_text(file, f, t);
    if (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0 || fclose(file) != 0 ||
        rename(draft, path) != 0) {
        const int error = errno;
        unlink(draft);
        refuse((origin){path, 0}, "cannot write it: %s", strerror(error));
    }
    return rules;
}
