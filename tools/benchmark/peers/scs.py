"""SCS, with one factorisation kept from instance to instance."""

from __future__ import annotations

import scipy.sparse
import scs

from ..problem import Problem, Status
from . import Answer
from .forms import OneSided

STATUSES = {
    scs.SOLVED: Status.OPTIMAL,
    scs.INFEASIBLE: Status.INFEASIBLE,
    scs.UNBOUNDED: Status.UNBOUNDED,
}


class Solver:
    width = 1

    def __init__(self, first: Problem, mode: str, tolerance: float) -> None:
        self.warms_up = mode == "warm"
        self.form = form = OneSided(first, column_rows=True)
        self.scs = scs.SCS(
            {"A": scipy.sparse.csc_matrix(-form.matrix), "b": -form.rhs(first), "c": first.c},
            {"z": form.equalities, "l": form.inequalities},
            linear_solver="cpu_dense" if first.a.is_dense else "auto",
            eps_abs=tolerance,
            eps_rel=tolerance,
            max_iters=10**9,
            verbose=False,
        )

    def load(self, instances: Problem) -> None:
        lp = instances[0]
        self.scs.update(b=-self.form.rhs(lp), c=lp.sign * lp.c)

    def solve(self) -> None:
        self.solution = self.scs.solve(warm_start=self.warms_up)

    def answers(self) -> list[Answer]:
        status = STATUSES.get(self.solution["info"]["status_val"], Status.UNPROVEN)
        return [Answer(status, self.solution["x"], self.form.duals(self.solution["y"]))]
