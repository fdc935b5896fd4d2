"""The proofs of docs/files.md in NumPy, written from their statement and not from the C checker.

Each function takes one instance or, along a leading axis, several. Names follow the formulas.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .problem import Array, Problem

Verdict = NDArray[np.bool_]


def error(lp: Problem, x: Array, y: Array) -> Array:
    """What must be at most the tolerance for (x, y) to be optimal."""
    worst = np.max(list(error_terms(lp, x, y).values()), axis=0)
    allowed = _within_bounds(lp, x) & _signs_allowed(lp, lp.sign * y) & np.isfinite(worst)
    return np.where(allowed, worst, np.inf)


def error_terms(lp: Problem, x: Array, y: Array) -> dict[str, Array]:
    c, y = lp.sign * lp.c, lp.sign * y
    r, terms = _primal_terms(lp, x)
    s, d_terms = _dual_terms(_without_far_bounds(lp, x), c, y)
    p, d = _sum(c * x), _sum(d_terms)
    v = _unit(_max(abs(c)))
    return terms | {
        "dual norm": _norm(s) / (v + _norm(c)),
        "worst column": _max(s / (v[..., None] + abs(c) + abs(y) @ lp.a.magnitudes)),
        "gap": abs(p - d) / (v + abs(p) + abs(d)),
        "hidden gap": (_sum(abs(y) * r) + _sum(s * abs(x))) / (v + abs(p) + abs(d)),
    }


def dual_objective(lp: Problem, x: Array, y: Array) -> Array:
    """In the user's sense, with the offset."""
    _, terms = _dual_terms(_without_far_bounds(lp, x), lp.sign * lp.c, lp.sign * y)
    return lp.sign * _sum(terms) + lp.offset


def ray_strength(lp: Problem, y: Array) -> Array:
    """A Farkas ray's d."""
    return _sum(_dual_terms(lp, 0 * lp.c, y)[1])


def proves_infeasible(lp: Problem, y: Array) -> Verdict:
    crossed = (lp.row_lower > lp.row_upper).any(-1) | (lp.col_lower > lp.col_upper).any(-1)
    s, terms = _dual_terms(lp, 0 * lp.c, y)
    holds = _signs_allowed(lp, y) & _ray_holds(terms, s, abs(y) @ lp.a.magnitudes)
    return np.asarray(crossed | holds)


def proves_unbounded(lp: Problem, x: Array, ray: Array, tolerance: float) -> Verdict:
    _, terms = _primal_terms(lp, x)
    feasible = _within_bounds(lp, x) & (np.max(list(terms.values()), axis=0) <= tolerance)
    unblocked = _max(_movement_towards(ray, lp.col_lower, lp.col_upper)) == 0
    s = _movement_towards(ray @ lp.a.values.T, lp.row_lower, lp.row_upper)
    holds = _ray_holds(-lp.sign * lp.c * ray, s, abs(ray) @ lp.a.magnitudes.T)
    return np.asarray(feasible & unblocked & holds)


def made_allowed(lp: Problem, x: Array, y: Array) -> tuple[Array, Array]:
    """Another solver's point, with x clipped to its bounds and y's forbidden signs set to 0."""
    forbidden, _ = _split(lp.sign * y, lp.row_lower, lp.row_upper)
    return np.clip(x, lp.col_lower, lp.col_upper), np.where(forbidden > 0, 0.0, y)


def _primal_terms(lp: Problem, x: Array) -> tuple[Array, dict[str, Array]]:
    activity = x @ lp.a.values.T
    t = np.clip(activity, lp.row_lower, lp.row_upper)
    r = abs(activity - t)
    b = np.maximum(abs(_finite(lp.row_lower)), abs(_finite(lp.row_upper)))
    u = _unit(lp.a.row_largest)
    size = np.minimum(u + abs(x) @ lp.a.magnitudes.T, 1e3 * (u + abs(t)))
    return r, {"primal norm": _norm(r) / (1 + _norm(b)), "worst row": _max(r / size)}


def _dual_terms(lp: Problem, c: Array, y: Array) -> tuple[Array, Array]:
    """s, and the terms of d."""
    s, col_terms = _split(c - y @ lp.a.values, lp.col_lower, lp.col_upper)
    _, row_terms = _split(y, lp.row_lower, lp.row_upper)
    return s, np.concatenate([row_terms, col_terms], axis=-1)


def _without_far_bounds(lp: Problem, x: Array) -> Problem:
    reach = 1e3 * (1 + abs(x))
    return replace(
        lp,
        col_lower=np.where(x - lp.col_lower > reach, -np.inf, lp.col_lower),
        col_upper=np.where(lp.col_upper - x > reach, np.inf, lp.col_upper),
    )


def _split(multiplier: Array, lower: Array, upper: Array) -> tuple[Array, Array]:
    """The magnitudes that have a forbidden sign, and each other entry times its bound."""
    bound = np.where(multiplier > 0, lower, upper)
    return np.where(np.isfinite(bound), 0.0, abs(multiplier)), multiplier * _finite(bound)


def _movement_towards(direction: Array, lower: Array, upper: Array) -> Array:
    return np.where(np.isfinite(np.where(direction > 0, upper, lower)), abs(direction), 0.0)


def _ray_holds(terms: Array, s: Array, size: Array) -> Any:
    d = _sum(terms)
    margin = _ratio(d, _sum(abs(terms)))
    leak = _max(_ratio(s, size))
    return (
        (margin > 1e-12)
        & (leak <= np.minimum(1e-8, 1e-3 * margin))
        & (_max(s) + 2.0**-52 * _max(size) <= 1e-8 * d)
    )


def _within_bounds(lp: Problem, x: Array) -> Any:
    return (np.isfinite(x) & (lp.col_lower <= x) & (x <= lp.col_upper)).all(axis=-1)


def _signs_allowed(lp: Problem, y: Array) -> Any:
    forbidden, _ = _split(y, lp.row_lower, lp.row_upper)
    return _max(forbidden) == 0


def _finite(bound: Array) -> Array:
    return np.where(np.isfinite(bound), bound, 0.0)


def _unit(largest: Array) -> Array:
    return np.where(largest == 0, 1.0, np.minimum(largest, 1.0))


def _ratio(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom == 0, 1.0, bottom)


def _sum(vector: Array) -> Array:
    return np.asarray(vector.sum(axis=-1))


def _max(vector: Array) -> Array:
    return np.asarray(vector.max(axis=-1, initial=0.0))


def _norm(vector: Array) -> Array:
    return np.sqrt(_sum(vector * vector))
