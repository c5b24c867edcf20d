"""Rearranging and reducing arrays. These serve mostly in programs and on resident arrays."""

from typing import Literal, Unpack

from numpy.typing import DTypeLike

from phasor import _core
from phasor._operations.base import Ints, Many, One, Operand, Options, Target, not_empty


class ArraySteps(Target[One, Many]):
    def reshape(self, a: Operand, shape: Ints, **options: Unpack[Options]) -> One:
        """As numpy.reshape."""
        return self._one(_core.reshape(shape=shape), [("", a)], options)

    def transpose(self, a: Operand, axes: Ints | None = None, **options: Unpack[Options]) -> One:
        """As numpy.transpose."""
        return self._one(_core.transpose(axes=not_empty(axes)), [("", a)], options)

    def slice(
        self,
        a: Operand,
        start: int | None = None,
        stop: int | None = None,
        step: int | None = None,
        *,
        axis: int = 0,
        **options: Unpack[Options],
    ) -> One:
        """a[start:stop:step] along `axis`."""
        return self._one(
            _core.slice(start=start, stop=stop, step=step, axis=axis), [("", a)], options
        )

    def take(self, a: Operand, indices: Operand, axis: int, **options: Unpack[Options]) -> One:
        """As numpy.take."""
        return self._one(_core.take(axis=axis), [("", a), ("", indices)], options)

    def pad(self, a: Operand, *, before: Ints, after: Ints, **options: Unpack[Options]) -> One:
        """Adds zeros to as many of the last axes as `before` and `after` have entries."""
        return self._one(_core.pad(before=before, after=after), [("", a)], options)

    def fftshift(self, a: Operand, axes: Ints | None = None, **options: Unpack[Options]) -> One:
        """As numpy.fft.fftshift."""
        return self._one(_core.shift(axes=not_empty(axes)), [("", a)], options)

    def ifftshift(self, a: Operand, axes: Ints | None = None, **options: Unpack[Options]) -> One:
        """As numpy.fft.ifftshift."""
        return self._one(_core.shift(axes=not_empty(axes), inverse=True), [("", a)], options)

    def astype(self, a: Operand, dtype: DTypeLike, **options: Unpack[Options]) -> One:
        """As numpy.astype, but floats saturate on becoming integers, and NaN becomes 0."""
        return self._one(_core.cast(dtype=dtype), [("", a)], options)

    def grid(
        self,
        kind: Literal["coordinates", "centered-coordinates", "frequencies"],
        shape: Ints,
        axis: int = 0,
        sampling: float = 1,
        **options: Unpack[Options],
    ) -> One:
        """The coordinates or fftfreq of one axis, in float64, shaped to broadcast to `shape`."""
        return self._one(
            _core.grid(kind=kind, shape=shape, axis=axis, sampling=sampling), [], options
        )

    def _reduce(
        self, kind: str, a: Operand, axis: Ints | None, keepdims: bool, options: Options
    ) -> One:
        operation = _core.reduce(kind=kind, axes=not_empty(axis), keep_dims=keepdims)
        return self._one(operation, [("", a)], options)

    def sum(
        self,
        a: Operand,
        axis: Ints | None = None,
        *,
        keepdims: bool = False,
        **options: Unpack[Options],
    ) -> One:
        """As numpy.sum."""
        return self._reduce("sum", a, axis, keepdims, options)

    def mean(
        self,
        a: Operand,
        axis: Ints | None = None,
        *,
        keepdims: bool = False,
        **options: Unpack[Options],
    ) -> One:
        """As numpy.mean."""
        return self._reduce("mean", a, axis, keepdims, options)

    def min(
        self,
        a: Operand,
        axis: Ints | None = None,
        *,
        keepdims: bool = False,
        **options: Unpack[Options],
    ) -> One:
        """As numpy.min."""
        return self._reduce("min", a, axis, keepdims, options)

    def max(
        self,
        a: Operand,
        axis: Ints | None = None,
        *,
        keepdims: bool = False,
        **options: Unpack[Options],
    ) -> One:
        """As numpy.max."""
        return self._reduce("max", a, axis, keepdims, options)

    def argmax(
        self,
        a: Operand,
        axis: Ints | None = None,
        *,
        keepdims: bool = False,
        **options: Unpack[Options],
    ) -> One:
        """As numpy.argmax."""
        return self._reduce("argmax", a, axis, keepdims, options)

    def top_k(self, a: Operand, k: int, axis: int = -1, **options: Unpack[Options]) -> Many:
        """The `values` and `indices` of the k greatest elements, greatest first."""
        return self._many(_core.top_k(k=k, axis=axis), [("", a)], options)

    def histogram(
        self,
        a: Operand,
        bins: int,
        range: tuple[float, float],
        *,
        axis: Ints | None = None,
        **options: Unpack[Options],
    ) -> One:
        """The counts of numpy.histogram, as a last axis that replaces `axis`."""
        low, high = range
        operation = _core.histogram(bins=bins, low=low, high=high, axes=not_empty(axis))
        return self._one(operation, [("", a)], options)
