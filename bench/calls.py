"""The calls that interfaces.py times, as each interface spells them."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import phasor
from google.protobuf import json_format, text_format
from numpy.typing import NDArray

POWER = {
    "steps": [
        {"name": "f", "inputs": ["x"], "fft": {"axes": [0, 1]}},
        {"evaluate": {"formula": "abs(f)**2"}},
    ]
}


@dataclass(frozen=True)
class Operation:
    """Programs find input NAME in NAME.npy, and the message of a Run in program.json."""

    rpc: str
    message: dict[str, Any]
    inputs: dict[str, NDArray[Any]]
    python: Callable[[phasor.Client], Any]
    command: str  # Without its outputs.
    peer_ms: float = math.nan  # Of the fastest library that the caller could use instead.


def program_run(message: dict[str, Any], inputs: dict[str, NDArray[Any]]) -> Operation:
    program = phasor.Program.from_json(json.dumps(message))
    command = "run program.json " + " ".join(f"{name}={name}.npy" for name in inputs)
    return Operation("Run", message, inputs, lambda c: c.run(program, (), inputs), command)


def swept(case: dict[str, Any], call_type: Any) -> Operation:
    """A case from bench/sweep's JSON as a program, the one form that every interface reads."""
    uniform = np.random.default_rng(1).uniform  # Integers come out as 0 or 1.
    inputs = {x["name"]: uniform(0, 2, x["shape"]).astype(x["dtype"]) for x in case["inputs"]}
    call = json_format.MessageToDict(text_format.Parse(case["call"], call_type()))
    step = call | {"namedInputs": {name: name for name in inputs}}
    peer_ms = min((ms for ms, _ in case.get("peers", [])), default=math.nan)
    return replace(program_run(call.get("program", {"steps": [step]}), inputs), peer_ms=peer_ms)


def operations(side: int) -> Iterator[Operation]:
    """Each operation, on about as much data as a complex64 square of this side."""
    x = np.random.default_rng(1).random((side, 2 * side), np.float32).view(np.complex64)
    a, b = x.real.copy(), x.imag.copy()
    stack, matrices = np.stack([a, b]), x.reshape(-1, 2, 2)
    optics: dict[str, Any] = {"sampling": [1], "wavelength": 0.5, "distance": 4}
    flags = "--sampling 1,1 --wavelength 0.5 --distance 4"
    beam: dict[str, Any] = {"sampling": [1], "wavelength": 0.5, "sigma": 1, "thickness": [4]}

    yield Operation(
        "Fft", {"axes": [0, 1]}, {"input": x}, lambda c: c.fft2(x), "fft input.npy --axes 0,1"
    )
    yield Operation(
        "RealPairFft",
        {},
        {"a": a, "b": b},
        lambda c: c.real_pair_fft(a, b),
        "pair a.npy b.npy",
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
    yield program_run(POWER, {"x": x})
