/* Checks a tuning file, and picks out the rules of one device. */
#include "aux/tuning_file.h"

#include "aux/tuning_text.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SHOWN_PATH = 80, MAX_BYTES = MAX_TUNING_MIB << 20 };

typedef enum { TITLE, BEFORE_DEVICE, OTHER_DEVICE, OWN_DEVICE } section;

typedef struct {
    char path[SHOWN_PATH + sizeof "..."];
    text_line device; /* its name, spelt as a line's fields are */
    const kernel *const *kernels;
    outcome *outcome;

    text_line line;
    section section;
    char first_device[LINE_SIZE];
    bool names_own_device;
    int rule_count[OP_COUNT];
    char *rules;
    size_t length;
} reader;

/* Only the end of a long path, so that a message has room for the line and the cause. */
static void shorten_path(reader *r, const char *path)
{
    const size_t length = strlen(path);
    const char *end = length > SHOWN_PATH ? path + length - SHOWN_PATH : path;
    while ((*end & 0xC0) == 0x80) /* the rest of a character */
        end++;
    snprintf(r->path, sizeof r->path, "%s%s", end > path ? "..." : "", end);
}

static void refuse_line(reader *r, const char *fault)
{
    fail(r->outcome, SHOAL_INVALID_ARGUMENT, "%s, line %d (\"%.60s\"): %s", r->path, r->line.number,
         r->line.fields, fault);
}

/* `text` is zeros, with room for a byte beyond the limit. */
static void read_text(reader *r, const char *path, char *text)
{
    char cause[MESSAGE_SIZE] = "";
    FILE *file = fopen(path, "re");
    const size_t length = file ? fread(text, 1, MAX_BYTES + 1, file) : 0;
    if (!file || ferror(file))
        strerror_r(errno, cause, sizeof cause);
    else if (length > MAX_BYTES)
        snprintf(cause, sizeof cause, "it is larger than the limit of %d MiB", MAX_TUNING_MIB);
    else if (strlen(text) < length)
        snprintf(cause, sizeof cause, "it is binary or UTF-16; save it as plain text in UTF-8");
    if (*cause)
        fail(r->outcome, SHOAL_INVALID_ARGUMENT, "cannot read \"%s\": %s", r->path, cause);
    if (file)
        fclose(file);
}

/* The line's other fields if its first is `keyword`, and else NULL. */
static const char *after(const text_line *line, const char *keyword)
{
    const size_t length = strcspn(line->fields, " ");
    if (length != strlen(keyword) || strncasecmp(line->fields, keyword, length) != 0)
        return NULL;
    return line->fields + length + (line->fields[length] == ' ');
}

static void take_format(reader *r, const char *version)
{
    char *end = NULL;
    const long number = strtol(version, &end, 10);
    if (*end != '\0' || number < 1)
        refuse_line(r, "the format's version is a whole number, as in \"" FORMAT_KEYWORD " 1\"");
    else if (number > TUNING_FORMAT)
        refuse_line(r, "the format is newer than this release of Shoal; upgrade, or tune again");
    r->section = BEFORE_DEVICE;
}

static void take_device(reader *r, const char *name)
{
    if (*name == '\0' || r->line.too_long)
        refuse_line(r, "the device's name is missing or too long");
    r->section = strcasecmp(name, r->device.fields) == 0 ? OWN_DEVICE : OTHER_DEVICE;
    r->names_own_device |= r->section == OWN_DEVICE;
    if (*r->first_device == '\0')
        snprintf(r->first_device, sizeof r->first_device, "%s", name);
}

static void keep_rule(reader *r, operation op)
{
    if (++r->rule_count[op] <= MAX_FILE_RULES) {
        r->length += (size_t)sprintf(r->rules + r->length, "%s\n", r->line.fields);
        return;
    }
    char fault[MESSAGE_SIZE];
    snprintf(fault, sizeof fault, "the operation has more rules than the limit of %d",
             MAX_FILE_RULES);
    refuse_line(r, fault);
}

/* Another device's kernels are not known here, but the rest of its rules is checked. */
static void take_rule(reader *r)
{
    operation op = OP_COUNT;
    rule unused;
    const char *fault =
        read_rule(&r->line, r->section == OWN_DEVICE ? r->kernels : NULL, &op, &unused);
    if (fault && r->section != TITLE)
        refuse_line(r, fault);
    else if (!fault && r->section < OTHER_DEVICE)
        refuse_line(r, "rules come after the lines \"" FORMAT_KEYWORD " 1\" and \"" DEVICE_KEYWORD
                       " NAME\"");
    else if (r->section == OWN_DEVICE)
        keep_rule(r, op);
}

/* The format line may come again, so that files can be joined end to end. */
static void take_line(reader *r)
{
    const char *version = after(&r->line, FORMAT_KEYWORD);
    const char *name = after(&r->line, DEVICE_KEYWORD);
    const bool heads_columns = after(&r->line, "operation");
    if (version)
        take_format(r, version);
    else if (name && r->section != TITLE)
        take_device(r, name);
    else if (!heads_columns)
        take_rule(r);
}

static void take_text(reader *r, const char *text)
{
    r->line = (text_line){.next = text};
    while (r->outcome->status == SHOAL_OK && next_text_line(&r->line))
        take_line(r);
    if (r->section == TITLE)
        fail(r->outcome, SHOAL_INVALID_ARGUMENT,
             "%s is no tuning file: it lacks the line \"" FORMAT_KEYWORD " 1\"", r->path);
    else if (*r->first_device == '\0')
        fail(r->outcome, SHOAL_INVALID_ARGUMENT, "%s lacks a line \"" DEVICE_KEYWORD " NAME\"",
             r->path);
    else if (!r->names_own_device)
        fail(r->outcome, SHOAL_UNSUPPORTED, "%s is not used: it is for \"%.60s\", not \"%.60s\"",
             r->path, r->first_device, r->device.fields);
}

char *read_tuning_file(const char *path, const char *device_name, const kernel *const *kernels,
                       outcome *o)
{
    reader r = {.device = {.next = device_name}, .kernels = kernels, .outcome = o};
    next_text_line(&r.device);
    shorten_path(&r, path);
    char *text = calloc(MAX_BYTES + 1, 1);
    if (text)
        read_text(&r, path, text);
    r.rules = text && o->status == SHOAL_OK ? calloc(strlen(text) + sizeof "\n", 1) : NULL;
    if (r.rules)
        take_text(&r, text);
    else
        fail(o, SHOAL_OUT_OF_MEMORY, "there is no memory to read \"%s\"", r.path);
    free(text);
    if (o->status == SHOAL_OK)
        return r.rules;
    free(r.rules);
    return NULL;
}
