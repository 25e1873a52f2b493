"""Test data, and the measure of a result."""

import numpy as np


def random(*shape, dtype=np.float64):
    rng = np.random.default_rng(shape)
    a = rng.uniform(-1, 1, shape).astype(dtype)
    if a.dtype.kind == "c":
        a.imag = rng.uniform(-1, 1, shape)
    return a


def adjoint(a):
    return a.conj().swapaxes(-1, -2)


def general(*shape, dtype=np.float64):
    """Well conditioned, with the large elements off the diagonal so that LU has to pivot."""
    m, n = shape[-2:]
    return random(*shape, dtype=dtype) + max(m, n, 2) * np.eye(m, n, dtype=dtype)[::-1]


def indefinite(*shape, dtype=np.float64):
    a = random(*shape, dtype=dtype)
    return a + adjoint(a)


def definite(*shape, dtype=np.float64):
    return indefinite(*shape, dtype=dtype) + 4 * shape[-1] * np.eye(shape[-1], dtype=dtype)


def only_triangle(a, lower):
    kept = np.tri(a.shape[-1], dtype=bool)
    return np.where(kept if lower else kept.T, a, np.nan)


def assert_close(actual, expected, order=1):
    """Of one shape and type, and within LAPACK's 30 epsilon of the largest element.

    After a chain of reflections or rotations, LAPACK also allows a factor of the order.
    """
    largest = np.abs(expected).max(initial=0)
    assert np.isfinite(largest)
    tolerance = 30 * order * np.finfo(expected.dtype).eps * largest
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, strict=True)


def ldl_ratio(lu, d, a, hermitian=True):
    """LAPACK's test ratio. The elements of lu have no bound, so assert_close is no measure here."""
    residual = lu @ d @ (adjoint(lu) if hermitian else lu.mT) - a
    error, size = (np.linalg.matrix_norm(x, ord=1) for x in (residual, a))
    return error / (size * a.shape[-1] * np.finfo(a.dtype).eps)
