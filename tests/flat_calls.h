/* The comparisons of tests/flat.c, which includes this once a precision. A real ELEMENT drops the
 * imaginary parts of the scalars. */
#define ALPHA ((ELEMENT)CMPLX(1.5, -0.5))
#define BETA ((ELEMENT)CMPLX(0.25, 2))
#define SCALAR(x) shoal_complex(creal(x), cimag(x))

/* An operand as the calls of equal, strided and variable sizes take it. */
#define EQUAL(x) f->x.pointers, f->x.ld
#define STRIDED(x) f->x.data, f->x.ld, f->x.stride
#define VARIED(x) f->x.pointers, f->x.lds

static void NAME(pointers)(const fixture *f)
{
    const operands a = f->a;
    expect_pointers(
        f, f->type, a, 2 + 3 * a.ld,
        RESULT(f, FLAT(set_pointer)(f->out, a.data, a.ld, 2, 3, a.stride, COUNT, f->queue)));
    expect_pointers(f, f->type, a, 3 + 2 * a.ld,
                    RESULT(f, FLAT(displace_pointers)(f->out, EQUAL(a), 3, 2, COUNT, f->queue)));
}

static void NAME(copies)(const fixture *f)
{
    shoal_queue *q = f->queue;
    for (shoal_uplo uplo = SHOAL_UPPER; uplo <= SHOAL_FULL; uplo++) {
        result want =
            RESULT(f, shoal_laset(q, uplo, SCALAR(ALPHA), SCALAR(BETA), sized(f, f->a, M, N)));
        EXPECT_RESULT(f, want, FLAT(laset_batched)(uplo, M, N, ALPHA, BETA, EQUAL(a), COUNT, q));
        want = RESULT(
            f, shoal_laset(q, uplo, SCALAR(ALPHA), SCALAR(BETA), varied(f, f->a, f->m, f->n)));
        EXPECT_RESULT(
            f, want,
            FLAT(laset_vbatched)(uplo, M, N, f->m, f->n, ALPHA, BETA, VARIED(a), COUNT, q));

        want = RESULT(f, shoal_lacpy(q, uplo, sized(f, f->a, M, N), sized(f, f->b, M, N)));
        EXPECT_RESULT(f, want, FLAT(lacpy_batched)(uplo, M, N, EQUAL(a), EQUAL(b), COUNT, q));
        want = RESULT(
            f, shoal_lacpy(q, uplo, varied(f, f->a, f->m, f->n), varied(f, f->b, f->m, f->n)));
        EXPECT_RESULT(f, want,
                      FLAT(lacpy_vbatched)(uplo, M, N, f->m, f->n, VARIED(a), VARIED(b), COUNT, q));
    }
    const result want = RESULT(
        f, shoal_lacpy(q, SHOAL_FULL, sized(f, f->a, M, N), shoal_transpose(sized(f, f->b, N, M))));
    EXPECT_RESULT(f, want, FLAT(transpose_batched)(M, N, EQUAL(a), EQUAL(b), COUNT, q));
}

static void NAME(products)(const fixture *f)
{
    shoal_queue *q = f->queue;
    for (int variant = 0; variant < 3; variant++) {
        const shoal_trans ta = SHOAL_NO_TRANS + variant, tb = SHOAL_NO_TRANS + (variant + 1) % 3;
        result want = RESULT(f, shoal_gemm(q, ta, tb, SCALAR(ALPHA), sized_as_op(f, ta, f->a, M, K),
                                           sized_as_op(f, tb, f->b, K, N), SCALAR(BETA),
                                           sized(f, f->c, M, N)));
        EXPECT_RESULT(f, want,
                      FLAT(gemm_batched)(ta, tb, M, N, K, ALPHA, EQUAL(a), EQUAL(b), BETA, EQUAL(c),
                                         COUNT, q));
        EXPECT_RESULT(f, want,
                      FLAT(gemm_batched_strided)(ta, tb, M, N, K, ALPHA, STRIDED(a), STRIDED(b),
                                                 BETA, STRIDED(c), COUNT, q));

        want = RESULT(f, shoal_gemm(q, ta, tb, SCALAR(ALPHA), varied_as_op(f, ta, f->a, f->m, f->k),
                                    varied_as_op(f, tb, f->b, f->k, f->n), SCALAR(BETA),
                                    varied(f, f->c, f->m, f->n)));
        EXPECT_RESULT(f, want,
                      FLAT(gemm_vbatched)(ta, tb, f->m, f->n, f->k, ALPHA, VARIED(a), VARIED(b),
                                          BETA, VARIED(c), COUNT, q));
        EXPECT_RESULT(f, want,
                      FLAT(gemm_vbatched_max)(ta, tb, f->m, f->n, f->k, ALPHA, VARIED(a), VARIED(b),
                                              BETA, VARIED(c), M, N, K, COUNT, q));
    }
}

static void NAME(vector_products)(const fixture *f)
{
    shoal_queue *q = f->queue;
    const operands x = f->b, y = f->c;
    for (shoal_trans t = SHOAL_NO_TRANS; t <= SHOAL_CONJ_TRANS; t++) {
        const int *in = t == SHOAL_NO_TRANS ? f->n : f->m, *out = t == SHOAL_NO_TRANS ? f->m : f->n;
        result want =
            RESULT(f, shoal_gemm(q, t, SHOAL_NO_TRANS, SCALAR(ALPHA), sized(f, f->a, M, N),
                                 spaced(f, x, bound_of(f, in), INCX), SCALAR(BETA),
                                 spaced(f, y, bound_of(f, out), INCY)));
        EXPECT_RESULT(f, want,
                      FLAT(gemv_batched)(t, M, N, ALPHA, EQUAL(a), x.pointers, INCX, BETA,
                                         y.pointers, INCY, COUNT, q));
        EXPECT_RESULT(f, want,
                      FLAT(gemv_batched_strided)(t, M, N, ALPHA, STRIDED(a), x.data, INCX, x.stride,
                                                 BETA, y.data, INCY, y.stride, COUNT, q));

        want = RESULT(f, shoal_gemm(q, t, SHOAL_NO_TRANS, SCALAR(ALPHA),
                                    varied(f, f->a, f->m, f->n), varied_spaced(f, x, in, f->incx),
                                    SCALAR(BETA), varied_spaced(f, y, out, f->incy)));
        EXPECT_RESULT(f, want,
                      FLAT(gemv_vbatched)(t, f->m, f->n, ALPHA, VARIED(a), x.pointers, f->incx,
                                          BETA, y.pointers, f->incy, COUNT, q));
        EXPECT_RESULT(f, want,
                      FLAT(gemv_vbatched_max)(t, f->m, f->n, ALPHA, VARIED(a), x.pointers, f->incx,
                                              BETA, y.pointers, f->incy, COUNT, M, N, q));
    }
}

static void NAME(rank_updates)(const fixture *f)
{
    shoal_queue *q = f->queue;
    for (shoal_uplo uplo = SHOAL_UPPER; uplo <= SHOAL_LOWER; uplo++) {
        const shoal_trans t = uplo == SHOAL_UPPER ? SHOAL_NO_TRANS : SHOAL_CONJ_TRANS;
        result want = RESULT(f, shoal_herk(q, uplo, t, shoal_real(2), sized_as_op(f, t, f->a, N, K),
                                           shoal_real(3), sized(f, f->c, N, N)));
        EXPECT_RESULT(f, want, HERK(batched)(uplo, t, N, K, 2, EQUAL(a), 3, EQUAL(c), COUNT, q));

        want = RESULT(f, shoal_herk(q, uplo, t, shoal_real(2), varied_as_op(f, t, f->a, f->n, f->k),
                                    shoal_real(3), varied(f, f->c, f->n, f->n)));
        EXPECT_RESULT(f, want,
                      HERK(vbatched)(uplo, t, f->n, f->k, 2, VARIED(a), 3, VARIED(c), COUNT, q));
        EXPECT_RESULT(
            f, want,
            HERK(vbatched_max)(uplo, t, f->n, f->k, 2, VARIED(a), 3, VARIED(c), COUNT, N, K, q));
    }
}

static void NAME(triangular_solves)(const fixture *f)
{
    shoal_queue *q = f->queue;
    for (int variant = 0; variant < 4; variant++) {
        const shoal_side side = SHOAL_LEFT + variant % 2;
        const shoal_uplo uplo = SHOAL_UPPER + variant / 2;
        const shoal_trans t = SHOAL_NO_TRANS + variant % 3;
        const shoal_diag diag = variant == 1 ? SHOAL_UNIT : SHOAL_NON_UNIT;
        const int *orders = side == SHOAL_LEFT ? f->m : f->n;
        const int order = bound_of(f, orders);
        result want = RESULT(f, shoal_trsm(q, side, uplo, t, diag, SCALAR(ALPHA),
                                           sized(f, f->a, order, order), sized(f, f->b, M, N)));
        EXPECT_RESULT(
            f, want,
            FLAT(trsm_batched)(side, uplo, t, diag, M, N, ALPHA, EQUAL(a), EQUAL(b), COUNT, q));

        want = RESULT(f, shoal_trsm(q, side, uplo, t, diag, SCALAR(ALPHA),
                                    varied(f, f->a, orders, orders), varied(f, f->b, f->m, f->n)));
        EXPECT_RESULT(f, want,
                      FLAT(trsm_vbatched)(side, uplo, t, diag, f->m, f->n, ALPHA, VARIED(a),
                                          VARIED(b), COUNT, q));
        EXPECT_RESULT(f, want,
                      FLAT(trsm_vbatched_max)(side, uplo, t, diag, M, N, f->m, f->n, ALPHA,
                                              VARIED(a), VARIED(b), COUNT, q));

        want = RESULT(f, shoal_trsm(q, SHOAL_LEFT, uplo, t, diag, shoal_real(1),
                                    sized(f, f->a, N, N), spaced(f, f->b, N, INCX)));
        EXPECT_RESULT(
            f, want, FLAT(trsv_batched)(uplo, t, diag, N, EQUAL(a), f->b.pointers, INCX, COUNT, q));
    }
}

static void NAME(cholesky_calls)(const fixture *f)
{
    shoal_queue *q = f->queue;
    const shoal_batch A = sized(f, f->a, N, N), B = sized(f, f->b, N, K);
    const shoal_batch panel = shoal_block(sized(f, f->a, COLUMNS, COLUMNS), AI, AJ, N, N);
    for (shoal_uplo uplo = SHOAL_UPPER; uplo <= SHOAL_LOWER; uplo++) {
        result want = RESULT(f, shoal_potrf(q, uplo, A, f->info));
        EXPECT_RESULT(f, want, FLAT(potrf_batched)(uplo, N, EQUAL(a), f->info, COUNT, q));
        want = RESULT(f, shoal_potrs(q, uplo, A, B, NULL));
        EXPECT_RESULT(f, want, FLAT(potrs_batched)(uplo, N, K, EQUAL(a), EQUAL(b), COUNT, q));
        want = RESULT(f, shoal_posv(q, uplo, A, B, f->info));
        EXPECT_RESULT(f, want,
                      FLAT(posv_batched)(uplo, N, K, EQUAL(a), EQUAL(b), f->info, COUNT, q));

        want = RESULT(f, shoal_potf2(q, uplo, panel, FIRST_COLUMN, f->info));
        EXPECT_RESULT(f, want,
                      FLAT(potf2_batched)(uplo, N, f->a.pointers, AI, AJ, f->a.ld, f->info,
                                          FIRST_COLUMN, COUNT, q));
        cr_expect_eq(*(const int *)downloaded(f->stage, &f->info[COUNT - 1]), FIRST_COLUMN + 1);

        want = RESULT(f, shoal_potrf(q, uplo, varied(f, f->a, f->n, f->n), f->info));
        EXPECT_RESULT(f, want, FLAT(potrf_vbatched)(uplo, f->n, VARIED(a), f->info, COUNT, q));
        EXPECT_RESULT(f, want,
                      FLAT(potrf_vbatched_max)(uplo, f->n, VARIED(a), f->info, COUNT, N, q));
    }
}

static void NAME(lu_calls)(const fixture *f)
{
    shoal_queue *q = f->queue;
    int *const *ipiv = f->ipiv.pointers;
    const shoal_batch A = sized(f, f->a, N, N), B = sized(f, f->b, N, K), X = sized(f, f->c, N, N);
    const shoal_batch P = pivots_of(f);
    result want = RESULT(f, shoal_getrf(q, sized(f, f->a, M, N), P, f->info));
    EXPECT_RESULT(f, want, FLAT(getrf_batched)(M, N, EQUAL(a), ipiv, f->info, COUNT, q));
    want = RESULT(f, shoal_getrs(q, SHOAL_CONJ_TRANS, A, P, B, NULL));
    EXPECT_RESULT(f, want,
                  FLAT(getrs_batched)(SHOAL_CONJ_TRANS, N, K, EQUAL(a), ipiv, EQUAL(b), COUNT, q));
    want = RESULT(f, shoal_gesv(q, A, P, B, f->info));
    EXPECT_RESULT(f, want, FLAT(gesv_batched)(N, K, EQUAL(a), ipiv, EQUAL(b), f->info, COUNT, q));
    want = RESULT(f, shoal_lacpy(q, SHOAL_FULL, A, X) || shoal_getri(q, X, P, f->info));
    EXPECT_RESULT(f, want,
                  FLAT(getri_outofplace_batched)(N, EQUAL(a), ipiv, EQUAL(c), f->info, COUNT, q));
    want = RESULT(f, shoal_laswp(q, B, 2, 4, P, 1));
    EXPECT_RESULT(f, want, FLAT(laswp_rowserial_batched)(K, EQUAL(b), 2, 5, ipiv, COUNT, q));

    want = RESULT(f, shoal_getrf(q, varied(f, f->a, f->m, f->n), P, f->info));
    EXPECT_RESULT(f, want, FLAT(getrf_vbatched)(f->m, f->n, VARIED(a), ipiv, f->info, COUNT, q));
    EXPECT_RESULT(f, want,
                  FLAT(getrf_vbatched_max)(f->m, f->n, M, N, VARIED(a), ipiv, f->info, COUNT, q));
}

static void NAME(nopiv_calls)(const fixture *f)
{
    shoal_queue *q = f->queue;
    const shoal_batch A = sized(f, f->a, N, N), B = sized(f, f->b, N, K);
    const shoal_batch panel = shoal_block(sized(f, f->a, COLUMNS, COLUMNS), AI, AJ, M, K);
    result want = RESULT(f, shoal_getrf_nopiv(q, sized(f, f->a, M, N), NULL, f->info));
    EXPECT_RESULT(f, want, FLAT(getrf_nopiv_batched)(M, N, EQUAL(a), f->info, COUNT, q));
    want = RESULT(f, shoal_getrs_nopiv(q, SHOAL_TRANS, A, B, f->info));
    EXPECT_RESULT(
        f, want,
        FLAT(getrs_nopiv_batched)(SHOAL_TRANS, N, K, EQUAL(a), EQUAL(b), f->info, COUNT, q));
    want = RESULT(f, shoal_gesv_nopiv(q, A, B, NULL, f->info));
    EXPECT_RESULT(f, want, FLAT(gesv_nopiv_batched)(N, K, EQUAL(a), EQUAL(b), f->info, COUNT, q));

    want = RESULT(f, shoal_getf2_nopiv(q, panel, FIRST_COLUMN, NULL, f->info));
    EXPECT_RESULT(f, want,
                  FLAT(getf2_nopiv_batched)(M, K, f->a.pointers, AI, AJ, f->a.ld, f->info,
                                            FIRST_COLUMN, COUNT, q));
    cr_expect_eq(*(const int *)downloaded(f->stage, &f->info[COUNT - 1]), FIRST_COLUMN + 1);

    want = RESULT(f, shoal_getrf_nopiv(q, varied(f, f->a, f->m, f->n), NULL, f->info));
    EXPECT_RESULT(f, want, FLAT(getrf_nopiv_vbatched)(f->m, f->n, VARIED(a), f->info, COUNT, q));
    EXPECT_RESULT(f, want,
                  FLAT(getrf_nopiv_vbatched_max)(f->m, f->n, M, N, VARIED(a), f->info, COUNT, q));
}

static void NAME(qr_calls)(const fixture *f)
{
    shoal_queue *q = f->queue;
    const shoal_batch A = sized(f, f->a, M, N), tau = sized(f, f->b, M, 1);
    const shoal_batch panel = shoal_block(sized(f, f->a, COLUMNS, COLUMNS), AI, AJ, M, K);
    result want = with_info_cleared(f, RESULT(f, shoal_geqrf(q, A, tau)));
    EXPECT_RESULT(f, want, FLAT(geqrf_batched)(M, N, EQUAL(a), f->b.pointers, f->info, COUNT, q));
    want = with_info_cleared(f, RESULT(f, shoal_geqrf(q, panel, shoal_displace(tau, K, 0))));
    EXPECT_RESULT(f, want,
                  FLAT(geqr2_batched)(M, K, f->a.pointers, AI, AJ, f->a.ld, f->b.pointers, K,
                                      f->info, COUNT, q));

    for (shoal_side side = SHOAL_LEFT; side <= SHOAL_RIGHT; side++) {
        const bool left = side == SHOAL_LEFT;
        const shoal_trans t = left ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
        const shoal_batch V = sized(f, f->a, left ? M : N, K), C = sized(f, f->c, M, N);
        want = with_info_cleared(f, RESULT(f, shoal_unmqr(q, side, t, V, tau, C)));
        EXPECT_RESULT(f, want,
                      UNMQR(batched)(side, t, M, N, K, EQUAL(a), f->b.pointers, EQUAL(c), NULL,
                                     &(int64_t){0}, f->info, COUNT, q));

        const int m = left ? M : N, n = left ? N : M;
        want = RESULT(f, shoal_gels(q, t, sized(f, f->a, m, n), sized(f, f->b, M, K), f->info));
        EXPECT_RESULT(
            f, want,
            FLAT(gels_batched)(t, m, n, K, EQUAL(a), EQUAL(b), NULL, 0, f->info, COUNT, q));
    }
}

static void NAME(block_reflectors)(const fixture *f)
{
    shoal_queue *q = f->queue;
    const shoal_batch T = sized(f, f->b, K, K), C = sized(f, f->c, M, N);
    const shoal_scalar zero = shoal_real(0);
    const shoal_batch panel = sized(f, f->a, M, K), tau = sized(f, f->c, K, 1);
    result want = RESULT(f, shoal_laset(q, SHOAL_FULL, zero, zero, T) ||
                                shoal_larft(q, SHOAL_FORWARD, SHOAL_COLUMNWISE, panel, tau, T));
    EXPECT_RESULT(
        f, want,
        FLAT(larft_batched)(M, K, 0, EQUAL(a), f->c.pointers, EQUAL(b), NULL, 0, COUNT, q));

    for (int variant = 0; variant < 4; variant++) {
        const shoal_side side = SHOAL_LEFT + variant % 2;
        const shoal_storage storage = SHOAL_COLUMNWISE + variant / 2;
        const shoal_direction direction = variant == 1 ? SHOAL_BACKWARD : SHOAL_FORWARD;
        const shoal_trans t = variant == 2 ? SHOAL_CONJ_TRANS : SHOAL_NO_TRANS;
        const int order = side == SHOAL_LEFT ? M : N;
        const shoal_batch V =
            storage == SHOAL_COLUMNWISE ? sized(f, f->a, order, K) : sized(f, f->a, K, order);
        want = RESULT(f, shoal_larfb(q, side, t, direction, storage, V, T, C));
        EXPECT_RESULT(f, want,
                      FLAT(larfb_gemm_batched)(side, t, direction, storage, M, N, K, EQUAL(a),
                                               EQUAL(b), EQUAL(c), NULL, 0, NULL, 0, COUNT, q));
    }
}

#undef FLAT
#undef HERK
#undef UNMQR
#undef NAME
#undef ELEMENT
