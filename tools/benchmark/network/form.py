"""A `dense` family as the network sees it, in float32: min c'z with W z = b and bounds on z.

W is A, scaled, with a slack for each inequality. Its rows must be independent, and A's columns must
have finite bounds at least 1 apart. The last axis of a tensor runs over the variables or the rows.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..problem import Array, Matrix, Problem

SLACK_WEIGHT = 0.7
FAR = 1e9  # Stands for infinity, which would make a gradient NaN.


class Instances(NamedTuple):
    """One to a row, each with z and c scaled to a size of about 1."""

    c: Tensor
    lower: Tensor
    upper: Tensor
    centre: Tensor
    origin: Tensor
    """The shortest solution of W z = b."""
    b: Tensor
    row_lower: Tensor
    row_upper: Tensor
    row_unit: Tensor
    """Turns a row's residual into its share of the checker's error."""
    least_objective: Tensor
    """The checker's v."""
    x_unit: Tensor
    c_unit: Tensor

    def take(self, which: Tensor) -> Instances:
        return Instances(*(tensor[which] for tensor in self))


def single(array: Array) -> Tensor:
    return torch.tensor(np.clip(array, -FAR, FAR), dtype=torch.float32).contiguous()


def _norm(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=1, keepdims=True))


def _column_scales(a: Matrix) -> Array:
    """Ruiz's method in the largest magnitude, and then one round of it in the 2-norm."""
    sizes, scale = a.magnitudes, np.ones(a.cols)
    for _ in range(10):
        rows, columns = sizes.max(axis=1), sizes.max(axis=0)
        sizes, scale = sizes / np.sqrt(np.outer(rows, columns)), scale / np.sqrt(columns)
        if max(abs(rows - 1).max(), abs(columns - 1).max()) < 0.1:
            break
    return np.asarray(scale / np.sqrt(np.linalg.norm(sizes, axis=0)))


class Form:
    def __init__(self, lp: Problem) -> None:
        self.has_slack = (lp.row_lower < lp.row_upper).any(axis=0)
        column_scale = _column_scales(lp.a)
        a = lp.a.values * column_scale
        slacks = np.diag(SLACK_WEIGHT * np.linalg.norm(a, axis=1))[:, self.has_slack]
        w = np.hstack([a, -slacks])
        self.scale = np.concatenate([column_scale, slacks.sum(axis=0)])
        self.row_scale = 1 / np.linalg.norm(w, axis=1)
        w *= self.row_scale[:, None]

        rows, self.parts = len(w), [lp.a.cols, slacks.shape[1]]
        self.a, self.slack = single(w[:, : lp.a.cols]), single(w[:, lp.a.cols :].sum(axis=0))
        self.slack_rows = torch.tensor(np.flatnonzero(self.has_slack))
        q, r = np.linalg.qr(w.T, mode="complete")
        self.inverse = single(np.linalg.solve(r[:rows], q[:, :rows].T))
        """W's pseudo-inverse, transposed."""
        self.spans_rows = 2 * rows <= len(q)
        self.basis = single(q[:, :rows] if self.spans_rows else q[:, rows:])
        """Of the row space or the null space, whichever is smaller."""

    def times(self, z: Tensor) -> Tensor:
        x, slacks = torch.split(z, self.parts, -1)
        return (x @ self.a.T).index_add_(-1, self.slack_rows, slacks * self.slack)

    def transposed(self, y: Tensor) -> Tensor:
        return torch.cat([y @ self.a, y.index_select(-1, self.slack_rows) * self.slack], -1)

    def split(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """Its parts in W's null space and row space."""
        part = z @ self.basis @ self.basis.T
        return (z - part, part) if self.spans_rows else (part, z - part)

    def enter(self, lp: Problem) -> Instances:
        def extended(columns: Array, rows: Array) -> Array:
            return np.hstack([columns, rows[:, self.has_slack]])

        c = extended(lp.c, np.zeros_like(lp.row_lower)) * self.scale
        lower = extended(lp.col_lower, lp.row_lower) / self.scale
        upper = extended(lp.col_upper, lp.row_upper) / self.scale
        centre = np.where(upper - lower < np.inf, (lower + upper) / 2, np.clip(0, lower, upper))
        row_lower, row_upper = lp.row_lower * self.row_scale, lp.row_upper * self.row_scale
        b = np.where(self.has_slack, 0, row_lower)
        c_unit, x_unit = (_norm(v) / np.sqrt(c.shape[1]) for v in (c, np.hstack([b, centre])))
        sides = np.nan_to_num(abs(np.stack([lp.row_lower, lp.row_upper])), posinf=0).max(axis=0)
        v = abs(lp.c).max(axis=1, keepdims=True).clip(max=1)
        lower, upper, centre, b, row_lower, row_upper = (
            vector / x_unit for vector in (lower, upper, centre, b, row_lower, row_upper)
        )
        variables = c / c_unit, lower, upper, centre, b @ self.inverse.numpy()
        rows = b, row_lower, row_upper, x_unit / (self.row_scale * (1 + _norm(sides)))
        return Instances(*map(single, (*variables, *rows, v / (x_unit * c_unit), x_unit, c_unit)))

    def leave(self, lps: Instances, x: Tensor, y: Tensor) -> tuple[Array, Array]:
        """In the user's units."""
        x, y = (x * lps.x_unit).detach(), (y * lps.c_unit).detach()
        return x.numpy() * self.scale[: x.shape[1]], y.numpy() * self.row_scale
