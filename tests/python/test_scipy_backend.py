import re
from pathlib import Path

import numpy as np
import phasor
import pytest
import scipy.fft
import scipy.signal
from numpy.testing import assert_allclose


@pytest.fixture
def backend(client):
    backend = phasor.scipy_backend(client)
    with scipy.fft.set_backend(backend):
        yield backend


def test_existing_code_is_served(backend, z):
    assert_allclose(scipy.fft.fft(z, 8, 1, "ortho", True, -1), np.fft.fft(z, 8, 1, "ortho"))
    assert_allclose(scipy.signal.fftconvolve([1.0, 2, 3], [1.0, 1]), [1, 3, 5, 3])
    assert (backend.served, backend.declined) == (4, 0)


def test_the_rest_falls_back_to_scipy(backend):
    assert_allclose(scipy.fft.dct([1.0, 1.0]), [4, 0])
    assert scipy.fft.fft(np.ones(2, np.longdouble)).dtype == np.clongdouble
    with pytest.raises(TypeError, match="real sequence"):
        scipy.fft.rfft([1j, 0])
    assert (backend.served, backend.declined) == (0, 3)


def test_a_transform_over_no_axes_changes_nothing(backend, z):
    assert_allclose(scipy.fft.fftn(z, s=()), z)


def test_scipys_own_tests_pass(run_python):
    script = Path(__file__).with_name("run_scipy_tests.py")
    # Those left out expect the same rounding errors from two runs, which no back end promises.
    chosen = "not multiprocess and not ThreadSafe"
    # A new GPU worker compiles thousands of kernels for them.
    report = run_python(script, "-k", chosen, timeout=1800).stdout
    assert int(re.search(r"served (\d+)", report)[1]) > 1000


def test_a_forked_child_falls_back_to_scipy(run_python):
    script = """
import multiprocessing, phasor, scipy.fft
with scipy.fft.set_backend(phasor.scipy_backend(phasor.connect())):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.apply(scipy.fft.fft, ([1, 2],)).real)
"""
    assert run_python("-c", script).stdout == "[ 3. -1.]\n"
