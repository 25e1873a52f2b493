"""Most tests take `xp`, and so run on each framework and device. They compare on the host."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest


@dataclass
class Arrays:
    name: str
    module: Any
    put: Any  # copies a NumPy array in
    get: Any  # copies one out

    @property
    def on_gpu(self):
        return self.name in ("torch-cuda", "cupy")

    @property
    def is_torch(self):
        return self.name.startswith("torch")


def arrays(name):
    if name == "numpy":
        return Arrays(name, np, np.array, np.array)
    module = pytest.importorskip(name.partition("-")[0])
    if name != "torch-cpu" and not module.cuda.is_available():
        pytest.skip(f"{module.__name__} finds no GPU")
    if name == "cupy":
        return Arrays(name, module, module.array, module.asnumpy)
    return Arrays(
        name,
        module,
        lambda a: module.from_numpy(np.array(a)).to(name.partition("-")[2]),
        lambda a: np.array(a.numpy(force=True)),
    )


def arrays_fixture(*names):
    return pytest.fixture(params=names)(lambda request: arrays(request.param))


xp = arrays_fixture("numpy", "torch-cpu", "torch-cuda", "cupy")
gpu = arrays_fixture("torch-cuda", "cupy")
pytorch = arrays_fixture("torch-cpu", "torch-cuda")


@pytest.fixture(params=[np.float32, np.float64, np.complex64, np.complex128])
def dtype(request):
    return request.param


def pytest_terminal_summary(terminalreporter):
    """Gives each reason for skipping once, and not once a test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in sorted(reasons.items()):
        terminalreporter.write_line(f"{reason} ({count} tests)")
