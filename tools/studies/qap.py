"""Runs study-qap on a folder of QAPLIB files, beside SciPy with the same CPU time."""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import quadratic_assignment

from benchmark.tables import heading, line

from ._data import DataError, number, records

BUILD = Path(os.environ.get("GLCNET", Path(__file__).parents[2] / "build" / "glcnet")).parent
Outcome = tuple[str, float, float]
"""A method, its objective and its CPU seconds."""


def run_program(file: Path, seed: int, *flags: str) -> tuple[dict[str, float], float]:
    command = [str(BUILD / "study-qap"), str(file), "--json", f"--seed={seed}", *flags]
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        raise DataError(done.stderr.strip())
    return json.loads(done.stdout), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def run_scipy(file: Path, size: int, seed: int, seconds: float) -> Iterator[Outcome]:
    """FAQ may finish the run that it has begun, and the time of 2-opt comes on top."""
    a, b = np.array(file.read_text().split()[-2 * size**2 :], float).reshape(2, size, size)
    rng, start = np.random.default_rng(seed), time.process_time()
    best = quadratic_assignment(a, b, options={"rng": rng})
    yield "SciPy: FAQ, once", best.fun, time.process_time() - start
    while time.process_time() - start < seconds:
        another = quadratic_assignment(a, b, options={"rng": rng, "P0": "randomized"})
        best = another if another.fun < best.fun else best
    yield "SciPy: FAQ, restarted", best.fun, time.process_time() - start
    guess = np.column_stack([np.arange(size), best.col_ind])
    best = quadratic_assignment(a, b, "2opt", {"rng": rng, "partial_guess": guess})
    yield "SciPy: FAQ, restarted, then 2-opt", best.fun, time.process_time() - start


def run_all(file: Path, size: int, seed: int, effort: float) -> Iterator[Outcome]:
    for network, name in ("off", "No network"), ("on", "GCN"):
        answer, seconds = run_program(file, seed, f"--network={network}", f"--effort={effort}")
        yield f"{name}: one linear assignment", answer["first_objective"], np.nan
        yield f"{name}: refined", answer["objective"], seconds
    yield from run_scipy(file, size, seed, seconds)


def study(folder: Path, seeds: int, effort: float) -> None:
    found: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for place, cells in records(folder / "reference.csv", ["name", "n", "best_known"]):
        file, size = folder / f"{cells['name']}.dat", int(number(place, cells, "n", above=0))
        known = number(place, cells, "best_known")
        for seed in range(1, seeds + 1):
            for method, objective, seconds in run_all(file, size, seed, effort):
                found[method].append((100 * (objective - known) / (abs(known) or 1), seconds))
    if not found:
        raise DataError(f"{folder / 'reference.csv'} lists no instance")
    print(heading(["Method", "Mean gap, %", "Median", "Worst", "At the best known", "CPU seconds"]))
    for method, runs in found.items():
        gaps, times = np.reshape(runs, (-1, seeds, 2)).T
        spread = f" ± {gaps.mean(1).std(ddof=1):.2f}" if seeds > 1 else ""
        figures = [f"{gaps.mean():.2f}{spread}", f"{np.median(gaps):.2f}", f"{gaps.max():.1f}"]
        taken = "" if np.isnan(times).any() else f"{times.mean():.3f}, at most {times.max():.2f}"
        print(line([method, *figures, f"{(gaps <= 0).mean():.0%}", taken]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/study qap", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds NAME.dat and reference.csv")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--effort", type=float, default=1, help="as for study-qap")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    try:
        study(options.folder, options.seeds, options.effort)
    except DataError as failure:
        print(f"{parser.prog}: {failure}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
