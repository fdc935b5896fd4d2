"""The time of every command and every call of the package, on inputs of four extreme shapes."""

from __future__ import annotations

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np

import glcnet

from .growth import GLCNET, stock_plan
from .machine import RAM_DISK, all_cores, pinned
from .tables import duration, heading, line

# In an order in which each finds the files that it needs.
COMMANDS = {
    "generate perturb": "generate perturb model.lp --count {count} -o perturbed.h5",
    "info": "info {first}",
    "convert": "convert {inputs} -o converted.h5",
    "solve": "solve {inputs} -o results.h5",
    "check": "check results.h5 {inputs}",
    "convert to CSV": "convert results.h5 -o results.csv --keep-x 0:4 --keep-y none",
    "report": "report results.h5 -o report.html",
    "train --steps 20": "train {inputs} -o network.h5 --steps 20 --rounds 12",
    "predict": "predict {inputs} --model network.h5 -o guesses.h5",
}


def command(folder: Path, words: str) -> None:
    subprocess.run(f"'{GLCNET}' {words}", shell=True, cwd=folder, capture_output=True, check=True)


def one_tiny(folder: Path) -> int:
    (folder / "model.lp").write_text(stock_plan(4))
    (folder / "input.lp").write_text(stock_plan(4))
    return 1


def million_tiny(folder: Path) -> int:
    (folder / "model.lp").write_text(stock_plan(2))
    command(folder, "generate perturb model.lp --count 1000000 -o input.h5")
    return 1_000_000


def few_huge(folder: Path) -> int:
    (folder / "model.lp").write_text(stock_plan(50_000))
    command(folder, "generate transport 500x500 --count 4 -o input.h5")
    return 4


def many_files(folder: Path) -> int:
    (folder / "model.lp").write_text(stock_plan(4))
    random = np.random.default_rng(0)
    for k in range(2000):
        with h5py.File(folder / f"input{k}.h5", "w") as file:
            file["A"] = random.uniform(0, 1, (5, 8))
            file["c"], file["row_upper"] = -random.uniform(1, 2, (3, 8)), np.ones(5)
    return 2000


WORKLOADS: dict[str, Callable[[Path], int]] = {
    "one-tiny": one_tiny,
    "million-tiny": million_tiny,
    "few-huge": few_huge,
    "many-files": many_files,
}


def seconds_of(work: Callable[[], object]) -> float:
    """The median of as many runs as fit in half a second."""
    seconds: list[float] = []
    while sum(seconds) < 0.5:
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def time_commands(folder: Path, count: int) -> dict[str, float]:
    def time_one(words: str) -> float:
        filled = words.format(count=count, inputs="input*", first=min(folder.glob("input*")).name)
        return seconds_of(lambda: command(folder, filled))

    return {f"`glcnet {name}`": time_one(words) for name, words in COMMANDS.items()}


def time_calls(folder: Path) -> dict[str, float]:
    """Each is one call of the C library for each input, and the checks of shapes around it."""
    paths = sorted(folder.glob("input*"))
    batches = [glcnet.read(path) for path in paths]
    first = batches[0]
    data = (first.c, first.row_lower, first.row_upper, first.col_lower, first.col_upper)
    solver = glcnet.Solver(first.A, model=folder / "network.h5", threads=1)

    def write_all() -> None:
        for batch in batches:
            glcnet.write(folder / "written.h5", batch)

    calls: dict[str, Callable[[], object]] = {
        "read": lambda: [glcnet.read(path) for path in paths],
        "write": write_all,
        "solve": lambda: [batch.solve(threads=1) for batch in batches],
        "Solver(model=)": lambda: glcnet.Solver(first.A, model=folder / "network.h5", threads=1),
        "Solver.solve": lambda: solver.solve(*data),
        "Solver.predict": lambda: solver.predict(*data),
        "Solver.train(steps=20)": lambda: solver.train(*data, steps=20),
        "Solver.save": lambda: solver.save(folder / "saved.h5"),
    }
    return {f"`{name}`": seconds_of(call) for name, call in calls.items()}


def measure(name: str) -> dict[str, float]:
    with tempfile.TemporaryDirectory(dir=RAM_DISK) as place:
        folder = Path(place)
        return time_commands(folder, WORKLOADS[name](folder)) | time_calls(folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench entries", description=__doc__)
    parser.add_argument("workloads", nargs="*", help=", ".join(WORKLOADS))
    names = parser.parse_args().workloads or list(WORKLOADS)
    if unknown := set(names) - set(WORKLOADS):
        parser.error(f"there is no workload {min(unknown)}")
    with pinned(all_cores()[:1]):
        columns = [measure(name) for name in names]
    print(heading(["", *names]))
    for row in columns[0]:
        print(line([row, *(duration(column[row]) for column in columns)]))


if __name__ == "__main__":
    main()
