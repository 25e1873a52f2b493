/* Expectations on a trial, and what is printed when one fails. */
#include "tests/harness/trial.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_FAILURES = 4, FEW_ROUNDING_ERRORS = 4 };

typedef struct {
    char chars[2048];
} text;

[[gnu::format(printf, 3, 4)]] static void add_if(text *to, bool wanted, const char *format, ...)
{
    const size_t used = strlen(to->chars);
    va_list values;
    va_start(values, format);
    if (wanted)
        (void)vsnprintf(to->chars + used, sizeof to->chars - used, format, values);
    va_end(values);
}

static void add_options(text *to, const trial *t)
{
    const unsigned traits = t->routine->traits;
    add_if(to, traits & HAS_SIDE, " side=%c", "LR"[t->side - SHOAL_LEFT]);
    add_if(to, traits & (HAS_TRIANGLE | HAS_PART), " uplo=%c", "ULF"[t->uplo - SHOAL_UPPER]);
    add_if(to, traits & HAS_TRANS, " trans=%c", "NTC"[t->trans - SHOAL_NO_TRANS]);
    add_if(to, traits & HAS_TRANS_B, " trans_b=%c", "NTC"[t->trans_b - SHOAL_NO_TRANS]);
    add_if(to, traits & HAS_DIAG, " diag=%c", "NU"[t->diag - SHOAL_NON_UNIT]);
    add_if(to, t->direction == SHOAL_BACKWARD, " backward");
    add_if(to, t->storage == SHOAL_ROWWISE, " rowwise");
    add_if(to, t->vectors == SHOAL_NO_VECTORS, " without vectors");
    add_if(to, traits & HAS_ALPHA, " alpha=%g%+gi", creal(t->alpha), scalar_of(t, t->alpha).im);
    add_if(to, traits & HAS_BETA, " beta=%g%+gi", creal(t->beta), scalar_of(t, t->beta).im);
    add_if(to, traits & HAS_LOADING, " relative=%g absolute=%g", t->relative, t->absolute);
    add_if(to, traits & HAS_RANGE, " k1=%d k2=%d incx=%d", t->k1, t->k2, t->incx);
    add_if(to, traits & HAS_FORM, t->form == SHOAL_SOLVED ? " solved" : " factored");
    add_if(to, traits & FRONTAL && t->front != IN_BLOCKS, " whole max_pivots=%d", t->max_pivots);
    add_if(to, t->pivots, " with pivot counts");
    add_if(to, t->first_child, " with first_child");
    add_if(to, t->with_floor, " floor=%g", t->floor);
    add_if(to, t->first_column != 0, " first_column=%d", t->first_column);
    add_if(to, t->without_info, " info=NULL");
}

static void add_operand(text *to, const trial *t, int o)
{
    static const char *const views[] = {"transposed", "conjugated", "displaced", "clipped",
                                        "selected"};
    const shoal_batch *A = &t->batches[o];
    const storage wanted = t->layouts[o].storage;
    add_if(to, true, "\n    %s: %d x %d, %s", t->routine->operands[o].name, A->m, A->n,
           storage_name(A->form == SHOAL_VARIABLE && wanted < VARIABLE ? VARIABLE : wanted));
    for (int v = 0; v < LENGTH(views); v++)
        add_if(to, t->layouts[o].views >> v & 1, ", %s", views[v]);
}

static text description_of(const trial *t)
{
    text d = {""};
    add_if(&d, true, "SHOAL_TEST_TRIAL=%u: %c %s, count=%d", t->number, "?sdcz"[t->type],
           t->routine->name, t->count);
    add_options(&d, t);
    add_if(&d, t->rules[0], "\n    rules: %s", t->rules);
    for (int o = 0; o < SLOTS; o++)
        if (t->batches[o].form != SHOAL_ABSENT)
            add_operand(&d, t, o);
    return d;
}

bool expect_in(const trial *t, bool holds, const char *format, ...)
{
    static int failures;
    if (holds)
        return true;
    text what;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(what.chars, sizeof what.chars, format, values);
    va_end(values);
    const text where = description_of(t);
    cr_expect_fail("%s\n  %s", what.chars, where.chars);
    cr_assert_lt(++failures, MAX_FAILURES, "the rest of the test is left out");
    return false;
}

void expect_info(const trial *t, int index, int info)
{
    expect_in(t, t->samples[index].info == info, "member %d has info %d, not %d", index,
              t->samples[index].info, info);
}

void expect_replaced(const trial *t, int index, int replaced)
{
    expect_in(t, t->samples[index].replaced == replaced, "member %d has %d pivots raised, not %d",
              index, t->samples[index].replaced, replaced);
}

void expect_message(const trial *t, const char *format, ...)
{
    text part;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(part.chars, sizeof part.chars, format, values);
    va_end(values);
    const char *message = shoal_queue_error(t->queue);
    expect_in(t, strstr(message, part.chars), "the message \"%s\" lacks \"%s\"", message,
              part.chars);
}

/* Dividing by the size first keeps the bound from underflowing. A zero has to be exact. */
static bool is_close(shoal_type type, number got, number want)
{
    const double spacing = real_type(type) == SHOAL_S ? 0x1p-23 : 0x1p-52;
    return got == want || cabs(got - want) / cabs(want) <= FEW_ROUNDING_ERRORS * spacing;
}

void expect_output(const trial *t, int index, int which, matrix want)
{
    const matrix got = t->samples[index].out[which];
    for (int j = 0; j < want.n; j++)
        for (int i = 0; i < want.m; i++) {
            const number x = AT(got, i, j);
            const number y = AT(want, i, j);
            if (!expect_in(t, is_off_limits(y) || is_close(t->type, x, y),
                           "member %d has %s(%d, %d) = %.17g%+.17gi, not %.17g%+.17gi", index,
                           t->routine->operands[which].name, i + 1, j + 1, creal(x), cimag(x),
                           creal(y), cimag(y)))
                return;
        }
}

static trial running;

void note_running(const trial *t)
{
    running = *t;
}

/* The sanitizers look for these functions. Criterion sees a finding only if it aborts the test. */
// NOLINTBEGIN(bugprone-reserved-identifier)
[[gnu::visibility("default")]] const char *__asan_default_options(void)
{
    return "abort_on_error=1:allocator_may_return_null=1:quarantine_size_mb=16";
}

[[gnu::visibility("default")]] const char *__ubsan_default_options(void)
{
    return "halt_on_error=1:abort_on_error=1:print_stacktrace=1";
}

[[gnu::visibility("default")]] void __asan_on_error(void)
{
    if (!running.routine)
        return;
    const text where = description_of(&running);
    (void)fprintf(stderr, "The latest trial was %s\n", where.chars);
}
// NOLINTEND(bugprone-reserved-identifier)
