/* LDL^H of order at most WIDTH, of a matrix with its solve or of a front. A lane holds a whole row,
 * of both triangles, in registers. Rows never move: each lane tracks its position. Columns do, past
 * each block of D, so that the loop over them need not be unrolled. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/ldl_solve.cuh"
#include "kernels/cuda/packed_front.cuh"

constexpr int THREADS = 64;

template <int WIDTH>
constexpr int LANES_FOR = WIDTH <= 16 ? WIDTH : WARP;

/* For its row and some more. Left to itself, the compiler would save registers by waiting for each
 * load from shared memory in turn. */
template <class T, int WIDTH>
constexpr int REGISTERS = (WIDTH + 8) * (int)sizeof(T) / 4 + 36;

/* Each of a multiprocessor's four schedulers has 512 registers a lane. */
template <class T, int WIDTH>
constexpr int BLOCKS = 512 / REGISTERS<T, WIDTH> * 4 * WARP / THREADS;

/* A column on trial, by position and mirrored: the row of W^H that an update needs. */
template <class T, int WIDTH>
struct offered_column {
    piece_of<T> pieces[WIDTH / PIECE_LENGTH<T>];
};

/* A solve's memory follows. */
template <class T, int WIDTH>
struct member_memory {
    offered_column<T, WIDTH> own, other;
    T whole[WIDTH * (WIDTH + 1) / 2];
};

template <class T, int WIDTH>
struct elimination {
    T x[WIDTH];   /* the lane's row, from column `done` on */
    int position; /* counted from there too; negative for a row that is done, or that is none */
    int done, pivots, rows;
    int exchange; /* that of the block which the row went into; complemented for one of order 2 */
    pivot_record record;
    bool symmetric;
    real_of<T> floor;
};

template <class T, int WIDTH>
DEVICE void offer(offered_column<T, WIDTH> &to, const elimination<T, WIDTH> &e, T x)
{
    if (e.position >= 0)
        ((T *)to.pieces)[e.position] = mirrored(e.symmetric, x);
}

template <class T, int WIDTH>
DEVICE T offered(const offered_column<T, WIDTH> &from, int position)
{
    return ((const T *)from.pieces)[position];
}

/* Of a condition that the lanes of a member agree on. */
template <int LANES>
DEVICE bool in_any_member(bool condition)
{
    return LANES == WARP ? condition : __any_sync(ALL_LANES, condition);
}

template <int LANES>
DEVICE bool in_any_lane(bool condition)
{
    return LANES == WARP ? __any_sync(ALL_LANES, condition)
                         : ballot_in_group<LANES>(condition) != 0;
}

/* Reads x[j] into y, or WRITES it. Registers have no addresses, so this branches on the bits of j.
 * `anew` keeps it from becoming a pass over them all. */
template <bool WRITES, int FIRST = 0, int COUNT = WARP, class T, int WIDTH>
DEVICE void reach_register(T (&x)[WIDTH], int j, T &y)
{
    constexpr int HALF = COUNT / 2;
    // NOLINTNEXTLINE(bugprone-branch-clone): the first is for a range without an upper half
    if constexpr (FIRST + HALF >= WIDTH) {
        reach_register<WRITES, FIRST, HALF>(x, j, y);
    } else if constexpr (COUNT == 2 && WRITES) {
        x[FIRST] = either(j & 1, x[FIRST], y);
        x[FIRST + 1] = either(j & 1, y, x[FIRST + 1]);
    } else if constexpr (COUNT == 4 && !WRITES) {
        y = either(j & 2, either(j & 1, x[FIRST + 3], x[FIRST + 2]),
                   either(j & 1, x[FIRST + 1], x[FIRST]));
    } else if (j & HALF) {
        anew(j);
        reach_register<WRITES, FIRST + HALF, HALF>(x, j, y);
    } else {
        reach_register<WRITES, FIRST, HALF>(x, j, y);
    }
}

/* A block of D, and the lane's share of its columns. One of order 1 has only the first of each. */
template <class T>
struct chosen_block {
    int last, row; /* its last row, and the one that is exchanged with that */
    T first_diagonal, below, second_diagonal;
    T first, second;
};

/* Makes the exchange too, and leaves the block's columns on offer. */
template <int LANES, class T, int WIDTH>
DEVICE chosen_block<T> choose_block(elimination<T, WIDTH> &e, member_memory<T, WIDTH> &shared)
{
    using R = real_of<T>;
    const bool competes = (unsigned)e.position < (unsigned)(e.pivots - e.done);
    chosen_block<T> b = {};
    b.first = e.x[0];
    offer(shared.own, e, b.first);
    __syncwarp();
    b.first_diagonal = on_diagonal(e.symmetric, offered(shared.own, 0));
    const R size = either(competes & (e.position > 0) & (pivot_magnitude(b.first) > 0),
                          pivot_magnitude(b.first), (R)0);
    const R largest = largest_in_group<LANES>(size);
    const R diagonal = diagonal_size(b.first_diagonal, e.floor);
    const bool outweighed = outweighs(largest, diagonal);
    if (!in_any_member<LANES>(outweighed))
        return b;

    const int row = first_in_group<LANES>(size == largest, outweighed ? e.position : 0);
    const justification<R> needed = justification_of(diagonal, largest);
    b.below = mirrored(e.symmetric, offered(shared.own, row));
    reach_register<false>(e.x, row, b.second);
    offer(shared.other, e, b.second);
    __syncwarp();
    b.second_diagonal = on_diagonal(e.symmetric, offered(shared.other, row));
    const R other_size = pivot_magnitude(b.second);
    const bool counts = competes & (e.position != row);
    const bool exchanges =
        !in_any_lane<LANES>(counts & justifies(other_size, needed)) && outweighed;
    const bool of_two =
        in_any_lane<LANES>(counts & outweighs(other_size, pivot_magnitude(b.second_diagonal)));
    if (!in_any_member<LANES>(exchanges))
        return b;

    __syncwarp();
    if (exchanges) {
        T displaced = of_two ? e.x[1] : e.x[0];
        e.position = exchanged(e.position, of_two, row);
        b.last = of_two;
        b.row = row;
        b.first = of_two ? b.first : b.second;
        b.first_diagonal = of_two ? b.first_diagonal : b.second_diagonal;
        offer(shared.own, e, b.first);
        offer(shared.other, e, b.second);
        reach_register<true>(e.x, row, displaced);
    }
    __syncwarp();
    return b;
}

/* The row loses its share of L W^H, and moves up by the order of the block. */
template <int ORDER, class T, int WIDTH>
DEVICE void update_row(elimination<T, WIDTH> &e, const T (&l)[ORDER],
                       const member_memory<T, WIDTH> &shared)
{
    constexpr int PIECE = PIECE_LENGTH<T>, AT_ONCE = sizeof(T) == 4  ? WIDTH / 2
                                                     : IS_COMPLEX<T> ? 4
                                                                     : 8;
    const int columns = e.rows - e.done;
    UNROLL
    for (int first = 0; first < WIDTH; first += PIECE) {
        if (first % AT_ONCE == 0 && first > 0 && first >= columns)
            break;
        UNROLL
        for (int k = 0; k < ORDER; k++) {
            const piece_of<T> w = (k == 0 ? shared.own : shared.other).pieces[first / PIECE];
            UNROLL
            for (int j = first; j < first + PIECE; j++)
                if (j >= ORDER)
                    e.x[j - ORDER] =
                        minus_product(e.x[k == 0 ? j : j - ORDER], l[k], w.x[j - first]);
        }
    }
}

/* The lane's row of the triangle, from column `done` on. */
template <class T, int WIDTH>
DEVICE T *results_of(const elimination<T, WIDTH> &e, member_memory<T, WIDTH> &shared)
{
    return &element(packed<T>{shared.whole, e.done, e.done}, larger(e.position, 0), 0);
}

template <class T, int WIDTH>
DEVICE void finish_block(elimination<T, WIDTH> &e, int order, int code)
{
    e.exchange = e.position >= 0 ? code : e.exchange;
    e.done += order;
    e.position -= order;
}

template <class T, int WIDTH>
DEVICE void eliminate_single(elimination<T, WIDTH> &e, chosen_block<T> b, const ldl_factors &f,
                             member_memory<T, WIDTH> &shared)
{
    T pivot = b.first_diagonal;
    const T by = settle_single(pivot, e.floor, row_number(&f, e.pivots, e.done), e.record);
    const T l[] = {divided(b.first, divisor_of(by))};
    update_row(e, l, shared);
    const T stored = either(e.position == 0, pivot, l[0]);
    T *results = results_of(e, shared);
    if (e.position >= 0)
        results[0] = stored;
    finish_block(e, 1, e.done + b.row);
}

template <class T, int WIDTH>
DEVICE void eliminate_two(elimination<T, WIDTH> &e, chosen_block<T> b,
                          member_memory<T, WIDTH> &shared)
{
    T l[] = {b.first, b.second};
    divide_by_block(block_divisor_of(e.symmetric, b.first_diagonal, b.below, b.second_diagonal),
                    l[0], l[1]);
    update_row(e, l, shared);
    const T first =
        either(e.position > 1, l[0], either(e.position == 0, b.first_diagonal, b.first));
    const T second = either(e.position > 1, l[1], b.second_diagonal);
    T *results = results_of(e, shared);
    if (e.position >= 0)
        results[0] = first;
    if (e.position > 0)
        results[1] = second;
    finish_block(e, 2, ~(e.done + b.row));
}

/* Factors the member's triangle in place. */
template <int LANES, class T, int WIDTH>
DEVICE void factor_rows(elimination<T, WIDTH> &e, const ldl_factors &f,
                        member_memory<T, WIDTH> &shared)
{
    const int lane = (int)(threadIdx.x % LANES), i = smaller(lane, WIDTH - 1);
    UNROLL
    for (int j = 0; j < WIDTH; j++)
        e.x[j] = mirrored(e.symmetric || j <= i, in_either_triangle(shared.whole, i, j));
    e.position = lane < e.rows ? lane : -1;
    __syncwarp();
    ROLLED
    while (in_any_member<LANES>(e.done < e.pivots)) {
        const chosen_block<T> b = choose_block<LANES>(e, shared);
        if (b.last > 0)
            eliminate_two(e, b, shared);
        else if (LANES == WARP || e.done < e.pivots)
            eliminate_single(e, b, f, shared);
        __syncwarp();
    }
    if (e.position >= 0) { /* a row of the Schur complement */
        T *results = results_of(e, shared);
        UNROLL
        for (int j = 0; j < WIDTH; j++)
            if (j <= e.position)
                results[j] = on_diagonal(e.symmetric || j < e.position, e.x[j]);
    }
    __syncwarp();
}

template <class T, int WIDTH>
PORTABLE size_t member_bytes(int width)
{
    return sizeof(member_memory<T, WIDTH>) + (width > 0 ? solve_bytes<T>(WIDTH, width, 1) : 0);
}

template <class T, int WIDTH>
static __global__ void __launch_bounds__(THREADS, BLOCKS<T, WIDTH>)
    hetrf_lanes(ARGUMENT members ms, ARGUMENT indefinite_system task, int, int width,
                real_of<T> floor)
{
    constexpr int LANES = LANES_FOR<WIDTH>;
    const unsigned slot = LANES == WARP ? warp_index() : threadIdx.x / LANES;
    auto &shared = *(member_memory<T, WIDTH> *)(shared_memory() +
                                                slot * (unsigned)member_bytes<T, WIDTH>(width));
    const crew c = crew_of_lanes(LANES);
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const int n = matrix_at<T>(task.factors.a, w, active).m;
        const int rows = n + (task.a22.m > 0 ? matrix_at<T>(task.a22, w, active).m : 0);
        load_front(shared.whole, task, w, active, n, c);
        elimination<T, WIDTH> e = {};
        e.pivots = LANES == WARP ? shuffled(n, 0) : n;
        e.rows = LANES == WARP ? shuffled(rows, 0) : rows;
        e.symmetric = task.factors.symmetric;
        e.floor = floor;
        factor_rows<LANES>(e, task.factors, shared);
        pass_front<COPY_OUT>(shared.whole, task, w, active, n, c);
        const member ipiv = matrix_at<T>(task.factors.ipiv, w, active);
        if (e.position < 0 && c.lane < rows)
            *integer_at(&ipiv, n + e.position) = e.exchange < 0
                                                     ? -row_number(&task.factors, n, ~e.exchange)
                                                     : row_number(&task.factors, n, e.exchange);
        if (active && c.lane == 0)
            report_at(ms, w, e.record);
        __syncwarp();
        if (width > 0) {
            solve_packed(shared.whole, task.factors, ipiv,
                         matrix_at<T>(task.b, w, active && !e.record.failure), SOLVE_LDL,
                         (char *)(&shared + 1), width, c);
            __syncwarp();
        }
    }
}

template <class T, int WIDTH>
static void run_width(call *c, const indefinite_system &task)
{
    constexpr int LANES = LANES_FOR<WIDTH>;
    const int width = width_for(task.b.n, LANES, 1);
    launch_over_members(c, hetrf_lanes<T, WIDTH>,
                        {THREADS, LANES, 1, THREADS / LANES * member_bytes<T, WIDTH>(width)}, task,
                        width, (real_of<T>)task.pivot_floor);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    (p->parameter == 4    ? run_width<T, 4>
     : p->parameter == 8  ? run_width<T, 8>
     : p->parameter == 16 ? run_width<T, 16>
     : p->parameter == 24 ? run_width<T, 24>
                          : run_width<T, 32>)(c, *(const indefinite_system *)task);
}

C_LINKAGE const kernel hetrf_by_lanes = {OP_HETRF,   "lanes", {4, 8, 16, 24, 32},
                                         fits_order, nullptr, BY_TYPE(run)};
