"""Checks an installed package against NumPy, with the worker at PHASOR_SERVER."""

import sys
from importlib.resources import files

import numpy as np
import phasor
from numpy.testing import assert_allclose

assert phasor.__file__.startswith(sys.prefix)
assert all((files(phasor) / name).is_file() for name in ("py.typed", "_core.pyi"))

client = phasor.connect()
z = np.random.default_rng(1).normal(size=(9, 18)).view(complex)
assert_allclose(client.fft(z), np.fft.fft(z))
assert_allclose(client.chrestenson(z[0], radix=3), np.fft.fft2(z[0].reshape(3, 3)).ravel())

k = np.fft.fftfreq(9)
fresnel = np.exp(-1j * np.pi * 0.5 * 4 * (k[:, None] ** 2 + k**2))
field = client.propagate(z, sampling=1, wavelength=0.5, distance=4, periodic=True)
assert_allclose(field, np.fft.ifft2(np.fft.fft2(z) * fresnel))
print("Python: an FFT, a Chrestenson spectrum and a propagation are right")
