#include "tests/harness/layout.h"

#include <string.h>

/* A batch as it is stored: its members have the margins that the views will take off. */
typedef struct {
    stage *stage;
    shoal_type type;
    int count;
    int *m, *n;
    int max_m, max_n;
    bool *needed; /* whether the operand has any element in the member */
    location *locations;
} store;

const char *storage_name(storage s)
{
    static const char *const names[STORAGE_COUNT] = {
        "packed",      "padded",   "shared",   "row-major", "backwards",
        "interleaved", "pointers", "variable", "terse",     "loose"};
    return names[s];
}

static bool all_equal(const int *sizes, int count)
{
    for (int i = 1; i < count; i++)
        if (sizes[i] != sizes[0])
            return false;
    return true;
}

/* Reserves a tensor that starts `skew` real parts past an aligned address. Strides count elements.
 * Returns the address of its first member. */
static char *reserve_tensor(const store *st, int skew, int64_t row, int64_t column, int64_t next)
{
    const int64_t size = element_size(st->type);
    const int64_t reaches[] = {row * larger(st->max_m - 1, 0), column * larger(st->max_n - 1, 0),
                               next * larger(st->count - 1, 0)};
    int64_t below = 0;
    int64_t above = 1;
    for (int i = 0; i < LENGTH(reaches); i++)
        *(reaches[i] < 0 ? &below : &above) += reaches[i];
    const int64_t offset = (int64_t)skew * element_size(real_type(st->type));
    char *first =
        reserve(st->stage, (size_t)(offset + (above - below) * size)) + offset - below * size;
    for (int i = 0; i < st->count; i++)
        st->locations[i] = (location){first + i * next * size, row * size, column * size};
    return first;
}

static shoal_batch store_strided(const store *st, int skew, int ld, int64_t stride)
{
    return shoal_strided(st->type, reserve_tensor(st, skew, 1, ld, stride), st->max_m, st->max_n,
                         ld, stride, st->count);
}

static shoal_batch store_tensor(const store *st, int64_t row, int64_t column, int64_t next)
{
    return shoal_tensor(st->type, reserve_tensor(st, 0, row, column, next), st->max_m, st->max_n,
                        row, column, next, st->count);
}

static const int *put_sizes(const store *st, const int *sizes)
{
    return put(st->stage, sizes, (size_t)st->count * sizeof(int), READ_ONLY);
}

/* Gives each member a place of its own, in a random order. Returns the array of pointers. */
static const void *scatter(const store *st, const int *ld, bool null_if_empty)
{
    const ptrdiff_t size = element_size(st->type);
    const ptrdiff_t part = element_size(real_type(st->type));
    char **pointers = transient((size_t)st->count, sizeof(char *));
    int *order = transient((size_t)st->count, sizeof(int));
    for (int i = 0; i < st->count; i++) {
        const int j = random_below(i + 1);
        order[i] = order[j];
        order[j] = i;
    }
    for (int k = 0; k < st->count; k++) {
        const int i = order[k];
        const ptrdiff_t offset = part * random_below(4);
        if (null_if_empty && !st->needed[i])
            continue;
        pointers[i] = reserve(st->stage, (size_t)(offset + size * ld[i] * st->n[i])) + offset;
        st->locations[i] = (location){pointers[i], size, size * ld[i]};
    }
    return put(st->stage, (const void *)pointers, (size_t)st->count * sizeof(char *), READ_ONLY);
}

static shoal_batch store_behind_pointers(const store *st)
{
    const int shared_ld = st->max_m + random_below(3);
    int *ld = transient((size_t)st->count, sizeof(int));
    for (int i = 0; i < st->count; i++)
        ld[i] = shared_ld;
    return shoal_pointers(st->type, scatter(st, ld, false), st->max_m, st->max_n, shared_ld,
                          st->count);
}

static shoal_batch store_variable(const store *st, int slack)
{
    int *ld = transient((size_t)st->count, sizeof(int));
    for (int i = 0; i < st->count; i++)
        ld[i] = st->m[i] > 0 && st->n[i] > 0 ? st->m[i] + random_below(3) : -1;
    const void *pointers = scatter(st, ld, true);
    return shoal_variable(st->type, pointers, put_sizes(st, st->m), put_sizes(st, st->n),
                          put_sizes(st, ld), st->max_m + slack, st->max_n + slack, st->count);
}

static shoal_batch store_terse(const store *st)
{
    const void *pointers = scatter(st, st->m, true);
    return shoal_variable(st->type, pointers,
                          all_equal(st->m, st->count) ? NULL : put_sizes(st, st->m),
                          all_equal(st->n, st->count) ? NULL : put_sizes(st, st->n), NULL,
                          st->max_m, st->max_n, st->count);
}

static shoal_batch store_as(storage how, const store *st)
{
    const int64_t m = st->max_m;
    const int64_t n = st->max_n;
    switch (how) {
    case PACKED:
        return store_strided(st, 0, st->max_m, m * n);
    case PADDED:
        return store_strided(st, 1, st->max_m + 3, (m + 3) * n + 5);
    case SHARED:
        return store_strided(st, 0, st->max_m + 1, 0);
    case ROW_MAJOR:
        return shoal_row_major(st->type, reserve_tensor(st, 0, n, 1, m * n), st->max_m, st->max_n,
                               st->count);
    case BACKWARDS:
        return store_tensor(st, -1, -(m + 1), -(m + 1) * n - 1);
    case INTERLEAVED:
        return store_tensor(st, st->count, st->count * m, 1);
    case POINTERS:
        return store_behind_pointers(st);
    case TERSE:
        return store_terse(st);
    default:
        return store_variable(st, how == LOOSE ? 150 : 0);
    }
}

static storage possible_storage(storage wanted, const store *st, const matrix *matrices, int count,
                                permission p)
{
    if (wanted < VARIABLE && !(all_equal(st->m, st->count) && all_equal(st->n, st->count)))
        return VARIABLE;
    for (int i = 0; wanted == SHARED && i < count; i++)
        if (p == WRITABLE || !same_bits(matrices[i], matrices[0]))
            return PADDED;
    return wanted;
}

static char *address_of(location at, int i, int j)
{
    return advanced(at.corner, i * at.row_stride + j * at.column_stride);
}

static void write_member(stage *s, const staged_batch *b, int index, matrix a, permission p)
{
    const size_t size = (size_t)element_size(b->type);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++) {
            if (is_off_limits(AT(a, i, j)))
                continue;
            const number x = b->conjugated ? conj(AT(a, i, j)) : AT(a, i, j);
            const float complex single = (float complex)x;
            void *element = permit(s, address_of(b->locations[index], i, j), size, p);
            if (b->type == SHOAL_INT)
                *(int *)element = (int)creal(x);
            else
                memcpy(element, real_type(b->type) == SHOAL_S ? (const void *)&single : &x, size);
        }
}

static number read_element(shoal_type type, const void *element)
{
    const float *singles = element;
    const double *doubles = element;
    if (type == SHOAL_INT)
        return *(const int *)element;
    if (real_type(type) == SHOAL_S)
        return CMPLX(singles[0], is_complex(type) ? singles[1] : 0);
    return CMPLX(doubles[0], is_complex(type) ? doubles[1] : 0);
}

matrix fetch_member(const stage *s, const staged_batch *b, int index, matrix original)
{
    const matrix a = op_of(SHOAL_NO_TRANS, original);
    for (int j = 0; j < a.n; j++)
        for (int i = 0; i < a.m; i++) {
            if (is_off_limits(AT(a, i, j)))
                continue;
            const number x =
                read_element(b->type, downloaded(s, address_of(b->locations[index], i, j)));
            AT(a, i, j) = b->conjugated ? conj(x) : x;
        }
    return a;
}

/* What the views take off, in the operand's own coordinates. */
typedef struct {
    int above, left, beyond, members;
    int m, n; /* the largest sizes that remain */
} margins;

static margins margins_of(layout l, const matrix *matrices, int count)
{
    margins g = {.above = l.views & DISPLACED ? 2 : 0,
                 .left = l.views & DISPLACED ? 1 : 0,
                 .beyond = l.views & CLIPPED ? 2 : 0,
                 .members = l.views & SELECTED && count > 0 ? 1 : 0};
    for (int i = 0; i < count; i++) {
        g.m = larger(g.m, matrices[i].m);
        g.n = larger(g.n, matrices[i].n);
    }
    return g;
}

/* A block clips only the members that fill it, so only those get a margin beyond. */
static void measure(store *st, margins g, bool transposed, const matrix *matrices)
{
    st->m = transient((size_t)st->count, sizeof(int));
    st->n = transient((size_t)st->count, sizeof(int));
    st->needed = transient((size_t)st->count, sizeof(bool));
    st->locations = transient((size_t)st->count, sizeof(location));
    for (int i = 0; i < st->count; i++) {
        const bool selected = i >= g.members && i < st->count - g.members;
        const matrix a = matrices[selected ? i - g.members : 0];
        const int m = g.above + a.m + (a.m == g.m ? g.beyond : 0);
        const int n = g.left + a.n + (a.n == g.n ? g.beyond : 0);
        st->m[i] = transposed ? n : m;
        st->n[i] = transposed ? m : n;
        st->needed[i] = a.m > 0 && a.n > 0;
        st->max_m = larger(st->max_m, st->m[i]);
        st->max_n = larger(st->max_n, st->n[i]);
    }
}

static shoal_batch viewed(shoal_batch A, unsigned views, margins g, int count)
{
    if (views & TRANSPOSED)
        A = shoal_transpose(A);
    if (views & CONJUGATED)
        A = shoal_conjugate(A);
    if (views & CLIPPED)
        A = shoal_block(A, g.above, g.left, g.m, g.n);
    else if (views & DISPLACED)
        A = shoal_displace(A, g.above, g.left);
    return views & SELECTED ? shoal_members(A, g.members, count) : A;
}

staged_batch stage_batch(stage *s, layout l, shoal_type type, const matrix *matrices, int count,
                         permission p)
{
    const margins g = margins_of(l, matrices, count);
    store st = {.stage = s, .type = type, .count = count + 2 * g.members};
    measure(&st, g, l.views & TRANSPOSED, matrices);
    const shoal_batch whole = store_as(possible_storage(l.storage, &st, matrices, count, p), &st);
    const staged_batch b = {viewed(whole, l.views, g, count), type,
                            l.views & CONJUGATED && is_complex(type), st.locations + g.members};
    for (int i = 0; i < count; i++) {
        location *at = &b.locations[i];
        if (l.views & TRANSPOSED)
            *at = (location){at->corner, at->column_stride, at->row_stride};
        at->corner = address_of(*at, g.above, g.left);
        write_member(s, &b, i, matrices[i], p);
    }
    return b;
}
