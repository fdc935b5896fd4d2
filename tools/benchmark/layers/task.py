"""A batch of projections, and their true answers from Clarabel."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Reals = NDArray[np.float64]


class Sides(NamedTuple):
    """Constraints as  e x = f  and  g x <= h."""

    e: Any
    f: Reals
    g: Any
    h: Reals


@dataclass(frozen=True)
class Task:
    """All samples share the bounds. With a temperature it is a KL projection."""

    a: Reals
    row_lower: Reals
    row_upper: Reals
    y: Reals = field(default_factory=lambda: np.empty(0))
    col_lower: float = -np.inf
    col_upper: float = np.inf
    temperature: float | None = None

    def stacked(self) -> tuple[Any, Reals, Reals]:
        """The sparse matrix and its bounds, with any column bounds as further rows."""
        cols = self.a.shape[1]
        extra = cols if np.isfinite([self.col_lower, self.col_upper]).any() else 0
        a = sparse.vstack([sparse.csr_matrix(self.a), sparse.eye(cols).tocsr()[:extra]], "csr")
        lower = np.append(self.row_lower, np.full(extra, self.col_lower))
        return a, lower, np.append(self.row_upper, np.full(extra, self.col_upper))

    def sides(self) -> Sides:
        a, lower, upper = self.stacked()
        equal = lower == upper
        above, below = np.isfinite(upper) & ~equal, np.isfinite(lower) & ~equal
        g = sparse.vstack([a[above], -a[below]], "csr")
        return Sides(a[equal], upper[equal], g, np.append(upper[above], -lower[below]))

    def violation(self, x: Reals) -> float:
        a, lower, upper = self.stacked()
        activity = (a @ x.T).T
        return float(np.maximum(lower - activity, activity - upper).max(initial=0))

    def truth(self, y: Reals, x_gradient: Reals) -> tuple[Reals, Reals]:
        """One sample's projection, and the gradient in y that follows from its active rows."""
        e, _, g, _ = sides = self.sides()
        if self.temperature is None:
            x, is_active = _nearest(sides, y)
            root, temperature = np.ones_like(x), 1.0
        else:
            x, is_active = _least_divergent(sides, y / self.temperature)
            root, temperature = np.sqrt(x.clip(0)), self.temperature
        normals = sparse.vstack([e, g[is_active]]).toarray().T * root[:, None]
        weighted = root * x_gradient
        tangent = weighted - normals @ np.linalg.lstsq(normals, weighted, rcond=1e-10)[0]
        return x, root * tangent / temperature


def _solve(sides: Sides, p: Any, q: Reals, a: Any, b: Reals) -> tuple[Reals, NDArray[np.bool_]]:
    """Minimises x'px / 2 + q'x, where any further rows `b - a x` lie in exponential cones."""
    import clarabel

    e, f, g, h = sides
    linear = sparse.vstack([e, g], "csr")
    linear.resize(linear.shape[0], len(q))
    cones = [clarabel.ZeroConeT(len(f)), clarabel.NonnegativeConeT(len(h))]
    cones += [clarabel.ExponentialConeT()] * (len(b) // 3)
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = 1e-13
    rows, sums = sparse.vstack([linear, a], "csc"), np.concatenate([f, h, b])
    found = clarabel.DefaultSolver(p.tocsc(), q, rows, sums, cones, settings).solve()
    if str(found.status) not in ("Solved", "AlmostSolved"):
        raise ArithmeticError(f"Clarabel ended with {found.status}")
    is_active = np.greater(found.z, found.s)[len(f) : len(f) + len(h)]
    return np.array(found.x[: e.shape[1]]), is_active


def _nearest(sides: Sides, y: Reals) -> tuple[Reals, NDArray[np.bool_]]:
    return _solve(sides, sparse.eye(len(y)), -y, sparse.csr_matrix((0, len(y))), np.empty(0))


def _least_divergent(sides: Sides, logits: Reals) -> tuple[Reals, NDArray[np.bool_]]:
    """Minimises the sum of t - (1 + logits) x, where the cone of (-t, x, 1) makes t >= x log x."""
    n, each = len(logits), sparse.eye(len(logits))
    a = sparse.hstack([sparse.kron(each, [[0], [-1], [0]]), sparse.kron(each, [[1], [0], [0]])])
    q = np.append(-1 - logits, np.ones(n))
    return _solve(sides, sparse.csr_matrix((2 * n, 2 * n)), q, a, np.tile([0.0, 0, 1], n))
