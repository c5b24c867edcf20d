from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

version: str

class Array:
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def typestr(self) -> str: ...
    @property
    def resident(self) -> bool: ...
    @property
    def __array_interface__(self) -> dict[str, Any]: ...

class Value:
    """Stands for an array inside the Program that made it."""

    @property
    def name(self) -> str: ...
    def __getitem__(self, output: str, /) -> Value: ...

# A NumPy array must be dense, aligned and of a dtype that the worker has.
_Data: TypeAlias = Array | NDArray[Any]

class Operation: ...

# Each takes the fields of the SDK's struct as keywords. None leaves a field at its default.
fft: Callable[..., Operation]
real_pair_fft: Callable[..., Operation]
chrestenson: Callable[..., Operation]
propagator: Callable[..., Operation]
propagate: Callable[..., Operation]
multislice: Callable[..., Operation]
evaluate: Callable[..., Operation]
matrix2: Callable[..., Operation]
reshape: Callable[..., Operation]
transpose: Callable[..., Operation]
slice: Callable[..., Operation]
take: Callable[..., Operation]
pad: Callable[..., Operation]
shift: Callable[..., Operation]
cast: Callable[..., Operation]
grid: Callable[..., Operation]
reduce: Callable[..., Operation]
top_k: Callable[..., Operation]
histogram: Callable[..., Operation]

class Program:
    @staticmethod
    def from_json(json: str, /) -> Program: ...
    def apply(self, operation: Operation, inputs: list[tuple[str, _Data | Value]], /) -> Value: ...
    def constant(self, array: _Data, /) -> Value: ...
    def named(self, name: str, /) -> Value: ...

class ProgramRun:
    def __init__(self, program: Program, outputs: Sequence[Value], /) -> None: ...

class Call:
    def wait_for(self, seconds: float, /) -> bool: ...
    def cancel(self) -> None: ...
    def progress(self) -> float: ...
    # These two are for a call that has ended.
    def outputs(self) -> list[tuple[str, Array]]: ...
    def timing(self) -> dict[str, Any]: ...

class Connection:
    def __init__(self, address: str, /, **options: object) -> None: ...
    def close(self) -> None: ...
    def run(
        self,
        work: Operation | ProgramRun,
        inputs: list[tuple[str, _Data]],
        timeout: float,
        keep: bool,
        out: _Data | None,
        progress: Callable[[float], object] | None,
        /,
    ) -> list[tuple[str, Array]]: ...
    def start(
        self,
        work: Operation | ProgramRun,
        inputs: list[tuple[str, _Data]],
        timeout: float,
        keep: bool,
        out: _Data | None,
        /,
    ) -> Call: ...
    def upload(self, array: _Data, timeout: float, /) -> Array: ...
    def download(self, array: Array, timeout: float, /) -> Array: ...
    def allocate_shared(self, dtype: str, shape: Sequence[int], timeout: float, /) -> Array: ...
    def info(self, timeout: float, /) -> dict[str, Any]: ...
