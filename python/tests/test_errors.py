"""Failed members, and arguments that are refused."""

import pickle

import numpy as np
import pytest
from matrices import assert_close, definite, indefinite, ldl_ratio, random

import shoal

FACTORIZATIONS = {
    "cholesky": lambda a, b, **options: shoal.cholesky(a, **options),
    "inv": lambda a, b, **options: shoal.inv(a, **options),
    "lu_factor": lambda a, b, **options: shoal.lu_factor(a, **options),
    "solve": shoal.solve,
    "solve(assume_a='pos')": lambda a, b, **options: shoal.solve(a, b, assume_a="pos", **options),
    "cov_solve": shoal.cov_solve,
}


def with_failures(batch, *indices):
    a = definite(*batch, 3, 3)
    for index in indices:
        a[index] = np.diag([1, 0, 1])
    return a


@pytest.mark.parametrize("name", FACTORIZATIONS)
def test_the_error_names_the_first_failed_member(xp, name):
    a, b = xp.put(with_failures((4, 5), (2, 3), (3, 0))), xp.put(random(3))
    with pytest.raises(np.linalg.LinAlgError) as raised:
        FACTORIZATIONS[name](a, b)
    error = raised.value
    assert str(error).startswith(f"shoal.{name}: member [2, 3] ")
    assert str(error).endswith("(at column 1); 2 of 20 failed")
    assert error.index == (2, 3)

    _, info = FACTORIZATIONS[name](a, b, info=True)
    expected = np.zeros((4, 5), np.int32)
    expected[2, 3] = expected[3, 0] = 2
    assert (type(info), info.device) == (type(a), a.device)
    for reported in (info, error.info):
        np.testing.assert_array_equal(xp.get(reported), expected, strict=True)


def test_ldl_reports_a_singular_member_and_still_factors_it(xp):
    a = with_failures((4,), 2)
    with pytest.raises(shoal.LinAlgError, match=r"member \[2\] is singular \(at column 1\)"):
        shoal.ldl(xp.put(a))
    (_, d, _), info = shoal.ldl(xp.put(a), info=True)
    assert info.tolist() == [0, 0, 2, 0]
    assert np.array_equal(xp.get(d)[2], a[2])


@pytest.mark.parametrize("lower", [True, False])
def test_ldl_keeps_a_nan_to_its_member(xp, lower):
    a = np.tile(indefinite(5, 5), (26, 1, 1))
    a.reshape(26, 25)[range(25), range(25)] = np.nan
    parts, _ = shoal.ldl(xp.put(a), lower, info=True)
    lu, d, perm = map(xp.get, parts)
    assert (np.sort(perm) == range(5)).all()
    assert ldl_ratio(lu[25], d[25], a[25]) < 30


def test_lstsq_reports_dependent_columns(xp):
    a, b = random(4, 3, 2), xp.put(random(3))
    a[2] = [[1, 3], [2, 6], [3, 9]]
    with pytest.raises(shoal.LinAlgError, match=r"member \[2\] does not have full rank"):
        shoal.lstsq(xp.put(a), b)
    fit, info = shoal.lstsq(xp.put(a), b, info=True)
    assert info.tolist() == [0, 0, 2, 0]
    assert_close(xp.get(fit.solution)[3], np.linalg.lstsq(a[3], random(3))[0], 3)


@pytest.mark.parametrize("routine", [shoal.eigh, shoal.eigvalsh])
def test_eigh_reports_a_nan(xp, routine):
    a = definite(4, 3, 3)
    a[1, 2, 0] = np.nan
    with pytest.raises(shoal.LinAlgError, match=r"member \[1\] holds a NaN"):
        routine(xp.put(a))
    assert routine(xp.put(a), info=True)[1].tolist() == [0, 1, 0, 0]


def test_a_single_matrix_has_an_empty_index(xp):
    with pytest.raises(shoal.LinAlgError, match="the matrix is singular") as raised:
        shoal.inv(xp.put(with_failures((), ())))
    assert raised.value.index == ()


@pytest.mark.parametrize("batch", [(9, 3, 4), (3, 9, 4), (3, 4, 9)])
def test_info_follows_the_batch_whichever_axis_is_longest(xp, batch):
    whole = with_failures([size + 1 for size in batch], (1, 2, 0), (2, 0, 3))
    a = xp.put(whole)[:-1, :-1, :-1]
    x, info = map(xp.get, shoal.inv(a, info=True))
    assert np.argwhere(info).tolist() == [[1, 2, 0], [2, 0, 3]]
    assert_close(x[info == 0], np.linalg.inv(xp.get(a)[info == 0]))
    with pytest.raises(shoal.LinAlgError, match=r"member \[1, 2, 0\]"):
        shoal.inv(a)


def test_a_failure_in_a_late_piece(xp):
    with pytest.raises(shoal.LinAlgError, match=r"member \[199999\] .* 1 of 200000"):
        shoal.cholesky(xp.put(with_failures((200_000,), -1)))


def test_the_error_can_pass_between_processes():
    with pytest.raises(shoal.LinAlgError) as raised:
        shoal.cholesky(with_failures((4,), 2))
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.index) == (str(raised.value), (2,))


@pytest.mark.parametrize(
    ("a_shape", "b_shape", "message"),
    [
        ((3,), (3,), "a must have at least two axes"),
        ((3, 3), (), "b must have an axis"),
        ((5, 3, 2), (3,), r"a has shape \(5, 3, 2\), but its matrices must be square"),
        ((3, 3), (2,), r"b has shape \(2,\), which does not fit a, \(3, 3\)$"),
        ((5, 3, 3), (4, 3, 1), r"b has shape \(4, 3, 1\), which does not fit a, \(5, 3, 3\)$"),
        ((5, 3, 3), (5, 3), "a batch of vectors needs a last axis of 1"),
    ],
)
def test_shapes_that_do_not_fit(xp, a_shape, b_shape, message):
    a, b = xp.put(np.ones(a_shape)), xp.put(np.ones(b_shape))
    with pytest.raises(ValueError, match=message):
        shoal.solve(a, b, overwrite=True)
    assert (a == 1).all() and (b == 1).all()


def test_sizes_beyond_the_library_or_memory():
    with pytest.raises(ValueError, match=r"more than 2\^31 - 1 rows or columns"):
        shoal.lu_factor(np.broadcast_to(1.0, (2**31, 1)))
    with pytest.raises(MemoryError):
        shoal.solve(np.broadcast_to(1.0, (2**29, 2**29)), np.empty((2**29, 0)))


@pytest.mark.parametrize("kind", [np.float16, np.longdouble, object, str])
def test_types_that_are_refused(kind):
    with pytest.raises(TypeError, match="shoal"):
        shoal.inv(np.eye(2).astype(kind))


def test_options_and_operands_that_are_refused(xp):
    a, b = xp.put(np.eye(2)), xp.put(np.ones(2))
    with pytest.raises(ValueError, match="trans is 3"):
        shoal.solve_triangular(a, b, 3)
    with pytest.raises(ValueError, match="assume_a is 'banded'"):
        shoal.solve(a, b, assume_a="banded")
    with pytest.raises(TypeError, match="piv must hold integers"):
        shoal.lu_solve((a, b), b)
    with pytest.raises(ValueError, match=r"piv has shape \(1,\)"):
        shoal.lu_solve((a, xp.put(np.array([0]))), b)
    with pytest.raises(TypeError, match="weights must hold real numbers"):
        shoal.cov_solve(a, b, weights=b * 1j)
    with pytest.raises(TypeError, match="either b or d"):
        shoal.cov_solve(a, b, d=a)
    with pytest.raises(ValueError, match="relative is -1"):
        shoal.cov_solve(a, b, relative=-1)
