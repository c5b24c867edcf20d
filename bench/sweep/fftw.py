"""The system's FFTW, called directly, under NumPy's names. Plans and outputs are made once."""

import ctypes
import functools
import math
import os
from collections.abc import Callable
from typing import Any

import numpy as np
from cases import Shape

ESTIMATE = 1 << 6
WORTH_THREADS = 1 << 17  # Elements.


def dimensions(axes: list[int], signal: Shape, source: Any, target: Any) -> list[Any]:
    """A rank, and an array of fftw_iodim64."""
    rows = [[signal[a], *(x.strides[a] // x.itemsize for x in (source, target))] for a in axes]
    return [len(rows), (ctypes.c_ssize_t * (3 * len(rows)))(*(n for row in rows for n in row))]


@functools.lru_cache(maxsize=1)
def planned(kind: str, sign: int, dtype: Any, shape: Shape, axes: Shape) -> Callable[[Any], Any]:
    single = np.finfo(dtype).bits == 32
    prefix, name = ("fftwf", "libfftw3f") if single else ("fftw", "libfftw3")
    library = ctypes.CDLL(f"{name}_threads.so.3")
    library[f"{prefix}_init_threads"]()
    threads = len(os.sched_getaffinity(0)) if math.prod(shape) >= WORTH_THREADS else 1
    library[f"{prefix}_plan_with_nthreads"](threads)

    last = shape[axes[-1]]
    result = list(shape)
    result[axes[-1]] = {"": last, "_r2c": last // 2 + 1, "_c2r": 2 * (last - 1)}[kind]
    source = np.empty(shape, dtype)
    target = np.empty(
        result, np.finfo(dtype).dtype if kind == "_c2r" else np.result_type(dtype, 1j)
    )
    signal = target.shape if kind == "_c2r" else shape
    others = [axis for axis in range(len(shape)) if axis not in axes]

    make = library[f"{prefix}_plan_guru64_dft{kind}"]
    make.restype = ctypes.c_void_p
    layout = dimensions(list(axes), signal, source, target) + dimensions(
        others, signal, source, target
    )
    plan = ctypes.c_void_p(
        make(*layout, source.ctypes, target.ctypes, *([] if kind else [sign]), ESTIMATE)
    )
    execute = library[f"{prefix}_execute_dft{kind}"]
    scale = 1 / math.prod(signal[axis] for axis in axes)

    def run(x: Any) -> Any:
        if kind == "_c2r":  # It overwrites its input.
            source[...] = x
            x = source
        execute(plan, x.ctypes, target.ctypes)
        return target if sign < 0 else np.multiply(target, scale, out=target)

    return run


def transform(kind: str, sign: int) -> Callable[[Any, None, Shape], Any]:
    return lambda x, _, axes: planned(kind, sign, x.dtype, x.shape, axes)(x)


fftn, ifftn = transform("", -1), transform("", 1)
rfftn, irfftn = transform("_r2c", -1), transform("_c2r", 1)
