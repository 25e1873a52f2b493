"""Times shoal beside numpy.linalg, torch.linalg and cupy.linalg, whichever are installed.

Each figure is the best time of a call, from Python, with its allocations, and on a GPU until its
work is done. Both sides keep their inputs and get the same arrays. Both look for failed members, or
neither does where the peer does not.
"""

import argparse
import importlib
import importlib.util
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

import shoal

Call = Callable[[], object]
ROUTINES = [
    *("cholesky", "solve", "lu_factor", "lu_solve", "inv", "solve_triangular", "cov_solve"),
    *("qr", "lstsq", "eigh", "ldl"),
]


@dataclass
class Peer:
    name: str
    module: Any
    put: Callable[[Any], Any]
    wait: Call = lambda: None


def peers() -> Iterator[Peer]:
    yield Peer("numpy", np, np.asarray)
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        yield Peer("torch-cpu", torch, torch.from_numpy)
        if torch.cuda.is_available():
            yield Peer(
                "torch-cuda", torch, lambda a: torch.tensor(a).cuda(), torch.cuda.synchronize
            )
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        if cupy.cuda.is_available():
            yield Peer("cupy", cupy, cupy.asarray, cupy.cuda.runtime.deviceSynchronize)


def problem(count: int, n: int, dtype: str) -> tuple[Any, Any, Any]:
    """Returns 2n snapshots, their covariances and a right-hand side, for each member."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((count, n, 2 * n)).astype(dtype)
    if x.dtype.kind == "c":
        x.imag = rng.standard_normal(x.shape)
    return x, x @ x.conj().mT + np.eye(n, dtype=dtype), x[..., :1].copy()


def contenders(peer: Peer, x: Any, a: Any, b: Any) -> dict[str, tuple[Call, Call]]:
    """Gives our call and the peer's, for the routines that the peer has in batched form."""
    linalg = peer.module.linalg
    checks: Any = {"info": True} if peer.name == "cupy" else {}
    pairs: dict[str, tuple[Call, Call]] = {
        "cholesky": (lambda: shoal.cholesky(a, **checks), lambda: linalg.cholesky(a)),
        "solve": (lambda: shoal.solve(a, b, **checks), lambda: linalg.solve(a, b)),
        "inv": (lambda: shoal.inv(a, **checks), lambda: linalg.inv(a)),
        "qr": (lambda: shoal.qr(a), lambda: linalg.qr(a)),
        "eigh": (lambda: shoal.eigh(a, **checks), lambda: linalg.eigh(a)),
        "cov_solve": (
            lambda: shoal.cov_solve(x, b, **checks),
            lambda: linalg.solve(x @ x.conj().swapaxes(-1, -2), b),
        ),
    }
    if peer.name.startswith("torch"):
        ours, theirs = shoal.lu_factor(a), linalg.lu_factor(a)
        pairs |= {
            "lu_factor": (lambda: shoal.lu_factor(a), lambda: linalg.lu_factor(a)),
            "lu_solve": (lambda: shoal.lu_solve(ours, b), lambda: linalg.lu_solve(*theirs, b)),
            "solve_triangular": (
                lambda: shoal.solve_triangular(a, b),
                lambda: linalg.solve_triangular(a, b, upper=True),
            ),
            "lstsq": (lambda: shoal.lstsq(a, b), lambda: linalg.lstsq(a, b, driver="gels")),
            "ldl": (lambda: shoal.ldl(a), lambda: linalg.ldl_factor(a, hermitian=True)),
        }
    return pairs


def best_times(
    pair: tuple[Call, Call], wait: Call, clock: Callable[[], float], seconds: float
) -> list[float]:
    """The two take turns, so that a busy spell of the machine slows both."""

    def timed(call: Call, repeats: int) -> float:
        start = clock()
        for _ in range(repeats):
            call()
            wait()
        return (clock() - start) / repeats

    once = min(sum(timed(call, 1) for call in pair) for _ in range(2))
    repeats = max(1, round(1e-3 / once))  # a millisecond hides the clock's own cost
    rounds = max(3, round(seconds / (repeats * once)))
    times = [[timed(call, repeats) for call in pair] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--routines", nargs="+", choices=ROUTINES, default=ROUTINES)
    parser.add_argument("--peers", nargs="+", choices=["numpy", "torch-cpu", "torch-cuda", "cupy"])
    parser.add_argument("--count", nargs="+", type=int, default=[10, 1_000_000])
    parser.add_argument("--n", nargs="+", type=int, default=[4, 8], help="orders of the matrices")
    types = ["float32", "float64", "complex64", "complex128"]
    parser.add_argument("--dtype", choices=types, default="float64")
    parser.add_argument("--seconds", type=float, default=0.5, help="to spend on each row")
    parser.add_argument("--cpu-time", action="store_true", help="count all threads' processor time")
    return parser.parse_args()


def compare(peer: Peer, arrays: tuple[Any, Any, Any], args: argparse.Namespace) -> None:
    count, n, _ = arrays[0].shape
    clock = time.process_time if args.cpu_time else time.perf_counter
    pairs = contenders(peer, *map(peer.put, arrays))
    for routine in filter(pairs.__contains__, args.routines):
        try:
            ours, theirs = best_times(pairs[routine], peer.wait, clock, args.seconds)
            figures = f"{ours * 1e6:12.1f} {theirs * 1e6:12.1f} {theirs / ours:8.2f}"
        except (MemoryError, RuntimeError) as error:  # a peer's workspace may exceed any GPU
            figures = f"   failed: {str(error)[:80]}"
        print(f"{routine:16} {peer.name:10} {count:8} {n:4} {figures}", flush=True)


def main() -> None:
    args = options()
    chosen = [peer for peer in peers() if not args.peers or peer.name in args.peers]
    print(f"{'routine':16} {'peer':10} {'count':>8} {'n':>4}    shoal, µs     peer, µs  speedup")
    for count in args.count:
        for n in args.n:
            arrays = problem(count, n, args.dtype)
            for peer in chosen:
                compare(peer, arrays, args)


if __name__ == "__main__":
    main()
