"""HardNet-Aff, which is the projection only where every row is an equality."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor

from ..task import Task
from . import PRECISIONS, Ladder, Setting, through_autograd


def correct(y: Tensor, a: Tensor, inverse: Tensor, lower: Tensor, upper: Tensor) -> Tensor:
    """`a` and its pseudo-inverse are transposed."""
    activity = y @ a
    return torch.addmm(y, activity.clamp(lower, upper) - activity, inverse)


def _corrected(task: Task, dtype: torch.dtype) -> Setting:
    rows, *bounds = task.stacked()
    arrays = rows.toarray().T, np.linalg.pinv(rows.toarray()).T, *bounds
    constants = [torch.tensor(array, dtype=dtype) for array in arrays]
    return through_autograd("two products", dtype, lambda y: correct(y, *constants))


def _affine(task: Task, dtype: torch.dtype) -> Setting:
    inverse = np.linalg.pinv(task.a)
    arrays = np.eye(len(inverse)) - inverse @ task.a, inverse @ task.row_upper
    projector, shift = (torch.tensor(array, dtype=dtype) for array in arrays)
    return through_autograd("one product", dtype, lambda y: torch.addmm(shift, y, projector))


def ladders(task: Task) -> Iterator[Ladder]:
    if not task.temperature:
        yield (_corrected(task, dtype) for dtype in PRECISIONS)
        if len(task.sides().h) == 0:
            yield (_affine(task, dtype) for dtype in PRECISIONS)
