import contextlib
import os
import pty
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy import fft
from numpy.testing import assert_allclose

BEAM = "--sampling 1,1.5 --wavelength 0.5"
STACK = f"multislice {BEAM} --sigma 0.3 --no-antialias"


def k_squared(shape):
    return fft.fftfreq(shape[0], 1)[:, None] ** 2 + fft.fftfreq(shape[1], 1.5) ** 2


def fresnel(shape, distance):
    return np.exp(-1j * np.pi * 0.5 * distance * k_squared(shape))


def cross(wave, potential, thicknesses):
    for layer, thickness in zip(potential, thicknesses, strict=True):
        wave = fft.ifft2(fresnel(layer.shape, thickness) * fft.fft2(np.exp(0.3j * layer) * wave))
    return wave


def test_only_a_list_of_distances_adds_an_axis(phasor):
    one = phasor.result("propagator --shape 4,6", BEAM, "--distance -2")
    assert_allclose(one, fresnel((4, 6), -2).astype(np.complex64), atol=1e-6, strict=True)
    many = phasor.result("propagator --shape 4,6", BEAM, "--distance -0.002,1")
    assert_allclose(many, [fresnel((4, 6), -0.002), fresnel((4, 6), 1)], atol=1e-6)


def test_propagator_takes_frequencies_of_your_own(phasor):
    frequencies = "--k0", fft.fftfreq(4, 1), "--k1", fft.fftfreq(6, 1.5)
    result = phasor.result("propagator --wavelength 0.5 --distance 2", *frequencies)
    assert_allclose(result, fresnel((4, 6), 2), atol=1e-6)


def test_angular_spectrum_takes_an_index(phasor):
    options = "--distance 3 --kind angular-spectrum --index 1.5 --dtype complex128"
    expected = np.exp(2j * np.pi * 3 * np.sqrt(9 - k_squared((4, 6))))
    assert_allclose(phasor.result("propagator --shape 4,6", BEAM, options), expected, atol=1e-13)


@pytest.mark.parametrize(("option", "grid"), [("--periodic", (8, 6)), ("--pad 12,10", (12, 10))])
def test_propagate_applies_the_transfer_function(phasor, noise, option, grid):
    field = noise(8, 6)
    expected = fft.ifft2(fresnel(grid, 2) * fft.fft2(field, grid))[:8, :6]
    result = phasor.result("propagate", field, BEAM, "--distance 2", option)
    assert_allclose(result, expected, atol=1e-13)


def test_multislice_crosses_the_chosen_slices(phasor, noise):
    potential, wave = noise(2, 8, 6).real, noise(8, 6)
    result = phasor.result(STACK, potential, "--thickness 1,2 --slices 1,0,1 --wave", wave)
    assert_allclose(result, cross(wave, potential[[1, 0, 1]], [2, 1, 2]), atol=1e-13)


def test_multislice_takes_transmission_functions(phasor, noise):
    potential = noise(2, 8, 6).real
    options = "--transmission --no-antialias --thickness 2"
    result = phasor.result("multislice", BEAM, options, np.exp(0.3j * potential))
    assert_allclose(result, cross(1, potential, [2, 2]), atol=1e-13)


def test_a_scan_gives_a_file_for_each_result(phasor, noise):
    positions = np.array([[0.0, 0.0], [2.0, 1.5], [1.0, 0.0]])
    scan = [STACK, noise(2, 8, 6).real, "--thickness 1 --wave", noise(8, 6)]
    scan += ["--positions", positions, "--detectors", np.ones((2, 8, 6))]
    assert phasor.result(*scan).shape == (3, 2)

    assert "2, not 1" in phasor.error(*scan, "--patterns 4,2 -o sums.npy")
    phasor.text(*scan, "--patterns 4,2 -o sums.npy -o patterns.npy")
    assert np.load("patterns.npy").shape == (3, 4, 2)


@pytest.mark.parametrize(
    ("stack", "options"),
    [
        ((1, 70, 60), []),
        ((3, 2, 8, 6), ["--depths 1,2 --wave", np.ones((20, 8, 6))]),
        ((1, 8, 6), ["--patterns 4,2 --wave", np.ones((600, 8, 6))]),
        (
            (2, 1, 8, 6),
            ["--wave", np.ones((8, 6)), "--positions", np.ones((3000, 2))]
            + ["--detectors", np.ones((2, 8, 6))],
        ),
    ],
)
def test_a_result_too_large_to_print_is_refused_before_the_call(phasor, stack, options):
    job = [STACK, np.ones(stack), "--thickness 1", *options]
    shape = list(phasor.result(*job).shape)
    assert f"{shape}, is too large to print" in phasor.error(*job, "--server unix:nobody")


def test_a_terminal_shows_progress_and_an_interrupt_leaves_no_file(phasor, noise):
    long_scan = [STACK, noise(50, 128, 128).real, "--thickness 1 --wave", noise(128, 128)]
    long_scan += ["--positions", noise(100_000, 2).real, "--detectors", np.ones((1, 128, 128))]
    command = phasor.command(*long_scan, "-o out.npy")
    inputs = set(Path().iterdir())
    screen, terminal = pty.openpty()
    with subprocess.Popen(command, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while b"%" not in shown:
                shown += os.read(screen, 1000)
        process.send_signal(signal.SIGTERM)
    os.close(screen)

    assert b"%" in shown
    assert process.returncode == -signal.SIGTERM
    assert set(Path().iterdir()) == inputs
