#include "tests/harness/trial.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static bool has(const trial *t, unsigned traits)
{
    return t->routine->traits & traits;
}

int operand_count(const routine *r)
{
    int count = 0;
    while (count < SLOTS && r->operands[count].name)
        count++;
    return count;
}

number effective(const trial *t, number x)
{
    return AT(rounded_to(has(t, HERMITIAN) ? real_type(t->type) : t->type, MATRIX(1, 1, x)), 0, 0);
}

shoal_scalar scalar_of(const trial *t, number x)
{
    return shoal_complex(creal(x), is_complex(t->type) && !has(t, HERMITIAN) ? cimag(x) : 0);
}

/* Takes the next digit off a variant's number, if the routine has the option. */
static int digit(const trial *t, unsigned trait, int choices, int *variant)
{
    if (!has(t, trait))
        return 0;
    const int choice = *variant % choices;
    *variant /= choices;
    return choice;
}

bool choose_variant(trial *t, int variant)
{
    static const shoal_uplo parts[] = {SHOAL_LOWER, SHOAL_UPPER, SHOAL_FULL};
    const number alphas[] = {1, CMPLX(0.7, -0.9), 0};
    const number betas[] = {0, CMPLX(-1.3, 1.1), 1};
    t->uplo = parts[digit(t, HAS_TRIANGLE | HAS_PART, has(t, HAS_PART) ? 3 : 2, &variant)];
    t->side = SHOAL_LEFT + digit(t, HAS_SIDE, 2, &variant);
    t->trans = SHOAL_NO_TRANS + digit(t, HAS_TRANS, 3, &variant);
    t->trans_b = SHOAL_NO_TRANS + digit(t, HAS_TRANS_B, 3, &variant);
    t->diag = SHOAL_NON_UNIT + digit(t, HAS_DIAG, 2, &variant);
    t->alpha = alphas[digit(t, HAS_ALPHA, 3, &variant)];
    t->beta = betas[digit(t, HAS_BETA, 3, &variant)];
    t->weighted = digit(t, HAS_WEIGHTS, 2, &variant);
    t->with_signal = digit(t, HAS_SIGNAL, 2, &variant);
    t->relative = 0.125 * digit(t, HAS_LOADING, 2, &variant);
    t->absolute = 0.25;
    t->with_floor = digit(t, HAS_FLOOR, 2, &variant);
    t->floor = 0x1p-10;
    t->ipiv = digit(t, HAS_IPIV | HAS_TAU, has(t, OPTIONAL_IPIV) ? 3 : 2, &variant);
    t->incx = 1 - 2 * digit(t, HAS_RANGE, 2, &variant);
    t->k1 = 1 + 2 * digit(t, HAS_RANGE, 2, &variant);
    t->k2 = digit(t, HAS_RANGE, 2, &variant) ? 6 : INT_MAX;
    t->front = digit(t, FRONTAL, 3, &variant);
    t->form = SHOAL_FACTORED + digit(t, HAS_FORM, 2, &variant);
    t->without_rhs = digit(t, OPTIONAL_RHS, 2, &variant);
    t->without_rows = digit(t, HAS_EXTENSION, 2, &variant);
    t->without_columns = digit(t, HAS_EXTENSION, 2, &variant);
    t->with_first_child = digit(t, HAS_EXTENSION, 2, &variant);
    t->direction = SHOAL_FORWARD + digit(t, HAS_BLOCK, 2, &variant);
    t->storage = SHOAL_COLUMNWISE + digit(t, HAS_BLOCK, 2, &variant);
    t->vectors = digit(t, HAS_VECTORS, 2, &variant) ? SHOAL_NO_VECTORS : SHOAL_VECTORS;
    return variant == 0;
}

void set_order(trial *t, int order)
{
    const int other = has(t, RECTANGULAR) && random_below(2) ? 1 + random_below(order) : order;
    const bool tall = random_below(3) > 0;
    t->size.m = tall ? order : other;
    t->size.n = tall ? other : order;
    if (has(t, FRONTAL)) {
        t->size.n = random_below(8) ? 1 + random_below(order) : order * random_below(2);
        t->size.m = order - t->size.n;
    }
    t->count = smaller(t->count, 2 + by_scale(30000, 6000) / larger(order * order, 1));
}

void set_layouts(trial *t, layout l)
{
    for (int i = 0; i < SLOTS; i++)
        t->layouts[i] = l;
}

/* Mostly small, but now and then beyond a warp or two. */
static int draw_size(void)
{
    static const int limits[] = {1, 4, 4, 9, 9, 20, 40, 70};
    return 1 + random_below(limits[random_below(LENGTH(limits))]);
}

static void draw_layouts(trial *t)
{
    const bool equal = random_below(3) > 0;
    for (int i = 0; i < SLOTS; i++) {
        t->layouts[i].storage = random_below(equal ? VARIABLE : STORAGE_COUNT);
        t->layouts[i].views = random_below(2) ? random_below(VIEW_COMBINATIONS) : 0;
    }
    if (equal && random_below(4) == 0)
        set_layouts(t, (layout){.storage = random_below(2) ? PACKED : ROW_MAJOR});
    if (!equal) {
        t->layouts[operand_count(t->routine) - 1].storage = VARIABLE + random_below(3);
        t->ragged = random_below(2) ? RAGGED : random_below(RAGGED);
    }
}

trial draw_trial(const routine *r)
{
    static const int counts[] = {1, 2, 3, 5, 9, 17, 33, 67};
    static unsigned drawn;
    free_transients();
    seed_random(++drawn);
    trial t = {.routine = r, .number = drawn, .stage = main_stage()};
    t.type = SHOAL_S + random_below(4);
    t.count = counts[random_below(LENGTH(counts))];
    t.size.k = has(&t, HAS_K) ? draw_size() : 0;
    t.size.rhs = has(&t, HAS_RHS) ? draw_size() : 0;
    t.count = smaller(t.count, 2 + by_scale(600, 200) / larger(larger(t.size.k, t.size.rhs), 1));
    set_order(&t, 1 + random_below(12));
    do /* an alpha of 0 leaves little to test, so it should be rare */
        choose_variant(&t, random_below(1 << 20));
    while (t.alpha == 0 && random_below(8) > 0);
    draw_layouts(&t);
    return t;
}

trial plain_trial(const routine *r)
{
    trial t = draw_trial(r);
    choose_variant(&t, 0);
    set_layouts(&t, (layout){PACKED, 0});
    t.ragged = 0;
    return t;
}

sample *give(trial *t, int count)
{
    t->count = count;
    t->samples = transient((size_t)count, sizeof(sample));
    for (int i = 0; i < count; i++)
        t->samples[i].info = t->samples[i].replaced = UNSET;
    return t->samples;
}

static int ragged_size(int largest)
{
    return random_below(8) == 0 ? 0 : random_below(largest + 1);
}

static sizes ragged_sizes(const trial *t)
{
    sizes size = t->size;
    if (t->ragged & RAGGED_ORDER) {
        size.m = ragged_size(size.m);
        size.n = has(t, RECTANGULAR | FRONTAL) ? ragged_size(size.n) : size.m;
    }
    if (t->ragged & RAGGED_K)
        size.k = ragged_size(size.k);
    if (t->ragged & RAGGED_RHS)
        size.rhs = ragged_size(size.rhs);
    return size;
}

void pose(trial *t)
{
    sample *samples = give(t, t->count);
    const int largest = random_below(t->count);
    if (has(t, HERMITIAN) && is_complex(t->type) && t->trans == SHOAL_TRANS)
        t->trans = SHOAL_CONJ_TRANS;
    for (int i = 0; i < t->count; i++) {
        t->routine->pose(t, i == largest ? t->size : ragged_sizes(t), samples[i].in);
        for (int o = 0; o < SLOTS && !t->ragged; o++)
            if (t->layouts[o].storage == SHARED && t->routine->operands[o].permission == READ_ONLY)
                samples[i].in[o] = samples[0].in[o];
    }
}

void spoil_member(trial *t, int index)
{
    sample *s = &t->samples[index];
    const int pivots = smaller(s->in[0].m, s->in[0].n);
    if (pivots > 0)
        s->expected_info = t->first_column + t->routine->spoil(t, s->in, 1 + random_below(pivots));
    t->floor = 0;
}

static void lay_out_operand(trial *t, int o)
{
    const operand_role *role = &t->routine->operands[o];
    const shoal_type type = role->type == INT_TYPE    ? SHOAL_INT
                            : role->type == REAL_TYPE ? real_type(t->type)
                                                      : t->type;
    t->batches[o] = shoal_none();
    if (t->count > 0 && !t->samples[0].in[o].data)
        return;
    matrix *matrices = transient((size_t)t->count, sizeof(matrix));
    for (int i = 0; i < t->count; i++)
        matrices[i] = t->samples[i].in[o] = rounded_to(type, t->samples[i].in[o]);
    t->staged[o] = stage_batch(t->stage, t->layouts[o], type, matrices, t->count, role->permission);
    t->batches[o] = t->staged[o].batch;
}

static void lay_out_results(trial *t)
{
    const size_t count = (size_t)t->count;
    int *info = transient(count, sizeof(int));
    int *replaced = transient(count, sizeof(int));
    for (int i = 0; i < t->count; i++) {
        info[i] = t->samples[i].info;
        replaced[i] = t->samples[i].replaced;
    }
    t->info = has(t, HAS_INFO) && !t->without_info
                  ? put(t->stage, info, count * sizeof(int), WRITABLE)
                  : NULL;
    t->replaced = t->with_floor ? put(t->stage, replaced, count * sizeof(int), WRITABLE) : NULL;
    if (t->routine->op == OP_POINTERS) {
        t->pointers = (void **)reserve(t->stage, count * sizeof(void *));
        permit(t->stage, (const void *)t->pointers, count * sizeof(void *), WRITABLE);
    }
}

void lay_out(trial *t)
{
    if (!t->samples)
        pose(t);
    t->queue = t->stage->queue;
    cr_assert_eq(queue_set_rules(t->queue, t->rules), SHOAL_OK, "%s", shoal_queue_error(t->queue));
    clear_stage(t->stage);
    seed_random(~t->number);
    for (int o = 0; o < operand_count(t->routine); o++)
        lay_out_operand(t, o);
    lay_out_results(t);
    if (t->routine->lay_out_arrays)
        t->routine->lay_out_arrays(t);
    note_running(t);
}

static int result_of(const trial *t, const int *array, int index, int otherwise)
{
    return array ? *(const int *)downloaded(t->stage, &array[index]) : otherwise;
}

void collect(trial *t, shoal_status status)
{
    const shoal_status synced = download(t->stage);
    expect_in(t, synced == status, "the sync says \"%s\" instead of \"%s\"; the last error is: %s",
              shoal_status_string(synced), shoal_status_string(status),
              shoal_queue_error(t->queue));
    cr_assert_neq(synced, SHOAL_DEVICE_ERROR, "the device is lost");
    const char *trespass = first_trespass(t->stage);
    expect_in(t, !trespass, "it wrote outside its outputs, %td bytes into the stage",
              trespass ? trespass - t->stage->slab : 0);
    for (int i = 0; i < t->count; i++) {
        sample *s = &t->samples[i];
        s->info = result_of(t, t->info, i, s->expected_info);
        s->replaced = result_of(t, t->replaced, i, 0);
        for (int o = 0; o < SLOTS; o++)
            s->out[o] = t->routine->operands[o].permission == WRITABLE && s->in[o].data
                            ? fetch_member(t->stage, &t->staged[o], i, s->in[o])
                            : s->in[o];
    }
}

void perform(trial *t)
{
    bool any_fails = false;
    for (int i = 0; i < t->count; i++)
        any_fails |= t->samples[i].expected_info != 0;
    upload(t->stage);
    const shoal_status status = t->routine->call(t);
    expect_in(t, status == SHOAL_OK, "the call failed: %s", shoal_queue_error(t->queue));
    collect(t, any_fails && !t->info ? SHOAL_MEMBER_FAILED : SHOAL_OK);
}

static bool keeps_what_it_must(const trial *t, const sample *s)
{
    const int count = operand_count(t->routine);
    const int first = s->expected_info < 0 || has(t, KEEPS_FAILED) ? 0 : count - has(t, HAS_RHS);
    for (int o = first; o < count; o++)
        if (!same_bits(s->in[o], s->out[o]))
            return false;
    return true;
}

static bool judge_member(const trial *t, int i)
{
    const sample *s = &t->samples[i];
    const matrix a = s->in[0];
    if (!expect_in(t, s->info == s->expected_info, "member %d (%d x %d) has info %d, not %d", i,
                   a.m, a.n, s->info, s->expected_info))
        return false;
    if (s->info != 0 && !expect_in(t, keeps_what_it_must(t, s),
                                   "member %d has info %d, but was changed", i, s->info))
        return false;
    if (s->info < 0 || (s->info > 0 && !has(t, COMPLETES)))
        return true;
    const double ratio = t->routine->ratio(t, s);
    return expect_in(t, ratio < t->routine->threshold,
                     "member %d (%d x %d) has a test ratio of %.3g", i, a.m, a.n, ratio);
}

void judge(const trial *t)
{
    for (int i = 0; i < t->count; i++)
        if (!judge_member(t, i))
            return;
}

bool is_selected(const trial *t)
{
    const char *only = getenv("SHOAL_TEST_TRIAL");
    return !only || strtoul(only, NULL, 10) == t->number;
}

void run_trial(trial *t)
{
    lay_out(t);
    perform(t);
}

void check_trial(trial *t)
{
    if (!is_selected(t))
        return;
    run_trial(t);
    judge(t);
}
