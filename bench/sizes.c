#include "bench/sizes.h"

#include "aux/portable.h"
#include "bench/sheet.h"
#include "bench/size_file.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { PATH_SIZE = 4096 };

/* Many cases may name one file, which is read once. */
static const member_sizes *listed(const char *name, const char *beside, origin at)
{
    static struct known {
        member_sizes sizes;
        struct stat file;
        struct known *next;
    } *known;
    const char *slash = beside && *name != '/' ? strrchr(beside, '/') : NULL;
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0,
             slash ? beside : "", name);
    struct stat file;
    if (stat(path, &file) != 0)
        refuse(at, "the sizes are uniform, skewed, mixed, or a file of orders, but \"%s\": %s",
               path, strerror(errno));
    const struct known *same = known;
    while (same && (same->file.st_dev != file.st_dev || same->file.st_ino != file.st_ino))
        same = same->next;
    if (same && strcmp(same->sizes.name, name) == 0)
        return &same->sizes;

    struct known *k = host_array(1, sizeof *k);
    *k = (struct known){same ? same->sizes : read_size_file(path), file, known};
    k->sizes.name = host_string(name, strlen(name));
    known = k;
    return &k->sizes;
}

double draw(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (double)(*state >> 11) * 0x1p-53;
}

/* The large members come first, where they are aligned as the peer likes them. */
static const member_sizes *mixed_level(void)
{
    enum { LARGE = 4, TINY = 10000, LARGEST_TINY = 32 };
    static const int large[LARGE] = {4000, 3328, 2688, 2000};
    static member_sizes mixed = {.kind = SIZES_LISTED, .name = "mixed", .length = LARGE + TINY};
    if (mixed.list)
        return &mixed;
    mixed.list = host_array(LARGE + TINY, sizeof(member_size));
    mixed.largest = large[0];
    uint64_t state = 1;
    for (int b = 0; b < LARGE + TINY; b++)
        mixed.list[b].order = b < LARGE ? large[b] : 1 + (int)(draw(&state) * LARGEST_TINY);
    return &mixed;
}

const member_sizes *sizes_named(const char *name, const char *beside, origin at)
{
    static const member_sizes fixed = {.kind = SIZES_FIXED, .name = ""};
    static const member_sizes uniform = {.kind = SIZES_UNIFORM, .name = "uniform"};
    static const member_sizes skewed = {.kind = SIZES_SKEWED, .name = "skewed"};
    if (*name == '\0' || is_one_of(name, "fixed " NO_VALUE))
        return &fixed;
    if (is_one_of(name, uniform.name))
        return &uniform;
    if (is_one_of(name, "mixed"))
        return mixed_level();
    return is_one_of(name, skewed.name) ? &skewed : listed(name, beside, at);
}

int count_within(const member_sizes *sizes, int bound)
{
    int count = 0;
    for (int i = 0; i < sizes->length; i++)
        count += sizes->list[i].order <= bound;
    return count;
}

member_size *drawn_members(const member_sizes *sizes, int bound, int count)
{
    member_size *members = host_array((size_t)count, sizeof(member_size));
    uint64_t state = 1;
    for (int b = 0, next = 0; b < count; b++) {
        const double u = draw(&state);
        if (sizes->kind == SIZES_UNIFORM) {
            members[b].order = 1 + (int)(u * bound);
        } else if (sizes->kind == SIZES_SKEWED) {
            members[b].order = smaller((int)(4 * pow(bound / 4.0, u * u * u)), bound);
        } else {
            do {
                members[b] = sizes->list[next];
                next = (next + 1) % sizes->length;
            } while (members[b].order > bound);
        }
    }
    return members;
}
