/* The routines of shoal/assembly.h, with one child a parent. The order of every sum is specified,
 * so results have to be exact. */
#include "tests/routines/assembly.h"
#include "tests/routines/routines.h"

static number sum_in(shoal_type type, number a, number b)
{
    number sum = a + b;
    return AT(rounded_to(type, (matrix){1, 1, &sum}), 0, 0);
}

static number *place_in(matrix parent, const matrix *slots, int i, int j)
{
    return &AT(parent, slots[ROWS].data ? integer_in(slots[ROWS], i) : i,
               slots[COLUMNS].data ? integer_in(slots[COLUMNS], j) : j);
}

void add_child(const trial *t, const matrix *slots, matrix parent)
{
    const matrix child = slots[CHILD];
    for (int j = 0; j < child.n; j++)
        for (int i = 0; i < child.m; i++)
            if (in_part(t->uplo, i, j))
                *place_in(parent, slots, i, j) += AT(child, i, j);
    set_submatrix(parent, 0, 0, rounded_to(t->type, parent));
}

matrix gathered_child(const trial *t, const matrix *slots, matrix parent)
{
    const matrix child = op_of(SHOAL_NO_TRANS, slots[CHILD]);
    for (int j = 0; j < child.n; j++)
        for (int i = 0; i < child.m; i++)
            if (in_part(t->uplo, i, j))
                AT(child, i, j) = *place_in(parent, slots, i, j);
    return child;
}

void pose_child(const trial *t, int m, int n, matrix *slots)
{
    const bool gathers = t->routine->operands[PARENT].permission == READ_ONLY;
    const matrix child = gathers ? filled(m, n, UNSET) : random_matrix(t->type, m, n);
    slots[CHILD] = part_of(t->uplo, rounded_to(t->type, child), OFF_LIMITS);
    if (!t->without_rows)
        slots[ROWS] = random_indices(m, slots[PARENT].m);
    if (!t->without_columns)
        slots[COLUMNS] = random_indices(n, slots[PARENT].n);
}

/* k says how many thirds of its parent a child lacks. */
static void pose_extension(const trial *t, sizes size, matrix *in)
{
    const int thirds = size.k % 3;
    in[PARENT] = random_matrix(t->type, size.m, size.n);
    pose_child(t, size.m - thirds * size.m / 3, size.n - thirds * size.n / 3, in);
}

/* Half of the entries fall on the element of an earlier one. */
static void pose_entries(const trial *t, sizes size, matrix *in)
{
    const int k = size.m > 0 && size.n > 0 ? size.k : 0;
    in[PARENT] = random_matrix(t->type, size.m, size.n);
    in[ROWS] = filled(k, 1, 0);
    in[COLUMNS] = filled(k, 1, 0);
    in[VALUES] = random_matrix(t->type, k, 1);
    for (int e = 0; e < k; e++) {
        const int like = random_below(2 * e);
        AT(in[ROWS], e, 0) = like < e ? AT(in[ROWS], like, 0) : random_below(size.m);
        AT(in[COLUMNS], e, 0) = like < e ? AT(in[COLUMNS], like, 0) : random_below(size.n);
    }
}

static void lay_out_first_child(trial *t)
{
    const size_t length = (size_t)t->count + 1;
    int *first = transient(length, sizeof(int));
    for (int i = 0; i <= t->count; i++)
        first[i] = i;
    t->first_child =
        t->with_first_child ? put(t->stage, first, length * sizeof(int), READ_ONLY) : NULL;
}

static double extend_add_ratio(const trial *t, const sample *s)
{
    const matrix want = op_of(SHOAL_NO_TRANS, s->in[PARENT]);
    add_child(t, s->in, want);
    return exactly(same_values(s->out[PARENT], want));
}

static double gather_ratio(const trial *t, const sample *s)
{
    return exactly(same_values(s->out[CHILD], gathered_child(t, s->in, s->in[PARENT])));
}

static double add_entries_ratio(const trial *t, const sample *s)
{
    const matrix want = op_of(SHOAL_NO_TRANS, s->in[PARENT]);
    for (int e = 0; e < s->in[VALUES].m; e++) {
        number *element = place_in(want, s->in, e, e);
        *element = sum_in(t->type, *element, AT(s->in[VALUES], e, 0));
    }
    return exactly(same_values(s->out[PARENT], want));
}

static shoal_extension extension_of(const trial *t)
{
    return (shoal_extension){t->first_child, t->batches[ROWS], t->batches[COLUMNS]};
}

static shoal_status call_extend_add(const trial *t)
{
    return shoal_extend_add(t->queue, t->uplo, t->batches[CHILD], extension_of(t),
                            t->batches[PARENT]);
}

static shoal_status call_gather(const trial *t)
{
    return shoal_gather(t->queue, t->uplo, t->batches[PARENT], extension_of(t), t->batches[CHILD]);
}

static shoal_status call_add_entries(const trial *t)
{
    return shoal_add_entries(t->queue, t->batches[ROWS], t->batches[COLUMNS], t->batches[VALUES],
                             t->batches[PARENT]);
}

/* The device blames `where` for a child that is wrong, as for its indices. */
const routine extend_add = {
    .name = "extend_add",
    .op = OP_EXTEND,
    .traits = RECTANGULAR | HAS_K | HAS_PART | HAS_EXTENSION,
    .operands = {{"parents", 4, WRITABLE, CALL_TYPE},
                 {"rows", 3, READ_ONLY, INT_TYPE},
                 {"columns", 3, READ_ONLY, INT_TYPE},
                 {"children", 3, READ_ONLY, CALL_TYPE}},
    .pose = pose_extension,
    .call = call_extend_add,
    .ratio = extend_add_ratio,
    .threshold = BLAS_THRESHOLD,
    .lay_out_arrays = lay_out_first_child,
};

const routine gather = {
    .name = "gather",
    .op = OP_EXTEND,
    .traits = RECTANGULAR | HAS_K | HAS_PART | HAS_EXTENSION,
    .operands = {{"parents", 2, READ_ONLY, CALL_TYPE},
                 {"rows", 3, READ_ONLY, INT_TYPE},
                 {"columns", 3, READ_ONLY, INT_TYPE},
                 {"children", 3, WRITABLE, CALL_TYPE}},
    .pose = pose_extension,
    .call = call_gather,
    .ratio = gather_ratio,
    .threshold = BLAS_THRESHOLD,
    .lay_out_arrays = lay_out_first_child,
};

const routine add_entries = {
    .name = "add_entries",
    .op = OP_ADD_ENTRIES,
    .traits = RECTANGULAR | HAS_K,
    .operands = {{"A", 4, WRITABLE, CALL_TYPE},
                 {"rows", 1, READ_ONLY, INT_TYPE},
                 {"columns", 2, READ_ONLY, INT_TYPE},
                 {"values", 3, READ_ONLY, CALL_TYPE}},
    .pose = pose_entries,
    .call = call_add_entries,
    .ratio = add_entries_ratio,
    .threshold = BLAS_THRESHOLD,
};
