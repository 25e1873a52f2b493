"""Shapes, strides and types, and what may be overwritten."""

import sys
import tracemalloc

import numpy as np
import pytest
from matrices import assert_close, definite, general, random

import shoal


@pytest.mark.parametrize(
    ("a_batch", "b_shape"),
    [
        ((), (4,)),
        ((), (4, 2)),
        ((4,), (4,)),
        ((2, 3), (4,)),
        ((), (5, 4, 2)),
        ((5,), (4, 1)),
        ((7, 1), (2, 4, 3)),
        ((2, 1), (7, 4, 3)),
        ((2, 1, 9, 1, 1), (3, 9, 1, 2, 4, 1)),
        ((0,), (4, 2)),
        ((3, 1), (0, 4, 2)),
        ((3,), (3, 4, 0)),
    ],
)
def test_batch_axes_broadcast_as_in_numpy(xp, a_batch, b_shape):
    a, b = general(*a_batch, 4, 4), random(*b_shape)
    expected = np.linalg.solve(a, b)
    x, info = shoal.solve(xp.put(a), xp.put(b), info=True)
    assert_close(xp.get(x), expected)
    assert tuple(info.shape) == np.broadcast_shapes(a_batch, b_shape[:-2])
    assert not info.any()
    assert_close(xp.get(shoal.lu_solve(shoal.lu_factor(xp.put(a)), xp.put(b))), expected)


def test_empty_matrices_succeed(xp):
    a = xp.put(np.zeros((3, 0, 0)))
    for routine in (shoal.cholesky, shoal.inv, lambda a, info: shoal.solve(a, a, info=info)):
        x, info = routine(a, info=True)
        assert tuple(x.shape) == (3, 0, 0)
        assert info.tolist() == [0, 0, 0]


VIEWS = {
    "transposed": lambda a: a.swapaxes(-1, -2),
    "batch axes exchanged": lambda a: a.swapaxes(0, 2),
    "every other member": lambda a: a[::2, 1:, ::2],
    "every other element": lambda a: a[..., ::2, ::2],
    "a block": lambda a: a[..., 1:-1, 1:-1],
    "reversed members": lambda a: a[::-1, :, ::-1],
    "reversed elements": lambda a: a[..., ::-1, ::-1],
}


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("name", VIEWS)
def test_any_strides(xp, dtype, name, overwrite):
    if xp.is_torch and name.startswith("reversed"):
        pytest.skip("PyTorch has no negative strides")
    whole, view = definite(3, 7, 4, 6, 6, dtype=dtype), VIEWS[name]
    a = view(whole)
    for ours, theirs in ((shoal.cholesky, np.linalg.cholesky), (shoal.inv, np.linalg.inv)):
        stored, expected = xp.put(whole), whole.copy()
        x = xp.get(ours(view(stored), overwrite=overwrite))
        assert_close(x, theirs(a))
        if overwrite:
            view(expected)[...] = x
        assert np.array_equal(xp.get(stored), expected)


def test_members_along_the_last_axis(xp):
    a = general(20, 3, 3)
    stored = xp.put(np.ascontiguousarray(a.transpose(1, 2, 0)))
    x = shoal.inv(xp.module.moveaxis(stored, -1, 0), overwrite=True)
    assert_close(xp.get(x), np.linalg.inv(a))


def test_a_batch_of_several_pieces(xp):
    a, b = general(2, 1, 50_001, 4, 4), random(2, 50_001, 4, 1)
    assert_close(xp.get(shoal.solve(xp.put(a), xp.put(b))), np.linalg.solve(a, b))


def test_inputs_are_not_copied_in():
    a, b = definite(500, 1, 16, 16)[::-1].mT, random(500, 3, 16, 1)
    a.flags.writeable = False
    tracemalloc.start()
    x = shoal.solve_triangular(a, b)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert x.nbytes <= peak < 1.1 * x.nbytes


@pytest.mark.parametrize(
    "types",
    ["l l", "f f", "f d", "f i", "B ?", "F f", "F d", "f D", "h F"],
)
def test_types_are_promoted_as_in_numpy(xp, types):
    a_type, b_type = types.split()
    a, b = np.array([[4, 1], [2, 3]], a_type), np.array([1, 0], b_type)
    assert_close(xp.get(shoal.solve(xp.put(a), xp.put(b))), np.linalg.solve(a, b))


def misaligned(a):
    return np.frombuffer(b"\0" + a.tobytes(), a.dtype, offset=1).reshape(a.shape)


def field_of_records(a):
    records = np.zeros(a.shape, [("value", a.dtype), ("flag", "u1")])
    records["value"] = a
    return records["value"]


def other_byte_order(a):
    return a.astype(a.dtype.newbyteorder())


@pytest.mark.parametrize("store", [misaligned, field_of_records, other_byte_order])
def test_numpy_arrays_that_the_library_cannot_read(dtype, store):
    a = general(5, 3, 3, dtype=dtype)
    assert_close(shoal.inv(store(a)), np.linalg.inv(a))


def test_lists_become_numpy_arrays():
    assert_close(shoal.solve([[4, 1], [1, 3]], [6, 7]), np.array([1.0, 2.0]))
    assert_close(shoal.lu_solve(([[2, 0], [0, 4]], [1, 1]), [8, 2]), np.array([1.0, 2.0]))


CALLS = {
    "cholesky": lambda a, b, **options: shoal.cholesky(a, **options),
    "inv": lambda a, b, **options: shoal.inv(a, **options),
    "lu_factor": lambda a, b, **options: shoal.lu_factor(a, **options)[0],
    "lu_solve": lambda a, b, **options: shoal.lu_solve(shoal.lu_factor(a), b, **options),
    "solve": shoal.solve,
    "solve_by_ldl": lambda a, b, **options: shoal.solve(a, b, assume_a="her", **options),
    "solve_triangular": shoal.solve_triangular,
    "cov_solve": shoal.cov_solve,
}
BY_QR = {
    "qr": lambda a, b, **options: shoal.qr(a, **options),
    "lstsq": shoal.lstsq,
}


@pytest.mark.parametrize("name", CALLS)
def test_inputs_are_kept_unless_overwritten(xp, name):
    host_a, host_b = definite(9, 4, 4), random(9, 4, 2)
    a, b = xp.put(host_a), xp.put(host_b)
    references = sys.getrefcount(a), sys.getrefcount(b)
    x = CALLS[name](a, b)
    assert (sys.getrefcount(a), sys.getrefcount(b)) == references
    assert (type(x), x.device) == (type(a), a.device)
    assert np.array_equal(xp.get(a), host_a) and np.array_equal(xp.get(b), host_b)

    in_place = CALLS[name](a, b, overwrite=True)
    assert in_place is (b if "solve" in name else a)
    assert_close(xp.get(in_place), xp.get(x))


def test_eigh_keeps_its_input_and_takes_any_strides(xp):
    host = definite(3, 5, 8, 8)[:, :4, ::2, ::2]
    a = xp.put(definite(3, 5, 8, 8))[:, :4, ::2, ::2]
    assert_close(xp.get(shoal.eigvalsh(a)), np.linalg.eigvalsh(host), 4)
    for overwrite in (False, True):
        assert np.array_equal(xp.get(a), host)
        result = shoal.eigh(a, overwrite=overwrite)
        assert all((type(x), x.device) == (type(a), a.device) for x in result)
        w, v = map(xp.get, result)
        assert_close(host @ v, v * w[..., None, :], 4)


def test_ldl_keeps_its_input_and_takes_any_strides(xp):
    host = definite(3, 5, 8, 8)[:, :4, ::2, ::2]
    a = xp.put(definite(3, 5, 8, 8))[:, :4, ::2, ::2]
    for overwrite in (False, True):
        assert np.array_equal(xp.get(a), host)
        for ours, theirs in zip(shoal.ldl(a, overwrite=overwrite), shoal.ldl(host), strict=True):
            assert (type(ours), ours.device) == (type(a), a.device)
            np.testing.assert_allclose(xp.get(ours), theirs, atol=1e-13, strict=True)


@pytest.mark.parametrize("name", BY_QR)
def test_qr_and_lstsq_keep_inputs_and_take_any_strides(xp, name):
    host, rhs = definite(3, 5, 8, 8)[:, :4, ::2, ::2], random(4, 2)
    a, b = xp.put(definite(3, 5, 8, 8))[:, :4, ::2, ::2], xp.put(rhs)
    expected = BY_QR[name](host.copy(), rhs)
    for overwrite in (False, True):
        assert np.array_equal(xp.get(a), host) and np.array_equal(xp.get(b), rhs)
        results = BY_QR[name](a, b, overwrite=overwrite)
        for ours, theirs in zip(results, expected, strict=True):
            assert type(ours) is type(a)
            np.testing.assert_allclose(xp.get(ours), theirs, atol=1e-13, strict=True)


def test_overwrite_keeps_a_read_only_array():
    a = general(5, 3, 3)
    a.flags.writeable = False
    assert_close(shoal.inv(a, overwrite=True), np.linalg.inv(general(5, 3, 3)))
    assert np.array_equal(a, general(5, 3, 3))


def test_overwrite_keeps_what_members_share(xp):
    a, b = general(3, 3), random(5, 3, 2)
    for shared in (xp.put(a), xp.put(a[None]), xp.module.broadcast_to(xp.put(a), (5, 3, 3))):
        x = shoal.solve(shared, xp.put(b), overwrite=True)
        assert_close(xp.get(x), np.linalg.solve(a, b))
        assert (xp.get(shared) == a).all()


def test_overwrite_keeps_windows_that_overlap():
    band = definite(9, 9)
    row, column = band.strides
    windows = np.lib.stride_tricks.as_strided(band, (4, 3, 3), (2 * (row + column), row, column))
    expected = np.linalg.inv(windows)
    assert_close(shoal.inv(windows, overwrite=True), expected)


@pytest.mark.parametrize("part", [lambda a: a, lambda a: a.swapaxes(0, 1)[..., 1:]])
def test_overwrite_keeps_operands_that_overlap(xp, part):
    host = general(3, 3, 4, 4)
    a = xp.put(host)
    assert_close(xp.get(shoal.solve(a, part(a), overwrite=True)), np.linalg.solve(host, part(host)))
