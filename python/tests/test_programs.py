"""The example, the timing script, and the samples of the manual."""

import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from matrices import random

ROOT = Path(__file__).resolve().parents[2]
EEG = ROOT.parent / "shared/data/signals/eeg_64ch.npy"


def run(program, *arguments):
    command = [sys.executable, ROOT / "python" / program, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)


def run_example(tmp_path, signal, *options):
    np.save(tmp_path / "signal.npy", signal)
    return run("examples/eeg_components.py", tmp_path / "signal.npy", *options)


@pytest.mark.parametrize("transposed", [False, True])
def test_the_example_follows_a_source_from_channel_to_channel(tmp_path, transposed):
    signal = np.full((4, 320), 1000, np.int16)
    signal[2, :100] += [3, -3] * 50
    signal[0, 100:200] += [6, -6] * 50
    options = ["--window", 100] + ["--transposed"] * transposed
    done = run_example(tmp_path, signal.T if transposed else signal, *options)
    assert [line.split() for line in done.stdout.splitlines()[1:]] == [
        ["0", "9.09091", "100.0%", "2", "1"],
        ["100", "36.3636", "100.0%", "0", "1"],
        ["200", "0"],
    ]


@pytest.mark.parametrize("name", ["synthetic", "eeg"])
def test_the_examples_components_are_the_singular_vectors(tmp_path, name):
    if name == "eeg" and not EEG.exists():
        pytest.skip(f"there is no {EEG}")
    signal = np.load(EEG) if name == "eeg" else random(6, 3072, dtype=complex)
    done = run_example(tmp_path, signal, "--step", 128, "--output", tmp_path / "out.npz")
    assert done.returncode == 0, done.stderr
    saved = np.load(tmp_path / "out.npz")
    assert len(saved["variances"]) == 23
    window = signal[:, 384:640].astype(complex)
    u, s, _ = np.linalg.svd(window - window.mean(axis=1, keepdims=True))
    np.testing.assert_allclose(saved["variances"][3], s**2 / 255, atol=1e-13 * s[0] ** 2 / 255)
    assert abs(np.vdot(u[:, 0], saved["components"][3, :, 0])) == pytest.approx(1, abs=1e-12)


@pytest.mark.parametrize(
    ("signal", "options", "cause"),
    [
        (np.ones(300), [], "shape (300,)"),
        (np.ones((300, 2)), [], "give --transposed"),
        (np.ones((2, 100)), [], "from 2 to its 100 samples"),
        (np.ones((2, 40_000)), ["--window", 20_000, "--step", 1], "larger --step"),
        (np.array([[1, 2, 3, np.nan]]), ["--window", 2], "at sample 2 has a NaN"),
    ],
)
def test_the_example_names_what_is_wrong(tmp_path, signal, options, cause):
    done = run_example(tmp_path, signal, *options)
    assert done.returncode == 1
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_the_timing_script_gives_a_row_for_each_routine():
    done = run("bench/timing.py", "--peers", "numpy", "--count", 10, "--n", 3, "--seconds", 0)
    rows = [line.split() for line in done.stdout.splitlines()[1:]]
    assert [row[0] for row in rows] == ["cholesky", "solve", "inv", "cov_solve", "qr", "eigh"]
    assert all(row[1:4] == ["numpy", "10", "3"] for row in rows)


def test_a_bad_tuning_file_is_named_with_its_line(tmp_path, monkeypatch):
    (tmp_path / "tuning").write_text("shoal-tuning 1\ndevice CPU\nnonsense\n")
    monkeypatch.setenv("SHOAL_TUNING", str(tmp_path / "tuning"))
    done = run_example(tmp_path, random(2, 300))
    assert done.returncode == 1 and "tuning, line 3" in done.stderr


def test_the_manuals_samples_print_what_they_show():
    failed, tried = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert tried > 0 and failed == 0
