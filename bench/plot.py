"""Draws docs/images/speed.png from the table of kernels in docs/performance.md."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    page = (DOCS / "performance.md").read_text("utf-8")
    table = page[page.index("## Kernels") : page.index("## Cases that nobody tuned for")]
    rows = re.findall(r"^\| (.+?) \|.*\| ([\d.]+)× \| [^|]*\|$", table, re.MULTILINE)[::-1]
    figure, axes = plt.subplots(figsize=(8, 0.24 * len(rows) + 0.8), layout="constrained")
    names = [name.replace("`", "") for name, _ in rows]
    bars = axes.barh(names, [float(speedup) for _, speedup in rows], color="#3b6ea5")
    axes.bar_label(bars, fmt="%.2f×", padding=3, fontsize=8)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Speed, as a multiple of the fastest peer's")
    axes.tick_params(labelsize=8)
    axes.margins(x=0.08, y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "images/speed.png", dpi=110)


if __name__ == "__main__":
    main()
