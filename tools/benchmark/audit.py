"""Recomputes the proof of every answer in a results file."""

from __future__ import annotations

import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from . import proofs
from .problem import Array, Batch, Status

BLOCK_ENTRIES = 250_000
# Two correct sums in a different order differ in the last digits of a small residual.
ROUNDING_ALLOWANCE = 1.001


@dataclass(frozen=True)
class Audit:
    """One entry for each instance."""

    status: Any
    objective: Array
    error: Array
    refuted: Any

    @property
    def proven(self) -> int:
        return int(((self.status <= Status.UNBOUNDED) & ~self.refuted).sum())

    @property
    def worst_error(self) -> float:
        return float(self.error[self.status == Status.OPTIMAL].max(initial=0.0))


def audit(batch: Batch, results: Path, tolerance: float) -> Audit:
    size = max(1, BLOCK_ENTRIES // (batch.a.rows + batch.a.cols))
    blocks = [slice(first, first + size) for first in range(0, batch.count, size)]
    # A dense product takes every core by itself.
    threads = 1 if batch.a.is_dense else len(os.sched_getaffinity(0))
    with h5py.File(results) as file, ThreadPoolExecutor(threads) as pool:
        parts = list(pool.map(lambda block: _audit_block(batch, file, block, tolerance), blocks))
    return Audit(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def _audit_block(batch: Batch, file: Any, block: slice, tolerance: float) -> tuple[Any, ...]:
    lp = batch.read(block.start, block.stop)
    status, x, y = (file[name][block] for name in ("status", "x", "y"))
    allowed = tolerance * ROUNDING_ALLOWANCE
    with np.errstate(invalid="ignore"):
        error = proofs.error(lp, x, y)
    refuted = (status == Status.OPTIMAL) & (error > allowed)
    for i in np.flatnonzero(status == Status.INFEASIBLE):
        refuted[i] = not proofs.proves_infeasible(lp[i], y[i])
    for i in np.flatnonzero(status == Status.UNBOUNDED):
        ray = file["ray"][list(file["ray_instance"][()]).index(block.start + i)]
        refuted[i] = not proofs.proves_unbounded(lp[i], x[i], ray, allowed)
    return status, lp.objective(x), error, refuted
