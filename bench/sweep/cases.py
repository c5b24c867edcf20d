"""Seeded cases that nobody tuned for, each with the NumPy spelling that its peers run."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Case:
    name: str
    call: str  # A phasor.v1.Call without its inputs, as a text proto.
    inputs: dict[str, tuple[str, Shape]]  # Each one's dtype and shape.
    peer: Callable[..., Any]  # Takes a module like NumPy, and then the inputs.


def step(operation: str, name: str = "y", source: str = "x") -> str:
    return f"steps {{ name: '{name}' inputs: '{source}' {operation} }} "


def fft(name: str, dtype: str, shape: Shape, axes: Shape) -> Case:
    flags = {"fftn": "", "ifftn": "inverse: true", "rfftn": "real: true"}
    options = flags.get(name, "real: true inverse: true")
    return Case(
        f"{name} {dtype} {shape} over {axes}",
        f"fft {{ axes: {list(axes)} {options} }}",
        {"input": (dtype, shape)},
        lambda xp, x: getattr(xp.fft, name)(x, None, axes),
    )


class Sweep:
    """Draws cases of about `size` elements. Random FFT lengths reach about `longest`."""

    def __init__(self, seed: int, size: int, longest: int | None = None) -> None:
        self.random = random.Random(seed)
        self.size = size
        self.longest = longest or size // 16

    def cases(self) -> Iterator[Case]:
        for group in (
            self.ffts,
            self.spectra,
            self.formulas,
            self.moves,
            self.reductions,
            self.waves,
            self.lengths,
            self.optics,
        ):
            yield from group()

    def smooth(self, low: int, high: int) -> int:
        """A length of the parity of `low`, with no prime factor above 7, and no power of two."""
        return self.random.choice(
            [n for n in range(low, high, 2) if 210**12 % n == 0 and n & n - 1]
        )

    def prime(self, low: int, high: int) -> int:
        return self.random.choice([n for n in range(low, high) if all(n % d for d in range(2, n))])

    def filled(self, *shape: int) -> Shape:
        """The shape, with its 0 replaced by whatever brings it to about `size` elements."""
        rest = max(1, self.size // math.prod(n for n in shape if n))
        return tuple(n or rest for n in shape)

    def ffts(self) -> Iterator[Case]:
        smooth, prime, filled = self.smooth, self.prime, self.filled
        yield fft("fftn", "complex64", (smooth(100, 1000),), (0,))
        for power in range(10, 24, 2):
            yield fft("fftn", "complex64", (1 << power,), (0,))
        yield fft("fftn", "complex64", filled(0, smooth(6, 30)), (1,))
        yield fft("ifftn", "complex64", filled(0, smooth(1000, 4000)), (1,))
        yield fft("fftn", "complex128", filled(0, prime(100, 2000)), (1,))
        yield fft("ifftn", "complex64", filled(0, prime(100, 2000)), (1,))
        yield fft("ifftn", "complex64", filled(0, 1 << 18), (1,))
        yield fft("fftn", "complex64", filled(smooth(200, 2000), 0), (0,))
        yield fft("fftn", "complex64", filled(0, smooth(200, 2000), 3), (1,))
        yield fft("fftn", "complex64", filled(0, prime(40, 400), smooth(50, 200)), (1,))
        yield fft("ifftn", "complex128", filled(0, smooth(300, 900), smooth(300, 900)), (1, 2))
        yield fft("ifftn", "complex64", filled(0, 64, smooth(50, 150), 96), (1, 2, 3))
        yield fft("rfftn", "float32", filled(0, 1024), (1,))
        yield fft("rfftn", "float32", filled(0, 1 << 16), (1,))
        yield fft("rfftn", "float32", filled(0, prime(500, 1500)), (1,))
        yield fft("rfftn", "float64", filled(0, smooth(1000, 4000)), (1,))
        yield fft("rfftn", "float32", filled(0, smooth(500, 1500), smooth(500, 1500)), (1, 2))
        yield fft("irfftn", "complex64", filled(0, smooth(500, 2000) + 1), (1,))
        yield fft("irfftn", "complex64", filled(0, 512, 257), (1, 2))
        shape = filled(0, smooth(200, 800), smooth(200, 800))
        yield Case(
            f"real pair float64 {shape}",
            "real_pair_fft { axes: [1, 2] }",
            {"a": ("float64", shape), "b": ("float64", shape)},
            lambda xp, a, b: (xp.fft.fft2(a), xp.fft.fft2(b)),
        )
        yield Case(
            f"convolution complex64 {shape}",
            "program { "
            + step("fft { axes: [1, 2] }", "s")
            + "steps { name: 'p' evaluate { formula: 's * h' } } "
            + step("fft { axes: [1, 2] inverse: true }", source="p")
            + "}",
            {"x": ("complex64", shape), "h": ("complex64", shape[1:])},
            lambda xp, x, h: xp.fft.ifft2(xp.fft.fft2(x) * h),
        )

    def lengths(self) -> Iterator[Case]:
        """FFTs along either axis, of any length from 20 up."""
        for _ in range(40):
            length = round(20 * (self.longest / 20) ** self.random.random())
            if self.random.random() < 0.4:
                length = self.smooth(length, length * 3 // 2)
            name = self.random.choice(["fftn", "ifftn", "rfftn", "irfftn"])
            bits = self.random.choice([32, 32, 32, 64])
            dtype = f"float{bits}" if name == "rfftn" else f"complex{2 * bits}"
            axis = self.random.randrange(2)
            shape = [self.size * 32 // bits // length]
            shape.insert(axis, length // 2 + 1 if name == "irfftn" else length)
            yield fft(name, dtype, tuple(shape), (axis,))

    def spectra(self) -> Iterator[Case]:
        def spectrum(radices: list[int], dtype: str = "complex64", options: str = "") -> Case:
            axes = tuple(range(1, len(radices) + 1))
            shape = self.filled(0, math.prod(radices))

            def peer(xp: Any, x: Any) -> Any:
                result = xp.fft.fftn(x.reshape(-1, *radices), None, axes)
                return (
                    xp.moveaxis(result, axes, axes[::-1]) if "PALEY" in options else result
                ).reshape(shape)

            same = len(set(radices)) == 1
            digits = f"{radices[0]}^{len(radices)}" if same else tuple(radices)
            given = f"radix: {radices[0]}" if same else f"radices: {radices}"
            return Case(
                f"chrestenson {dtype} {shape[0]} x {digits} {options}".strip(),
                f"chrestenson {{ {given} {options} }}",
                {"input": (dtype, shape)},
                peer,
            )

        def filling(radix: int) -> list[int]:
            return [radix] * int(math.log(self.size, radix))

        for radix in (6, 11, 13, 241):
            yield spectrum(filling(radix))
        yield spectrum([3] * 4)
        yield spectrum(filling(3), "complex128")
        yield spectrum([self.random.choice([2, 3, 5, 7, 11]) for _ in range(7)])
        yield spectrum(filling(5), options="order: PALEY")
        yield spectrum([2] * 12, "int32", "exact: true")
        yield spectrum([3] * 9, "uint8", "exact: true phase: true")

    def formulas(self) -> Iterator[Case]:
        def formula(text: str, **inputs: tuple[str, Shape]) -> Case:
            def peer(xp: Any, *arrays: Any) -> Any:
                # The text is one of ours, below.
                return eval(text, vars(xp).copy(), dict(zip(inputs, arrays, strict=True)))

            described = ", ".join(f"{dtype} {shape}" for dtype, shape in inputs.values())
            return Case(f"{text} {described}", f"evaluate {{ formula: '{text}' }}", inputs, peer)

        line = (self.size + self.random.randrange(1000),)
        rows, columns = self.filled(0, self.prime(500, 5000))
        yield formula("a * b + 1", a=("complex64", (1000,)), b=("complex64", (1000,)))
        yield formula("a + b", a=("float32", line), b=("float32", line))
        yield formula("a == b", a=("uint8", line), b=("uint8", line))
        yield formula("a * b", a=("complex64", (rows, 1)), b=("complex64", (columns,)))
        yield formula("a / b", a=("complex128", self.filled(0, 3)), b=("complex128", (3,)))
        yield formula("exp(1j * r) / r", r=("float64", line))
        yield formula("where(abs(z) < 1, z**2, conj(z))", z=("complex64", line))
        yield formula("log(z)", z=("complex128", line))
        yield formula("a ** b", a=("complex64", line), b=("complex64", line))
        matrices = ("complex128", self.filled(0, 2, 2))
        yield Case(
            f"2x2 product complex128 {matrices[1]}",
            "matrix2 { operation: PRODUCT }",
            {"a": matrices, "b": matrices},
            lambda xp, a, b: a[..., :1] * b[:, :1] + a[..., 1:] * b[:, 1:],
        )

    def on_one(self, operation: str, dtype: str, shape: Shape, peer: Callable[..., Any]) -> Case:
        name = " ".join(operation.translate(str.maketrans("", "", "{}[]:")).split())
        call = f"program {{ {step(operation)} }}"
        return Case(f"{name} {dtype} {shape}", call, {"x": (dtype, shape)}, peer)

    def moves(self) -> Iterator[Case]:
        for dtype, columns in (("float32", self.prime(2000, 5000)), ("complex64", 3)):
            shape = self.filled(0, columns)
            yield self.on_one("transpose {}", dtype, shape, lambda xp, x: x.T.reshape(-1))
        shape = self.filled(0, self.prime(2000, 5000))
        yield self.on_one("shift {}", "complex64", shape, lambda xp, x: xp.fft.fftshift(x))

    def reductions(self) -> Iterator[Case]:
        def reduce(kind: str, dtype: str, shape: Shape, axis: int) -> Case:
            name = {"MAX": "amax", "MIN": "amin"}.get(kind, kind.lower())
            operation = f"reduce {{ kind: {kind} axes: {axis} }}"
            return self.on_one(operation, dtype, shape, lambda xp, x: getattr(xp, name)(x, axis))

        line, filled = (self.size * 4,), self.filled
        yield reduce("SUM", "float32", line, 0)
        yield reduce("SUM", "complex64", filled(0, 5), 1)
        yield reduce("SUM", "complex64", filled(0, 5), 0)
        yield reduce("MEAN", "float64", filled(0, self.prime(100, 300)), 1)
        yield reduce("SUM", "float32", filled(0, self.prime(2000, 5000)), 0)
        yield reduce("MAX", "float32", line, 0)
        yield reduce("MIN", "float32", filled(0, self.prime(20, 60), self.prime(100, 300)), 1)
        yield reduce("ARGMAX", "float32", filled(0, self.prime(2000, 5000)), 1)
        yield Case(
            f"sum of abs(x)**2 complex64 {line}",
            "program { steps { name: 'p' evaluate { formula: 'abs(x)**2' } } "
            + step("reduce { kind: SUM }", source="p")
            + "}",
            {"x": ("complex64", line)},
            lambda xp, x: xp.sum(xp.abs(x) ** 2),
        )
        for shape in (line, filled(0, self.prime(500, 2000))):
            yield self.on_one(
                "top_k { k: 10 }",
                "float32",
                shape,
                lambda xp, x: x.topk(10) if hasattr(x, "topk") else xp.argpartition(x, -10),
            )
        yield self.on_one(
            "histogram { bins: 100 low: -2 high: 2 }",
            "float32",
            line,
            lambda xp, x: (
                x.histc(100, -2, 2) if hasattr(x, "histc") else xp.histogram(x, 100, (-2, 2))
            ),
        )

    def waves(self) -> Iterator[Case]:
        def loop(xp: Any, transmission: Any, wave: Any, propagator: Any) -> Any:
            for layer in transmission:
                wave = xp.fft.ifft2(xp.fft.fft2(wave * layer) * propagator, norm="forward")
            return wave

        sides = [self.smooth(low, 2 * low) for low in (150, 300, 700)]
        grids = [("complex64", side, side) for side in (234, *sides)]
        grids += [("complex128", sides[1], sides[0]), ("complex64", self.prime(200, 400), 256)]
        for dtype, *grid in grids:
            shape = self.filled(0, *grid)
            yield Case(
                f"multislice {dtype} {shape}, 16 slices",
                "multislice {}",
                {
                    "transmission": (dtype, (16, *grid)),
                    "wave": (dtype, shape),
                    "propagator": (dtype, tuple(grid)),
                },
                loop,
            )

    def optics(self) -> Iterator[Case]:
        optics = "optics { sampling: 1 wavelength: 0.5 distance: 4 }"
        for dtype, rows in (
            ("complex64", self.prime(200, 900)),
            ("complex128", self.smooth(200, 900)),
        ):
            shape = self.filled(0, rows, self.smooth(200, 900))
            yield Case(
                f"periodic propagate {dtype} {shape}",
                f"propagate {{ {optics} periodic: true }}",
                {"input": (dtype, shape)},
                # One field stands in for a transfer function that the peer has ready.
                lambda xp, x: xp.fft.ifft2(xp.fft.fft2(x) * x[0], norm="forward"),
            )
        rows, columns = self.filled(0, self.prime(500, 5000))
        yield Case(
            f"propagator {rows} x {columns}",
            "generate_propagator { optics { wavelength: 0.5 distance: 4 } }",
            {"k0": ("float32", (rows,)), "k1": ("float32", (columns,))},
            lambda xp, k0, k1: (
                xp.exp(-2j * math.pi * k0 * k0)[:, None] * xp.exp(-2j * math.pi * k1 * k1)
            ),
        )
