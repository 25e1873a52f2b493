/* What the statements of a sample in the manual may use without declaring it. */
#include <shoal.h>

extern shoal_queue *queue;
extern shoal_batch A, B, F, K, ipiv, tau, loads, updates, maps, rows, columns, values;
extern double **a_pointers, **b_pointers, *eigenvalues;
extern int *info, *pivots, *counts, *first_child;
extern int k, lda, nrhs, count, interior, max_n, max_pivots;

#ifdef VARIABLE_ORDERS
extern int *n;
#else
extern int n;
#endif

#ifdef CUDART_VERSION
extern cudaStream_t stream;
extern cudaGraph_t graph;
#endif

/* The manual defines these in one sample, and uses them in the next. */
void *lend(void *buffer, size_t bytes, void *stream);
void keep(void *buffer, void *memory, void *stream);
