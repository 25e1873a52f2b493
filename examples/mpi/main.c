/* Shards a batch over MPI ranks, each with one queue: on a GPU of its own, or on the CPU.
 *
 * Member b is the correlation matrix of n samples of a process with its own memory. Solving it
 * against a column of ones gives the weights that best estimate the process's mean. Members are
 * independent, so a rank makes and solves its own, and only the answers travel. */
#include "../common/device.h"
#include "../common/fatal.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef SHOAL_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

enum { MAX_ORDER = 4096 };

typedef struct {
    int count, n;
} problem;

typedef struct {
    int first, count;
} shard;

static int size_argument(int argc, char **argv, int i, int fallback, int limit)
{
    if (i >= argc)
        return fallback;
    char *end = NULL;
    const long value = strtol(argv[i], &end, 10);
    if (*end || value < 1 || value > limit)
        fatal("\"%s\" is not a number from 1 to %d\nusage: %s [MEMBERS [ORDER]]", argv[i], limit,
              argv[0]);
    return (int)value;
}

static problem read_problem(int argc, char **argv)
{
    if (argc > 3)
        fatal("usage: %s [MEMBERS [ORDER]]", argv[0]);
    const int n = size_argument(argc, argv, 2, 24, MAX_ORDER);
    return (problem){size_argument(argc, argv, 1, 10000, INT_MAX / n), n}; /* MPI counts are ints */
}

/* The ranks of a machine take its GPUs in turn. A queue stays on the device that is current. */
static shoal_queue *open_own_queue(void)
{
    MPI_Comm machine;
    int neighbour = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &neighbour);
    MPI_Comm_free(&machine);
#ifdef SHOAL_WITH_CUDA
    int gpus = 0;
    if (cudaGetDeviceCount(&gpus) == cudaSuccess && gpus > 0 &&
        cudaSetDevice(neighbour % gpus) != cudaSuccess)
        fatal("cannot use GPU %d", neighbour % gpus);
#endif
    return open_queue(SHOAL_AUTO);
}

/* Counts differ by at most one. With more ranks than members, some shards are empty. */
static shard shard_of(problem p, int rank, int ranks)
{
    const int first = (int)((int64_t)p.count * rank / ranks);
    return (shard){first, (int)((int64_t)p.count * (rank + 1) / ranks) - first};
}

/* Samples i and j have the correlation rho^|i - j|, and rho grows with the member to 1/2. */
static void *correlations_on_device(shoal_queue *queue, problem p, shard s)
{
    const size_t elements = (size_t)s.count * p.n * p.n;
    double *a = zeros(elements, sizeof *a), *next = a;
    for (int b = s.first; b < s.first + s.count; b++)
        for (int j = 0; j < p.n; j++)
            for (int i = 0; i < p.n; i++)
                *next++ = pow(0.5 * (b + 1) / p.count, abs(i - j));
    void *copy = on_device(queue, a, elements, sizeof *a);
    free(a);
    return copy;
}

/* Returns the shard's weights, on the host. */
static double *solve(shoal_queue *queue, problem p, shard s)
{
    const size_t unknowns = (size_t)s.count * p.n;
    void *a = correlations_on_device(queue, p, s);
    void *x = on_device(queue, NULL, unknowns, sizeof(double));
    const shoal_batch A = shoal_row_major(SHOAL_D, a, p.n, p.n, s.count);
    const shoal_batch X = shoal_row_major(SHOAL_D, x, p.n, 1, s.count);

    check(queue, shoal_laset(queue, SHOAL_FULL, shoal_real(1), shoal_real(1), X));
    check(queue, shoal_posv(queue, SHOAL_LOWER, A, X, NULL));
    double *weights = on_host(queue, x, unknowns, sizeof(double));
    check(queue, shoal_queue_free(queue, a));
    check(queue, shoal_queue_free(queue, x));
    return weights;
}

/* Returns the weights of all members on rank 0, and NULL on the others. */
static double *gather(problem p, const double *own, int rank, int ranks)
{
    int *lengths = zeros(ranks, sizeof(int)), *starts = zeros(ranks, sizeof(int));
    for (int r = 0; r < ranks; r++) {
        const shard s = shard_of(p, r, ranks);
        lengths[r] = s.count * p.n;
        starts[r] = s.first * p.n;
    }
    double *all = rank == 0 ? zeros((size_t)p.count * p.n, sizeof *all) : NULL;
    MPI_Gatherv(own, lengths[rank], MPI_DOUBLE, all, lengths, starts, MPI_DOUBLE, 0,
                MPI_COMM_WORLD);
    free(lengths);
    free(starts);
    return all;
}

/* Weights are at most 1, and condition numbers at most 9. 30 is LAPACK's threshold. */
static void compare_with_one_rank(shoal_queue *queue, problem p, const double *weights)
{
    double *alone = solve(queue, p, (shard){0, p.count});
    double sum = 0, difference = 0;
    for (int i = 0; i < p.count * p.n; i++) {
        sum += weights[i];
        difference = fmax(difference, fabs(weights[i] - alone[i]));
    }
    free(alone);
    printf("sum of the weights:       %.15g\n", sum);
    printf("difference from one rank: %.2g\n", difference);
    if (!isfinite(sum) || difference > 30 * 9 * DBL_EPSILON)
        fatal("the ranks' answers are not those of one rank");
}

int main(int argc, char **argv)
{
    int threading = 0, rank = 0, ranks = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading); /* a CPU queue has threads */
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);

    problem p = rank == 0 ? read_problem(argc, argv) : (problem){0};
    MPI_Bcast(&p, 2, MPI_INT, 0, MPI_COMM_WORLD);

    shoal_queue *queue = open_own_queue();
    const shard own = shard_of(p, rank, ranks);
    double *weights = solve(queue, p, own);
    printf("rank %d of %d: %d members of order %d, on the %s\n", rank, ranks, own.count, p.n,
           shoal_queue_device(queue));
    fflush(stdout);

    double *all = gather(p, weights, rank, ranks);
    if (all)
        compare_with_one_rank(queue, p, all);
    free(all);
    free(weights);
    shoal_queue_destroy(queue);
    MPI_Finalize();
}
