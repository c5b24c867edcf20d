"""Several operations as one call."""

from typing import Self

from numpy.typing import ArrayLike

from phasor import _core
from phasor._arrays import to_native
from phasor._core import Value
from phasor._operations import Operations
from phasor._operations.base import Operands, Options


class Program(Operations[Value, Value]):
    """Steps that `Client.run` sends as one call, and that the worker fuses where it can.

    Each operation adds a step and returns a Value, which later steps take in place of an array.
    A Value is its step's first output; `value["indices"]` is another. NumPy arrays are copied in.
    Shapes are checked when the program is run.
    """

    def __init__(self) -> None:
        self._native = _core.Program()

    @classmethod
    def from_json(cls, json: str) -> Self:
        """Reads a phasor.v1.Program in protobuf's JSON form."""
        program = cls()
        program._native = _core.Program.from_json(json)
        return program

    def input(self, name: str) -> Value:
        """Refers to an array that `Client.run` will be given by name, or to a step from JSON."""
        return self._native.named(name)

    def constant(self, array: ArrayLike) -> Value:
        """Adds an array that several steps use, so that it is sent once."""
        return self._native.constant(to_native(array))

    def _apply(
        self, operation: _core.Operation, operands: Operands, options: Options, many: bool
    ) -> Value:
        if options:
            raise TypeError(f"a step of a program does not take {', '.join(options)}")
        return self._native.apply(
            operation, [(name, x if isinstance(x, Value) else to_native(x)) for name, x in operands]
        )
