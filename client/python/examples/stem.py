"""Scans an electron probe over a model crystal, and plots its images to stem.png.

The crystal is a square lattice of heavy columns with light ones between, made of Gaussians.
Lengths are in angstrom.
"""

import matplotlib.pyplot as plt
import numpy as np
import phasor
from numpy.typing import NDArray

ENERGY = 200e3  # In eV.
WAVELENGTH = 0.02508
CELL = 4.0
SIZE = 128
SAMPLING = 3 * CELL / SIZE
SCAN = 24  # Positions along each edge of one cell.


def columns(offset: float) -> NDArray[np.float64]:
    """A lattice of atoms of unit height, the first at (offset, offset)."""
    distance = (np.arange(SIZE) * SAMPLING - offset + CELL / 2) % CELL - CELL / 2
    profile = np.exp(-((distance / 0.25) ** 2))
    return np.outer(profile, profile)


def main() -> None:
    potential = (500 * columns(0) + 250 * columns(CELL / 2)).astype(np.float32)  # In V angstrom.
    k = np.fft.fftfreq(SIZE, SAMPLING)
    mrad = 1e3 * WAVELENGTH * np.hypot(k[:, None], k)
    aperture = mrad < 22
    probe = np.fft.ifft2(aperture / np.sqrt(aperture.sum())).astype(np.complex64)
    detectors = {"Bright field": mrad < 11, "Annular dark field": (mrad > 45) & (mrad < 85)}

    scan = phasor.connect().multislice(
        potential[None],
        slices=[0] * 8,
        thickness=CELL,
        sampling=SAMPLING,
        energy=ENERGY,
        wave=probe,
        positions=np.indices((SCAN, SCAN)).reshape(2, -1).T * CELL / SCAN,
        detectors=list(detectors.values()),
        progress=lambda done: print(f"\r{done:4.0%}", end="", flush=True),
    )

    figure, axes = plt.subplots(1, 2, figsize=(9, 4), layout="constrained")
    for axis, title, signal in zip(axes, detectors, scan.intensities.T, strict=True):
        cells = np.tile(signal.reshape(SCAN, SCAN), (3, 3))
        image = axis.imshow(cells, cmap="gray", extent=(0, 3 * CELL, 3 * CELL, 0))
        axis.set(title=title, xlabel="Å")
        figure.colorbar(image, label="Share of the beam")
    figure.savefig("stem.png")
    print("\rWrote stem.png")


if __name__ == "__main__":
    main()
