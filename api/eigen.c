/* The entry point of shoal/eigen.h. */
#include "api/request.h"

#include <shoal/eigen.h>

shoal_status shoal_heev(shoal_queue *queue, shoal_vectors vectors, shoal_uplo uplo, shoal_batch A,
                        shoal_batch w, int *info)
{
    request r = request_for(queue, "heev");
    eigenproblem t = {0};
    REQUIRE(&r, vectors == SHOAL_VECTORS || vectors == SHOAL_NO_VECTORS,
            "vectors is %d, but must be SHOAL_VECTORS or SHOAL_NO_VECTORS", (int)vectors);
    bind_operand(&r, &t.a, "A", 3, as_lower(&r, uplo, A), DIM_N, DIM_N, WRITTEN);
    if (vectors == SHOAL_VECTORS)
        bind_operand(&r, &t.vectors, "A", 3, A, DIM_N, DIM_N, WRITTEN);
    bind_operand(&r, &t.values, "w", 4, w, DIM_PIVOTS, DIM_ONE, REAL | WRITTEN);
    report_failures(&r, info);
    return submit(&r, OP_HEEV, heev_driver, &t);
}
