"""What the families of operations share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Generic, Literal, TypeAlias, TypedDict, TypeVar

from numpy.typing import ArrayLike

from phasor import _core
from phasor._arrays import Array
from phasor._errors import InvalidArgumentError

One = TypeVar("One")
Many = TypeVar("Many")

Operand: TypeAlias = ArrayLike | _core.Value
# With the operation's name for each, or "" to take them in its order.
Operands: TypeAlias = Sequence[tuple[str, Operand]]
Ints: TypeAlias = int | Sequence[int]
Floats: TypeAlias = float | Sequence[float] | Array
Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None


class Options(TypedDict, total=False):
    """The keywords that every call takes."""

    timeout: float | None
    progress: Callable[[float], object] | None
    out: Array | None


def is_sequence(value: object) -> bool:
    return isinstance(value, Sequence) or getattr(value, "ndim", 0) > 0


def not_empty(items: Ints | None, what: str = "axes") -> Ints | None:
    """Refuses (), which to NumPy means none but to the worker means the default."""
    if is_sequence(items) and len(items) == 0:  # type: ignore[arg-type]
        raise InvalidArgumentError(f"the list of {what} is empty; name at least one, or pass None")
    return items


def given(**operands: Operand | None) -> Operands:
    return [(name, operand) for name, operand in operands.items() if operand is not None]


class Target(ABC, Generic[One, Many]):
    """Something that operations can be applied with."""

    @abstractmethod
    def _apply(
        self, operation: _core.Operation, operands: Operands, options: Options, many: bool
    ) -> Any: ...

    def _one(self, operation: _core.Operation, operands: Operands, options: Options) -> One:
        result: One = self._apply(operation, operands, options, False)
        return result

    def _many(self, operation: _core.Operation, operands: Operands, options: Options) -> Many:
        result: Many = self._apply(operation, operands, options, True)
        return result
