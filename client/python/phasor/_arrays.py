"""Arrays on their way between NumPy and the C++ SDK."""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from phasor import _core
from phasor._errors import InvalidArgumentError

Array: TypeAlias = NDArray[Any]

# The worker's dtype that holds each of NumPy's, by kind and size.
_CARRIERS = {
    (dtype.kind, dtype.itemsize): np.dtype(carrier)
    for carrier, dtypes in {
        "?": ["?"],
        "u1": ["u1"],
        "i4": ["i1", "i2", "u2", "i4"],
        "i8": ["u4", "u8", "i8"],
        "f4": ["f2", "f4"],
        "f8": ["f8"],
        "c8": ["c8"],
        "c16": ["c16"],
    }.items()
    for dtype in map(np.dtype, dtypes)
}


def seconds(timeout: float | None) -> float:
    """Returns a timeout as the SDK takes it."""
    if timeout is None:
        return math.inf
    if math.isnan(timeout):
        raise InvalidArgumentError("timeout is nan; give seconds, or None for no limit")
    return timeout


class ResidentArray:
    """An immutable array on the worker, which frees it when this object goes.

    It can be the input of any call. `download()` or `numpy.asarray` fetches it.
    """

    def __init__(self, connection: _core.Connection, array: _core.Array) -> None:
        self._connection = connection
        self._array = array

    @property
    def shape(self) -> tuple[int, ...]:
        return self._array.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._array.typestr)

    def download(self, *, timeout: float | None = None) -> Array:
        """Copies the elements into a new NumPy array."""
        return np.asarray(self._connection.download(self._array, seconds(timeout)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("a resident array cannot be read without a copy")
        return np.asarray(self.download(), dtype)

    def __repr__(self) -> str:
        return f"<phasor.ResidentArray shape={self.shape} dtype={self.dtype}>"


class SharedMemory:
    """The base of a NumPy array whose memory the worker shares, by which calls recognise it."""

    def __init__(self, array: _core.Array) -> None:
        self.array = array
        self.__array_interface__ = array.__array_interface__

    def fills(self, view: Array) -> bool:
        """Whether `view` still has the shape and dtype that it was made with."""
        return view.shape == self.array.shape and view.dtype == self.array.typestr


def to_native(value: ArrayLike) -> _core.Array | Array:
    """Returns an input as the SDK takes it. Copies it only to change its layout or dtype."""
    if isinstance(value, ResidentArray):
        return value._array
    if isinstance(value, _core.Value):
        raise TypeError(f"{value!r} belongs to a Program; use that program's method, or run it")
    array = np.asarray(value)
    if isinstance(array.base, SharedMemory) and array.base.fills(array):
        return array.base.array
    dtype = array.dtype
    carrier = _CARRIERS.get((dtype.kind, dtype.itemsize))
    if carrier is None:
        raise TypeError(f"an array has dtype {dtype}; use numbers of at most double precision")
    if dtype.kind == "u" and dtype.itemsize == 8 and array.max(initial=0) >= 2**63:
        raise InvalidArgumentError(f"an array holds {array.max()}, beyond int64; make it float64")
    if dtype == carrier and array.flags.c_contiguous and array.flags.aligned:
        return array
    return array.astype(carrier, order="C")


def to_native_buffer(out: Array) -> _core.Array | Array:
    """Returns an `out` argument as the SDK takes it."""
    if isinstance(out, np.ndarray) and out.flags.writeable:
        native = to_native(out)
        if native is out or isinstance(native, _core.Array):
            return native
    raise TypeError("out must be a writeable NumPy array in C order, with the result's dtype")
