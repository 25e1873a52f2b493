"""From the members' `info` to an error that names one."""

from typing import Any

import numpy as np

SINGULAR = "is singular (at column {})"
INDEFINITE = "is not positive definite (at column {})"
NO_EIGENVALUES = "holds a NaN or an infinity, or did not converge"

# Of the routines whose members do not fail by being singular.
CAUSES = {
    "cholesky": INDEFINITE,
    "solve(assume_a='pos')": INDEFINITE,
    "cov_solve": "has a covariance that " + INDEFINITE,
    "lstsq": "does not have full rank (at column {0}, or if it is wide at row {0})",
    "eigh": NO_EIGENVALUES,
    "eigvalsh": NO_EIGENVALUES,
}


class LinAlgError(np.linalg.LinAlgError):
    """Members failed. `index` is that of the first in the batch's shape, and `info` has all."""

    __module__ = "shoal"  # as tracebacks show it

    index: tuple[int, ...]
    info: Any


def in_batch_order(info: Any, shape: tuple[int, ...]) -> Any:
    """The extension writes `info` a run of members at a time, which makes that axis the last."""
    return info.swapaxes(1, 2).reshape(shape)


def raise_failures(routine: str, info: Any) -> None:
    """Raises LinAlgError if any member has failed. On a GPU this waits for the current stream."""
    if info.any():
        raise error_for(routine, info)


def error_for(routine: str, info: Any) -> LinAlgError:
    flat = info.reshape(-1)
    first = int(((flat != 0) * 1).argmax())  # PyTorch has no argmax of truth values
    index = tuple(map(int, np.unravel_index(first, info.shape)))
    cause = CAUSES.get(routine, SINGULAR).format(int(flat[first]) - 1)
    count = f"; {int((flat != 0).sum())} of {len(flat)} failed"
    message = f"member {list(index)} {cause}{count}" if index else f"the matrix {cause}"
    error = LinAlgError(f"shoal.{routine}: {message}")
    error.index, error.info = index, info
    return error
