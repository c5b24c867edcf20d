"""Times the same calls through the C++ SDK, Python, stock grpcio and the command line.

After scripts/test, with a plaintext worker at PHASOR_SERVER:

    PYTHONPATH=build/python build/venv/bin/python bench/interfaces.py

Each figure is one caller's median. The interfaces take turns, and each keeps its best round, so
that a busy moment counts against none. The C++ SDK is `phasor-bench operations`. The
command line's time includes starting, connecting and its files.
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


POWER = {
    "steps": [
        {"name": "f", "inputs": ["x"], "fft": {"axes": [0, 1]}},
        {"evaluate": {"formula": "abs(f)**2"}},
    ]
}


@dataclass(frozen=True)
class Operation:
    """One call, as each interface spells it. The command line finds input NAME in NAME.npy."""

    rpc: str
    message: dict[str, Any]
    inputs: dict[str, NDArray[Any]]
    python: Callable[[phasor.Client], object]
    command: str


def operations(side: int) -> Iterator[Operation]:
    """Each operation, on about as much data as a complex64 square of this side."""
    x = np.random.default_rng(1).random((side, 2 * side), np.float32).view(np.complex64)
    a, b = x.real.copy(), x.imag.copy()
    stack, matrices = np.stack([a, b]), x.reshape(-1, 2, 2)
    optics: dict[str, Any] = {"sampling": [1], "wavelength": 0.5, "distance": 4}
    flags = "--sampling 1,1 --wavelength 0.5 --distance 4"
    beam: dict[str, Any] = {"sampling": [1], "wavelength": 0.5, "sigma": 1, "thickness": [4]}
    program = phasor.Program()
    power = program.evaluate("abs(f)**2", f=program.fft2(program.input("x")))

    yield Operation(
        "Fft", {"axes": [0, 1]}, {"input": x}, lambda c: c.fft2(x), "fft input.npy --axes 0,1"
    )
    yield Operation(
        "RealPairFft",
        {},
        {"a": a, "b": b},
        lambda c: c.real_pair_fft(a, b),
        "pair a.npy b.npy -o z.npy",
    )
    yield Operation(
        "Chrestenson",
        {"radix": 2},
        {"input": x},
        lambda c: c.chrestenson(x, radix=2),
        "chrestenson input.npy --radix 2",
    )
    yield Operation(
        "GeneratePropagator",
        {"shape": x.shape, "optics": optics},
        {},
        lambda c: c.propagator(x.shape, **optics),
        f"propagator --shape {side},{side} {flags}",
    )
    yield Operation(
        "Propagate",
        {"optics": optics, "periodic": True},
        {"input": x},
        lambda c: c.propagate(x, periodic=True, **optics),
        f"propagate input.npy {flags} --periodic",
    )
    yield Operation(
        "Multislice",
        beam,
        {"potential": stack},
        lambda c: c.multislice(stack, **beam),
        "multislice potential.npy --sampling 1,1 --wavelength 0.5 --sigma 1 --thickness 4",
    )
    yield Operation(
        "Evaluate",
        {"formula": "x*x"},
        {"x": x},
        lambda c: c.evaluate("x*x", x=x),
        "eval x*x x=x.npy",
    )
    yield Operation(
        "Matrix2",
        {"operation": "TRACE"},
        {"a": matrices},
        lambda c: c.matrix2("trace", matrices),
        "matrix2 trace a.npy",
    )
    yield Operation(
        "Run", POWER, {"x": x}, lambda c: c.run(program, power, {"x": x}), "run power.json x=x.npy"
    )


def median_us(call: Callable[[], object], seconds: float) -> float:
    """Like `phasor-bench`, spends the first quarter of its time warming up."""
    call()  # It may wait for a plan.
    warm = time.perf_counter() + seconds / 4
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
    subprocess.run([*protoc, f"-o{descriptors}", "phasor/v1/compute.proto"], check=True)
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

    def time_each(self, operation: Operation, side: int) -> Iterator[tuple[str, float]]:
        """Yields each interface's name and microseconds."""
        yield "C++", self._time_sdk(operation, side)
        yield "Python", median_us(lambda: operation.python(self._client), self._seconds)
        yield "grpcio", self._time_grpcio(operation)
        yield "CLI", self._time_cli(operation)

    def _time_sdk(self, operation: Operation, side: int) -> float:
        options = [f"--rpc={operation.rpc}", f"--side={side}", f"--seconds={self._seconds}"]
        command = [str(self._programs / "phasor-bench"), "--json", "operations", *options]
        return float(json.loads(subprocess.check_output(command))[0]["value"])

    def _time_grpcio(self, operation: Operation) -> float:
        request = self._messages[f"phasor.v1.{operation.rpc}Request"]
        field = request.DESCRIPTOR.fields[-1].name
        streams = operation.rpc == "Multislice"
        rpc = (self._channel.unary_stream if streams else self._channel.unary_unary)(
            f"/phasor.v1.Compute/{operation.rpc}",
            request.SerializeToString,
            self._messages[f"phasor.v1.{'MultisliceResponse' if streams else 'Result'}"].FromString,
        )

        def call() -> list[bytes]:
            inputs = [
                {"name": name, "dtype": x.dtype.name.upper(), "shape": x.shape, "data": x.tobytes()}
                for name, x in operation.inputs.items()
            ]
            reply = rpc(request(inputs=inputs, **{field: operation.message}))
            if streams:
                return [message.chunk.data for message in reply]
            return [output.data for output in reply.outputs]

        return median_us(call, self._seconds)

    def _time_cli(self, operation: Operation) -> float:
        (self._folder / "power.json").write_text(json.dumps(POWER))
        for name, x in operation.inputs.items():
            np.save(self._folder / f"{name}.npy", x)
        command = [str(self._programs / "phasor"), *operation.command.split(), "-o", "y.npy"]
        return median_us(lambda: subprocess.check_call(command, cwd=self._folder), self._seconds)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--sides", type=int, nargs="+", default=[32, 2048], help="powers of two")
    parser.add_argument("--rpcs", nargs="+", choices=[each.rpc for each in operations(2)])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1, help="for each round of each figure")
    options = parser.parse_args()

    columns = ["C++", "Python", "grpcio", "CLI"]
    print(f"{'microseconds':30}" + "".join(f"{column:>10}" for column in columns))
    with tempfile.TemporaryDirectory() as folder:
        interfaces = Interfaces(options.programs.resolve(), Path(folder), options.seconds)
        for side in options.sides:
            for operation in operations(side):
                if options.rpcs and operation.rpc not in options.rpcs:
                    continue
                rounds = [
                    dict(interfaces.time_each(operation, side)) for _ in range(options.rounds)
                ]
                best = {name: f"{min(times[name] for times in rounds):.0f}" for name in rounds[0]}
                cells = "".join(f"{best[column]:>10}" for column in columns)
                print(f"{f'{operation.rpc} {side}x{side}':30}{cells}", flush=True)


if __name__ == "__main__":
    main()
