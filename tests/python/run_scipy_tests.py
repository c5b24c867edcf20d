"""Runs SciPy's installed FFT tests through the worker at PHASOR_SERVER.

Arguments go to pytest. The tests of SciPy's back-end mechanism are left out, as they replace ours.
"""

import os
import sys
from pathlib import Path

import phasor
import pytest
import scipy.fft

backend = phasor.scipy_backend(phasor.connect())
folder = Path(scipy.fft.__file__).parent
options = ["-q", "-c", os.devnull, "-p", "no:cacheprovider", "-m", "not slow"]
options += ["--ignore", str(folder / "tests/test_backend.py")]
with scipy.fft.set_backend(backend):
    status = pytest.main([str(folder), *options, *sys.argv[1:]])
print(f"The worker served {backend.served} calls, and {backend.declined} fell back to SciPy.")
sys.exit(status)
