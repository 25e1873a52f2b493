/* Partial LU and Cholesky of small fronts. A member lies in shared memory, with its right-hand
 * sides as further columns, and has a lane for each row; the parameter is the lanes. All members of
 * a warp take the steps that the largest needs. */
#include "kernels/cuda/crew.cuh"
#include "kernels/cuda/crew_launch.cuh"
#include "kernels/cuda/front_parts.cuh"
#include "kernels/cuda/pivoting.cuh"

template <class T>
struct small_front {
    rectangle<T> a;
    int pivots, order, columns;
};

/* Of the parts whose bit is set. */
template <passage PASSAGE, bool LU, class T>
DEVICE void pass_parts(const small_front<T> &f, const front &task, const walk &w, unsigned parts,
                       crew c)
{
    ROLLED
    for (int part = F11; part < (is_present(&task.b1) ? PART_COUNT : B1); part++) {
        const int j = part >= B1 ? f.order : is_beside_pivots(part) ? f.pivots : 0;
        pass_part<PASSAGE>(from_element(f.a, is_under_pivots(part) ? f.pivots : 0, j),
                           matrix_at<T>(view_of_part(task, part), w, parts >> part & 1),
                           !LU && (part == F11 || part == F22), c);
    }
}

/* Row i loses a multiple of `from`, in columns `first` to `end`. */
template <class T, class From>
DEVICE void subtract_row(const rectangle<T> &a, int i, T multiple, int first, int end,
                         const From &from)
{
    constexpr int AT_ONCE = 4;
    ROLLED
    for (int j = first; j < end; j += AT_ONCE) {
        T x[AT_ONCE];
        UNROLL
        for (int e = 0; e < AT_ONCE; e++)
            x[e] = j + e < end ? minus_product(element(a, i, j + e), multiple, from(j + e)) : T{};
        UNROLL
        for (int e = 0; e < AT_ONCE; e++)
            if (j + e < end)
                element(a, i, j + e) = x[e];
    }
}

template <int LANES, class T>
DEVICE pivot_record eliminate_lu(const small_front<T> &f, const member &ipiv, const front &task)
{
    const int i = (int)threadIdx.x % LANES, steps = warp_maximum(f.pivots);
    pivot_record record = {};
    int partner = 0;
    ROLLED
    for (int k = 0; k < steps; k++) {
        const bool wanted = k < f.pivots;
        const T own = wanted && i < f.order ? element(f.a, i, k) : T{};
        int chosen = k;
        if (is_present(&task.ipiv)) {
            const bool wins = is_best<LANES>(pivot_magnitude(own), i, i >= k && i < f.pivots);
            chosen = larger(__ffs(ballot_in_group<LANES>(wins)) - 1, k);
        }
        partner = i == k ? chosen : partner;
        T pivot = shuffled(own, chosen, LANES);
        divisor<T> d = divisor_of(pivot);
        if (wanted)
            settle_pivot(pivot, d, (real_of<T>)task.pivot_floor, k, f.pivots, record);
        __syncwarp();
        ROLLED
        for (int j = i; j < f.columns && chosen != k; j += LANES) {
            const T held = element(f.a, k, j);
            element(f.a, k, j) = element(f.a, chosen, j);
            element(f.a, chosen, j) = held;
        }
        __syncwarp();
        if (wanted && i >= k && i < f.order) {
            const T multiplier = divided(element(f.a, i, k), d);
            element(f.a, i, k) = i == k ? pivot : multiplier;
            subtract_row(f.a, i, multiplier, k + 1, i > k ? f.columns : 0,
                         [&](int j) { return element(f.a, k, j); });
        }
        __syncwarp();
    }
    if (i < ipiv.m)
        *integer_at(&ipiv, i) = partner + 1;
    return record;
}

/* For the solved form. A lane takes a column. */
template <class T>
DEVICE void substitute_back(const small_front<T> &f, crew c)
{
    const rectangle<T> columns = {f.a.data, f.a.across, f.a.down};
    ROLLED
    for (int k = f.pivots - 1; k >= 0; k--) {
        const divisor<T> d = divisor_of(element(f.a, k, k));
        ROLLED
        for (int j = f.pivots + c.lane; j < f.columns; j += c.lanes) {
            const T x = element(f.a, k, j) = divided(element(f.a, k, j), d);
            subtract_row(columns, j, x, 0, k, [&](int i) { return element(f.a, i, k); });
        }
    }
    __syncwarp();
}

template <class T>
DEVICE pivot_record eliminate_cholesky(const small_front<T> &f, crew c)
{
    const int i = c.lane, steps = warp_maximum(f.pivots);
    pivot_record record = {};
    ROLLED
    for (int k = 0; k < steps; k++) {
        const bool wanted = k < f.pivots, has_row = wanted && i >= k && i < f.order;
        const T own = has_row ? element(f.a, i, k) : T{};
        const real_of<T> pivot = shuffled(real_part(own), k, c.lanes);
        const real_of<T> scale = reciprocal_root(pivot);
        const T multiplier = own * scale;
        check_positive(pivot, k, f.pivots, record);
        if (has_row)
            element(f.a, i, k) = multiplier;
        ROLLED
        for (int j = f.order + i; j < f.columns && wanted; j += c.lanes)
            element(f.a, k, j) = element(f.a, k, j) * scale;
        __syncwarp();
        if (has_row && i > k) {
            subtract_row(f.a, i, multiplier, k + 1, i + 1,
                         [&](int j) { return conjugated(element(f.a, j, k)); });
            subtract_row(f.a, i, multiplier, f.order, f.columns,
                         [&](int j) { return element(f.a, k, j); });
        }
        __syncwarp();
    }
    if (IS_COMPLEX<T> && i < f.order)
        element(f.a, i, i) = from_parts<T>(real_part(element(f.a, i, i)));
    __syncwarp();
    return record;
}

template <class T, bool LU, int LANES>
static __global__ void __launch_bounds__(WARP, 32)
    front_crews(ARGUMENT members ms, ARGUMENT front task, int, int pitch)
{
    T *memory = (T *)(shared_memory() + threadIdx.x / LANES * pitch);
    const crew c = crew_of_lanes(LANES);
    for (walk w = walk_over(ms, LANES); goes_on(w); advance(w)) {
        const bool active = has_work(w, ms);
        const int pivots = matrix_at<T>(task.a11, w, active).m;
        const int order = pivots + matrix_at<T>(task.a22, w, active).m;
        const small_front<T> f = {
            {memory, 1, order | 1}, pivots, order, order + matrix_at<T>(task.b1, w, active).n};
        const unsigned parts = active ? ALL_PARTS : 0;
        pass_parts<COPY_IN, LU>(f, task, w, parts, c);
        await_copies();
        if (IS_COMPLEX<T>)
            pass_parts<CONJUGATE, LU>(f, task, w, parts, c);
        __syncwarp();

        const pivot_record record =
            LU ? eliminate_lu<LANES>(f, matrix_at<T>(task.ipiv, w, active), task)
               : eliminate_cholesky(f, c);
        if (LU && task.solved)
            substitute_back(f, c);

        const unsigned kept = (record.failure ? SIDES : 0) | task.solved << F21;
        pass_parts<COPY_OUT, LU>(f, task, w, parts & ~kept, c);
        if (active && c.lane == 0)
            report_at(ms, w, record);
        __syncwarp();
    }
}

template <class T>
static size_t pitch_for(const plan *p)
{
    const problem &asked = p->problem;
    return crew_pitch<T>(sizeof(T) * (asked.order | 1) * ((size_t)asked.order + asked.beside),
                         p->parameter);
}

static bool accepts(const device *d, const plan *p)
{
    return fits_order(d, p) && crews_fit<BYTES_BY_TYPE(pitch_for), WARP>(d, p);
}

template <class T, bool LU>
static void run(call *c, const plan *p, const void *task)
{
    const auto function = p->parameter == 8    ? front_crews<T, LU, 8>
                          : p->parameter == 16 ? front_crews<T, LU, 16>
                                               : front_crews<T, LU, WARP>;
    const size_t pitch = pitch_for<T>(p);
    launch_over_members(c, function, crew_geometry(p->parameter, pitch), *(const front *)task,
                        (int)pitch);
}

template <class T>
static void run_lu(call *c, const plan *p, const void *task)
{
    run<T, true>(c, p, task);
}

template <class T>
static void run_cholesky(call *c, const plan *p, const void *task)
{
    run<T, false>(c, p, task);
}

C_LINKAGE const kernel front_lu_by_crews = {OP_FRONT_LU, "crews", {8, 16, WARP},
                                            accepts,     nullptr, BY_TYPE(run_lu)};
C_LINKAGE const kernel front_cholesky_by_crews = {
    OP_FRONT_CHOLESKY, "crews", {8, 16, WARP}, accepts, nullptr, BY_TYPE(run_cholesky)};
