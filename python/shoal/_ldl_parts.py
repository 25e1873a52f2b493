"""From hetrf's packed factors to the three arrays that SciPy's ldl returns, by a framework's own
operations, none of which waits for the GPU. On the host the extension has quicker loops."""

from math import prod
from typing import Any

from shoal._frameworks import Framework, Handle


def after_exchanges(xp: Any, member: Any, k: Any, other: Any) -> Any:
    """Step j exchanges rows j and other[b, j]. Gives at [b, j, i] the place of row i after it."""
    step, other = k[:, None], other[..., None]
    place = xp.where(k == step, other, xp.where(k == other, step, k))
    span = 1  # the steps that each row of `place` stands for
    while span < len(k):
        place[:, span:] = place[member[..., None], step[span:], place[:, :-span]]
        span *= 2
    return place


def split_ldl(
    framework: Framework, factors: Any, ipiv: Any, lower: bool, hermitian: bool
) -> tuple[Handle, Handle, Handle]:
    """Gives (lu, d, perm)."""
    xp, shape = framework.module, ipiv.shape
    count, n = prod(shape[:-1]), shape[-1]
    member, k = framework.arange(ipiv, count)[:, None], framework.arange(ipiv, n)
    at = k if lower else n - 1 - k  # from rows to steps and back, which makes all triangles lower
    factors, pivots = factors.reshape(count, n, n), ipiv.reshape(count, n)[:, at]
    opens_block = (pivots < 0) & ((pivots < 0).cumsum(-1) % 2 == 1)
    place = after_exchanges(xp, member, k, xp.where(opens_block, k, at[abs(pivots) - 1]))

    # LAPACK applies an exchange only to the columns from its own block on.
    last = (k + opens_block)[:, None, at]
    row = place[member[..., None], last, at[:, None]]
    lu = xp.where(row > last, factors[member[..., None], at[row], k], 0) + (row == at)

    half = xp.where(at[:, None] <= last, factors, 0)
    d = xp.where(at[:, None] >= at, half, (half.conj() if hermitian else half).swapaxes(1, 2))

    perm = xp.empty_like(pivots)
    perm[member, at[place[:, -1:].reshape(count, n)]] = xp.asarray(at, dtype=perm.dtype)
    return (
        framework.take(lu.reshape(*shape, n)),
        framework.take(d.reshape(*shape, n)),
        framework.take(perm.reshape(shape)),
    )
