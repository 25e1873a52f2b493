/* Left-looking LU with partial pivoting, in one launch, of a member that does not fit shared memory
 * or that would leave too few others room there. A block takes a member, and the parameter is its
 * warps, which also set its share of a multiprocessor's shared memory.
 *
 * A page is as many columns as that share holds. It is loaded, brought up to date with the earlier
 * pages, which pass through registers, factored, and stored. Each page stays in the order of rows
 * that it was factored in, so that rows are only ever exchanged on chip; a last pass gives it the
 * later exchanges. */
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/moves.cuh"
#include "kernels/cuda/resident_pivoted.cuh"

/* With 128 registers a thread. */
constexpr int WARPS_A_MULTIPROCESSOR = 16;

/* The earlier columns are applied this many at a time: a band. */
template <class T>
constexpr int BAND = 2 * SLAB_ROWS<T>;

template <class T>
PORTABLE size_t bytes_before_page(int m, int n)
{
    return elimination_bytes<T>(m, n) +
           resident_bytes(resident_lower<T>(nullptr, BAND<T>, BAND<T>));
}

/* Pages start at whole slabs, and are about equally wide. 0 if none fits. */
template <class T>
PORTABLE int page_width(int m, int n, int bytes)
{
    const int room = (bytes - (int)bytes_before_page<T>(m, n)) / larger(pieces(m, SLAB_ROWS<T>), 1);
    const int most = (room - SLAB_PADDING<T>) / (PAIR_ROWS<T> * BLOCK_BYTES<T>);
    const int slabs = larger(pieces(n, SLAB_ROWS<T>), 1);
    return most > 0 ? pieces(slabs, pieces(slabs, most)) * SLAB_ROWS<T> : 0;
}

template <class T>
DEVICE resident<T> rows_from(const resident<T> &page, int first, int m = INT32_MAX)
{
    return resident_block(page, first, 0, smaller(page.m - first, m), page.n);
}

/* Where its pairs move whole, a warp goes along a slab, with far fewer instructions than
 * patches take. Of a triangle, it may move whole blocks. */
template <motion MOTION, class T>
DEVICE void move_page(const resident<T> &page, const matrix<T> &a, team all)
{
    if (!has_whole_pairs(a) || is_row_major(a)) {
        move<MOTION>(page, a, all);
        return;
    }
    constexpr int AT_ONCE = WARP / TILE; /* columns */
    const int i = PAIR_ROWS<T> * (lane_index() % TILE), j = lane_index() / TILE;
    ROLLED
    for (int slab = all.rank; slab < slab_count(page); slab += all.size) {
        const int top = slab * SLAB_ROWS<T>, columns = top + i < a.m ? a.n - j : 0;
        const int end = page.lower ? smaller(a.n, top + SLAB_ROWS<T>) : a.n;
        char *outside = address_of(a, top + i, j), *block = block_at(page, slab, 0);
        UNROLL_TWICE
        for (int first = 0; first < end; first += TILE, block += BLOCK_BYTES<T>) {
            UNROLL
            for (int e = 0; e < TILE; e += AT_ONCE) {
                const bool exists = first + e < columns;
                move_pair<MOTION, true>(block + place<T>(i, j + e), a, outside, {exists, exists});
                outside = advanced(outside, AT_ONCE * a.column_stride);
            }
        }
    }
}

/* The tiles of a page's columns that this warp has while it works alone. */
template <class T>
DEVICE span own_tiles(const resident<T> &page, team all)
{
    const int tiles = pieces(page.n, TILE);
    const int each = pieces(tiles, all.size * PAIR_ROWS<T>) * PAIR_ROWS<T>;
    return {smaller(all.rank * each, tiles), smaller((all.rank + 1) * each, tiles)};
}

/* The warp's columns follow the exchanges of the page whose pivots are `earlier`. */
template <class T>
DEVICE void follow_page(const resident<T> &page, span own, const panel_moves *moves, span earlier)
{
    const resident<T> rows = rows_from(page, earlier.first);
    ROLLED
    for (int j = own.first * TILE + lane_index(); j < own.end * TILE; j += WARP) {
        ROLLED
        for (int J = 0; J < pieces(earlier.end - earlier.first, TILE); J++) {
            T x[TILE];
            follow_moves(x, rows, J, j, moves[earlier.first / TILE + J]);
            put_column(x, rows, J, j);
        }
    }
}

/* The warp's columns of X are solved with the unit lower triangle L. */
template <class T>
DEVICE void solve_with_band(const resident<T> &x, span own, const resident<T> &l)
{
    const int tiles = own.first < own.end ? pieces(x.m, TILE) : 0;
    ROLLED
    for (int K = 0; K < tiles; K++) {
        ROLLED
        for (int j = own.first * TILE + lane_index(); j < own.end * TILE; j += WARP) {
            T column[TILE];
            get_column(column, x, K, j);
            substitute<BY_ONE>(column, lower_tile(l, K));
            put_column(column, x, K, j);
        }
        __syncwarp();
        update_tiles(x, l, {K + 1, tiles}, own, K, alone());
        __syncwarp();
    }
}

/* A slab of a band, as it comes from global memory: its even and its odd columns. */
template <class T>
struct band_slab {
    slab_steps<T, 1, BAND<T> / TILE> halves[2];
};

template <class T>
DEVICE void load_slab(band_slab<T> &to, const matrix<T> &band, int slab)
{
    UNROLL
    for (int half = 0; half < 2; half++) {
        matrix<T> columns = submatrix(band, slab * SLAB_ROWS<T>, half, SLAB_ROWS<T>);
        columns.n = band.n / 2;
        columns.column_stride *= 2;
        load_steps(to.halves[half], columns);
    }
}

/* The rows of X under its top lose the band's rows under its triangle times that top. The warp's
 * first slab has been loaded. */
template <class T>
DEVICE void update_with_band(const resident<T> &x, const matrix<T> &band, band_slab<T> &loaded,
                             team all)
{
    constexpr int TILES = BAND<T> / TILE;
    const span columns = {0, pieces(x.n, TILE)};
    ROLLED
    for (int slab = pieces(band.n, SLAB_ROWS<T>) + all.rank; slab < slab_count(x);) {
        left_slab<T, TILES> left;
        UNROLL
        for (int step = 0; step < 2 * TILES; step++)
            left.x[step / 2][step % 2] = widened(loaded.halves[step % 2].x[step / 2][0]);
        if (band.n == BAND<T>)
            update_slab<TILES>(x, slab, columns, left, 0);
        else
            update_slab<TILES / 2>(x, slab, columns, left, 0);
        slab += all.size;
        if (slab < slab_count(x))
            load_slab(loaded, band, slab);
    }
}

/* Brings a page, which is on its way to shared memory, up to date with the factored columns of L,
 * which lie in pages of `width`. A band's triangle is loaded while the band before it is applied.
 * Ends with a barrier. */
template <class T>
DEVICE void catch_up(const resident<T> &page, const matrix<T> &l, int width,
                     const elimination<T> &e, char *band_top, team all)
{
    const span own = own_tiles(page, all);
    span before = {0, 0}, earlier = {0, 0};
    band_slab<T> loaded = {};
    ROLLED
    for (;;) {
        const int k = before.end;
        if (k == earlier.end)
            earlier = {k, smaller(k + width, l.n)};
        const int depth = smaller(earlier.end - k, BAND<T>);
        const resident<T> t = resident_lower<T>(band_top, depth, depth);
        move_page<LOAD>(t, submatrix(l, k, k, depth, depth), all);
        if (k > 0)
            update_with_band(rows_from(page, before.first),
                             submatrix(l, before.first, before.first, l.m, k - before.first),
                             loaded, all);
        finish_loads();
        if (depth == 0)
            return;
        load_slab(loaded, submatrix(l, k, k, l.m, depth), pieces(depth, SLAB_ROWS<T>) + all.rank);
        if (k == earlier.first)
            follow_page(page, own, e.moves, earlier);
        solve_with_band(rows_from(page, k, depth), own, t);
        __syncthreads();
        before = {k, k + depth};
    }
}

template <class T>
static __global__ void __launch_bounds__(WARPS_A_MULTIPROCESSOR *WARP, 1)
    getrf_paged(ARGUMENT members ms, ARGUMENT front task, int, int bytes)
{
    char *memory = shared_memory();
    const team all = whole_block();
    for (walk w = walk_by_blocks(ms); goes_on(w); advance(w)) {
        if (!has_work(w, ms))
            continue;
        const matrix<T> a = matrix_at<T>(task.a11, w);
        const int width = page_width<T>(a.m, a.n, bytes);
        const elimination<T> whole = begin_elimination<T>(memory, a.m, a.n, task);
        char *band_top = memory + elimination_bytes<T>(a.m, a.n);
        resident<T> page =
            resident_rectangle<T>(memory + bytes_before_page<T>(a.m, a.n), a.m, width);

        int last = 0; /* where the last page with pivots begins */
        ROLLED
        for (int first = 0; first < a.n; first += width) {
            last = first < whole.pivots ? first : last;
            const int done = smaller(first, whole.pivots);
            page.n = smaller(a.n - first, width);
            move_page<LOAD>(page, submatrix(a, 0, first, a.m, width), all);
            catch_up(page, submatrix(a, 0, 0, a.m, done), width, whole, band_top, all);
            elimination<T> e = whole;
            e.a = rows_from(page, done);
            e.rows = e.under = e.a.m;
            e.pivots = smaller(e.rows, page.n);
            e.first_column += done;
            e.moves += done / TILE;
            eliminate(e, all);
            move_page<STORE>(page, submatrix(a, 0, first, a.m, width), all);
            __syncthreads();
        }

        page.n = width;
        ROLLED
        for (int end = last; end > 0; end -= width) {
            const matrix<T> below = submatrix(a, end, end - width, a.m, width);
            move_page<LOAD>(rows_from(page, end), below, all);
            finish_loads();
            ROLLED
            for (int k = end; k < whole.pivots; k += width)
                follow_page(page, own_tiles(page, all), whole.moves,
                            {k, smaller(k + width, whole.pivots)});
            __syncthreads();
            move_page<STORE>(rows_from(page, end), below, all);
            __syncthreads();
        }
        store_pivots(whole, matrix_at<T>(task.ipiv, w));
        if (threadIdx.x == 0)
            report_at(ms, w, whole.shared->record);
        __syncthreads();
    }
}

/* CUDA keeps a kilobyte of a multiprocessor's shared memory for each block. */
static int share_of_memory(const device *d, int warps)
{
    constexpr int RESERVED = 1024;
    const int blocks = WARPS_A_MULTIPROCESSOR / warps;
    return ((int)cuda_of(d)->shared_memory + RESERVED) / blocks / 128 * 128 - RESERVED;
}

template <class T>
static bool fits(const device *d, const plan *p)
{
    const int m = p->problem.order, n = p->problem.breadth;
    return p->problem.beside == 0 && n <= 1 << 30 && warps_for_panel<T>(m) <= p->parameter &&
           page_width<T>(m, n, share_of_memory(d, p->parameter)) > 0;
}

static bool accepts(const device *d, const plan *p)
{
    return FOR_TYPE(fits, p->problem.type)(d, p);
}

template <class T>
static void run(call *c, const plan *p, const void *task)
{
    const int threads = p->parameter * WARP, bytes = share_of_memory(c->device, p->parameter);
    launch_over_members(c, getrf_paged<T>, {threads, threads, 1, (size_t)bytes},
                        *(const front *)task, bytes);
}

C_LINKAGE const kernel getrf_by_paged = {OP_GETRF, "paged", {1, 2, 3, 4, 5, 8, 16},
                                         accepts,  nullptr, BY_TYPE(run)};
