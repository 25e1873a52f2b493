/* Solves for a few right-hand sides, with their exchanges and borders. Some lanes of a warp keep a
 * member's unknowns in shared memory, and its factors pass by in square tiles with a row for each
 * lane; the parameter is the lanes. That takes so little memory that other members hide the waits.
 */
#include "kernels/cuda/crew.cuh"
#include "kernels/cuda/crew_launch.cuh"

/* A matrix that passes by: it takes from the unknowns of its rows, by those of its columns. */
template <class T>
struct sweep {
    matrix<T> a;
    rectangle<T> of_rows, of_columns;
    bool triangular, unit;
};

/* The tile on the diagonal. An unknown stays undivided in its own lane until the end. */
template <class T>
DEVICE void substitute(const sweep<T> &s, const rectangle<T> &tile, int order,
                       const rectangle<T> &x, int sides, crew c)
{
    const int i = c.lane, steps = warp_maximum(order) - 1;
    const auto factor = [&](int k) { return conjugated_if(s.a.conjugated, element(tile, i, k)); };
    const divisor<T> d = divisor_of(s.unit || i >= order ? from_parts<T>(1) : factor(i));
    const int most = warp_maximum(sides);
    ROLLED
    for (int j = 0; j < most; j++) {
        const bool wanted = i < order && j < sides;
        const int end = wanted ? i : 0;
        T own = wanted ? element(x, i, j) : T{};
        UNROLL_TWICE
        for (int k = 0; k < steps; k++) {
            const T unknown = shuffled(divided(own, d), k, c.lanes);
            if (k < end)
                own = minus_product(own, factor(k), unknown);
        }
        if (wanted)
            element(x, i, j) = divided(own, d);
    }
}

/* The lane's row of a tile with so many terms. */
template <class T>
DEVICE void subtract_terms(const rectangle<T> &row, bool conjugated, int terms,
                           const rectangle<T> &known, const rectangle<T> &x, int sides)
{
    ROLLED
    for (int j = 0; j < sides; j++) {
        T own = element(x, 0, j);
        for (int k = 0; k < terms; k++)
            own = minus_product(own, conjugated_if(conjugated, element(row, 0, k)),
                                element(known, k, j));
        element(x, 0, j) = own;
    }
}

template <class T>
DEVICE void pass_by(const sweep<T> &s, const rectangle<T> &tile, int sides, crew c)
{
    const int rows = warp_maximum(s.a.m);
    const int columns = warp_maximum(s.a.n);
    ROLLED
    for (int i = 0; i < rows; i += c.lanes) {
        ROLLED
        for (int k = 0; k < (s.triangular ? i + 1 : columns); k += c.lanes) {
            const matrix<T> a = submatrix(s.a, i, k, c.lanes, c.lanes);
            const bool diagonal = s.triangular && k == i, skips = diagonal && s.unit;
            pass_part<COPY_IN>(from_element(tile, skips, 0), submatrix(a, skips, 0), diagonal, c);
            await_copies();
            __syncwarp();
            if (diagonal)
                substitute(s, tile, a.m, from_element(s.of_rows, i, 0), sides, c);
            else if (c.lane < a.m)
                subtract_terms(from_element(tile, c.lane, 0), a.conjugated, a.n,
                               from_element(s.of_columns, k, 0),
                               from_element(s.of_rows, i + c.lane, 0), sides);
            __syncwarp();
        }
    }
}

/* A lane takes a right-hand side. */
template <class T>
DEVICE void exchange_unknowns(const rectangle<T> &x, const member &b, const int *partners,
                              int count, bool backward, crew c)
{
    ROLLED
    for (int j = c.lane; j < b.n; j += c.lanes)
        for (int step = 0; step < count; step++) {
            const int i = backward ? count - 1 - step : step;
            const unsigned named = (unsigned)partners[i] - 1;
            T &other = element(x, named < (unsigned)b.m ? (int)named : i, j);
            const T held = other;
            other = element(x, i, j);
            element(x, i, j) = held;
        }
    __syncwarp();
}

template <passage PASSAGE, class T>
DEVICE void pass_unknowns(const rectangle<T> &x, int m, const bordered_solve &task, const walk &w,
                          bool wanted, crew c)
{
    const view &others = task.others;
    const int parts = is_present(PASSAGE == COPY_OUT ? &task.under : &others) ? 2 : 1;
    ROLLED
    for (int part = 0; part < parts; part++)
        pass_part<PASSAGE>(from_element(x, part * m, 0),
                           matrix_at<T>(part == 0 ? task.triangles.b : others, w, wanted), false,
                           c);
}

enum { BESIDE, FIRST, SECOND, UNDER, SWEEPS };

DEVICE const view &view_of_sweep(const bordered_solve &task, int number)
{
    return number == BESIDE   ? task.beside
           : number == FIRST  ? task.triangles.first.a
           : number == SECOND ? task.triangles.second.a
                              : task.under;
}

/* X has the n unknowns of B, and then the r others. An upper triangle is taken in reverse. */
template <class T>
DEVICE sweep<T> sweep_of(const bordered_solve &task, int number, const matrix<T> &a,
                         const rectangle<T> &x, int n, int r)
{
    const triangle &t = number == FIRST ? task.triangles.first : task.triangles.second;
    const bool triangular = number == FIRST || number == SECOND, turns = triangular && t.upper;
    const member part = submatrix(a, 0, 0, number == UNDER ? r : n, number == BESIDE ? r : n);
    const rectangle<T> turned = {x.data + (turns ? n - 1 : 0), turns ? -1 : 1, x.across};
    return {{turns ? member_reverse(part) : part, a.conjugated},
            from_element(turned, number == UNDER ? n : 0, 0),
            from_element(turned, number == BESIDE ? n : 0, 0),
            triangular,
            t.unit};
}

constexpr int THREADS = 2 * WARP;

/* A crew's memory is the tile, the unknowns, and the pivots. */
template <class T>
static __global__ void __launch_bounds__(THREADS, sizeof(T) == 16 ? 12 : 16)
    solve_vectors(ARGUMENT members ms, ARGUMENT bordered_solve task, int, int lanes, int pitch)
{
    const rectangle<T> tile = {(T *)(shared_memory() + threadIdx.x / lanes * pitch), 1, lanes + 1};
    const crew c = crew_of_lanes(lanes);
    for (walk w = walk_over(ms, lanes); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const matrix<T> b = matrix_at<T>(task.triangles.b, w, active);
        const bool wanted = b.m > 0 && b.n > 0;
        const int r = matrix_at<T>(task.others, w, wanted).m;
        const rectangle<T> x = {&element(tile, 0, lanes), 1, (b.m + r) | 1};
        int *partners = (int *)&element(x, 0, b.n);
        const member ipiv = matrix_at<T>(task.ipiv, w, wanted);
        const int exchanges = smaller(ipiv.m, b.m);
        for (int i = c.lane; i < exchanges; i += lanes)
            copy_async<sizeof(int)>(partners + i, (const char *)integer_at(&ipiv, i), true);
        pass_unknowns<COPY_IN>(x, b.m, task, w, wanted, c);
        await_copies();
        if (IS_COMPLEX<T>)
            pass_unknowns<CONJUGATE>(x, b.m, task, w, wanted, c);
        __syncwarp();
        ROLLED
        for (int j = 0; j < b.n && !is_one(task.triangles.alpha); j++)
            for (int i = c.lane; i < b.m; i += lanes)
                element(x, i, j) = times(task.triangles.alpha, element(x, i, j));
        __syncwarp();

        exchange_unknowns(x, b, partners, task.undoes ? 0 : exchanges, false, c);
        ROLLED
        for (int number = 0; number < SWEEPS; number++) {
            const view &a = view_of_sweep(task, number);
            if (is_present(&a))
                pass_by(sweep_of(task, number, matrix_at<T>(a, w, wanted), x, b.m, r), tile, b.n,
                        c);
        }
        exchange_unknowns(x, b, partners, task.undoes ? exchanges : 0, true, c);

        pass_unknowns<COPY_OUT>(x, b.m, task, w, wanted, c);
        if (active && c.lane == 0)
            report_at(ms, w);
        __syncwarp();
    }
}

template <class T>
static size_t pitch_for(const plan *p)
{
    const size_t lanes = p->parameter, rows = p->problem.order | 1;
    return crew_pitch<T>((lanes * (lanes + 1) + rows * p->problem.breadth) * sizeof(T) +
                             rows * sizeof(int),
                         p->parameter);
}

static bool accepts(const device *d, const plan *p)
{
    constexpr int LARGEST = 1 << 16; /* more than any chip holds, and no size overflows below it */
    return larger(p->problem.order, p->problem.breadth) <= LARGEST &&
           THREADS / p->parameter * BYTES_BY_TYPE(pitch_for)(p) <= cuda_of(d)->shared_memory;
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int lanes = p->parameter;
    const size_t pitch = pitch_for<T>(p);
    launch_over_members(c, solve_vectors<T>, {THREADS, lanes, 1, THREADS / lanes * pitch},
                        p->problem.op == OP_SOLVE
                            ? *(const bordered_solve *)task
                            : bordered_solve{*(const substitution *)task, {}, {}, {}, {}, false},
                        lanes, (int)pitch);
}

C_LINKAGE const kernel trsm_by_vectors = {OP_TRSM, "vectors", {4, 8, 16, WARP},
                                          accepts, nullptr,   BY_TYPE(run)};
C_LINKAGE const kernel solve_by_vectors = {OP_SOLVE, "vectors", {4, 8, 16, WARP},
                                           accepts,  nullptr,   BY_TYPE(run)};
