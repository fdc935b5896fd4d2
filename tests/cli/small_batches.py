"""Small batches, and their answers as SciPy gives them."""

import h5py
import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from benchmark.problem import DEFAULTS


def blend(**changes):
    """Four instances of a 2 x 3 problem, in whole numbers so that any type holds them."""
    members = {
        "A": np.array([[1.0, 2, 0], [3, 1, 2]]),
        "c": np.array([[2.0, 3, 5], [4, 1, 1], [1, 6, 2], [7, 2, 3]]),
        "row_lower": np.array([[4.0, 6], [2, 9], [5, 7], [3, 12]]),
        "col_upper": np.array([3.0, 4, 5]),
    }
    return members | changes


def mixed(count):
    """Instance i is optimal, infeasible or unbounded as i % 3 is 0, 1 or 2."""
    kind = np.arange(count) % 3
    return {
        "A": np.array([[1.0, 1, 0], [1, 1, 0]]),
        "c": np.where(kind[:, None] == 2, [1.0, 2, -1], [1.0, 2, 1]),
        "row_lower": [1.1, -np.inf],
        "row_upper": np.where(kind[:, None] == 1, [np.inf, 0.5], [np.inf, 3]),
    }


def objectives(members):
    """The optimal objective of each instance."""
    a = members["A"]
    vectors = DEFAULTS.keys() - {"offset"}
    given = {name: np.atleast_2d(members.get(name, DEFAULTS[name])) for name in vectors}
    sign = -1 if members.get("sense") == "max" else 1
    found = []
    for i in range(max(len(rows) for rows in given.values())):
        lp = {name: rows[i % len(rows)] for name, rows in given.items()}
        answer = milp(
            sign * np.broadcast_to(lp["c"], a.shape[1]),
            constraints=LinearConstraint(a, lp["row_lower"], lp["row_upper"]),
            bounds=Bounds(lp["col_lower"], lp["col_upper"]),
        )
        found.append(sign * answer.fun)
    return np.array(found) + members.get("offset", 0)


def read(path, group="/"):
    """The datasets of a group, by name."""
    with h5py.File(path) as file:
        return {name: dataset[()] for name, dataset in file[group].items()}


def solved(glcnet, *arguments, status=0):
    """Solves into results.h5, and returns its datasets."""
    glcnet("solve", *arguments, "-o", "results.h5", status=status)
    return read(glcnet.folder / "results.h5")
