"""Each method and keyword reaches the worker, and means what it does in NumPy."""

import functools

import numpy as np
import phasor
import pytest
from numpy.testing import assert_allclose, assert_array_equal

assert_close = functools.partial(assert_allclose, rtol=0, atol=1e-11, strict=True)


@pytest.mark.parametrize("family", ["fft", "ifft", "rfft", "irfft"])
@pytest.mark.parametrize(
    ("suffix", "keywords"),
    [
        ("", {}),
        ("", {"n": 7, "axis": 1, "norm": "ortho"}),
        ("2", {}),
        ("2", {"s": (4, 12), "norm": "forward"}),
        ("n", {}),
        ("n", {"s": (-1, 5), "axes": (2, 0)}),
    ],
)
def test_ffts_match_numpy(client, z, family, suffix, keywords):
    a = z.real if family == "rfft" else z
    name = family + suffix
    assert_close(getattr(client, name)(a, **keywords), getattr(np.fft, name)(a, **keywords))


def test_fft_takes_shift_and_dtype(client, z):
    spectrum = client.fft(z, shift=True, dtype=np.complex64)
    assert spectrum.dtype == np.complex64
    assert_allclose(spectrum, np.fft.fftshift(np.fft.fft(z), -1), atol=1e-5)


def test_real_pairs(client, z):
    for a, b in client.real_pair_fft(z.real, z.imag), client.split_pair(np.fft.fft(z)):
        assert_close(a, np.fft.fft(z.real))
        assert_close(b, np.fft.fft(z.imag))


def test_chrestenson(client, rng):
    f = rng.integers(6, size=6)
    spectrum = client.chrestenson(f, radices=(2, 3), phase=True, modulus=6, norm="ortho")
    assert_close(
        spectrum, np.fft.fft2(np.exp(2j * np.pi * f / 6).reshape(2, 3), norm="ortho").ravel()
    )
    assert_close(client.chrestenson([3, 0, 0], 3, inverse=True), np.ones(3, complex))
    assert_array_equal(
        client.chrestenson([1, 2, 4, 8], 2, exact=True, order="sequency"), [15, -9, 3, -5]
    )


def test_propagator_and_propagate(client, z):
    optics = {"sampling": (1, 2), "wavelength": 0.5, "index": 2, "dtype": complex}
    k2 = np.fft.fftfreq(6)[:, None] ** 2 + np.fft.fftfreq(10, 2) ** 2
    transfer = np.exp(-1j * np.pi * 0.25 * 3 * k2)
    assert_close(client.propagator((6, 10), distance=3, **optics), transfer)
    assert_close(client.propagator((6, 10), distance=np.array([3.0]), **optics), transfer[None])
    expected = np.fft.ifft2(transfer * np.fft.fft2(z))
    assert_close(client.propagate(z, distance=3, periodic=True, **optics), expected)


def test_multislice(client, z):
    transfer = client.propagator((6, 10), sampling=1, wavelength=0.5, distance=2, dtype=complex)
    wave = np.ones((6, 10))
    for potential in z.real:
        wave = np.fft.ifft2(transfer * np.fft.fft2(np.exp(0.3j * potential) * wave))
    result = client.multislice(
        z.real,
        sampling=1,
        wavelength=0.5,
        sigma=0.3,
        thickness=2,
        antialias=False,
        waves=True,
        detectors=np.ones((1, 6, 10)),
    )
    assert result.names == ("waves", "intensities")
    assert_close(result.waves, wave)
    assert_allclose(result["intensities"], [60 * 60])


def test_python_numbers_are_weak_and_numpy_numbers_strong(client):
    x = np.float32([1, 2])
    assert_close(client.evaluate("k * x + c", k=2.0, x=x, c=1j), 2.0 * x + 1j)
    assert_close(client.evaluate("k * x", k=np.float64(2), x=x), np.float64(2) * x)
    assert_close(client.evaluate("out + n", {"out": [1]}, n=2, timeout=30), np.array([3]))


def test_matrix2(client, z):
    a, b = z[:, :2, :2], z[:, 2:4, :2]
    assert_close(client.matrix2("product", a, b, adjoint_b=True), a @ b.conj().swapaxes(1, 2))
    assert_close(client.matrix2("chain", a, axis=0), a[0] @ a[1] @ a[2])
    inverse, singular = client.matrix2("inverse", [a[0], np.ones((2, 2))])
    assert_close(inverse[0], np.linalg.inv(a[0]))
    assert_array_equal(singular, [False, True])


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("reshape", [(-1, 9)]),
        ("transpose", []),
        ("transpose", [(1, 0, 2)]),
        ("take", [[2, 0], 1]),
        ("sum", []),
        ("mean", [(0, 2)]),
        ("min", [-1]),
        ("max", [0]),
        ("argmax", [1]),
        ("fftshift", [0]),
        ("ifftshift", []),
    ],
)
def test_steps_match_numpy(client, z, name, arguments):
    expected = getattr(np.fft if "shift" in name else np, name)(z.real, *arguments)
    assert_close(getattr(client, name)(z.real, *arguments), expected)


def test_other_steps(client, z):
    x = z.real
    assert_close(client.slice(x, 4, None, -2, axis=1), x[:, 4::-2])
    assert_close(client.pad(x, before=1, after=2), np.pad(x, [(0, 0), (0, 0), (1, 2)]))
    assert_close(client.astype(x, "float32"), x.astype("float32"))
    assert_close(client.grid("frequencies", 5, sampling=0.5), np.fft.fftfreq(5, 0.5))
    assert_close(client.sum(x, 1, keepdims=True), x.sum(1, keepdims=True))
    assert_close(client.top_k(x, 2).indices, np.argsort(-x)[..., :2])
    assert_close(client.histogram(x, 4, (-1, 1)), np.histogram(x, 4, (-1, 1))[0])


@pytest.mark.parametrize(
    ("keywords", "error", "message"),
    [
        ({"axes": 5}, phasor.InvalidArgumentError, "5"),
        ({"axes": ()}, ValueError, "axes is empty"),
        ({"s": ()}, ValueError, "lengths is empty"),
        ({"axes": [0.5]}, TypeError, r"axes is \[0.5\]; give an integer"),
        ({"s": np.float32(4.5)}, TypeError, "give an integer"),
        ({"norm": "unit"}, ValueError, "norm is 'unit'; use one of backward, ortho, forward"),
        ({"dtype": "float16"}, ValueError, "dtype is float16; use one of"),
        ({"axis": 0}, TypeError, "unexpected keyword argument 'axis'"),
        ({"timeout": float("nan")}, ValueError, "timeout is nan"),
    ],
)
def test_bad_keywords_are_named(client, z, keywords, error, message):
    with pytest.raises(error, match=message):
        client.fftn(z, **keywords)


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
@pytest.mark.parametrize(
    ("keyword", "value", "error"),
    [
        ("axis", None, TypeError),
        ("axis", (0, 1), TypeError),
        ("n", (4, 4), TypeError),
        ("n", -1, ValueError),
    ],
)
def test_one_axis_ffts_refuse_what_numpy_does(client, z, name, keyword, value, error):
    with pytest.raises(error, match=f"{keyword} is "):
        getattr(client, name)(z.real, **{keyword: value})


def test_an_empty_list_of_slices_does_not_mean_all(client, z):
    with pytest.raises(ValueError, match="slices is empty"):
        client.multislice(z.real, sampling=1, thickness=1, energy=1e5, slices=[])
