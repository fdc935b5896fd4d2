"""How CPU time and peak memory grow when a job is made ten times as large."""

from __future__ import annotations

import argparse
import fnmatch
import os
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

GLCNET = Path(__file__).parents[2] / "build" / "glcnet"
USAGE = [[1, 0], [0, 2], [3, 2]]


def run(folder: Path, command: str) -> tuple[float, float]:
    """CPU seconds and megabytes, by GNU time: a child of Python would start at Python's size."""
    subprocess.run(
        f"/usr/bin/time -o spent -f '%U %S %M' '{GLCNET}' {command}",
        shell=True,
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        check=True,
    )
    user, system, kilobytes = map(float, (folder / "spent").read_text().split())
    return user + system, kilobytes / 1e3


def instances(folder: Path, count: int) -> None:
    """They have names, and a third each are optimal, infeasible and unbounded."""
    hours = np.random.default_rng(1).uniform(1, 20, (count, 3))
    hours[1::3], hours[2::3] = -1, np.inf
    with h5py.File(folder / "batch.h5", "w") as file:
        file["A"], file["c"], file["row_upper"] = USAGE, [-3, -5], hours
        file["names"] = [f"scenario {k}" for k in range(count)]


def results(folder: Path, count: int) -> None:
    instances(folder, count)
    run(folder, "solve batch.h5 -o results.h5")


def families(folder: Path, count: int) -> None:
    with h5py.File(folder / "batch.h5", "w") as file:
        for k in range(count):
            group = file.create_group(f"family {k}")
            group["A"], group["c"], group["row_upper"] = USAGE, [-3, -5], [4, 12, 18 + k]


def stock_plan(periods: int) -> str:
    """A banded model, but for one column that is in every period's rows."""
    cost = " + ".join(f"{1 + t * 7 % 5} make{t} + 0.5 stock{t}" for t in range(periods))
    rows = "".join(
        f"stock{t - 1 if t else 'ed'} + make{t} - stock{t} = {1 + t * 3 % 7}\n"
        f"make{t} - capacity <= 0\n"
        for t in range(periods)
    )
    return f"Minimize\n{cost} + 9 stocked + {periods} capacity\nSubject To\n{rows}End\n"


def model(folder: Path, periods: int) -> None:
    (folder / "model.lp").write_text(stock_plan(periods))
    run(folder, "convert model.lp -o model.mps.gz")


def models(folder: Path, count: int) -> None:
    for k in range(count):
        (folder / f"{k}.lp").write_text(stock_plan(3 + k % 5))


def model_batch(folder: Path, periods: int) -> None:
    model(folder, periods)
    run(folder, "generate perturb model.lp --count 100 -o batch.h5")


@dataclass(frozen=True)
class Job:
    name: str
    size: int
    prepare: Callable[[Path, int], None]
    command: str


JOBS = [
    Job("solve-instances", 100_000, instances, "solve batch.h5 -o results.h5"),
    Job("check-instances", 100_000, results, "check results.h5 batch.h5"),
    Job("csv-instances", 100_000, results, "convert results.h5 -o results.csv"),
    Job("report-instances", 100_000, results, "report results.h5 -o report.html"),
    Job("solve-families", 500, families, "solve batch.h5 -o results.h5"),
    Job("solve-files", 500, models, "solve *.lp -o results.h5"),
    Job("read-lp-periods", 100_000, model, "convert model.lp -o batch.h5"),
    Job("read-mps-periods", 100_000, model, "convert model.mps.gz -o batch.h5"),
    Job("solve-model-periods", 10_000, model, "solve model.lp -o results.h5"),
    Job("solve-batch-periods", 500, model_batch, "solve batch.h5 -o results.h5"),
]


def measure(job: Job, size: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        job.prepare(Path(folder), size)
        return run(Path(folder), job.command)


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/bench growth", description=__doc__)
    parser.add_argument("jobs", nargs="*", default=["*"], help="names or shell patterns")
    patterns = parser.parse_args().jobs
    print("| Job | Size | CPU seconds | At ten times | Peak MB | At ten times |")
    print("| --- " * 6 + "|")
    for job in JOBS:
        if any(fnmatch.fnmatch(job.name, pattern) for pattern in patterns):
            usual, large = measure(job, job.size), measure(job, 10 * job.size)
            print(
                f"| `{job.name}` | {job.size:,} | {usual[0]:.2f} | {large[0]:.2f} "
                f"| {usual[1]:.0f} | {large[1]:.0f} |"
            )


if __name__ == "__main__":
    main()
