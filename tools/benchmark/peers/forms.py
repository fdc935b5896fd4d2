"""Two-sided bounds rewritten for solvers that take only equalities and one-sided rows."""

from __future__ import annotations

import numpy as np
import scipy.sparse

from ..problem import Array, Problem


class OneSided:
    """`matrix x = rhs` in the first `equalities` rows, and `matrix x >= rhs` in the rest.

    The first instance fixes which bounds are finite and which are equal, as in every generated
    family. With `column_rows`, the column bounds become rows too.
    """

    def __init__(self, first: Problem, *, column_rows: bool) -> None:
        self.column_rows, self.rows, self.sign = column_rows, first.a.rows, first.sign
        lower, upper = self._bounds(first)
        equal = lower == upper
        kinds = equal, np.isfinite(lower) & ~equal, np.isfinite(upper) & ~equal
        self.source = np.concatenate([np.flatnonzero(kind) for kind in kinds])
        self.side = np.repeat([1.0, 1.0, -1.0], [kind.sum() for kind in kinds])
        self.equalities = int(equal.sum())
        self.inequalities = len(self.source) - self.equalities
        self.pick = scipy.sparse.csr_array(
            (self.side, (np.arange(len(self.source)), self.source)),
            shape=(len(self.source), len(lower)),
        )
        identity = [scipy.sparse.eye_array(first.a.cols)] if column_rows else []
        self.matrix = (self.pick @ scipy.sparse.vstack([first.a.csr, *identity])).tocsr()
        self.matrix.sort_indices()

    def rhs(self, lp: Problem) -> Array:
        lower, upper = self._bounds(lp)
        return np.where(self.side > 0, lower[..., self.source], -upper[..., self.source])

    def duals(self, multipliers: Array) -> Array:
        """y, from the multipliers of the minimisation over these rows."""
        y: Array = self.sign * (multipliers @ self.pick)[..., : self.rows]
        return y

    def _bounds(self, lp: Problem) -> tuple[Array, Array]:
        if not self.column_rows:
            return lp.row_lower, lp.row_upper
        return (
            np.concatenate([lp.row_lower, lp.col_lower], axis=-1),
            np.concatenate([lp.row_upper, lp.col_upper], axis=-1),
        )
