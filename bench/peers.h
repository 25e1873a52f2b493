/* Each routine as a sequence of another library's calls. A sequence runs once on whole batches,
 * or once for each member. */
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

typedef struct {
    bool second;  /* solve with two calls of trsm, invert in one call, or use heevd */
    bool in_turn; /* one member after another, each with the whole device */
} peer_way;

typedef struct peer_call {
    const struct peer_library *library;
    shoal_type type;
    unsigned variants;
    call_options is;
    peer_matrix x[MAX_ROLES];
    int pivots; /* of a front */
    bool second_way;
    int count;
    int *integers; /* on a GPU, for the library's info */
} peer_call;

/* A function is NULL, or returns false, where the library cannot do the job. Pivots and taus are
 * the call's operands IPIV and TAU, if it has them. The variants turn geqrf and unmqr into their QL
 * and LQ forms. */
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
    bool (*geqrf)(const peer_call *, peer_matrix a);
    bool (*unmqr)(const peer_call *, peer_matrix a, peer_matrix c);
    bool (*ungqr)(const peer_call *, peer_matrix a);
    bool (*larft)(const peer_call *, peer_matrix v, peer_matrix t);
    bool (*larfb)(const peer_call *, peer_matrix v, peer_matrix t, peer_matrix c);
    bool (*gels)(const peer_call *, peer_matrix a, peer_matrix b);
    bool (*hetrd)(const peer_call *, peer_matrix a, peer_matrix d, peer_matrix e);
    bool (*unmtr)(const peer_call *, peer_matrix a, peer_matrix c);
    bool (*ungtr)(const peer_call *, peer_matrix a);
    bool (*heev)(const peer_call *, peer_matrix a, peer_matrix w);
    bool (*hetrf)(const peer_call *, peer_matrix a);
    bool (*sytrf)(const peer_call *, peer_matrix a);
    bool (*hetrs)(const peer_call *, peer_matrix a, peer_matrix b);
} peer_library;

#define PEER(name, p, ...) ((p)->library->name && (p)->library->name(p, __VA_ARGS__))

/* Whether the call is on reflectors as geqrf has them, and not in the QL or LQ form. */
bool has_qr_form(const peer_call *p);

/* The columns of op(A). */
int inner_extent(shoal_trans trans, peer_matrix a);

/* Steps that several families take. The solves overwrite operand 1. */
bool peer_herk(const peer_call *p);
bool substitute(const peer_call *p, shoal_uplo uplo, shoal_trans trans, shoal_diag diag,
                peer_matrix a);
bool solve_with_cholesky(const peer_call *p, peer_matrix a);

#endif
