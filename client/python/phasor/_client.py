"""The connection to a worker, and the ways to call it."""

import functools
import operator
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from phasor import _core
from phasor._arrays import Array, ResidentArray, SharedMemory, seconds, to_native, to_native_buffer
from phasor._core import Value
from phasor._operations import Operations
from phasor._operations.base import Ints, Many, One, Options
from phasor._program import Program
from phasor._results import Future, Outputs

_Path: TypeAlias = str | os.PathLike[str] | None
_Work: TypeAlias = _core.Operation | _core.ProgramRun


@dataclass(frozen=True)
class Info:
    """A worker's account of itself."""

    version: str
    backend: str
    device: str
    worker_id: str
    memory_budget_bytes: int
    memory_used_bytes: int
    resident_bytes: int
    max_message_bytes: int
    lease_seconds: float
    streams: int


class Calls(Operations[One, Many]):
    """Sends each operation to the worker as a call of its own."""

    def __init__(
        self, connection: _core.Connection, *, keep: bool = False, wait: bool = True
    ) -> None:
        self._connection = connection
        self._keep = keep
        self._wait = wait

    @overload
    def run(
        self,
        program: Program,
        outputs: Value,
        inputs: Mapping[str, ArrayLike] | None = None,
        **options: Unpack[Options],
    ) -> One: ...
    @overload
    def run(
        self,
        program: Program,
        outputs: Sequence[Value] = (),
        inputs: Mapping[str, ArrayLike] | None = None,
        **options: Unpack[Options],
    ) -> Many: ...
    def run(
        self,
        program: Program,
        outputs: Value | Sequence[Value] = (),
        inputs: Mapping[str, ArrayLike] | None = None,
        **options: Unpack[Options],
    ) -> Any:
        """Runs a program as one call.

        Args:
            outputs: One Value gives an array, and a sequence gives Outputs. By default, the Outputs
                that the program's JSON lists, or else those of its last step.
            inputs: The arrays that `Program.input` and steps from JSON name.
        """
        values = [outputs] if isinstance(outputs, Value) else outputs
        work = _core.ProgramRun(program._native, values)
        return self._apply(work, list((inputs or {}).items()), options, values is outputs)

    def _apply(self, operation: _Work, operands: Any, options: Options, many: bool) -> Any:
        if options and (unknown := options.keys() - Options.__optional_keys__):
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        inputs = [(name, to_native(operand)) for name, operand in operands]
        timeout, out, progress = (
            seconds(options.get("timeout")),
            options.get("out"),
            options.get("progress"),
        )
        buffer = None if out is None else to_native_buffer(out)
        if self._wait:
            outputs = self._connection.run(operation, inputs, timeout, self._keep, buffer, progress)
            return self._finish(many, out, outputs)
        call = self._connection.start(operation, inputs, timeout, self._keep, buffer)
        return Future(call, functools.partial(self._finish, many, out), progress)

    def _finish(self, many: bool, out: Array | None, outputs: list[tuple[str, _core.Array]]) -> Any:
        arrays = [
            ResidentArray(self._connection, array) if array.resident else np.asarray(array)
            for _, array in outputs
        ]
        if out is not None:
            arrays[0] = out
        if not many:
            return arrays[0]
        names = [name for name, _ in outputs]
        return Outputs(list(zip(names, arrays, strict=True)))


class StartedCalls(Calls[Future[Array], Future[Outputs[Array]]]):
    """See `Client.start`."""

    @property
    def keep(self) -> Calls[Future[ResidentArray], Future[Outputs[ResidentArray]]]:
        """The same operations, with results that stay on the worker."""
        return Calls(self._connection, keep=True, wait=False)


class Client(Calls[Array, Outputs[Array]]):
    """A connection from `connect`. Any number of threads may use it.

    Operations take anything that NumPy can make an array of, or a ResidentArray, and never change
    it. They wait without the GIL, and Ctrl-C cancels them. Each also takes these keywords:

        timeout: Seconds for the whole call, after which it raises DeadlineExceededError.
        progress: A function that is told how far a multislice has come, from 0 to 1.
        out: The array to write the first output to.
    """

    @functools.cached_property
    def keep(self) -> Calls[ResidentArray, Outputs[ResidentArray]]:
        """The same operations, with results that stay on the worker: `client.keep.fft(x)`."""
        return Calls(self._connection, keep=True)

    @functools.cached_property
    def start(self) -> StartedCalls:
        """The same operations, returning a Future at once: `client.start.fft(x)`.

        Inputs are copied, so they may be changed at once, unless they come from `shared`. Small
        calls share messages, which makes this the fast way to make many.
        """
        return StartedCalls(self._connection, wait=False)

    def upload(self, array: ArrayLike, *, timeout: float | None = None) -> ResidentArray:
        """Copies an array to the worker, for any number of later calls."""
        resident = self._connection.upload(to_native(array), seconds(timeout))
        return ResidentArray(self._connection, resident)

    def shared(self, shape: Ints, dtype: DTypeLike, *, timeout: float | None = None) -> Array:
        """Makes a zeroed array that a worker on this host reads and writes in place.

        That holds when the whole array is an input or `out`. Making one is slow: reuse it.
        """
        extents = [operator.index(extent) for extent in np.atleast_1d(shape)]
        array = self._connection.allocate_shared(np.dtype(dtype).name, extents, seconds(timeout))
        return np.asarray(SharedMemory(array))

    def info(self, *, timeout: float | None = None) -> Info:
        """Asks a worker about itself."""
        return Info(**self._connection.info(seconds(timeout)))

    def close(self) -> None:
        """Refuses new calls and downloads. Calls under way go on."""
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def connect(
    address: str | None = None,
    *,
    tls: bool = False,
    tls_ca: _Path = None,
    tls_cert: _Path = None,
    tls_key: _Path = None,
    tls_server_name: str | None = None,
    token: str | None = None,
    token_file: _Path = None,
    insecure: bool = False,
    connect_timeout: float | None = None,
    retry_for: float | None = None,
) -> Client:
    """Reaches a worker and checks the credentials, or raises an error that says why it cannot.

    Args:
        address: "HOST:PORT", "unix:PATH", or several with commas between. By default the
            environment's PHASOR_SERVER, or else 127.0.0.1:50051.
        tls: Uses TLS and trusts the system's authorities. Any `tls_` option also turns TLS on.
        tls_ca: A PEM file of the certificates to trust instead.
        tls_cert, tls_key: PEM files of this client's certificate and key.
        tls_server_name: The name that the worker's certificate must bear, if not the host's.
        token, token_file: A bearer token, or a file with one on its first line that is neither
            blank nor a # comment.
        insecure: Allows the token to leave this host without TLS.
        connect_timeout: Seconds to wait for a host that neither answers nor refuses.
        retry_for: Seconds for which a call that finds no worker is tried again.
    """
    if address is None:
        address = os.environ.get("PHASOR_SERVER") or "127.0.0.1:50051"
    files = {"tls_ca": tls_ca, "tls_cert": tls_cert, "tls_key": tls_key, "token_file": token_file}
    connection = _core.Connection(
        address,
        tls=tls,
        tls_server_name=tls_server_name,
        token=token,
        insecure=insecure,
        connect_timeout=connect_timeout,
        retry_for=retry_for,
        **{name: os.fspath(path) for name, path in files.items() if path is not None},
    )
    return Client(connection)
