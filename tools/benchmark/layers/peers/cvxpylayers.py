"""cvxpylayers, on Moreau and on diffcp with SCS."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import cvxpy
import torch
from cvxpylayers.torch import CvxpyLayer

from ..task import Task
from . import Ladder, Layer, Setting, through_autograd


def layer(task: Task, backend: str, **options: Any) -> Layer:
    """It works in double precision."""
    x, y = cvxpy.Variable(task.a.shape[1]), cvxpy.Parameter(task.a.shape[1])
    if task.temperature:
        objective = -cvxpy.sum(cvxpy.entr(x) + x) - y @ x / task.temperature
    else:
        objective = cvxpy.sum_squares(x) / 2 - y @ x
    e, f, g, h = task.sides()
    rows = [e @ x == f, g @ x <= h] if len(h) else [e @ x == f]
    problem = cvxpy.Problem(cvxpy.Minimize(objective), rows)
    solve = CvxpyLayer(problem, [y], [x], solver=backend, solver_args=options)
    return lambda scores: solve(scores.double())[0].to(scores.dtype)


def _setting(task: Task, backend: str, **options: Any) -> Setting:
    name = ", ".join([backend.lower(), *(f"{key} {value}" for key, value in options.items())])
    return through_autograd(name, torch.float64, layer(task, backend, **options))


def ladders(task: Task) -> Iterator[Ladder]:
    is_small = not task.temperature and task.a.shape[1] <= 100
    for method in ("ipm", "active_set") if is_small else ("ipm",):
        yield (_setting(task, "MOREAU", solver=name) for name in [method])
    yield (_setting(task, "DIFFCP", eps=eps) for eps in (1e-5, 1e-7, 1e-9))
