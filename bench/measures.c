#include "bench/measures.h"

#include "bench/entries.h"

#include <math.h>

static double time_over_peer(const workload *, const result *r, result_list)
{
    return r->time.us / r->peer_us;
}

static double floors_of(const result *r)
{
    return r->time.us / r->floor_us;
}

static double time_over_floor(const workload *, const result *r, result_list)
{
    return floors_of(r);
}

static double jump(const workload *w, const result *r, result_list earlier)
{
    const int n = w->c.shape.n;
    const int step = n > LAST_DENSE_ORDER ? SPARSE_ORDER_STEP : 1;
    const result *last = earlier.count > 0 ? &earlier.rows[earlier.count - 1] : NULL;
    const bool adjacent = last && are_akin(&last->c, &r->c) && n - last->c.shape.n <= step;
    return adjacent ? floors_of(r) / floors_of(last) : NAN;
}

/* The plain case is the first of its routine, precision and order. */
static double excess(const workload *w, const result *r, result_list earlier)
{
    for (int i = 0; i < earlier.count; i++)
        if (are_akin(&earlier.rows[i].c, &r->c) && earlier.rows[i].c.shape.n == w->c.shape.n)
            return floors_of(r) / floors_of(&earlier.rows[i]);
    return NAN;
}

static double first_call_ms(const workload *w, const result *r, result_list)
{
    return (w->machine->creation_us + r->time.first_us) / 1e3;
}

static double host_us(const workload *w, const result *r, result_list)
{
    return r->time.host_us - time_empty_launch(w->machine);
}

/* A query reads no operand, so it may name more members than there are. */
static double scratch_bytes(const workload *w, int count)
{
    shoal_queue *queue = w->machine->queue;
    arguments a = arguments_for(w, top_level(w->members));
    for (int x = 0; x < MAX_ROLES; x++)
        a.x[x].count = a.x[x].form == SHOAL_ABSENT ? 0 : count;
    size_t bytes = 0;
    const bool answered =
        shoal_queue_query(queue, &bytes) == SHOAL_OK && w->c.routine->call(&a) == SHOAL_OK;
    (void)shoal_queue_query(queue, NULL);
    return answered ? (double)bytes : INFINITY;
}

static double scratch_over_operands(const workload *w, const result *, result_list)
{
    return scratch_bytes(w, w->c.count) / (w->c.count * member_bytes(&w->c, w->c.shape));
}

/* The room for the members in flight has long stopped growing at such a count. */
static double scratch_a_member(const workload *w, const result *, result_list)
{
    enum { MANY = 1 << 24 };
    const double more = scratch_bytes(w, 2 * MANY);
    return isinf(more) ? more : (more - scratch_bytes(w, MANY)) / MANY;
}

const measure over_peer = {"x peer", true, time_over_peer};
const measure over_floor = {"x floor", false, time_over_floor};
const measure over_last_order = {"jump", false, jump};
const measure over_plain_case = {"x plain", false, excess};
const measure first_call = {"first/ms", false, first_call_ms};
const measure host_cost = {"host/us", false, host_us};
const measure scratch_share = {"scratch", false, scratch_over_operands};
const measure scratch_growth = {"B/member", false, scratch_a_member};
