/* A user's program, in what C and C++ share. It solves two systems with a flat call, multiplies
 * back with the main interface and again with a flat call, and prints the headers' version if all
 * is well. SHOAL_DOUBLE_COMPLEX may be any complex type, and nothing is cast. */
#include <shoal/flat.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef SHOAL_DOUBLE_COMPLEX number;

/* A name that the library uses inside, and that a static link must leave to the program. */
void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check(shoal_status status)
{
    if (status != SHOAL_OK)
        fail(shoal_status_string(status));
}

static void expect(const number *got, const double *want, const char *message)
{
    double parts[8];
    memcpy(parts, got, sizeof parts);
    for (int i = 0; i < 8; i++)
        if (parts[i] != want[i])
            fail(message);
}

int main(void)
{
    /* [4 -2i; 2i 2] and [1 0; 0 4], by columns. Every step is exact. */
    static const double a_parts[] = {4, 0, 0, 2, 0, -2, 2, 0, 1, 0, 0, 0, 0, 0, 4, 0};
    static const double b_parts[] = {6, 0, 0, 4, 3, 0, 8, 4};
    static const double x_parts[] = {1, 0, 0, 1, 3, 0, 2, 1};
    static const double scalar_parts[] = {1, 2, 0, -2};
    number a[8], factors[8], x[4], y[4], scalars[2];
    memcpy(a, a_parts, sizeof a);
    memcpy(factors, a_parts, sizeof factors);
    memcpy(x, b_parts, sizeof x);
    memcpy(scalars, scalar_parts, sizeof scalars);
    number *factor_array[] = {factors, factors + 4}, *x_array[] = {x, x + 2};
    number *y_array[] = {y, y + 2};
    const number *a_array[] = {a, a + 4};

    shoal_queue *queue = NULL;
    check(shoal_queue_create(&queue, SHOAL_CPU));
    check(shoal_zposv_batched(SHOAL_LOWER, 2, 1, factor_array, 2, x_array, 2, NULL, 2, queue));
    expect(x, x_parts, "the solutions are wrong");

    check(shoal_gemm(queue, SHOAL_NO_TRANS, SHOAL_NO_TRANS, shoal_real(1),
                     shoal_strided(SHOAL_Z, a, 2, 2, 2, 4, 2),
                     shoal_pointers(SHOAL_Z, x_array, 2, 1, 2, 2), shoal_real(0),
                     shoal_row_major(SHOAL_Z, y, 2, 1, 2)));
    /* (1 + 2i) A x - 2i b is b again, if the scalars arrive whole. */
    check(shoal_zgemv_batched(SHOAL_NO_TRANS, 2, 2, scalars[0], a_array, 2, x_array, 1, scalars[1],
                              y_array, 1, 2, queue));
    expect(y, b_parts, "the products are wrong");

    check(shoal_queue_sync(queue));
    shoal_queue_destroy(queue);
    printf("%d.%d.%d\n", SHOAL_VERSION_MAJOR, SHOAL_VERSION_MINOR, SHOAL_VERSION_PATCH);
}
