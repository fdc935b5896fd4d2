"""Runs the glcnet program, timed as a whole process."""

from __future__ import annotations

import json
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from .audit import Audit, audit
from .families import FAMILIES
from .machine import pinned
from .problem import Batch, write_batch

SEED = 1


class ProgramError(Exception):
    """glcnet failed, or was stopped at its time limit."""


@dataclass(frozen=True)
class Run:
    seconds: float
    summary: dict[str, Any]

    @property
    def facts(self) -> dict[str, Any]:
        """How the one family was solved."""
        facts: dict[str, Any] = self.summary["families"][0]
        return facts

    @property
    def seconds_each(self) -> float:
        return self.seconds / int(self.summary["instances"])

    @property
    def steps_each(self) -> float:
        return float(self.summary["iterations"] / self.summary["instances"])

    @property
    def flop_rate(self) -> float:
        """Of the projections, over all the time spent stepping."""
        flops = self.summary["iterations"] * self.facts["step_flops"]
        return float(flops / self.facts["solving_seconds"])


def mpirun(ranks: int) -> list[str]:
    """Open MPI's launcher, leaving the ranks on the caller's cores."""
    return [
        "mpirun",
        "--allow-run-as-root",
        "--oversubscribe",
        "--bind-to",
        "none",
        "-n",
        str(ranks),
    ]


def median_run(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


@dataclass(frozen=True)
class Program:
    path: Path
    folder: Path
    """Where batches and results go, each replacing the last."""
    tolerance: float = 1e-6
    options: Sequence[str] = ()
    limit: float | None = None
    ranks: int = 1

    @property
    def results(self) -> Path:
        return self.folder / "results.h5"

    def generate(self, family: Sequence[str], count: int, name: str = "batch.h5") -> Batch:
        path = self.folder / name
        path.unlink(missing_ok=True)
        if family[0] in FAMILIES:
            write_batch(path, FAMILIES[family[0]](np.random.default_rng(SEED), count))
        else:
            self._run(
                ["generate", *family, "--count", count, "--seed", SEED, "-o", path], allowed=(0,)
            )
        return Batch(path)

    def with_flags(self, *flags: object) -> Program:
        return replace(self, options=[*self.options, *map(str, flags)])

    def with_saved_model(self, family: Sequence[str], count: int, cores: Sequence[int]) -> Program:
        """Learns from the `count` instances that follow the first `count`."""
        model = self.folder / "model.h5"
        later = self.generate([*family, "--first", str(count)], count)
        self.with_flags("--save-model", model).solve(later, cores, "cpu", repeats=1)
        return self.with_flags("--model", model)

    def solve(self, batch: Batch, cores: Sequence[int], device: str, repeats: int) -> Run:
        """The run whose time is the median."""
        arguments = ["solve", batch.source, "-o", self.results, "--device", device]
        arguments += ["--tolerance", self.tolerance, *self.options]
        runs = []
        for _ in range(repeats):
            self.results.unlink(missing_ok=True)
            with pinned(cores):
                runs.append(self.run(*arguments))
        return median_run(runs)

    def run(self, *arguments: object) -> Run:
        """Any command that has a summary. An unproven answer is no failure."""
        start = time.perf_counter()
        summary = self._run([*arguments, "--json"], allowed=(0, 1))
        return Run(time.perf_counter() - start, json.loads(summary))

    def audit(self, batch: Batch) -> Audit:
        """Of the last run."""
        return audit(batch, self.results, self.tolerance)

    def _run(self, arguments: Sequence[object], allowed: tuple[int, ...]) -> str:
        launcher = mpirun(self.ranks) if self.ranks > 1 else []
        command = [str(word) for word in (*launcher, self.path, *arguments)]
        try:
            process = subprocess.run(command, capture_output=True, timeout=self.limit, check=False)
        except subprocess.TimeoutExpired as late:
            raise ProgramError(
                f"stopped at {late.timeout:.0f} s {_last_line(late.stderr)}"
            ) from None
        if process.returncode not in allowed:
            raise ProgramError(f"exit status {process.returncode} {_last_line(process.stderr)}")
        return process.stdout.decode()


def _last_line(output: bytes | None) -> str:
    lines = (output or b"").decode(errors="replace").strip().splitlines()
    return f"({lines[-1].strip()})" if lines else ""
