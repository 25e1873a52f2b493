/* LU with partial pivoting of a matrix in rows (rows.cuh). A row is named by its index. Rows never
 * move: each has the position that the exchanges have given it, and the pivot's is read by
 * shuffles. All members of a warp take the steps that the largest needs. */
#ifndef KERNELS_CUDA_ROWS_PIVOTED_CUH
#define KERNELS_CUDA_ROWS_PIVOTED_CUH

#include "kernels/cuda/bids.cuh"
#include "kernels/cuda/rows.cuh"

/* A row that has given a pivot is named RETIRED | the position that it came from. */
template <int HEIGHT>
struct row_marks {
    int name[HEIGHT], position[HEIGHT];
};

template <class T>
struct pivoting_rules {
    int m, pivots;
    real_of<T> floor;
};

template <int LANES, int HEIGHT>
DEVICE void begin_marks(row_marks<HEIGHT> &marks, int m)
{
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        marks.position[r] = r * LANES + lane_in_member<LANES>();
        marks.name[r] = marks.position[r] < m ? marks.position[r] : RETIRED;
    }
}

/* What the lane of a row has for it. */
template <int LANES, class T, int HEIGHT>
DEVICE T from_row(const T (&x)[HEIGHT], int name)
{
    T own = x[0];
    UNROLL
    for (int r = 1; r < HEIGHT; r++)
        own = name >= r * LANES ? x[r] : own;
    return shuffled(own, name, LANES);
}

template <class T, int WIDTH, int LANES>
DEVICE T element_at(const rows<T, WIDTH, LANES> &a, int name, int j)
{
    T column[rows<T, WIDTH, LANES>::HEIGHT];
    UNROLL
    for (int r = 0; r < a.HEIGHT; r++)
        column[r] = a.x[r][j];
    return from_row<LANES>(column, name);
}

/* Retires a row and gives it position k; or does nothing, for a name of -1. Only one of the first
 * k + 1 rows can have been there. */
template <int LANES, int HEIGHT>
DEVICE void exchange_marks(row_marks<HEIGHT> &marks, int k, int name)
{
    const int position = from_row<LANES>(marks.position, name), chosen = name < 0 ? k : position;
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        if (r * LANES <= k)
            marks.position[r] = marks.position[r] == k ? chosen : marks.position[r];
        const bool is_pivot = marks.name[r] == name;
        marks.name[r] = is_pivot ? RETIRED | chosen : marks.name[r];
        marks.position[r] = is_pivot ? k : marks.position[r];
    }
}

/* From the rows under position k, unless the name is -1. The shuffles run ahead of their use. */
template <class T, int WIDTH, int LANES, int HEIGHT>
DEVICE void eliminate_column(rows<T, WIDTH, LANES> &a, const row_marks<HEIGHT> &marks, int k,
                             int name, T reciprocal)
{
    constexpr int AHEAD = 32 / sizeof(T);
    T above[WIDTH];
    above[k] = reciprocal;
    UNROLL
    for (int e = 1; e < WIDTH + AHEAD; e++) {
        const int j = e - AHEAD;
        if (e > k && e < WIDTH)
            above[e] = element_at(a, name, e);
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            if (j >= k && name >= 0 && marks.position[r] > k)
                a.x[r][j] =
                    j > k ? minus_product(a.x[r][j], a.x[r][k], above[j]) : a.x[r][k] * above[k];
    }
}

/* The way of bids.cuh. Returns whether it leaves no doubt in any member of the warp. */
template <class T, int WIDTH, int LANES, int HEIGHT>
DEVICE bool factor_quickly(rows<T, WIDTH, LANES> &a, row_marks<HEIGHT> &marks,
                           const pivoting_rules<T> &rules)
{
    constexpr int NAMES = WIDTH == 12 ? 16 : WIDTH == 24 ? 32 : WIDTH;
    const int steps = warp_maximum(rules.pivots);
    doubts noted;
    begin_marks<LANES>(marks, rules.m);
    UNROLL
    for (int k = 0; k < WIDTH; k++) {
        if (k % 4 == 0 && k >= steps)
            break;
        const bool wanted = k < rules.pivots;
        int bids[HEIGHT], best = INT32_MIN;
        UNROLL
        for (int r = 0; r < HEIGHT; r++) {
            bids[r] = bid_of<NAMES>(a.x[r][k], marks.name[r]);
            best = larger(best, bids[r]);
        }
        best = maximum_in_group<LANES>(best);
        const int name = wanted ? best & (NAMES - 1) : -1;
        const T pivot = element_at(a, name, k), reciprocal = ordinary_reciprocal(pivot);
        doubts further = noted;
        note_pivot(further, pivot);
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            note_bid(further, bids[r], best);
        noted = wanted ? further : noted;
        exchange_marks<LANES>(marks, k, name);
        eliminate_column(a, marks, k, name, reciprocal);
    }
    return !__any_sync(ALL_LANES, (noted.closest < NAMES) | !are_ordinary(noted, rules.floor));
}

/* The name of the best row by its first element. */
template <class T, int WIDTH, int LANES, int HEIGHT>
DEVICE int search_with_care(const rows<T, WIDTH, LANES> &a, const row_marks<HEIGHT> &marks)
{
    int name = RETIRED, position = 0;
    real_of<T> magnitude = 0;
    UNROLL
    for (int r = 0; r < HEIGHT; r++) {
        const real_of<T> other = pivot_magnitude(a.x[r][0]);
        const bool is_better =
            other > magnitude || (other == magnitude && marks.position[r] < position);
        if (marks.name[r] >= 0 && (name == RETIRED || is_better)) {
            name = marks.name[r];
            position = marks.position[r];
            magnitude = other;
        }
    }
    return maximum_in_group<LANES>(is_best<LANES>(magnitude, position, name != RETIRED) ? name : 0);
}

/* One step serves all columns, since it rotates them. A member that left no doubt gets the bits of
 * factor_quickly, and so does not depend on its neighbours. */
template <class T, int WIDTH, int LANES, int HEIGHT>
DEVICE pivot_record factor_with_care(rows<T, WIDTH, LANES> &a, row_marks<HEIGHT> &marks,
                                     const pivoting_rules<T> &rules)
{
    pivot_record record = {};
    begin_marks<LANES>(marks, rules.m);
    ROLLED
    for (int k = 0; k < WIDTH; k++) {
        const bool wanted = k < rules.pivots;
        const int best = search_with_care(a, marks);
        const int name = wanted ? best : -1;
        T pivot = element_at(a, name, 0), first[HEIGHT];
        divisor<T> d = {ordinary_reciprocal(pivot), 1};
        doubts noted;
        note_pivot(noted, pivot);
        if (wanted && !are_ordinary(noted, rules.floor)) {
            d = divisor_of(pivot);
            settle_pivot(pivot, d, rules.floor, k, rules.pivots, record);
        }
        exchange_marks<LANES>(marks, k, name);
        const int last = wanted ? k : INT32_MAX;
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            first[r] = marks.position[r] > last    ? divided(a.x[r][0], d)
                       : marks.position[r] == last ? pivot
                                                   : a.x[r][0];
        UNROLL
        for (int j = 1; j < WIDTH; j++) {
            const T above = element_at(a, name, j);
            UNROLL
            for (int r = 0; r < HEIGHT; r++)
                a.x[r][j - 1] = either(marks.position[r] > last && j < WIDTH - k,
                                       minus_product(a.x[r][j], first[r], above), a.x[r][j]);
        }
        UNROLL
        for (int r = 0; r < HEIGHT; r++)
            a.x[r][WIDTH - 1] = first[r];
    }
    return record;
}

#endif
