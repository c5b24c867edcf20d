import numpy as np
import pytest
from numpy import fft
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize(
    ("options", "oracle"),
    [
        ("", fft.fft),
        ("--axes -2,-1", fft.fft2),
        ("--axes=0 --inverse --norm ortho", lambda x: fft.ifft(x, axis=0, norm="ortho")),
        ("--length 8,3 --norm forward", lambda x: fft.fft2(x, (8, 3), norm="forward")),
        ("--axes 0,2 --shift", lambda x: fft.fftshift(fft.fft2(x, axes=(0, 2)), (0, 2))),
        ("--real --inverse --length 13", lambda x: fft.irfft(x, 13)),
    ],
)
def test_fft_follows_numpy(phasor, noise, options, oracle):
    x = noise(3, 6, 7)
    assert_allclose(phasor.result("fft", options, x), oracle(x), atol=1e-13, strict=True)


def test_dtype_sets_the_precision(phasor, noise):
    x = noise(10).real.astype(np.float32)
    assert phasor.result("fft --real", x).dtype == np.complex64
    wide = phasor.result("fft --real --dtype complex128", x)
    assert_allclose(wide, fft.rfft(x.astype(float)), atol=1e-14, strict=True)


def test_pair_writes_two_spectra(phasor, noise):
    z = noise(5, 6)
    for arguments in [(z.real, z.imag), ("--split", fft.fft2(z))]:
        phasor.text("pair --axes 0,1 -o a.npy b.npy", *arguments)
        assert_allclose(np.load("a.npy"), fft.fft2(z.real), atol=1e-13)
        assert_allclose(np.load("b.npy"), fft.fft2(z.imag), atol=1e-13)


def test_files_and_values_keep_their_order(phasor):
    phasor.text("pair --values 1,2", np.array([5.0, 1.0]), "-o a.npy -o b.npy")
    assert_array_equal([np.load("a.npy"), np.load("b.npy")], [[3, -1], [6, 4]])


def test_chrestenson_takes_mixed_radices(phasor, noise):
    z = noise(30)
    spectrum = phasor.result("chrestenson --radices 2,3,5 --inverse --norm ortho", z)
    assert_allclose(spectrum, fft.ifftn(z.reshape(2, 3, 5), norm="ortho").ravel(), atol=1e-14)


def test_chrestenson_takes_a_truth_vector_and_an_order(phasor):
    f = np.array([0, 3, 1, 1, 4, 0, 2, 2, 1], np.uint8)
    spectrum = phasor.result("chrestenson --radix 3 --phase --modulus 5 --order paley", f)
    expected = fft.fft2(np.exp(2j * np.pi * f / 5).reshape(3, 3)).T.ravel()
    assert_allclose(spectrum, expected, atol=1e-14)


def test_exact_spectra_are_printed_as_integers(phasor):
    assert (
        phasor.text("chrestenson --values 0,0,0,1 --radix 2 --phase --exact") == "[2, 2, 2, -2]\n"
    )
