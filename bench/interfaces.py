"""Times the same calls through the C++ SDK, Python, stock grpcio and the command line.

After scripts/test, with a plaintext worker at PHASOR_SERVER:

    PYTHONPATH=build/python build/venv/bin/python bench/interfaces.py

Each figure is one caller's median. The interfaces take turns, and each keeps its best round, so
that a busy moment counts against none. The C++ SDK is `phasor-bench load`, which makes only FFTs.
The command line's time includes starting, connecting and its files.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import phasor
from google.protobuf import descriptor_pb2, message_factory
from numpy.typing import NDArray

ROOT = Path(__file__).parents[1]
SERVER = os.environ.get("PHASOR_SERVER", "127.0.0.1:50051")


@dataclass(frozen=True)
class Operation:
    """One operation on a complex64 matrix, as each interface spells it."""

    rpc: str
    message: dict[str, Any]
    python: Callable[[phasor.Client, NDArray[Any]], object]
    command: str


OPERATIONS = [
    Operation("Fft", {"axes": [0, 1]}, lambda c, x: c.fft2(x), "fft x.npy --axes 0,1"),
    Operation(
        "Chrestenson",
        {"radix": 2},
        lambda c, x: c.chrestenson(x, radix=2),
        "chrestenson x.npy --radix 2",
    ),
    Operation(
        "Propagate",
        {"optics": {"sampling": [1], "wavelength": 0.5, "distance": 4}, "periodic": True},
        lambda c, x: c.propagate(x, sampling=1, wavelength=0.5, distance=4, periodic=True),
        "propagate x.npy --sampling 1,1 --wavelength 0.5 --distance 4 --periodic",
    ),
    Operation(
        "Evaluate", {"formula": "x*x"}, lambda c, x: c.evaluate("x*x", x=x), "eval x*x x=x.npy"
    ),
]


def median_us(call: Callable[[], object], seconds: float) -> float:
    """Like `phasor-bench load`, spends the first quarter of its time warming up."""
    warm = time.perf_counter() + seconds / 4
    call()
    while time.perf_counter() < warm:
        call()
    times: list[float] = []
    while len(times) < 3 or time.perf_counter() < warm + seconds * 3 / 4:
        begin = time.perf_counter()
        call()
        times.append(time.perf_counter() - begin)
    return statistics.median(times) * 1e6


def load_messages(folder: Path) -> dict[str, Any]:
    """Returns the protocol's classes. Generated stubs would share the package's name."""
    descriptors = folder / "descriptors"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT}/proto", "--include_imports"]
    subprocess.run([*protoc, f"-o{descriptors}", "phasor/v1/call.proto"], check=True)
    files = descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes()).file
    return dict(message_factory.GetMessages(files))


class Interfaces:
    """The ways to call the worker. The command line keeps its files in `folder`."""

    def __init__(self, programs: Path, folder: Path, seconds: float) -> None:
        self._programs = programs
        self._folder = folder
        self._seconds = seconds
        self._client = phasor.connect(SERVER)
        self._messages = load_messages(folder)
        self._channel = grpc.insecure_channel(SERVER, [("grpc.max_receive_message_length", -1)])

    def time_each(self, operation: Operation, x: NDArray[Any]) -> Iterator[tuple[str, float]]:
        """Yields each interface's name and microseconds."""
        if operation.rpc == "Fft":
            yield "C++", self._time_sdk(x)
        yield "Python", median_us(lambda: operation.python(self._client, x), self._seconds)
        yield "grpcio", self._time_grpcio(operation, x)
        yield "CLI", self._time_cli(operation, x)

    def _time_sdk(self, x: NDArray[Any]) -> float:
        options = f"--mode run --concurrency 1 --shape {x.shape[0]},{x.shape[1]}".split()
        command = [str(self._programs / "phasor-bench"), "--json", "load", *options]
        rows = json.loads(subprocess.check_output([*command, f"--seconds={self._seconds}"]))
        return next(float(row["value"]) for row in rows if row["case"].endswith("p50"))

    def _time_grpcio(self, operation: Operation, x: NDArray[Any]) -> float:
        request = self._messages[f"phasor.v1.{operation.rpc}Request"]
        rpc = self._channel.unary_unary(
            f"/phasor.v1.Compute/{operation.rpc}",
            request.SerializeToString,
            self._messages["phasor.v1.Result"].FromString,
        )
        name = "x" if operation.rpc == "Evaluate" else ""

        def call() -> NDArray[Any]:
            array = {"name": name, "dtype": "COMPLEX64", "shape": x.shape, "data": x.tobytes()}
            reply = rpc(request(inputs=[array], **{operation.rpc.lower(): operation.message}))
            return np.frombuffer(reply.outputs[0].data, "<c8")

        return median_us(call, self._seconds)

    def _time_cli(self, operation: Operation, x: NDArray[Any]) -> float:
        np.save(self._folder / "x.npy", x)
        command = [str(self._programs / "phasor"), *operation.command.split(), "-o", "y.npy"]
        return median_us(lambda: subprocess.check_call(command, cwd=self._folder), self._seconds)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--sides", type=int, nargs="+", default=[32, 2048], help="powers of two")
    parser.add_argument("--rpcs", nargs="+", choices=[operation.rpc for operation in OPERATIONS])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1, help="for each round of each figure")
    options = parser.parse_args()

    columns = ["C++", "Python", "grpcio", "CLI"]
    print(f"{'microseconds':24}" + "".join(f"{column:>10}" for column in columns))
    with tempfile.TemporaryDirectory() as folder:
        interfaces = Interfaces(options.programs.resolve(), Path(folder), options.seconds)
        for side in options.sides:
            x = np.random.default_rng(1).random((side, 2 * side), np.float32).view(np.complex64)
            for operation in OPERATIONS:
                if options.rpcs and operation.rpc not in options.rpcs:
                    continue
                rounds = [dict(interfaces.time_each(operation, x)) for _ in range(options.rounds)]
                best = {name: f"{min(times[name] for times in rounds):.0f}" for name in rounds[0]}
                cells = "".join(f"{best.get(column, ''):>10}" for column in columns)
                print(f"{f'{operation.rpc} {side}x{side}':24}{cells}", flush=True)


if __name__ == "__main__":
    main()
