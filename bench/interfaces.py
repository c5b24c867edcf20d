"""Times the same calls through the C++ SDK, Python, stock grpcio and the command line.

After scripts/test, with a plaintext worker at PHASOR_SERVER:

    PYTHONPATH=build/python build/venv/bin/python bench/interfaces.py

Each figure is one caller's median. The interfaces take turns, and each keeps its best round, so
that a busy moment counts against none. The C++ SDK is `phasor-bench operation`. The command line's
time includes starting, connecting and its files. The first call is made from Python, and waits for
its plan if the worker is new. One stock call cannot carry more than the worker's largest message.
A program is also timed from Python with its inputs and first output in shared memory. Cases from
`bench/sweep --for-interfaces` bring their peer's time.
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import phasor
from calls import Operation, operations, swept
from google.protobuf import descriptor_pb2, json_format, message_factory
from numpy.typing import NDArray

ROOT = Path(__file__).parents[1]
SERVER = os.environ.get("PHASOR_SERVER", "127.0.0.1:50051")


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
    """The ways to call the worker. Programs keep their files in `folder`."""

    COLUMNS = ("MB", "first", "C++", "Python", "shared", "grpcio", "CLI", "peer")

    def __init__(self, programs: Path, folder: Path, seconds: float) -> None:
        self.messages = load_messages(folder)
        self._programs = programs
        self._folder = folder
        self._seconds = seconds
        self._client = phasor.connect(SERVER)
        self._channel = grpc.insecure_channel(SERVER, [("grpc.max_receive_message_length", -1)])

    def measure(self, operation: Operation, rounds: int) -> list[float]:
        """The megabytes that go in and out, and the microseconds of each further column."""
        (self._folder / "program.json").write_text(json.dumps(operation.message))
        for name, x in operation.inputs.items():
            np.save(self._folder / f"{name}.npy", x)
        begin = time.perf_counter()
        result = operation.python(self._client)
        first = (time.perf_counter() - begin) * 1e6
        outputs = [result] if isinstance(result, np.ndarray) else list(result)
        sizes = [sum(x.nbytes for x in each) for each in (operation.inputs.values(), outputs)]
        fits = max(sizes) < self._client.info().max_message_bytes - 4096
        times = [
            (
                self._time_sdk(operation),
                median_us(lambda: operation.python(self._client), self._seconds),
                self._time_shared(operation, outputs[0]) if operation.rpc == "Run" else math.nan,
                self._time_grpcio(operation) if fits else math.nan,
                self._time_cli(operation, len(outputs)),
            )
            for _ in range(rounds)
        ]
        return [
            sum(sizes) / 1e6,
            first,
            *map(min, zip(*times, strict=True)),
            operation.peer_ms * 1e3,
        ]

    def _time_sdk(self, operation: Operation) -> float:
        command = [str(self._programs / "phasor-bench"), "--json", "operation", operation.rpc]
        command += [f"{name}.npy" for name in operation.inputs]
        command += ["--program=program.json", f"--seconds={self._seconds}"]
        if "shape" in operation.message:
            command.append(f"--side={operation.message['shape'][0]}")
        return float(json.loads(subprocess.check_output(command, cwd=self._folder))[0]["value"])

    def _time_shared(self, operation: Operation, first_output: NDArray[Any]) -> float:
        def share(x: NDArray[Any]) -> NDArray[Any]:
            shared = self._client.shared(x.shape, x.dtype)
            shared[...] = x
            return shared

        program = phasor.Program.from_json(json.dumps(operation.message))
        inputs, out = {name: share(x) for name, x in operation.inputs.items()}, share(first_output)
        return median_us(lambda: self._client.run(program, (), inputs, out=out), self._seconds)

    def _time_grpcio(self, operation: Operation) -> float:
        request = self.messages[f"phasor.v1.{operation.rpc}Request"]
        field = request.DESCRIPTOR.fields[-1].name
        message = json_format.ParseDict(operation.message, getattr(request(), field))
        streams = operation.rpc == "Multislice"
        rpc = (self._channel.unary_stream if streams else self._channel.unary_unary)(
            f"/phasor.v1.Compute/{operation.rpc}",
            request.SerializeToString,
            self.messages[f"phasor.v1.{'MultisliceResponse' if streams else 'Result'}"].FromString,
        )

        def call() -> list[bytes]:
            inputs = [
                {"name": name, "dtype": x.dtype.name.upper(), "shape": x.shape, "data": x.tobytes()}
                for name, x in operation.inputs.items()
            ]
            reply = rpc(request(inputs=inputs, **{field: message}))
            if streams:
                return [part.chunk.data for part in reply]
            return [output.data for output in reply.outputs]

        return median_us(call, self._seconds)

    def _time_cli(self, operation: Operation, outputs: int) -> float:
        command = [str(self._programs / "phasor"), *operation.command.split()]
        command += [f"--output=result{index}.npy" for index in range(outputs)]
        return median_us(lambda: subprocess.check_call(command, cwd=self._folder), self._seconds)


def chosen_calls(options: argparse.Namespace, call_type: Any) -> Iterator[tuple[str, Operation]]:
    if options.cases is None:
        named = ((f"{o.rpc} {side}x{side}", o) for side in options.sides for o in operations(side))
        return (each for each in named if re.search(options.filter, each[0]))
    cases = [
        c for c in json.loads(options.cases.read_text()) if re.search(options.filter, c["name"])
    ]
    return ((case["name"], swept(case, call_type)) for case in cases)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--sides", type=int, nargs="+", default=[32, 2048], help="powers of two")
    parser.add_argument("--cases", type=Path, help="JSON from bench/sweep, to time instead")
    parser.add_argument("--filter", default="", help="a regular expression for the calls' names")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=1, help="for each round of each figure")
    options = parser.parse_args()

    print("".join(f"{column:>10}" for column in Interfaces.COLUMNS) + "  (times in microseconds)")
    with tempfile.TemporaryDirectory() as folder:
        interfaces = Interfaces(options.programs.resolve(), Path(folder), options.seconds)
        for name, operation in chosen_calls(options, interfaces.messages["phasor.v1.Call"]):
            megabytes, *times = interfaces.measure(operation, options.rounds)
            cells = "".join(f"{each:10.0f}" for each in times)
            print(f"{megabytes:10.2f}{cells}  {name}", flush=True)


if __name__ == "__main__":
    main()
