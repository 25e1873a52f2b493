/* Each routine as a sequence of another library's calls. A sequence runs once on whole batches,
 * or once for each member: on the CPU, and for large fronts. */
#ifndef BENCH_PEERS_H
#define BENCH_PEERS_H

#include "bench/routines.h"

/* Column-major. The last two fields serve batched calls. */
typedef struct {
    void *data;
    int m, n, ld;
    long long stride;
    void *pointers;
} peer_matrix;

typedef struct peer_call {
    const struct peer_library *library;
    shoal_type type;
    call_options is;
    peer_matrix x[MAX_ROLES];
    int pivots;       /* of a front */
    bool second_way;  /* solve with two calls of trsm, or invert in one call */
    bool by_pointers; /* no call may rely on the strides */
    int count;
    int *integers; /* for the library's own use: info, or pivots where the routine has none */
} peer_call;

/* A function is NULL, or returns false, where the library cannot do the job. Pivots are the call's
 * operand IPIV, if it has one. */
typedef struct peer_library {
    bool (*laset)(const peer_call *, peer_matrix a);
    bool (*lacpy)(const peer_call *, peer_matrix a, peer_matrix b);
    bool (*gemm)(const peer_call *, shoal_trans, shoal_trans, double alpha, peer_matrix a,
                 peer_matrix b, double beta, peer_matrix c);
    bool (*herk)(const peer_call *, double alpha, peer_matrix a, double beta, peer_matrix c);
    bool (*trsm)(const peer_call *, call_options, shoal_diag, peer_matrix a, peer_matrix b);
    bool (*potrf)(const peer_call *, peer_matrix a);
    bool (*potrs)(const peer_call *, peer_matrix a, peer_matrix b);
    bool (*getrf)(const peer_call *, peer_matrix a);
    bool (*getrs)(const peer_call *, peer_matrix a, peer_matrix b);
    bool (*laswp)(const peer_call *, peer_matrix a);
    bool (*getri)(const peer_call *, peer_matrix a, peer_matrix spare);
    bool (*inverse)(const peer_call *, peer_matrix a, peer_matrix x); /* may overwrite a */
    bool (*potri)(const peer_call *, peer_matrix a);
    bool (*trtri)(const peer_call *, peer_matrix a);
} peer_library;

#define PEER(name, p, ...) ((p)->library->name && (p)->library->name(p, __VA_ARGS__))

/* The columns of op(A). */
int inner_extent(shoal_trans trans, peer_matrix a);

/* Steps that several families take. The solves overwrite operand 1. */
bool peer_herk(const peer_call *p);
bool substitute(const peer_call *p, shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                peer_matrix a);
bool solve_with_cholesky(const peer_call *p, peer_matrix a);

#endif
