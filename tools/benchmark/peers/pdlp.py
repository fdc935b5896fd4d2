"""OR-Tools PDLP, from the last answer or from zero."""

from __future__ import annotations

import scipy.sparse
from ortools.pdlp import solve_log_pb2, solvers_pb2
from ortools.pdlp.python import pdlp

from ..problem import Problem, Status
from . import Answer

STATUSES = {
    solve_log_pb2.TERMINATION_REASON_OPTIMAL: Status.OPTIMAL,
    solve_log_pb2.TERMINATION_REASON_PRIMAL_INFEASIBLE: Status.INFEASIBLE,
    solve_log_pb2.TERMINATION_REASON_DUAL_INFEASIBLE: Status.UNBOUNDED,
}


class Solver:
    width = 1

    def __init__(self, first: Problem, mode: str, tolerance: float) -> None:
        self.warms_up = mode == "warm"
        self.sign = first.sign
        self.program = pdlp.QuadraticProgram()
        self.program.constraint_matrix = scipy.sparse.csc_matrix(first.a.csr)
        self.settings = solvers_pb2.PrimalDualHybridGradientParams(num_threads=1)
        accuracy = self.settings.termination_criteria.simple_optimality_criteria
        accuracy.eps_optimal_absolute = accuracy.eps_optimal_relative = tolerance
        self.start = None

    def load(self, instances: Problem) -> None:
        lp, program = instances[0], self.program
        program.objective_vector = lp.sign * lp.c
        program.constraint_lower_bounds = lp.row_lower
        program.constraint_upper_bounds = lp.row_upper
        program.variable_lower_bounds = lp.col_lower
        program.variable_upper_bounds = lp.col_upper

    def solve(self) -> None:
        self.result = pdlp.primal_dual_hybrid_gradient(self.program, self.settings, self.start)

    def answers(self) -> list[Answer]:
        x, y = self.result.primal_solution, self.result.dual_solution
        status = STATUSES.get(self.result.solve_log.termination_reason, Status.UNPROVEN)
        if self.warms_up and status == Status.OPTIMAL:
            start = pdlp.PrimalAndDualSolution()
            start.primal_solution, start.dual_solution = x, y
            self.start = start
        return [Answer(status, x, self.sign * y)]
