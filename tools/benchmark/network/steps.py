"""The time of a training step, in glcnet and in its twin."""

from __future__ import annotations

import statistics
import time
from dataclasses import dataclass

import torch
from torch._dynamo.exc import BackendCompilerFailed

from .. import tables
from ..machine import pinned
from ..problem import Batch
from ..program import Program, median_run
from . import twins
from .form import Form, Instances

HEADINGS = [
    *("Training step", "Instances", "glcnet", "PyTorch"),
    *("With `torch.compile`", "glcnet's speed-up"),
]
ROWS = {
    f"step-{architecture}-{size}": (architecture, size)
    for architecture in twins.ARCHITECTURES
    for size in ("500/200/200", "1000/300/300")
}
# Runs of these lengths validate equally often, so their difference is training steps alone.
SHORT, LONG = 39, 117
WARM_UP, TIMED = 3, 10
RATE = 1e-3


@dataclass(frozen=True)
class Race:
    program: Program
    cores: list[int]
    batch_size: int
    repeats: int
    compiles: bool

    def line(self, name: str) -> str:
        architecture, size = ROWS[name]
        batch = self.program.generate(["dense", size], 4 * self.batch_size)
        short, long = (self.time_glcnet(batch, architecture, steps) for steps in (SHORT, LONG))
        ours = (long - short) / (LONG - SHORT)
        eager, compiled = self.time_twins(batch)
        times = [tables.duration(t) if t else "not run" for t in (ours, eager, compiled)]
        speed_up = tables.figure(min(eager, compiled or eager) / ours)
        return tables.line(
            [f"{architecture}, {size}", f"{self.batch_size}", *times, f"{speed_up}x"]
        )

    def time_glcnet(self, batch: Batch, architecture: str, steps: int) -> float:
        command = ["train", batch.path, "-o", self.program.folder / "model.h5", "--device", "cpu"]
        command += ["--architecture", architecture, "--steps", steps]
        command += ["--batch-size", self.batch_size]
        with pinned(self.cores):
            return median_run([self.program.run(*command) for _ in range(self.repeats)]).seconds

    def time_twins(self, batch: Batch) -> tuple[float, float | None]:
        """Eager, and compiled if that works. They go on from the last model that glcnet wrote."""
        lp = batch.read(0, self.batch_size)
        trainer = twins.Trainer(twins.load(self.program.folder / "model.h5"), Form(lp))
        lps = trainer.form.enter(lp)
        eager = self.time_steps(trainer, lps)
        if not self.compiles:
            return eager, None
        trainer.compile()
        try:
            return eager, self.time_steps(trainer, lps)
        except BackendCompilerFailed:
            return eager, None

    def time_steps(self, trainer: twins.Trainer, lps: Instances) -> float:
        torch.set_num_threads(len(self.cores))
        seconds = []
        with pinned(self.cores):
            for _ in range(WARM_UP + TIMED * self.repeats):
                start = time.perf_counter()
                trainer.step(lps, RATE)
                seconds.append(time.perf_counter() - start)
        return statistics.median(seconds[WARM_UP:])
