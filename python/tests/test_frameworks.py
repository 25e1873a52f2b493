"""What is particular to PyTorch, to a GPU, and to threads and processes."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from matrices import adjoint, assert_close, definite, general, random

import shoal


@pytest.mark.parametrize("overwrite", [False, True])
def test_conjugate_and_negative_views(pytorch, overwrite):
    a, b = general(5, 4, 4, dtype=complex), random(5, 4, 2, dtype=complex)
    x = shoal.solve(pytorch.put(a).mH, pytorch.put(b).conj(), overwrite=overwrite)
    assert_close(pytorch.get(x), np.linalg.solve(adjoint(a), b.conj()))
    x = shoal.inv(pytorch.put(a).mH, overwrite=overwrite)
    assert_close(pytorch.get(x), np.linalg.inv(adjoint(a)))
    x = shoal.solve(pytorch.put(a.astype(np.complex64)).conj(), pytorch.put(b))
    assert_close(pytorch.get(x), np.linalg.solve(a.astype(np.complex64).conj(), b))

    negative = pytorch.put(1j * a.real).conj().imag
    assert negative.is_neg()
    assert_close(pytorch.get(shoal.inv(negative, overwrite=overwrite)), np.linalg.inv(-a.real))


def test_gradients_are_never_dropped_silently(pytorch):
    torch = pytorch.module
    a, b = general(4, 4), random(4)
    parameter = torch.nn.Parameter(pytorch.put(a))
    with pytest.raises(RuntimeError, match="no gradients"):
        shoal.solve(parameter, pytorch.put(b))
    with torch.no_grad():
        assert_close(pytorch.get(shoal.solve(parameter, pytorch.put(b))), np.linalg.solve(a, b))

    saved = pytorch.put(a)
    loss = (parameter * saved).sum()
    shoal.inv(saved, overwrite=True)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


def test_overwrite_in_inference_mode(pytorch):
    a = general(4, 4)
    with pytorch.module.inference_mode():
        assert_close(pytorch.get(shoal.inv(pytorch.put(a), overwrite=True)), np.linalg.inv(a))


def test_frameworks_do_not_mix(pytorch):
    with pytest.raises(TypeError, match="b is not the same kind of array as a"):
        shoal.solve(pytorch.put(np.eye(2)), np.ones(2))


def test_devices_do_not_mix(pytorch):
    if not pytorch.on_gpu:
        pytest.skip("needs tensors on a GPU")
    with pytest.raises(ValueError, match="b is not on the same device as a"):
        shoal.solve(pytorch.put(np.eye(2)), pytorch.module.ones(2))


def test_a_second_gpu(gpu):
    cuda = gpu.module.cuda
    if (cuda.device_count() if gpu.is_torch else cuda.runtime.getDeviceCount()) < 2:
        pytest.skip("needs two GPUs")
    a = general(5, 4, 4)
    if gpu.is_torch:
        x = shoal.inv(gpu.put(a).to("cuda:1"))
        assert (x.device.index, cuda.current_device()) == (1, 0)
    else:
        with cuda.Device(1):
            x = shoal.inv(gpu.put(a))
        assert x.device.id == 1
    assert_close(gpu.get(x), np.linalg.inv(a))


def test_work_follows_the_current_stream(gpu):
    """The input is NaN until a long product is done, on a stream that no other waits for."""
    xp, a, b = gpu.module, general(100, 4, 4), random(100, 4, 1)
    ready, rhs, large = gpu.put(a), gpu.put(b), gpu.put(np.zeros((4096, 4096)))
    for _ in range(3):
        late = ready * np.nan
        gpu.get(late)
        stream = xp.cuda.Stream() if gpu.is_torch else xp.cuda.Stream(non_blocking=True)
        with xp.cuda.stream(stream) if gpu.is_torch else stream:
            late[...] = ready + (large @ large)[0, 0]
            x, info = shoal.solve(late, rhs, info=True)
            stream.synchronize()
        assert not info.any()
        assert_close(gpu.get(x), np.linalg.solve(a, b))


def test_info_needs_no_synchronization(pytorch):
    """CUDA refuses to synchronize while it captures a graph."""
    if not pytorch.on_gpu:
        pytest.skip("needs tensors on a GPU")
    cuda, a, b = pytorch.module.cuda, general(100, 4, 4), random(100, 4, 1)
    matrices, rhs = pytorch.put(a), pytorch.put(b)
    shoal.solve(matrices, rhs)  # makes the queue
    graph = cuda.CUDAGraph()
    with cuda.graph(graph):
        x, info = shoal.solve(matrices, rhs, info=True)
    rhs *= 2
    graph.replay()
    assert not info.any()
    assert_close(pytorch.get(x), np.linalg.solve(a, 2 * b))


def test_threads_do_not_interfere(xp):
    batches = [xp.put(definite(2000 + i, 5, 5)) for i in range(4)] * 5
    with ThreadPoolExecutor(4) as pool:
        factors = list(pool.map(shoal.cholesky, batches))
    for a, factor in zip(batches, factors, strict=True):
        assert np.array_equal(xp.get(factor), xp.get(shoal.cholesky(a)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    a = definite(20_000, 4, 4)
    expected = shoal.cholesky(a)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert np.array_equal(pool.apply_async(shoal.cholesky, [a]).get(timeout=60), expected)
