"""Moreau's batched interior-point method, with one symbolic analysis for the family."""

from __future__ import annotations

import moreau
import numpy as np

from ..problem import Problem, Status
from . import Answer
from .forms import OneSided

STATUSES = {
    moreau.SolverStatus.Solved: Status.OPTIMAL,
    moreau.SolverStatus.PrimalInfeasible: Status.INFEASIBLE,
    moreau.SolverStatus.DualInfeasible: Status.UNBOUNDED,
}


class Solver:
    width = 1  # A wider batch only spreads instances over cores, and this process has one.
    warms_up = False

    def __init__(self, first: Problem, mode: str, tolerance: float) -> None:
        self.form = form = OneSided(first, column_rows=True)
        accuracy = moreau.IPMSettings(
            tol_gap_abs=tolerance, tol_gap_rel=tolerance, tol_feas=tolerance
        )
        self.moreau = moreau.CompiledSolver(
            n=first.a.cols,
            m=form.matrix.shape[0],
            P_row_offsets=np.zeros(first.a.cols + 1, dtype=int),
            P_col_indices=np.zeros(0, dtype=int),
            A_row_offsets=form.matrix.indptr,
            A_col_indices=form.matrix.indices,
            cones=moreau.Cones(num_zero_cones=form.equalities, num_nonneg_cones=form.inequalities),
            settings=moreau.Settings(solver="ipm", device="cpu", ipm_settings=accuracy),
        )
        self.moreau.setup(np.zeros(0), -form.matrix.data)

    def load(self, instances: Problem) -> None:
        self.data = instances.sign * instances.c, -self.form.rhs(instances)

    def solve(self) -> None:
        self.solution = self.moreau.solve(*self.data)

    def answers(self) -> list[Answer]:
        status = STATUSES.get(self.moreau.info.status[0], Status.UNPROVEN)
        return [Answer(status, self.solution.x[0], self.form.duals(self.solution.z[0]))]
