"""The libraries that a user would pick instead, timed as `phasor-bench kernels` times Phasor."""

import importlib
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any

from cases import Case, Shape


@dataclass(frozen=True)
class Library:
    name: str
    module: Any
    make: Callable[[str, Shape], Any]  # Random values of a dtype and shape, on its device.
    wait: Callable[[], Any]
    serves: str = ""  # A regular expression for the names of its cases.
    to_device: Callable[[Any], Any] = lambda x: x
    to_host: Callable[[Any], Any] = lambda x: x


def noise(xp: Any, dtype: str, shape: Shape) -> Any:
    """Values like phasor-bench's: integers are 0 or 1, and others are spread over (-2, 2)."""
    values = xp.random.uniform(-2, 2, shape)
    if "complex" in dtype:
        values = values + 1j * xp.random.uniform(-2, 2, shape)
    return (values > 0 if "int" in dtype else values).astype(dtype)


def gpu_libraries() -> list[Library]:
    cupy, torch = (importlib.import_module(name) for name in ("cupy", "torch"))

    def tensor(dtype: str, shape: Shape) -> Any:
        return torch.from_dlpack(noise(cupy, dtype, shape))

    wait = torch.cuda.synchronize
    return [
        Library("cupy", cupy, partial(noise, cupy), wait, "", cupy.asarray, cupy.asnumpy),
        Library("torch", torch, tensor, wait, "", torch.Tensor.cuda, torch.Tensor.cpu),
    ]


def fftw_libraries() -> list[Library]:
    numpy, fftw = (importlib.import_module(name) for name in ("numpy", "fftw"))
    module = SimpleNamespace(fft=fftw)
    return [Library("fftw", module, partial(noise, numpy), lambda: None, "i?r?fftn")]


def scipy_libraries() -> list[Library]:
    numpy, scipy_fft = (importlib.import_module(name) for name in ("numpy", "scipy.fft"))
    numpy.seterr(all="ignore")

    def on_all_cores(function: Callable[..., Any]) -> Callable[..., Any]:
        def run(*arguments: Any, **keywords: Any) -> Any:
            with scipy_fft.set_workers(len(os.sched_getaffinity(0))):
                return function(*arguments, **keywords)

        return run

    fft = SimpleNamespace(
        **{name: on_all_cores(getattr(scipy_fft, name)) for name in scipy_fft.__all__}
    )
    module = SimpleNamespace(**vars(numpy) | {"fft": fft})
    return [Library("scipy", module, partial(noise, numpy), lambda: None)]


LIBRARIES: dict[str, Callable[[], list[Library]]] = {
    "gpu": gpu_libraries,
    "scipy": scipy_libraries,
    "fftw": fftw_libraries,
    "none": list,
}


def prepare(library: Library, case: Case, from_host: bool) -> Callable[[], object]:
    """The call to time. One `from_host` copies its inputs to the device, and its results back."""
    inputs = [library.make(*spec) for spec in case.inputs.values()]
    if not from_host:
        return lambda: case.peer(library.module, *inputs)
    on_host = [library.to_host(x) for x in inputs]

    def call() -> object:
        result = case.peer(library.module, *map(library.to_device, on_host))
        return [library.to_host(x) for x in (result if isinstance(result, tuple) else [result])]

    return call


def median_ms(library: Library, call: Callable[[], object]) -> float:
    def burst(count: int) -> float:
        library.wait()
        start = time.perf_counter()
        for _ in range(count):
            call()
        library.wait()
        return (time.perf_counter() - start) * 1e3 / count

    burst(1)
    once = burst(1)
    if once > 100:
        return once
    return statistics.median(burst(max(1, min(50, int(10 / once)))) for _ in range(5))


def ranked(libraries: list[Library], case: Case, from_host: bool) -> list[tuple[float, str]]:
    """The milliseconds and name of each library that runs the case, fastest first."""
    times = []
    for library in libraries:
        try:
            times.append((median_ms(library, prepare(library, case, from_host)), library.name))
        except (RuntimeError, TypeError, ValueError) as refusal:
            print(f"{library.name} refuses {case.name}: {str(refusal)[:80]}")
    return sorted(times)


def timed_row(libraries: list[Library], case: Case) -> str:
    """A line for `phasor-bench kernels --peers`."""
    times = ranked(libraries, case, from_host=False)
    return f"{case.name}  " + " | ".join(f"{name} {ms:.5f}" for ms, name in times)
