"""What DLPack does not say about NumPy, PyTorch and CuPy. The extension calls these methods."""

import sys
from functools import cache
from typing import Any, Protocol

import numpy as np

# An array, its DLPack capsule, and whether the array is the conjugate of what the capsule shows.
Handle = tuple[Any, object, bool]

# By the values of shoal_type.
TYPE_NAMES = {1: "float32", 2: "float64", 3: "complex64", 4: "complex128", 5: "int32"}


class Framework(Protocol):
    module: Any  # for the functions that all three spell alike

    def take(self, array: Any) -> Handle:
        """Describes an argument, and copies it only if DLPack cannot."""

    def convert(self, array: Any, code: int) -> Handle:
        """Copies an array to the type `code`."""

    def empty(self, like: Any, code: int, shape: tuple[int, ...]) -> Handle:
        """Makes an array in C's order, on the device of `like`."""

    def arange(self, like: Any, end: int) -> Any:
        """Makes the indices from 0 up to `end`, on the device of `like`."""

    def stream(self, like: Any) -> int:
        """Gives the current cudaStream_t of the device of `like`."""

    def overwrite(self, array: Any) -> None:
        """Notes that an array is about to change."""


class NumPy:
    def __init__(self) -> None:
        self.module: Any = np
        self.types = {code: np.dtype(name) for code, name in TYPE_NAMES.items()}

    def take(self, array: Any) -> Handle:
        array = np.asarray(array)
        try:
            return array, array.__dlpack__(max_version=(1, 0)), False
        except BufferError:  # the other byte order, or strides that are not whole elements
            if array.dtype.char not in np.typecodes["AllInteger"] + "fdFD":
                raise TypeError(f"shoal does not take arrays of {array.dtype}") from None
            return self.take(array.astype(array.dtype.newbyteorder("="), order="C"))

    def convert(self, array: Any, code: int) -> Handle:
        return self.take(array.astype(self.types[code], order="C"))

    def empty(self, like: Any, code: int, shape: tuple[int, ...]) -> Handle:
        array = np.empty(shape, self.types[code])
        return array, array.__dlpack__(), False

    def arange(self, like: Any, end: int) -> Any:
        return np.arange(end)

    def stream(self, like: Any) -> int:
        raise ValueError("shoal takes NumPy arrays in the host's memory only")

    def overwrite(self, array: Any) -> None:
        pass


class PyTorch:
    def __init__(self, torch: Any) -> None:
        self.module = torch
        self.types = {code: getattr(torch, name) for code, name in TYPE_NAMES.items()}
        self.export = torch.utils.dlpack.to_dlpack  # unlike __dlpack__, it leaves streams alone

    def take(self, array: Any) -> Handle:
        if array.requires_grad and self.module.is_grad_enabled():
            raise RuntimeError(
                "shoal has no gradients, but a tensor requires them: detach it, "
                "or call under torch.no_grad()"
            )
        if array.is_neg():
            array = array.resolve_neg()
        if array.is_conj():
            return array, self.export(array.conj()), True
        return array, self.export(array), False

    def convert(self, array: Any, code: int) -> Handle:
        return self.take(array.to(self.types[code], copy=True))

    def empty(self, like: Any, code: int, shape: tuple[int, ...]) -> Handle:
        sizes = shape or [()]  # PyTorch parses separate sizes sooner than a tuple
        array = like.new_empty(*sizes, dtype=self.types[code])
        return array, self.export(array), False

    def arange(self, like: Any, end: int) -> Any:
        return self.module.arange(end, device=like.device)

    def stream(self, like: Any) -> int:
        # What Triton asks too. torch.cuda.current_stream takes as long as a launch.
        return int(self.module._C._cuda_getCurrentRawStream(like.get_device()))

    def overwrite(self, array: Any) -> None:
        # Autograd may have saved it, and then has to refuse a backward pass.
        self.module.autograd.graph.increment_version(array)


class CuPy:
    def __init__(self, cupy: Any) -> None:
        self.module = cupy

    def take(self, array: Any) -> Handle:
        # As with CuPy's own functions, results and the current stream are the current device's.
        if array.device.id != self.module.cuda.runtime.getDevice():
            raise ValueError(f"a CuPy array is on device {array.device.id}, which is not current")
        return array, array.__dlpack__(stream=-1), False  # -1 leaves streams alone

    def convert(self, array: Any, code: int) -> Handle:
        return self.take(array.astype(TYPE_NAMES[code], order="C"))

    def empty(self, like: Any, code: int, shape: tuple[int, ...]) -> Handle:
        return self.take(self.module.empty(shape, TYPE_NAMES[code]))

    def arange(self, like: Any, end: int) -> Any:
        return self.module.arange(end)

    def stream(self, like: Any) -> int:
        return int(self.module.cuda.get_current_stream().ptr)

    def overwrite(self, array: Any) -> None:
        pass


NUMPY = NumPy()


@cache
def framework_for(kind: type) -> Framework:
    """Subclasses share their base's framework. NumPy takes whatever is not PyTorch's or CuPy's."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if torch and issubclass(kind, torch.Tensor):
        return PyTorch(torch) if kind is torch.Tensor else framework_for(torch.Tensor)
    if cupy and issubclass(kind, cupy.ndarray):
        return CuPy(cupy) if kind is cupy.ndarray else framework_for(cupy.ndarray)
    return NUMPY
