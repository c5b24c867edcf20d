"""Fourier and Chrestenson transforms."""

from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import DTypeLike

from phasor import _core
from phasor._errors import InvalidArgumentError
from phasor._operations.base import (
    Ints,
    Many,
    Norm,
    One,
    Operand,
    Options,
    Target,
    is_sequence,
    not_empty,
)


class FftOptions(Options, total=False):
    """`shift` centres the spectrum, and `dtype` sets the precision."""

    shift: bool
    dtype: DTypeLike | None


def _all_axes(a: Operand) -> range:
    if isinstance(a, _core.Value):
        raise InvalidArgumentError("axes is None, but a Value's rank is not known here; name them")
    return range(np.ndim(a))


def _one_axis(n: int | None, axis: int) -> tuple[int | None, int]:
    """Refuses what only the transforms over several axes take."""
    if axis is None or is_sequence(axis):
        raise TypeError(f"axis is {axis!r}; give an integer")
    if is_sequence(n):
        raise TypeError(f"n is {n!r}; give an integer")
    if n == -1:
        raise InvalidArgumentError("n is -1; give a length, or None for the axis's own")
    return n, axis


class Transforms(Target[One, Many]):
    """The FFTs take the arguments of numpy.fft, and the keywords of FftOptions."""

    def _fft(
        self,
        a: Operand,
        s: Ints | None,
        axes: Ints | None,
        norm: Norm,
        options: Any,
        *,
        inverse: bool = False,
        real: bool = False,
    ) -> One:
        if axes is None and s is None:
            axes = _all_axes(a)
        operation = _core.fft(
            axes=not_empty(axes),
            lengths=not_empty(s, "lengths"),
            norm=norm,
            inverse=inverse,
            real=real,
            shift=options.pop("shift", None),
            dtype=options.pop("dtype", None),
        )
        return self._one(operation, [("", a)], options)

    def fft(
        self,
        a: Operand,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The discrete Fourier transform along one axis, as numpy.fft.fft."""
        return self._fft(a, *_one_axis(n, axis), norm, options)

    def ifft(
        self,
        a: Operand,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The inverse transform along one axis, as numpy.fft.ifft."""
        return self._fft(a, *_one_axis(n, axis), norm, options, inverse=True)

    def rfft(
        self,
        a: Operand,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The half spectrum of real input along one axis, as numpy.fft.rfft."""
        return self._fft(a, *_one_axis(n, axis), norm, options, real=True)

    def irfft(
        self,
        a: Operand,
        n: int | None = None,
        axis: int = -1,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The real array with a given half spectrum, along one axis, as numpy.fft.irfft."""
        return self._fft(a, *_one_axis(n, axis), norm, options, inverse=True, real=True)

    def fft2(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = (-2, -1),
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The discrete Fourier transform over two axes, as numpy.fft.fft2."""
        return self._fft(a, s, axes, norm, options)

    def ifft2(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = (-2, -1),
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The inverse transform over two axes, as numpy.fft.ifft2."""
        return self._fft(a, s, axes, norm, options, inverse=True)

    def rfft2(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = (-2, -1),
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The half spectrum of real input over two axes, as numpy.fft.rfft2."""
        return self._fft(a, s, axes, norm, options, real=True)

    def irfft2(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = (-2, -1),
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The real array with a given half spectrum, over two axes, as numpy.fft.irfft2."""
        return self._fft(a, s, axes, norm, options, inverse=True, real=True)

    def fftn(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = None,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The discrete Fourier transform over all or some axes, as numpy.fft.fftn."""
        return self._fft(a, s, axes, norm, options)

    def ifftn(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = None,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The inverse transform over all or some axes, as numpy.fft.ifftn."""
        return self._fft(a, s, axes, norm, options, inverse=True)

    def rfftn(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = None,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The half spectrum of real input over all or some axes, as numpy.fft.rfftn."""
        return self._fft(a, s, axes, norm, options, real=True)

    def irfftn(
        self,
        a: Operand,
        s: Ints | None = None,
        axes: Ints | None = None,
        norm: Norm = None,
        **options: Unpack[FftOptions],
    ) -> One:
        """The real array with a given half spectrum, over all or some axes, as numpy.fft.irfftn."""
        return self._fft(a, s, axes, norm, options, inverse=True, real=True)

    def real_pair_fft(
        self,
        a: Operand,
        b: Operand,
        axes: Ints = -1,
        norm: Norm = None,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Many:
        """The full spectra, `a` and `b`, of two real arrays of one shape."""
        operation = _core.real_pair_fft(axes=not_empty(axes), norm=norm, dtype=dtype)
        return self._many(operation, [("", a), ("", b)], options)

    def split_pair(
        self,
        z: Operand,
        axes: Ints = -1,
        *,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Many:
        """Separates z = FFT(a + ib), for real a and b, into their spectra `a` and `b`."""
        operation = _core.real_pair_fft(axes=not_empty(axes), split=True, dtype=dtype)
        return self._many(operation, [("", z)], options)

    def chrestenson(
        self,
        a: Operand,
        radix: int | None = None,
        *,
        radices: Ints | None = None,
        phase: bool = False,
        modulus: int | None = None,
        inverse: bool = False,
        norm: Norm = None,
        order: Literal["natural", "paley", "sequency"] = "natural",
        exact: bool = False,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> One:
        """W(u) = sum of z(x) exp(-2 pi i sum of u_j x_j / p_j), along the last axis.

        Args:
            radix: The p of every digit.
            radices: Instead, the p of each digit, most significant first.
            phase: `a` is a truth vector f, and z = exp(2 pi i f / modulus).
            modulus: The radix by default; needed if the radices differ.
            order: Of the spectrum. "sequency" is for radix 2.
            exact: Integers from integers. Radix 2 gives W itself. Any other radix p adds a last
                axis of p counts c, with W(u) = sum of c[u, j] exp(2 pi i j / p).
        """
        operation = _core.chrestenson(
            radix=radix,
            radices=radices,
            phase=phase,
            modulus=modulus,
            inverse=inverse,
            norm=norm,
            order=order,
            exact=exact,
            dtype=dtype,
        )
        return self._one(operation, [("", a)], options)
