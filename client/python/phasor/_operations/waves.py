"""Wave propagation. Pairs are (rows, columns), and all lengths share one unit."""

from typing import Any, Literal, Unpack

from numpy.typing import DTypeLike

from phasor import _core
from phasor._operations.base import (
    Floats,
    Ints,
    Many,
    One,
    Operand,
    Options,
    Target,
    given,
    is_sequence,
    not_empty,
)


class Optics(Options, total=False):
    """How a wave crosses free space. See `propagate`."""

    wavelength: float
    energy: float
    kind: Literal["fresnel", "angular-spectrum"]
    index: float
    tilt_mrad: Floats
    antialias: bool
    band_limit: bool
    dtype: DTypeLike | None


_OPTICS = Optics.__optional_keys__ - Options.__optional_keys__


def _take_optics(keywords: Any, sampling: Floats, distance: Floats) -> dict[str, Any]:
    """Removes the optics from `keywords`, which leaves the call's options."""
    fields = {name: keywords.pop(name, None) for name in _OPTICS}
    return fields | {
        "sampling": sampling,
        "distances" if is_sequence(distance) else "distance": distance,
    }


class Waves(Target[One, Many]):
    def propagate(
        self,
        field: Operand,
        *,
        sampling: Floats,
        distance: Floats,
        periodic: bool = False,
        pad: Ints | None = None,
        **optics: Unpack[Optics],
    ) -> One:
        """Carries fields [..., rows, columns] through free space, from which no light comes back.

        Args:
            sampling: The size of a pixel: a pair, or one value for both axes.
            distance: A sequence adds a leading axis to the result.
            wavelength: In vacuum.
            energy: Instead, an electron's energy in eV. Lengths are then in angstrom.
            kind: "fresnel" (the default) or "angular-spectrum".
            index: The refractive index.
            tilt_mrad: A pair of angles.
            antialias: Applies a soft aperture at 2/3 of the Nyquist frequency.
            band_limit: Applies Matsushima's limit.
            periodic: Light that leaves one side enters the other.
            pad: Periodic on a grid of this shape, and cropped back.
        """
        fields = _take_optics(optics, sampling, distance)
        return self._one(
            _core.propagate(periodic=periodic, pad=pad, **fields), [("", field)], optics
        )

    def propagator(
        self,
        shape: Ints | None = None,
        *,
        sampling: Floats = (),
        distance: Floats,
        k0: Operand | None = None,
        k1: Operand | None = None,
        **optics: Unpack[Optics],
    ) -> One:
        """The transfer function for the optics of `propagate`, in unshifted FFT order.

        The frequency vectors `k0` and `k1` may take the place of `shape` and `sampling`.
        """
        fields = _take_optics(optics, sampling, distance)
        return self._one(_core.propagator(shape=shape, **fields), given(k0=k0, k1=k1), optics)

    def multislice(
        self,
        potential: Operand | None = None,
        *,
        sampling: Floats = (),
        thickness: Floats = (),
        energy: float | None = None,
        wavelength: float | None = None,
        sigma: float | None = None,
        transmission: Operand | None = None,
        wave: Operand | None = None,
        positions: Operand | None = None,
        detectors: Operand | None = None,
        propagator: Operand | None = None,
        slices: Ints | None = None,
        tilt_mrad: Floats | None = None,
        antialias: bool = True,
        waves: bool = False,
        depths: Ints | None = None,
        pattern_shape: Ints | None = None,
        dtype: DTypeLike | None = None,
        **options: Unpack[Options],
    ) -> Many:
        """wave <- IFFT(P FFT(t wave)) through a stack of slices, on a periodic grid.

        Args:
            potential: [configuration?, slice, rows, columns], with t = exp(i sigma potential).
            transmission: t itself, instead.
            thickness: One for all slices, or one for each.
            energy: In eV, in place of `wavelength` and `sigma`. Lengths are then in angstrom.
            wave: [batch?, rows, columns]. A plane wave by default; with `positions`, the probe.
            positions: [position, 2].
            detectors: [detector, rows, columns]: weights in unshifted FFT order.
            propagator: [slice?, rows, columns], in place of the Fresnel propagator.
            slices: The slices to cross, in order; each once by default.
            waves: Returns the waves even beside other outputs.
            depths: Rising counts of slices crossed, in place of the exit wave.
            pattern_shape: Asks for centred diffraction patterns, cropped to this.

        Returns:
            Those of `waves`, `intensities` and `patterns` that were asked for; `waves` if none was.
        """
        operation = _core.multislice(
            sampling=sampling,
            thickness=thickness,
            energy=energy,
            wavelength=wavelength,
            sigma=sigma,
            slices=not_empty(slices, "slices"),
            tilt_mrad=tilt_mrad,
            no_antialias=not antialias,
            waves=waves,
            depths=depths,
            pattern_shape=pattern_shape,
            dtype=dtype,
        )
        operands = given(
            potential=potential,
            transmission=transmission,
            wave=wave,
            positions=positions,
            detectors=detectors,
            propagator=propagator,
        )
        return self._many(operation, operands, options)
