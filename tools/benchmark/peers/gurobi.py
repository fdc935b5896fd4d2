"""Gurobi: the dual simplex from the last basis, and the barrier without crossover."""

from __future__ import annotations

import gurobipy
import numpy as np

from ..problem import Problem, Status
from . import Answer
from .forms import OneSided

METHODS = {"hot simplex": 1, "barrier": 2}
STATUSES = {
    gurobipy.GRB.OPTIMAL: Status.OPTIMAL,
    gurobipy.GRB.INFEASIBLE: Status.INFEASIBLE,
    gurobipy.GRB.UNBOUNDED: Status.UNBOUNDED,
}


class Solver:
    width = 1

    def __init__(self, first: Problem, mode: str, tolerance: float) -> None:
        self.warms_up = mode == "hot simplex"
        self.form = form = OneSided(first, column_rows=False)
        settings = {"Method": METHODS[mode], "Crossover": 0, "BarConvTol": tolerance}
        self.model = gurobipy.Model(env=gurobipy.Env(params={"OutputFlag": 0, "Threads": 1}))
        for name, value in settings.items():
            self.model.setParam(name, value)
        self.x = self.model.addMVar(first.a.cols)
        senses = np.repeat(["=", ">"], [form.equalities, form.inequalities])
        self.rows = self.model.addMConstr(form.matrix, self.x, senses, form.rhs(first))

    def load(self, instances: Problem) -> None:
        lp = instances[0]
        self.x.Obj, self.x.LB, self.x.UB = lp.sign * lp.c, lp.col_lower, lp.col_upper
        self.rows.RHS = self.form.rhs(lp)
        self.model.update()
        if not self.warms_up:
            self.model.reset()

    def solve(self) -> None:
        self.model.optimize()

    def answers(self) -> list[Answer]:
        status = STATUSES.get(self.model.Status, Status.UNPROVEN)
        if status != Status.OPTIMAL:
            return [Answer(status)]
        return [Answer(status, self.x.X, self.form.duals(self.rows.Pi))]
