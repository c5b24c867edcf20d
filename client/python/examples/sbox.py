"""Measures how far the AES S-box is from linear, in one call that returns two numbers."""

import numpy as np
import phasor


def aes_sbox() -> list[int]:
    """Inversion in GF(256), and then an affine map."""
    powers = [1]  # Of the generator x + 1.
    for _ in range(254):
        p = powers[-1]
        powers.append(p ^ (p << 1) ^ (0x11B if p & 0x80 else 0))
    inverses = [0] + [powers[-powers.index(x)] for x in range(1, 256)]
    spread = [x ^ (x << 1) ^ (x << 2) ^ (x << 3) ^ (x << 4) for x in inverses]
    return [(x ^ (x >> 8) ^ 0x63) & 0xFF for x in spread]


def main() -> None:
    sbox = aes_sbox()
    # One row for each sum of output bits, and one column for each input.
    components = np.array([[(m & y).bit_count() % 2 for y in sbox] for m in range(1, 256)], "uint8")

    program = phasor.Program()
    walsh = program.chrestenson(components, radix=2, phase=True, exact=True)
    linearity = program.max(program.evaluate("abs(w)", w=walsh))
    # The spectrum of the squared spectrum is 256 times the autocorrelation.
    correlation = program.chrestenson(program.evaluate("w * w", w=walsh), radix=2, exact=True)
    indicator = program.max(program.evaluate("abs(c)", c=program.slice(correlation, 1, axis=1)))

    peak, correlation_peak = phasor.connect().run(program, [linearity, indicator])
    print(f"nonlinearity {128 - peak // 2}, absolute indicator {correlation_peak // 256}")


if __name__ == "__main__":
    main()
