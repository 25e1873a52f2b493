/* The eigenproblem of a small real tridiagonal matrix of size about 1 in shared memory, by implicit
 * QL sweeps. All lanes of a crew find the same rotations, and each applies them to its rows of the
 * vectors. The crews of a warp each sweep their own first unreduced block. */
#ifndef KERNELS_CUDA_QL_CUH
#define KERNELS_CUDA_QL_CUH

#include "kernels/cuda/crew_work.cuh"

constexpr int LARGEST_QL = 32; /* a row is a bit of a mask */
constexpr int ROWS_A_LANE = 2; /* at most */

/* Sweeps for one eigenvalue; it takes about two. Small eigenvalues of a graded matrix get PATIENCE
 * to converge relative to their own size, and then only have to relative to the matrix's. */
constexpr int PATIENCE = 8, MAX_SWEEPS = 30;

template <class R>
constexpr R UNIT_ROUNDOFF = sizeof(R) == 4 ? 0x1p-24 : 0x1p-53;

/* This is negligible, and its square still has all its digits. */
template <class R>
constexpr R INSIGNIFICANT = (R)(sizeof(R) == 4 ? 0x1p-50 : 0x1p-480);

/* Elements (i, i) and (i + 1, i). */
template <class R>
struct alignas(2 * sizeof(R)) rung {
    R d, e;
};

/* z(i, j) lies at i pitch + j. The pitch is odd, for the banks' sake, and 0 without vectors. */
template <class R>
struct spectrum {
    rung<R> *t, *swept; /* a sweep writes apart, since slower lanes have yet to read */
    int *ranks;         /* of the eigenvalues, in ascending order */
    R *z;
    int pitch, n;
};

template <class R>
PORTABLE spectrum<R> carve_spectrum(char *&memory, int order, bool vectors)
{
    const int pitch = vectors ? order | 1 : 0;
    return {carve<rung<R>>(memory, order),
            carve<rung<R>>(memory, order),
            carve<int>(memory, order),
            carve<R>(memory, order * pitch),
            pitch,
            0};
}

/* Counts the values before the i-th in a stable sort. They lie `stride` apart. */
template <class R>
DEVICE int rank_among(const R *values, int count, int i, int stride = 1)
{
    const R own = values[i * stride];
    int rank = 0;
    for (int k = 0; k < count; k++) {
        const R other = values[k * stride];
        rank += k < i ? other <= own : other < own;
    }
    return rank;
}

/* Rows `first` to `last`; none if these are equal. */
struct unreduced {
    int first, last;
};

/* Zeroes what is negligible beside the diagonal, and finds the first block that is left. */
template <class R>
DEVICE unreduced deflate(crew g, const spectrum<R> &s, R negligible)
{
    unsigned couplings = 0;
    UNROLL
    for (int r = 0; r < ROWS_A_LANE; r++) {
        const int i = r * g.lanes + g.lane;
        const bool present = i + 1 < s.n;
        const rung<R> own = present ? s.t[i] : rung<R>{};
        const R beside = fabs(own.d) + fabs(present ? s.t[i + 1].d : 0);
        const bool coupled = fabs(own.e) > fma(UNIT_ROUNDOFF<R>, beside, negligible);
        if (present && !coupled)
            s.t[i].e = 0;
        const unsigned votes = __ballot_sync(ALL_LANES, coupled) >> (lane_index() & -g.lanes);
        couplings |= (votes & ALL_LANES >> (WARP - g.lanes)) << r * g.lanes % WARP;
    }
    __syncwarp();
    const int first = larger(__ffs(couplings) - 1, 0);
    return {first, first + __ffs(~(couplings >> first)) - 1};
}

/* The eigenvalue of the 2 x 2 matrix at t that is nearer to its first element. */
template <class R>
DEVICE R wilkinson_shift(const rung<R> *t)
{
    const R half = (t[1].d - t[0].d) / 2, square = t[0].e * t[0].e;
    const R both = fma(half, half, square), root = both * reciprocal_root(both);
    return t[0].d - square * reciprocal_of(half + negated_if(half < 0, root));
}

/* Chases the bulge from the block's last row up to its first. The time is that of the chain from
 * one `target` to the next, so that has no branch: a target never quite vanishes. */
template <class R>
DEVICE void sweep(crew g, const spectrum<R> &s, int rows, unreduced b)
{
    R *z[ROWS_A_LANE], right[ROWS_A_LANE];
    bool has[ROWS_A_LANE];
    UNROLL
    for (int r = 0; r < ROWS_A_LANE; r++) {
        has[r] = r * g.lanes + g.lane < rows;
        z[r] = s.z + (has[r] ? r * g.lanes + g.lane : 0) * s.pitch;
        right[r] = has[r] ? z[r][b.last] : 0;
    }
    R lower = s.t[b.last].d, target = lower - wilkinson_shift(s.t + b.first), sine = 1, cosine = 1;
    rung<R> own = s.t[b.last - 1];
    ROLLED
    for (int i = b.last - 1; i >= b.first; i--) {
        const rung<R> next = s.t[larger(i - 1, 0)];
        R left[ROWS_A_LANE];
        UNROLL
        for (int r = 0; r < ROWS_A_LANE; r++)
            left[r] = has[r] ? z[r][i] : 0;
        target += copysign(INSIGNIFICANT<R> / 4, target);
        const R bulge = sine * own.e, beside = cosine * own.e;
        const R square = fma(target, target, bulge * bulge);
        const R lever = fma(own.d - lower, bulge, 2 * beside * target);
        const R root = reciprocal_root(square), turn = lever * root;
        sine = bulge * root;
        cosine = target * root;
        target = fma(cosine, turn, -beside);
        if (g.lane == 0)
            s.swept[i + 1] = {fma(sine, turn, lower), square * root};
        lower = fma(-sine, turn, own.d);
        own = next;
        UNROLL
        for (int r = 0; r < ROWS_A_LANE; r++) {
            if (has[r])
                z[r][i + 1] = fma(cosine, right[r], sine * left[r]);
            right[r] = fma(-sine, right[r], cosine * left[r]);
        }
    }
    if (g.lane == 0)
        s.swept[b.first] = {lower, target};
    UNROLL
    for (int r = 0; r < ROWS_A_LANE; r++)
        if (has[r])
            z[r][b.first] = right[r];
}

/* Leaves the eigenvalues on the diagonal, with their ranks and vectors. Returns whether they have
 * converged. The matrix must be finite. */
template <class R>
DEVICE bool diagonalize(crew g, const spectrum<R> &s)
{
    const int rows = s.pitch > 0 ? s.n : 0;
    for (int i = g.lane; i < rows; i += g.lanes)
        for (int j = 0; j < s.n; j++)
            s.z[i * s.pitch + j] = i == j;
    int sweeps = 0, previous = 0;
    for (;;) {
        __syncwarp();
        const unreduced b = deflate(g, s, sweeps < PATIENCE ? INSIGNIFICANT<R> : UNIT_ROUNDOFF<R>);
        if (sweeps <= MAX_SWEEPS)
            sweeps = b.first == b.last ? 0 : b.first == previous ? sweeps + 1 : 1;
        previous = b.first;
        const bool runs = sweeps > 0 && sweeps <= MAX_SWEEPS;
        if (!__any_sync(ALL_LANES, runs))
            break;
        if (runs)
            sweep(g, s, rows, b);
        __syncwarp();
        UNROLL
        for (int r = 0; r < ROWS_A_LANE; r++) {
            const int i = b.first + r * g.lanes + g.lane;
            if (runs && i <= b.last)
                s.t[i] = {s.swept[i].d, i < b.last ? s.swept[i].e : 0};
        }
    }
    for (int i = g.lane; i < s.n; i += g.lanes)
        s.ranks[i] = rank_among(&s.t->d, s.n, i, 2);
    __syncwarp();
    return sweeps == 0;
}

#endif
