"""The public functions. They give the extension's functions keywords, types and documentation."""

from typing import Any, Literal, NamedTuple, TypeVar, overload

from shoal import _native

Array = TypeVar("Array")
Choice = TypeVar("Choice")
Trans = Literal[0, 1, 2, "N", "T", "C"]

TRANS = {0: 0, 1: 1, 2: 2, "N": 0, "T": 1, "C": 2}
KINDS = {"gen": 0, "pos": 1, "her": 2, "sym": 3}
KINDS |= {"general": 0, "positive definite": 1, "hermitian": 2, "symmetric": 3}
IS_LOWER = {"L": True, "l": True, "U": False, "u": False}
QR_MODES = {"reduced": (True, False), "complete": (True, True), "r": (False, False)}


class QRResult(NamedTuple):
    Q: Any
    R: Any


class LstsqResult(NamedTuple):
    solution: Any
    residuals: Any


class EighResult(NamedTuple):
    eigenvalues: Any
    eigenvectors: Any


def choose(name: str, value: object, choices: dict[Any, Choice]) -> Choice:
    if value not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {list(choices)}")
    return choices[value]


def named(kind: Any, answer: Any, info: bool) -> Any:
    return (kind(*answer[0]), answer[1]) if info else kind(*answer)


@overload
def cholesky(
    a: Array, *, upper: bool = ..., overwrite: bool = ..., info: Literal[False] = ...
) -> Array: ...
@overload
def cholesky(
    a: Array, *, upper: bool = ..., overwrite: bool = ..., info: Literal[True]
) -> tuple[Array, Any]: ...
def cholesky(a: Any, *, upper: bool = False, overwrite: bool = False, info: bool = False) -> Any:
    """Returns the L of a = L L^H, from a's lower triangle; or the U of U^H U, from the upper."""
    return _native.cholesky(a, upper, overwrite, info)


@overload
def solve(
    a: Array,
    b: Any,
    *,
    assume_a: str = ...,
    lower: bool = ...,
    overwrite: bool = ...,
    info: Literal[False] = ...,
) -> Array: ...
@overload
def solve(
    a: Array,
    b: Any,
    *,
    assume_a: str = ...,
    lower: bool = ...,
    overwrite: bool = ...,
    info: Literal[True],
) -> tuple[Array, Any]: ...
def solve(
    a: Any,
    b: Any,
    *,
    assume_a: str = "gen",
    lower: bool = False,
    overwrite: bool = False,
    info: bool = False,
) -> Any:
    """Solves a x = b, where b is (..., n, k), or one vector of shape (n,).

    It uses LU with partial pivoting. With assume_a="pos" it uses Cholesky, and with "her" or "sym"
    ldl; these read only the triangle that `lower` names.
    """
    return _native.solve(a, b, choose("assume_a", assume_a, KINDS), lower, overwrite, info)


@overload
def ldl(
    a: Array,
    lower: bool = ...,
    hermitian: bool = ...,
    *,
    overwrite: bool = ...,
    info: Literal[False] = ...,
) -> tuple[Array, Array, Any]: ...
@overload
def ldl(
    a: Array,
    lower: bool = ...,
    hermitian: bool = ...,
    *,
    overwrite: bool = ...,
    info: Literal[True],
) -> tuple[tuple[Array, Array, Any], Any]: ...
def ldl(
    a: Any,
    lower: bool = True,
    hermitian: bool = True,
    *,
    overwrite: bool = False,
    info: bool = False,
) -> Any:
    """Returns (lu, d, perm) as SciPy does, from the triangle that `lower` names.

    a = lu d lu^H, or lu d lu^T unless `hermitian`. d has diagonal blocks of order 1 and 2, and the
    rows `perm` of lu are a unit triangle.
    """
    return _native.ldl(a, lower, hermitian, overwrite, info)


@overload
def lu_factor(
    a: Array, *, overwrite: bool = ..., info: Literal[False] = ...
) -> tuple[Array, Any]: ...
@overload
def lu_factor(
    a: Array, *, overwrite: bool = ..., info: Literal[True]
) -> tuple[tuple[Array, Any], Any]: ...
def lu_factor(a: Any, *, overwrite: bool = False, info: bool = False) -> Any:
    """Returns (lu, piv) as SciPy does: row i was exchanged with row piv[i], counted from 0."""
    return _native.lu_factor(a, overwrite, info)


def lu_solve(
    lu_and_piv: tuple[Array, Any], b: Any, trans: Trans = 0, *, overwrite: bool = False
) -> Array:
    """Solves a x = b with the factors from lu_factor; with trans 1, a^T x = b; with 2, a^H x = b.

    The factors are taken on trust, and never overwritten.
    """
    lu, piv = lu_and_piv
    x: Array = _native.lu_solve(lu, piv, b, choose("trans", trans, TRANS), overwrite)
    return x


@overload
def inv(a: Array, *, overwrite: bool = ..., info: Literal[False] = ...) -> Array: ...
@overload
def inv(a: Array, *, overwrite: bool = ..., info: Literal[True]) -> tuple[Array, Any]: ...
def inv(a: Any, *, overwrite: bool = False, info: bool = False) -> Any:
    """Returns the inverse."""
    return _native.inv(a, overwrite, info)


def solve_triangular(
    a: Array,
    b: Any,
    trans: Trans = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    *,
    overwrite: bool = False,
) -> Array:
    """Solves a x = b, reading only the triangle that `lower` names; `trans` is as in lu_solve.

    As in BLAS and PyTorch, a zero on the diagonal is not reported, and gives Inf or NaN.
    """
    transposition = choose("trans", trans, TRANS)
    x: Array = _native.solve_triangular(a, b, transposition, lower, unit_diagonal, overwrite)
    return x


@overload
def qr(
    a: Any, mode: Literal["reduced", "complete"] = ..., *, overwrite: bool = ...
) -> QRResult: ...
@overload
def qr(a: Array, mode: Literal["r"], *, overwrite: bool = ...) -> Array: ...
def qr(a: Any, mode: str = "reduced", *, overwrite: bool = False) -> Any:
    """Returns (Q, R) of a = Q R, where a is (..., m, n).

    Q has min(m, n) columns, or m with mode="complete". With mode="r" the result is R alone.
    """
    with_q, complete = choose("mode", mode, QR_MODES)
    answer = _native.qr(a, with_q, complete, overwrite)
    return QRResult(*answer) if with_q else answer


@overload
def lstsq(a: Any, b: Any, *, overwrite: bool = ..., info: Literal[False] = ...) -> LstsqResult: ...
@overload
def lstsq(
    a: Any, b: Any, *, overwrite: bool = ..., info: Literal[True]
) -> tuple[LstsqResult, Any]: ...
def lstsq(a: Any, b: Any, *, overwrite: bool = False, info: bool = False) -> Any:
    """Returns (solution, residuals) for a x = b, by QR.

    a is (..., m, n), and a member fails unless it has full rank. The solution is that of least
    squares, or if m < n of least norm. `residuals` has the squared norm of each column of b - a x.
    """
    return named(LstsqResult, _native.lstsq(a, b, overwrite, info), info)


@overload
def eigh(
    a: Any, UPLO: str = ..., *, overwrite: bool = ..., info: Literal[False] = ...
) -> EighResult: ...
@overload
def eigh(
    a: Any, UPLO: str = ..., *, overwrite: bool = ..., info: Literal[True]
) -> tuple[EighResult, Any]: ...
def eigh(a: Any, UPLO: str = "L", *, overwrite: bool = False, info: bool = False) -> Any:
    """Returns the ascending eigenvalues, and the eigenvectors as columns.

    a is Hermitian, and only its triangle UPLO, "L" or "U", is read.
    """
    lower = choose("UPLO", UPLO, IS_LOWER)
    return named(EighResult, _native.eigh(a, True, lower, overwrite, info), info)


@overload
def eigvalsh(
    a: Array, UPLO: str = ..., *, overwrite: bool = ..., info: Literal[False] = ...
) -> Array: ...
@overload
def eigvalsh(
    a: Array, UPLO: str = ..., *, overwrite: bool = ..., info: Literal[True]
) -> tuple[Array, Any]: ...
def eigvalsh(a: Any, UPLO: str = "L", *, overwrite: bool = False, info: bool = False) -> Any:
    """Returns the eigenvalues of eigh alone."""
    return _native.eigh(a, False, choose("UPLO", UPLO, IS_LOWER), overwrite, info)


@overload
def cov_solve(
    x: Array,
    b: Any = ...,
    *,
    weights: Any = ...,
    d: Any = ...,
    relative: float = ...,
    absolute: float = ...,
    overwrite: bool = ...,
    info: Literal[False] = ...,
) -> Array: ...
@overload
def cov_solve(
    x: Array,
    b: Any = ...,
    *,
    weights: Any = ...,
    d: Any = ...,
    relative: float = ...,
    absolute: float = ...,
    overwrite: bool = ...,
    info: Literal[True],
) -> tuple[Array, Any]: ...
def cov_solve(
    x: Any,
    b: Any = None,
    *,
    weights: Any = None,
    d: Any = None,
    relative: float = 0.0,
    absolute: float = 0.0,
    overwrite: bool = False,
    info: bool = False,
) -> Any:
    """Solves (R + delta I) y = b, where R = x W x^H and delta = relative trace(R) / n + absolute.

    x is (..., n, k): n channels and k snapshots. W is the diagonal matrix of the real `weights`,
    (..., k), or the identity. A second signal d, (..., p, k), takes b's place as x W d^H.
    """
    if (b is None) == (d is None):
        raise TypeError("shoal.cov_solve takes either b or d")
    return _native.cov_solve(x, b, weights, d, relative, absolute, overwrite, info)
