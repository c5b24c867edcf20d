"""Formulas and 2x2 matrices."""

from collections.abc import Mapping
from typing import Any, Literal, cast, overload

from numpy.typing import DTypeLike

from phasor import _core
from phasor._operations.base import Many, One, Operand, Options, Target, given


class Algebra(Target[One, Many]):
    def evaluate(
        self,
        formula: str,
        variables: Mapping[str, Operand] | None = None,
        /,
        *,
        dtype: DTypeLike | None = None,
        **keywords: Any,
    ) -> One:
        """Computes a formula in NumPy's spelling, such as `evaluate("exp(1j*k*r)/r", k=2.0, r=r)`.

        Python's numbers are weakly typed, as in NumPy. A variable that is called `dtype`, `out`,
        `progress` or `timeout` goes in the mapping `variables`.
        """
        options: Any = {
            name: keywords.pop(name) for name in Options.__optional_keys__ & set(keywords)
        }
        named = {**(variables or {}), **keywords}
        scalars = {name: x for name, x in named.items() if type(x) in (int, float, complex)}
        arrays = [(name, x) for name, x in named.items() if name not in scalars]
        return self._one(
            _core.evaluate(formula=formula, scalars=scalars, dtype=dtype), arrays, options
        )

    @overload
    def matrix2(self, operation: Literal["inverse"], a: Operand, **keywords: Any) -> Many: ...
    @overload
    def matrix2(
        self,
        operation: Literal["product", "sandwich", "apply", "determinant", "trace", "chain"],
        a: Operand,
        b: Operand | None = None,
        c: Operand | None = None,
        **keywords: Any,
    ) -> One: ...
    def matrix2(
        self,
        operation: str,
        a: Operand,
        b: Operand | None = None,
        c: Operand | None = None,
        *,
        adjoint_a: bool = False,
        adjoint_b: bool = False,
        axis: int | None = None,
        dtype: DTypeLike | None = None,
        **options: Any,
    ) -> One | Many:
        """Algebra on arrays [..., 2, 2], with broadcasting.

        Args:
            operation: One of
                "product": a b.
                "sandwich": a b c^H, where `c` is `a` by default.
                "apply": a times the vectors b [..., 2].
                "determinant" and "trace".
                "inverse": the inverses, and where they are NaN, `singular`.
                "chain": a[0] a[1] ... along `axis`, by default the one before the matrices.
            adjoint_a, adjoint_b: Takes the conjugate transpose of that operand first.
        """
        native = _core.matrix2(
            operation=operation, adjoint_a=adjoint_a, adjoint_b=adjoint_b, axis=axis, dtype=dtype
        )
        apply = self._many if operation == "inverse" else self._one
        return apply(native, given(a=a, b=b, c=c), cast(Options, options))
