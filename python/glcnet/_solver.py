"""Solving batches from arrays."""

from __future__ import annotations

import os
import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import REAL, Instances, MatrixLike, Sense, instances, is_sparse, matrix, reals
from ._results import Results

Path = str | os.PathLike[str]
Option = bool | int | float | str | None

STATUS, COUNT = np.dtype(np.int32), np.dtype(np.int64)


def _as_flag(name: str, value: Option) -> tuple[str, str]:
    if isinstance(value, bool | np.bool_):
        value = ("off", "on")[int(value)] if name == "presolve" else str(value).lower()
    return name.replace("_", "-"), str(value)


def _as_flags(options: dict[str, Option]) -> list[tuple[str, str]]:
    return [_as_flag(name, value) for name, value in options.items() if value is not None]


class Solver:
    """Solves batches with the matrix `A`, and keeps its factors and what it learns between them.

    `model` is a file from `save`, `glcnet train` or `glcnet solve --save-model`. With `own_values`,
    `A` gives only a pattern, and each instance brings its `a_values`. `options` are the flags of
    `glcnet solve`, such as `tolerance=1e-4` and `time_limit=2`, and None takes the default. Calls
    from several threads take turns.
    """

    def __init__(
        self,
        A: MatrixLike,
        model: Path | None = None,
        device: str = "auto",
        *,
        own_values: bool = False,
        **options: Option,
    ) -> None:
        options["device"] = device
        self._a = matrix(A, own_values)
        self._solver = _native.create_solver(self._a, _as_flags(options))
        self._turn = threading.Lock()
        if model is not None:
            _native.load(self._solver, os.fsencode(model))

    def solve(
        self,
        c: ArrayLike | None = None,
        row_lower: ArrayLike | None = None,
        row_upper: ArrayLike | None = None,
        col_lower: ArrayLike | None = None,
        col_upper: ArrayLike | None = None,
        sense: Sense = "min",
        *,
        offset: ArrayLike | None = None,
        a_values: ArrayLike | None = None,
        start: Results | None = None,
    ) -> Results:
        """Each vector is a scalar, is shared, or has a row for each instance.

        By default c is 0, rows are free and x >= 0. `start` holds one instance, or one for each.
        An instance that is unproven or invalid gets that status, and does not raise.
        """
        if (a_values is None) == (self._a.values is None):
            raise ValueError("a_values go with Solver(A, own_values=True): give both or neither")
        given = (c, row_lower, row_upper, col_lower, col_upper, offset, a_values)
        batch = instances(self._a, sense, given)
        if start is not None:
            self._add_start(batch, start)
        with self._turn:
            return self._results(batch, _native.solve(self._solver, batch))

    def predict(
        self,
        c: ArrayLike | None = None,
        row_lower: ArrayLike | None = None,
        row_upper: ArrayLike | None = None,
        col_lower: ArrayLike | None = None,
        col_upper: ArrayLike | None = None,
        sense: Sense = "min",
        *,
        offset: ArrayLike | None = None,
        steps: int | None = None,
        finetune: int | None = None,
    ) -> Results:
        """The network's guesses after `steps` steps of the splitting. Arguments are as for `solve`.

        Each has its measured `error`, and is unproven unless that is within the tolerance. With
        `finetune`, a copy of the network first trains on this batch for so many steps.
        """
        batch = self._for_network(sense, c, row_lower, row_upper, col_lower, col_upper, offset)
        flags = _as_flags({"steps": steps, "finetune": finetune})
        with self._turn:
            return self._results(batch, _native.predict(self._solver, batch, flags))

    def train(
        self,
        c: ArrayLike | None = None,
        row_lower: ArrayLike | None = None,
        row_upper: ArrayLike | None = None,
        col_lower: ArrayLike | None = None,
        col_upper: ArrayLike | None = None,
        sense: Sense = "min",
        *,
        offset: ArrayLike | None = None,
        labels: Results | None = None,
        **settings: Option,
    ) -> None:
        """Trains its network, or a new one, on instances like those to come.

        `labels` are the results of the batch, or of its first instances. `settings` are the flags
        of `glcnet train`, such as `steps=500`. On failure the solver is as it was.
        """
        batch = self._for_network(sense, c, row_lower, row_upper, col_lower, col_upper, offset)
        if labels is not None:
            self._add_labels(batch, labels)
        with self._turn:
            _native.train(self._solver, batch, _as_flags(settings))

    def _for_network(self, sense: Sense, *given: ArrayLike | None) -> Instances:
        if self._a.values is None:
            raise ValueError("a network needs instances that share their matrix, not own_values")
        return instances(self._a, sense, (*given, None))

    def _results(self, batch: Instances, fields: tuple[Any, ...]) -> Results:
        status, x, y, objective, dual, error, iterations, steps, pivots, rays = fields
        count, _, (costs, *_, own, _, _) = batch
        return Results(
            np.frombuffer(status, STATUS),
            np.ndarray((count, self._a.cols), REAL, x),
            np.ndarray((count, self._a.rows), REAL, y),
            np.frombuffer(objective),
            np.frombuffer(dual),
            np.frombuffer(error),
            np.frombuffer(iterations, COUNT),
            np.frombuffer(steps, COUNT),
            np.frombuffer(pivots, COUNT),
            {instance: np.frombuffer(ray) for instance, ray in rays.items()},
            _a=self._a,
            _c=0.0 if costs is None else costs.copy(),  # the caller may reuse its arrays
            _a_values=None if own is None else own.copy(),
        )

    def _add_start(self, batch: Instances, start: Results) -> None:
        count, _, vectors = batch
        for k, name, given, length in (
            (-2, "x", start.x, self._a.cols),
            (-1, "y", start.y, self._a.rows),
        ):
            vectors[k] = array = np.require(reals(f"start.{name}", given), requirements=["C", "A"])
            if array.shape not in ((1, length), (count, length)):
                raise ValueError(
                    f"start.{name} has shape {array.shape}, but the batch needs {(count, length)}"
                    " or a single row"
                )

    def _add_labels(self, batch: Instances, labels: Results) -> None:
        count, _, vectors = batch
        for k, given, length in ((-2, labels.x, self._a.cols), (-1, labels.y, self._a.rows)):
            if given.shape[1] != length or len(given) > count:
                raise ValueError(
                    f"the labels have shape {given.shape}, but the batch has {(count, length)}"
                )
            vectors[k] = padded = np.full((count, length), np.nan)
            padded[: len(given)] = given

    def save(self, path: Path) -> None:
        """Writes what it has learned, and any network. On failure any older file stays whole."""
        with self._turn:
            _native.save(self._solver, os.fsencode(path))


def solve(
    A: MatrixLike,
    c: ArrayLike | None = None,
    row_lower: ArrayLike | None = None,
    row_upper: ArrayLike | None = None,
    col_lower: ArrayLike | None = None,
    col_upper: ArrayLike | None = None,
    sense: Sense = "min",
    *,
    offset: ArrayLike | None = None,
    a_values: ArrayLike | None = None,
    start: Results | None = None,
    model: Path | None = None,
    device: str = "auto",
    **options: Option,
) -> Results:
    """Solves one batch. See `Solver` and its `solve` for the arguments.

    An array `A` of shape (N, m, n) gives each instance a matrix of its own.
    """
    if a_values is None and not is_sparse(A) and (A := reals("A", A)).ndim == 3:
        matrices = A
        A = np.empty(matrices.shape[1:])
        a_values = matrices.reshape(len(matrices), A.size)
    solver = Solver(A, model, device, own_values=a_values is not None, **options)
    vectors = (c, row_lower, row_upper, col_lower, col_upper)
    return solver.solve(*vectors, sense, offset=offset, a_values=a_values, start=start)
