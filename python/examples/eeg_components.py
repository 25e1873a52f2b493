"""Finds the principal components of each window of a multichannel signal, such as an EEG."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import shoal

Array = np.typing.NDArray[Any]
MAX_ELEMENTS = 2**28  # of the windows, and of their covariances


def read_signal(path: Path, transposed: bool) -> Array:
    """Returns channels x samples."""
    signal: Array = np.lib.format.open_memmap(path, mode="r")
    if signal.ndim != 2 or signal.size == 0 or signal.dtype.kind not in "iufc":
        raise ValueError(
            f"it holds {signal.dtype} of shape {signal.shape}, not a matrix of numbers"
        )
    signal = signal.T if transposed else signal
    channels, samples = signal.shape
    if channels > samples:
        advice = "leave out" if transposed else "give"
        raise ValueError(f"it has {channels} channels of {samples} samples: {advice} --transposed")
    return signal


def windows_of(signal: Array, length: int, step: int) -> Array:
    """Returns windows x channels x samples, in double precision and less each channel's mean."""
    channels, samples = signal.shape
    if not 2 <= length <= samples or step < 1:
        raise ValueError(f"--window must be from 2 to its {samples} samples, and --step at least 1")
    views = np.lib.stride_tricks.sliding_window_view(signal, length, axis=1)[:, ::step]
    if views.shape[1] * channels * max(channels, length) > MAX_ELEMENTS:
        raise ValueError(f"its windows have over {MAX_ELEMENTS} elements: give a larger --step")
    windows: Array = views.swapaxes(0, 1).astype(complex if signal.dtype.kind == "c" else float)
    windows -= windows.mean(axis=-1, keepdims=True)
    return windows


def principal_components(windows: Array) -> tuple[Array, Array]:
    """Returns each window's variances, largest first, and its components as columns."""
    covariances = windows @ windows.conj().mT / (windows.shape[-1] - 1)
    variances, components = shoal.eigh(covariances, overwrite=True)
    return variances[:, ::-1], components[..., ::-1]


def report(variances: Array, components: Array, step: int) -> None:
    print("first sample  total variance  first component  its main channel  components for 95%")
    for i, explained in enumerate(variances.cumsum(axis=1)):
        total = explained[-1]
        row = f"{i * step:12} {total:15.6g}"
        if total > 0:
            channel = np.abs(components[i, :, 0]).argmax()
            needed = (explained < 0.95 * total).sum() + 1
            row += f" {explained[0] / total:16.1%} {channel:17} {needed:19}"
        print(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("signal", type=Path, help="a .npy file of channels x samples")
    parser.add_argument("--transposed", action="store_true", help="it holds samples x channels")
    parser.add_argument("--window", type=int, default=256, help="samples in a window (256)")
    parser.add_argument("--step", type=int, help="samples between windows' starts (a window)")
    parser.add_argument("--output", type=Path, help="a .npz file for `variances` and `components`")
    args = parser.parse_args()
    step = args.window if args.step is None else args.step
    try:
        windows = windows_of(read_signal(args.signal, args.transposed), args.window, step)
        variances, components = principal_components(windows)
        if args.output:
            np.savez(args.output, variances=variances, components=components)
    except shoal.LinAlgError as error:
        parser.exit(1, f"the window at sample {error.index[0] * step} has a NaN or an infinity\n")
    except ValueError as error:
        parser.exit(1, f"cannot use {args.signal} as a .npy file of a signal: {error}\n")
    except OSError as error:
        parser.exit(1, f"{error}\n")
    report(variances, components, step)


if __name__ == "__main__":
    main()
