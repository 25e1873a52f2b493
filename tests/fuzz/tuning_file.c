/* A libFuzzer target. A tuning file is either refused, with a message and without a trace in the
 * queue, or gives a table under which the drivers end and systems are solved. */
#define _GNU_SOURCE /* for memfd_create */
#include "api/queue.h"

#include <shoal.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LARGEST_REHEARSED = 150, LARGEST_SOLVED = 20 };

typedef enum { POSV, GESV, GESV_NOPIV, GELS, HESV, SOLVERS } solver;

static shoal_queue *queue;
static int descriptor;
static char path[32];

static void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "expected %s; the queue says: %s\n", what, shoal_queue_error(queue));
    abort();
}

/* Between them, these calls reach each driver that recurses. */
static void rehearse(shoal_type type, int n, int count)
{
    const shoal_batch A = shoal_row_major(type, NULL, n, n, count);
    const shoal_batch B = shoal_row_major(type, NULL, n, 2, count);
    const shoal_batch ipiv = shoal_row_major(SHOAL_INT, NULL, n, 1, count);
    const shoal_batch tau = shoal_row_major(type, NULL, n, 1, count);
    const shoal_batch none = shoal_none();
    const shoal_front front = shoal_front_whole(A, NULL, n / 2);
    size_t bytes = 0;
    shoal_queue_query(queue, &bytes);
    require(shoal_posv(queue, SHOAL_LOWER, A, B, NULL) == SHOAL_OK &&
                shoal_gesv_nopiv(queue, A, B, NULL, NULL) == SHOAL_OK &&
                shoal_inverse(queue, A, A, NULL) == SHOAL_OK &&
                shoal_potri(queue, SHOAL_LOWER, A, NULL) == SHOAL_OK &&
                shoal_gels(queue, SHOAL_NO_TRANS, A, B, NULL) == SHOAL_OK &&
                shoal_ungqr(queue, A, tau) == SHOAL_OK &&
                shoal_cov_solve(queue, A, none, none, 0, 1, B, NULL) == SHOAL_OK &&
                shoal_front_lu(queue, SHOAL_FACTORED, front, ipiv, B, NULL, NULL) == SHOAL_OK &&
                shoal_front_cholesky(queue, SHOAL_LOWER, front, B, NULL) == SHOAL_OK,
            "a plan for each routine");
    shoal_queue_query(queue, NULL);
}

/* A has ones off its diagonal, and x is all ones. A diagonal of zeros makes pivots of order 2. */
static void solve(solver s, int n)
{
    double a[LARGEST_SOLVED * LARGEST_SOLVED], b[LARGEST_SOLVED];
    const double diagonal = s == HESV || s == GESV ? 0 : n;
    int pivots[LARGEST_SOLVED];
    for (int i = 0; i < n; i++) {
        b[i] = diagonal + n - 1;
        for (int j = 0; j < n; j++)
            a[i * n + j] = i == j ? diagonal : 1;
    }
    const shoal_batch A = shoal_row_major(SHOAL_D, a, n, n, 1);
    const shoal_batch B = shoal_row_major(SHOAL_D, b, n, 1, 1);
    const shoal_batch ipiv = shoal_row_major(SHOAL_INT, pivots, n, 1, 1);
    const shoal_status status = s == POSV   ? shoal_posv(queue, SHOAL_LOWER, A, B, NULL)
                                : s == GESV ? shoal_gesv(queue, A, ipiv, B, NULL)
                                : s == HESV ? shoal_hesv(queue, SHOAL_LOWER, A, ipiv, B, NULL)
                                : s == GELS ? shoal_gels(queue, SHOAL_NO_TRANS, A, B, NULL)
                                            : shoal_gesv_nopiv(queue, A, B, NULL, NULL);
    require(status == SHOAL_OK, "a solve");
    for (int i = 0; i < n; i++)
        require(fabs(b[i] - 1) < 1e-13, "the right solution");
}

static void start(void)
{
    descriptor = memfd_create("tuning", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    require(descriptor >= 0 && shoal_queue_create(&queue, SHOAL_CPU) == SHOAL_OK, "a queue");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static unsigned char before[sizeof(tuning)];
    if (!queue)
        start();
    require(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, data, size, 0) == (ssize_t)size,
            "a file");
    memcpy(before, &queue->tuning, sizeof before);
    *queue->message = '\0';
    if (shoal_queue_load_tuning(queue, path) != SHOAL_OK) {
        require(strstr(shoal_queue_error(queue), path), "a message that names the file");
        require(strlen(shoal_queue_error(queue)) < MESSAGE_SIZE - 1, "a whole message");
        require(memcmp(before, (const void *)&queue->tuning, sizeof before) == 0, "the old table");
        return 0;
    }
    rehearse(SHOAL_S + size % 4, 1 + (int)(size % LARGEST_REHEARSED), size % 7 < 3 ? 1 : 100);
    for (solver s = 0; s < SOLVERS; s++)
        solve(s, 2 + (int)(size % (LARGEST_SOLVED - 1)));
    return 0;
}
