"""Factors and solves many small matrices at once, on an NVIDIA GPU or on the CPU.

The functions take NumPy, PyTorch or CuPy arrays of shape (..., m, n), broadcast their leading axes,
and return the same kind of array. Two keywords are common to them:

overwrite: allows inputs to be destroyed, and their memory to be returned as a result.
info: returns (result, info), and does not raise LinAlgError or wait for a GPU. `info` has the
    batch's shape: 0 for success, or the column, counted from 1, at which the member failed.
"""

from shoal._failures import LinAlgError
from shoal._linalg import (
    cholesky,
    cov_solve,
    eigh,
    eigvalsh,
    inv,
    ldl,
    lstsq,
    lu_factor,
    lu_solve,
    qr,
    solve,
    solve_triangular,
)

__all__ = [
    "LinAlgError",
    "cholesky",
    "cov_solve",
    "eigh",
    "eigvalsh",
    "inv",
    "ldl",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "qr",
    "solve",
    "solve_triangular",
]
