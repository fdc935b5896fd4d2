"""A family and a network that are small enough to train in a test."""

import numpy as np

from small_batches import read

SMALL = ("--width", 8, "--rounds", 4, "--threads", 1)


def boxed(count, seed=0, size=12):
    """Dense equalities and inequalities on a box. The matrix depends on the size alone."""
    a = np.random.default_rng(size).normal(size=(size // 2, size))
    random = np.random.default_rng(seed)
    activity = random.uniform(0, 1, (count, size)) @ a.T
    is_equality = np.arange(len(a)) % 2 == 0
    return {
        "A": a,
        "c": random.normal(size=(count, size)),
        "row_lower": np.where(is_equality, activity, -np.inf),
        "row_upper": np.where(is_equality, activity, activity + 0.5),
        "col_upper": np.ones(size),
    }


def network(glcnet):
    return read(glcnet.folder / "model.h5", "network")


def predicted(glcnet, *arguments, model="model.h5"):
    """Predicts into guesses.h5, and returns its datasets."""
    glcnet("predict", *arguments, "--model", model, "--threads", 1, "-o", "guesses.h5")
    return read(glcnet.folder / "guesses.h5")


def typical(errors):
    return np.exp(np.log(errors).mean())
