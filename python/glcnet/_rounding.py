"""From fractional assignments to whole ones."""

from __future__ import annotations

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import reals

RULES = ("exact", "nearest", "greedy")


def round_assignment(
    x: ArrayLike, rule: Literal["exact", "nearest", "greedy"] = "exact"
) -> NDArray[np.int32]:
    """Gives each column of x, of shape (..., rows, cols), a row of its own, as (..., cols).

    "exact" turns an optimal answer of an assignment LP into an optimal assignment, even where
    costs tie. The others take any scores: "nearest" finds the largest sum, and "greedy" takes the
    largest entry left, again and again.
    """
    if rule not in RULES:
        raise ValueError(f"rule must be 'exact', 'nearest' or 'greedy', not {rule!r}")
    array = reals("x", x)
    if array.ndim < 2:
        raise ValueError(f"x has shape {array.shape}, but must be (..., rows, cols)")
    *batch, rows, cols = array.shape
    row_of = np.empty((*batch, cols), np.int32)
    packed = np.require(array, requirements=["C", "A"])
    _native.round_assignments(RULES.index(rule), math.prod(batch), rows, cols, packed, row_of)
    return row_of
