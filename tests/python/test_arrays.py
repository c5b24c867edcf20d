import gc

import numpy as np
import phasor
import pytest
from numpy.testing import assert_allclose, assert_array_equal


def unaligned(a):
    return np.frombuffer(b"\0" + a.tobytes(), a.dtype, offset=1).reshape(a.shape)


@pytest.mark.parametrize(
    "rearrange",
    [
        np.asfortranarray,
        unaligned,
        np.ndarray.tolist,
        lambda a: a[::-1, ::2, 1:],
        lambda a: a.astype(">c16"),
        lambda a: np.broadcast_to(a[0], (2, 6, 10)),
        lambda a: a[0, 0, 0],
        lambda a: a[:0],
    ],
)
def test_any_layout_makes_the_round_trip(client, z, rearrange):
    a = rearrange(z)
    assert_array_equal(client.upload(a).download(), np.asarray(a, complex), strict=True)


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "q", "f2", ">f4", "f8", "c8"]
)
def test_every_dtype_is_widened_without_loss(client, dtype):
    limit = min(np.iinfo(dtype).max, 2**63 - 1) if np.dtype(dtype).kind in "iu" else 0.1
    a = np.array([0, limit], dtype)
    assert client.evaluate("a", a=a).tolist() == a.tolist()


def test_what_cannot_be_widened_is_refused(client):
    with pytest.raises(ValueError, match="beyond int64"):
        client.fft(np.array([2**63], np.uint64))
    for a in np.ones(2, np.longdouble), ["1"], None:
        with pytest.raises(TypeError, match="has dtype"):
            client.fft(a)


def test_a_result_is_the_sdks_own_memory_and_outlives_its_client(worker, z):
    with phasor.connect(worker) as client:
        spectrum = client.fft(z)
    del client
    gc.collect()
    assert not spectrum.flags.owndata
    spectrum *= 2
    assert_allclose(spectrum, 2 * np.fft.fft(z))


def test_an_array_larger_than_a_message(client, rng):
    a = rng.random((1500, 1024))
    assert_array_equal(client.evaluate("-a", a=a), -a)


def test_resident_arrays_are_inputs_and_outputs(client, z):
    spectrum = client.keep.fft(client.upload(z))
    assert (spectrum.shape, spectrum.dtype) == (z.shape, z.dtype)
    assert_allclose(client.ifftn(spectrum), np.fft.ifftn(np.fft.fft(z)))
    assert_allclose(np.asarray(spectrum), np.fft.fft(z))


def test_out_is_filled_and_returned(client, z):
    out = np.empty_like(z)
    assert client.fft(z, out=out) is out
    assert_allclose(out, np.fft.fft(z))


def test_an_unfit_out_is_refused(client, z):
    for out in np.empty_like(z, order="F"), np.empty_like(z, ">c16"), np.broadcast_to(z, z.shape):
        with pytest.raises(TypeError, match="out must be"):
            client.fft(z, out=out)
    for out in np.empty(z.size, complex), np.empty(3, complex), np.empty_like(z, np.complex64):
        with pytest.raises(ValueError, match="shape|bytes|complex64"):
            client.fft(z, out=out)


@pytest.mark.parametrize("rows", [3, 300_000])
def test_an_out_of_the_wrong_shape_is_left_as_it_was(client, rows):
    out = np.zeros((2, rows))
    with pytest.raises(phasor.InvalidArgumentError, match=rf"\({rows}, 2\)"):
        client.evaluate("a", a=np.ones((rows, 2)), out=out)
    assert not out.any()


def test_a_shared_out_of_the_wrong_shape_is_refused(client, z):
    with pytest.raises(phasor.InvalidArgumentError, match="shape"):
        client.fft(z, out=client.shared(z.size, z.dtype))


def test_shared_arrays_are_read_and_written_in_place(client, z):
    a, out = client.shared(z.shape, z.dtype), client.shared(z.shape, z.dtype)
    a[:] = z
    assert client.start.fft(a, out=out).result() is out
    assert_allclose(out, np.fft.fft(z))
    assert_allclose(client.fft(a[1]), np.fft.fft(z[1]))
