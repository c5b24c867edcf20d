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


def test_scipys_own_tests_pass(run_python):
    report = run_python(Path(__file__).with_name("run_scipy_tests.py"), "-k", "TestFFT1D").stdout
    assert int(re.search(r"served (\d+)", report)[1]) > 100
