"""LinSATNet takes only non-negative rows, and its outputs lie in [0, 1]."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import LinSATNet
import numpy as np
import torch

from ..task import Task
from . import Ladder, Layer, through_autograd


def layer(task: Task, steps: int, grouped: bool) -> Layer:
    lower, upper = task.row_lower, task.row_upper
    equal = lower == upper
    kinds = (
        (np.isfinite(upper) & ~equal, upper),
        (np.isfinite(lower) & ~equal, lower),
        (equal, upper),
    )
    arrays = [
        torch.tensor(array[chosen], dtype=torch.float32) if chosen.any() else None
        for chosen, bound in kinds
        for array in (task.a, bound)
    ]
    rows = LinSATNet.init_constraints(task.a.shape[1], *arrays, grouped=grouped)
    return partial(
        LinSATNet.linsat_layer,
        constr_dict=rows,
        tau=task.temperature or 1,
        max_iter=steps,
        grouped=grouped,
        no_warning=True,
    )


def ladders(task: Task) -> Iterator[Ladder]:
    if not task.temperature:
        return
    for grouped in True, False:
        yield (
            through_autograd(
                f"{steps} steps{', grouped' * grouped}", torch.float32, layer(task, steps, grouped)
            )
            for steps in (5, 10, 20, 40, 80, 160, 320)
        )
