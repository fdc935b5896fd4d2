"""MPAX's reflected Halpern PDHG in double precision, vmapped over a batch and compiled ahead."""

from __future__ import annotations

from typing import Any

import jax
import mpax
import numpy as np
from jax.experimental import sparse
from mpax.utils import TerminationStatus

from ..problem import Problem, Status
from . import Answer
from .forms import OneSided

jax.config.update("jax_enable_x64", True)

STATUSES = {
    TerminationStatus.OPTIMAL: Status.OPTIMAL,
    TerminationStatus.PRIMAL_INFEASIBLE: Status.INFEASIBLE,
    TerminationStatus.DUAL_INFEASIBLE: Status.UNBOUNDED,
}


class Solver:
    # A batch lasts as long as its slowest instance, so it is no wider than fills the device.
    width = 32 if jax.default_backend() == "cpu" else 1024
    warms_up = False

    def __init__(self, first: Problem, mode: str, tolerance: float) -> None:
        self.form = OneSided(first, column_rows=False)
        self.method = mpax.r2HPDHG(
            eps_abs=tolerance,
            eps_rel=tolerance,
            optimality_norm=2,
            adaptive_step_size=mode == "adaptive step",
        )
        self.is_dense = first.a.is_dense
        convert = np.asarray if self.is_dense else sparse.BCOO.from_scipy_sparse
        matrix = self.form.matrix.toarray() if self.is_dense else self.form.matrix
        split = self.form.equalities
        self.matrices = jax.device_put((convert(matrix[:split]), convert(matrix[split:])))
        self.compiled: dict[Any, Any] = {}

    def load(self, instances: Problem) -> None:
        lp = instances
        vectors = lp.sign * lp.c, self.form.rhs(lp), lp.col_lower, lp.col_upper
        # A vector that every instance shares is passed once, so that it is also stored once.
        axes = tuple(None if len(lp) > 1 and (v == v[0]).all() else 0 for v in vectors)
        pairs = zip(vectors, axes, strict=True)
        self.vectors = jax.block_until_ready(
            jax.device_put([v if a == 0 else v[0] for v, a in pairs])
        )
        key = len(lp), axes
        if key not in self.compiled:
            batched = jax.vmap(self._solve_one, in_axes=(None, *axes), axis_size=len(lp))
            self.compiled[key] = jax.jit(batched).lower(self.matrices, *self.vectors).compile()
        self.run = self.compiled[key]

    def solve(self) -> None:
        self.result = jax.block_until_ready(self.run(self.matrices, *self.vectors))

    def answers(self) -> list[Answer]:
        statuses, x, multipliers = (np.asarray(part) for part in self.result)
        y = self.form.duals(multipliers)
        return [
            Answer(STATUSES.get(status, Status.UNPROVEN), x[i], y[i])
            for i, status in enumerate(statuses)
        ]

    def _solve_one(self, matrices: Any, c: Any, rhs: Any, lower: Any, upper: Any) -> Any:
        equal, at_least = matrices
        b, h = rhs[: self.form.equalities], rhs[self.form.equalities :]
        lp = mpax.create_lp(c, equal, b, at_least, h, lower, upper, not self.is_dense)
        result = self.method.optimize(lp)
        return result.termination_status, result.primal_solution, result.dual_solution
