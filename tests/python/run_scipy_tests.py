"""Runs SciPy's installed FFT tests through the worker at PHASOR_SERVER.

Arguments go to pytest. The tests of SciPy's back-end mechanism are left out, as they replace ours.
"""

import os
import sys
from pathlib import Path

import phasor
import pytest
import scipy.fft

if __name__ == "__main__":  # Some tests start processes, which import this file.
    backend = phasor.scipy_backend(phasor.connect())
    folder = Path(scipy.fft.__file__).parent
    options = ["-q", "-c", os.devnull, "-p", "no:cacheprovider"]
    options += ["--ignore", str(folder / "tests/test_backend.py")]
    # Unlike set_backend, this also holds in the threads that the tests start.
    scipy.fft.set_global_backend(backend)
    scipy.fft.register_backend("scipy")
    status = pytest.main([str(folder), *options, *sys.argv[1:]])
    print(f"The worker served {backend.served} calls, and {backend.declined} fell back to SciPy.")
    sys.exit(status)
