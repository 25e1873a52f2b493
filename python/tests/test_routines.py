"""Each function against NumPy's or SciPy's, in every precision."""

import numpy as np
import pytest
import scipy.linalg
from matrices import (
    adjoint,
    assert_close,
    definite,
    general,
    indefinite,
    ldl_ratio,
    only_triangle,
    random,
)

import shoal
from shoal._frameworks import framework_for
from shoal._ldl_parts import split_ldl

orders = pytest.mark.parametrize("n", [1, 5, 40])
shapes = pytest.mark.parametrize("shape", [(5, 5), (7, 3), (2, 6), (1, 4), (4, 1), (3, 0), (0, 3)])
triangles = pytest.mark.parametrize("lower", [True, False])
transpositions = pytest.mark.parametrize("trans", [0, 1, 2, "N", "T", "C"])


def transformed(a, trans):
    return a if trans in (0, "N") else a.mT if trans in (1, "T") else adjoint(a)


@orders
@triangles
def test_cholesky_reads_one_triangle_and_zeros_the_other(xp, dtype, n, lower):
    a = definite(2, 9, n, n, dtype=dtype)
    factor = xp.get(shoal.cholesky(xp.put(only_triangle(a, lower)), upper=not lower))
    assert_close(factor, np.linalg.cholesky(a, upper=not lower))
    assert np.array_equal(factor, np.tril(factor) if lower else np.triu(factor))


@orders
def test_solve(xp, dtype, n):
    a, b = general(18, n, n, dtype=dtype), random(18, n, 3, dtype=dtype)
    assert_close(xp.get(shoal.solve(xp.put(a), xp.put(b))), np.linalg.solve(a, b))


@triangles
def test_solve_by_cholesky_reads_one_triangle(xp, dtype, lower):
    a, b = definite(18, 6, 6, dtype=dtype), random(18, 6, 3, dtype=dtype)
    x = shoal.solve(xp.put(only_triangle(a, lower)), xp.put(b), assume_a="pos", lower=lower)
    assert_close(xp.get(x), np.linalg.solve(a, b))


def symmetric_or_hermitian(hermitian, *shape, dtype):
    a = random(*shape, dtype=dtype)
    return indefinite(*shape, dtype=dtype) if hermitian else a + a.mT


@triangles
@pytest.mark.parametrize("kind", ["her", "sym"])
def test_solve_by_ldl_reads_one_triangle(xp, dtype, lower, kind):
    a = symmetric_or_hermitian(kind == "her", 18, 6, 6, dtype=dtype)
    a += 24 * np.eye(6, dtype=dtype)[::-1]
    b = random(18, 6, 3, dtype=dtype)
    x = shoal.solve(xp.put(only_triangle(a, lower)), xp.put(b), assume_a=kind, lower=lower)
    assert_close(xp.get(x), np.linalg.solve(a, b))


@triangles
@pytest.mark.parametrize("n", [1, 2, 7])
@pytest.mark.parametrize("hermitian", [True, False])
def test_ldl_pivots_as_scipy_does(xp, dtype, n, lower, hermitian):
    a = symmetric_or_hermitian(hermitian, 18, n, n, dtype=dtype)
    lu, d, perm = map(xp.get, shoal.ldl(xp.put(only_triangle(a, lower)), lower, hermitian))
    assert (ldl_ratio(lu, d, a, hermitian) < 30).all()
    assert n < 7 or (np.triu(d, 1).any() and (perm != range(n)).any())
    for i in range(len(a)):
        _, expected_d, expected_perm = scipy.linalg.ldl(a[i], lower, hermitian)
        assert perm[i].tolist() == expected_perm.tolist()
        assert np.array_equal(d[i] != 0, expected_d != 0)
        triangle = lu[i][perm[i]]
        assert np.array_equal(np.triu(triangle) if lower else np.tril(triangle), np.eye(n))


@triangles
@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (0, 4, 4), (2, 3, 13, 13)])
def test_the_frameworks_take_ldl_apart_as_the_host_does(xp, dtype, shape, lower):
    a = indefinite(*shape, dtype=dtype)
    factors, ipiv = a.copy(), np.zeros(shape[:-1], np.int32)
    hetrf = scipy.linalg.get_lapack_funcs("hetrf" if np.iscomplexobj(a) else "sytrf", [a])
    for i in np.ndindex(shape[:-2]) if a.size else []:
        factors[i], ipiv[i], _ = hetrf(a[i], lower)
    factors, ipiv = xp.put(only_triangle(factors, lower)), xp.put(ipiv)
    handles = split_ldl(framework_for(type(ipiv)), factors, ipiv, lower, True)
    for (ours, _, _), expected in zip(handles, shoal.ldl(a, lower), strict=True):
        np.testing.assert_allclose(xp.get(ours), expected, rtol=1e-3, atol=1e-3, strict=True)


@orders
def test_inv(xp, dtype, n):
    a = general(18, n, n, dtype=dtype)
    assert_close(xp.get(shoal.inv(xp.put(a))), np.linalg.inv(a))


@pytest.mark.parametrize("shape", [(5, 5), (7, 3), (3, 3), (2, 6)])
def test_lu_factor_gives_scipys_factors_and_pivots(xp, dtype, shape):
    a = general(4, *shape, dtype=dtype)
    lu, piv = map(xp.get, shoal.lu_factor(xp.put(a)))
    for i in range(len(a)):
        expected_lu, expected_piv = scipy.linalg.lu_factor(a[i])
        assert_close(lu[i], expected_lu)
        assert piv[i].tolist() == expected_piv.tolist()


@transpositions
def test_lu_solve(xp, dtype, trans):
    a, b = general(18, 6, 6, dtype=dtype), random(18, 6, 2, dtype=dtype)
    x = shoal.lu_solve(shoal.lu_factor(xp.put(a)), xp.put(b), trans)
    assert_close(xp.get(x), np.linalg.solve(transformed(a, trans), b))


def test_lu_solve_takes_scipys_factors_and_any_integers(xp):
    a, b = general(6, 6), random(5, 6, 2)
    lu, piv = scipy.linalg.lu_factor(a)
    x = shoal.lu_solve((xp.put(lu), xp.put(piv.astype(np.int64))), xp.put(b))
    assert_close(xp.get(x), np.linalg.solve(a, b))


@transpositions
@triangles
@pytest.mark.parametrize("unit", [True, False])
def test_solve_triangular(xp, dtype, trans, lower, unit):
    a, b = definite(9, 6, 6, dtype=dtype) / 8, random(9, 6, 2, dtype=dtype)
    x = shoal.solve_triangular(xp.put(only_triangle(a, lower)), xp.put(b), trans, lower, unit)
    triangle = np.tril(a) if lower else np.triu(a)
    if unit:
        triangle[:, range(6), range(6)] = 1
    assert_close(xp.get(x), np.linalg.solve(transformed(triangle, trans), b))


@shapes
@pytest.mark.parametrize("mode", ["reduced", "complete"])
def test_qr(xp, dtype, shape, mode):
    a = general(9, *shape, dtype=dtype)
    result, expected = shoal.qr(xp.put(a), mode), np.linalg.qr(a, mode)
    q, r = xp.get(result.Q), xp.get(result.R)
    assert_close(q, expected.Q)
    assert_close(r, expected.R)
    assert np.array_equal(r, np.triu(r))


@shapes
def test_qr_gives_r_alone(xp, dtype, shape):
    a = general(9, *shape, dtype=dtype)
    assert_close(xp.get(shoal.qr(xp.put(a), "r")), np.linalg.qr(a, "r"))


@shapes
def test_lstsq(xp, dtype, shape):
    a, b = general(9, *shape, dtype=dtype), random(9, shape[0], 2, dtype=dtype)
    x, residuals = map(xp.get, shoal.lstsq(xp.put(a), xp.put(b)))
    for i in range(len(a)):
        expected, squares, _, _ = np.linalg.lstsq(a[i], b[i])
        squares = squares if shape[0] > shape[1] else np.zeros(2, squares.dtype)
        assert_close(x[i], expected, max(shape))
        assert_close(residuals[i], squares, max(shape))


def test_lstsq_fits_a_line_to_a_vector(xp):
    a, b = np.array([[1.0, 0], [1, 1], [1, 2]]), np.array([1.0, 0, 5])
    fit = shoal.lstsq(xp.put(a), xp.put(b))
    assert_close(xp.get(fit.solution), np.array([0.0, 2]))
    assert_close(xp.get(fit.residuals), np.array([6.0]))


@orders
@triangles
def test_eigh_reads_one_triangle(xp, dtype, n, lower):
    a = indefinite(9, n, n, dtype=dtype)
    half, uplo = xp.put(only_triangle(a, lower)), "L" if lower else "U"
    result = shoal.eigh(half, uplo)
    w, v = xp.get(result.eigenvalues), xp.get(result.eigenvectors)
    assert_close(w, np.linalg.eigvalsh(a), n)
    assert_close(xp.get(shoal.eigvalsh(half, uplo)), w, n)
    assert_close(a @ v, v * w[:, None], n)
    assert_close(adjoint(v) @ v, np.broadcast_to(np.eye(n, dtype=dtype), a.shape), n)


def test_cov_solve(xp, dtype):
    x, b = random(9, 4, 30, dtype=dtype), random(9, 4, 2, dtype=dtype)
    assert_close(xp.get(shoal.cov_solve(xp.put(x), xp.put(b))), np.linalg.solve(x @ adjoint(x), b))


def test_cov_solve_with_weights_loading_and_a_second_signal(xp, dtype):
    x, d = random(9, 4, 30, dtype=dtype), random(9, 2, 30, dtype=dtype)
    weights = np.abs(random(30, dtype=dtype))
    y = shoal.cov_solve(xp.put(x), weights=xp.put(weights), d=xp.put(d), relative=0.25, absolute=2)
    r = (x * weights) @ adjoint(x)
    loading = 0.25 * np.trace(r, axis1=1, axis2=2).real / 4 + 2
    r += loading[:, None, None] * np.eye(4, dtype=dtype)
    assert_close(xp.get(y), np.linalg.solve(r, (x * weights) @ adjoint(d)))
