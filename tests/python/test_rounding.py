"""Rounding to an assignment, against brute force and SciPy."""

import itertools

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

import glcnet
from glcnet import round_assignment

SIZES = [(1, 1), (4, 1), (4, 4), (5, 3), (6, 4)]


def total(matrix, row_of):
    assert len(set(row_of)) == matrix.shape[1]
    return matrix[row_of, range(len(row_of))].sum()


def every_assignment(rows, cols):
    """As matrices of 0 and 1."""
    return np.eye(rows)[list(itertools.permutations(range(rows), cols))].transpose(0, 2, 1)


@pytest.mark.parametrize("size", [*SIZES, (40, 40), (90, 25)])
def test_nearest_has_scipys_sum(size):
    random = np.random.default_rng(1)
    scores = np.concatenate([random.normal(size=(20, *size)), random.integers(0, 3, (20, *size))])
    for matrix, row_of in zip(scores, round_assignment(scores, "nearest"), strict=True):
        best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
        assert total(matrix, row_of) == pytest.approx(best, abs=1e-12)


@pytest.mark.parametrize("scale", [1e-300, 1.7e308])
def test_nearest_ignores_the_scale(scale):
    scores = np.random.default_rng(2).uniform(-1, 1, (20, 7, 6))
    expected = round_assignment(scores, "nearest")
    assert (round_assignment(scale * scores, "nearest") == expected).all()


@pytest.mark.parametrize("size", SIZES)
def test_greedy_takes_the_first_largest_entry_left(size):
    for scores in np.random.default_rng(3).integers(-2, 3, (30, *size)):
        left, expected = scores.astype(float), [0] * size[1]
        for _ in range(size[1]):
            i, j = np.unravel_index(left.argmax(), size)
            expected[j] = i
            left[i] = left[:, j] = -np.inf
        assert round_assignment(scores, "greedy").tolist() == expected


@pytest.mark.parametrize("size", SIZES)
def test_exact_is_the_nearest_of_those_with_the_largest_share(size):
    random, whole = np.random.default_rng(4), every_assignment(*size)
    for _ in range(100):
        x = whole[random.integers(len(whole), size=8)].mean(0)
        entries = np.where(whole, x, 1).min((1, 2))
        slacks = np.where(whole.any(2), 1, 1 - x.sum(1)).min(1)
        ranks = list(zip(np.minimum(entries, slacks), (whole * x).sum((1, 2)), strict=True))
        chosen = (whole == np.eye(size[0])[round_assignment(x)].T).all((1, 2))
        assert ranks[chosen.argmax()] == max(ranks)


def test_exact_keeps_a_mix_of_optima_optimal_where_nearest_does_not():
    # The last row is the cheapest, and every optimum uses it.
    cost = np.array([[1, 9, 9], [9, 1, 9], [9, 9, 1], [0, 0, 0]])
    x = np.vstack([np.eye(3) * 2 / 3, np.full(3, 1 / 3)])
    assert (cost * x).sum() == pytest.approx(2)
    assert total(cost, round_assignment(x)) == 2
    assert total(cost, round_assignment(x, "nearest")) == 3


@pytest.mark.parametrize("size", [(6, 6), (7, 4), (20, 15)])
def test_exact_rounds_the_solvers_answers_to_optima(size):
    rows, cols = size
    costs = np.random.default_rng(5).integers(0, 4, (100, *size))
    a = np.vstack([np.kron(np.eye(rows), np.ones(cols)), np.tile(np.eye(cols), rows)])
    lower = np.r_[np.zeros(rows), np.ones(cols)]
    r = glcnet.solve(a, costs.reshape(100, -1), lower, 1, method="splitting", threads=1)
    x = r.x.reshape(costs.shape)
    assert (abs(x - x.round()) > 0.1).any()
    for cost, row_of in zip(costs, round_assignment(x), strict=True):
        assert total(cost, row_of) == cost[linear_sum_assignment(cost)].sum()


def test_any_layout_and_empty_sizes():
    x = np.float32([[0, 0.2, 0.8], [1, 0, 0]]).T
    assert round_assignment(np.broadcast_to(x, (2, 1, 3, 2))).tolist() == [[[2, 0]]] * 2
    assert round_assignment(np.zeros((0, 3, 2))).shape == (0, 2)
    assert round_assignment(np.zeros((3, 0))).shape == (0,)


@pytest.mark.parametrize(
    ("x", "rule", "message"),
    [
        ([[[1], [0]], [[0], [np.nan]]], "greedy", "instance 1: row 1, column 0 is NaN"),
        ([[np.inf]], "nearest", "row 0, column 0 is infinite"),
        ([[1, 0, 0], [0, 1, 0]], "exact", "3 columns cannot each have their own of 2 rows"),
        ([1, 0], "exact", r"shape \(2,\)"),
        ([[1]], "best", "rule must be"),
        ([[3], [4]], "exact", "column 0 sums to 7"),
        ([[2], [-1]], "exact", "column 0 has negative entries"),
        ([[1, 1], [0, 0]], "exact", "row 0 sums to 2"),
    ],
)
def test_refusals_name_the_cause(x, rule, message):
    with pytest.raises(ValueError, match=message):
        round_assignment(x, rule)
