"""Draws docs/speed.svg from the tables of docs/benchmarks.md, so that the two agree."""

from __future__ import annotations

import re
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

DOCS = Path(__file__).parents[2] / "docs"
INK, BLUE, ORANGE = "#222222", "#2a6fb0", "#d9822b"


def column(section: str, name: str) -> dict[str, float]:
    """A section's first table as {first cell: ratio}, less the rows that only vary another."""
    text = (DOCS / "benchmarks.md").read_text().split(f"### {section}\n")[1]
    table = re.findall(r"(?:^\|.*\n)+", text, re.M)[0]
    titles, _, *rows = ([cell.strip() for cell in row.split("|")] for row in table.splitlines())
    return {
        re.sub(r"[`*]", "", row[1]).strip(): float(re.sub(r"[^\d.]", "", row[titles.index(name)]))
        for row in rows
        if not row[1].startswith("The same")
    }


def main() -> None:
    sparse = column("Sparse families", "Ratio")
    dense = {f"dense {size}": ratio for size, ratio in column("Dense families", "HiGHS").items()}
    mpl.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "glcnet", "text.color": INK})
    figure = Figure(figsize=(7.5, 5), layout="constrained", facecolor="white")
    axes = figure.subplots()
    for ratios, colour in (sparse, BLUE), (dense, ORANGE):
        bars = axes.barh(list(ratios), [r - 1 for r in ratios.values()], left=1, color=colour)
        axes.bar_label(bars, [f"{r:g}x" for r in ratios.values()], padding=3)
    axes.set(xscale="log", xlim=(1, 2000), xlabel="Throughput over HiGHS's, on one core")
    axes.set_xticks([1, 10, 100, 1000], ["1x", "10x", "100x", "1000x"])
    axes.margins(y=0.01)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
