"""Models at the edges, whose answers are worked out by hand."""

import numpy as np
import pytest
import scipy.sparse

from benchmark.audit import audit
from benchmark.problem import Batch, Status
from small_batches import objectives, solved

INF = np.inf
WAYS = ["", "--method newton --presolve off", "--method simplex --presolve off"]

# max 3 x + 5 y is 36 at (2, 6), with prices (0, 1.5, 1).
FACTORY = {
    "A": np.array([[1.0, 0], [0, 2], [3, 2]]),
    "c": np.array([3.0, 5]),
    "row_upper": np.array([4.0, 12, 18]),
    "sense": "max",
}

OPTIMA = {
    "no rows": ({"A": np.zeros((0, 2)), "c": [1.0, -2], "col_upper": 3.0}, -6),
    "no columns": ({"A": np.zeros((2, 0)), "c": np.zeros(0), "row_upper": 1.0, "offset": 7}, 7),
    "nothing": ({"A": np.zeros((0, 0)), "c": np.zeros(0)}, 0),
    "no bounds": (
        {"A": [[1.0, 1]], "c": [2.0, 2], "row_lower": 3, "row_upper": 3, "col_lower": -INF},
        6,
    ),
    "big column bounds": (FACTORY | {"col_lower": -1e9, "col_upper": 1e9}, 36),
    "a big row bound": (FACTORY | {"row_upper": [1e9, 12, 18]}, 36),
    "a big bound that binds": (FACTORY | {"row_upper": [1e9, 12, INF]}, 3e9 + 30),
    "tiny costs": (FACTORY | {"c": FACTORY["c"] * 1e-12}, 36e-12),
    "huge costs": (FACTORY | {"c": FACTORY["c"] * 1e15}, 36e15),
    "tiny coefficients": (FACTORY | {"A": FACTORY["A"] * 1e-10}, 36e10),
    "tiny rows": (FACTORY | {"A": FACTORY["A"] * 1e-10, "row_upper": [4e-10, 12e-10, 18e-10]}, 36),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", OPTIMA)
def test_optimum(glcnet, write_batch, name, way):
    members, objective = OPTIMA[name]
    results = solved(glcnet, write_batch(**members), *way.split())
    assert list(results["status"]) == [Status.OPTIMAL]
    assert results["objective"][0] == pytest.approx(objective, rel=1e-5, abs=0)


@pytest.mark.parametrize("way", WAYS)
def test_a_huge_offset_does_not_loosen_the_answer(glcnet, write_batch, way):
    results = solved(glcnet, write_batch(**FACTORY, offset=1e15), *way.split())
    assert results["x"][0] == pytest.approx([2, 6], abs=1e-4)
    assert results["objective"][0] == pytest.approx(1e15 + 36, abs=0.2)


@pytest.mark.parametrize("way", WAYS)
def test_a_batch_with_every_status(glcnet, write_batch, way):
    # Rows: x - y, x - y again, and z.
    cases = [
        (Status.OPTIMAL, [1, 1, 1], [1, 1, 0], [INF, 2, 1]),
        (Status.UNBOUNDED, [-1, 0, 0], [1, 1, 0], [INF, 2, 1]),
        (Status.INFEASIBLE, [1, 1, 1], [3, 1, 0], [INF, 2, 1]),
        (Status.INFEASIBLE, [-1, 0, 0], [1, 1, -2], [INF, 2, -1]),  # with an improving ray
        (Status.INFEASIBLE, [1, 1, 1], [1, 1, 2], [INF, 2, 1]),  # crossed
        (Status.INVALID, [np.nan, 1, 1], [1, 1, 0], [INF, 2, 1]),
    ]
    status, c, lower, upper = map(np.array, zip(*cases * 5, strict=True))
    path = write_batch(
        A=[[1.0, -1, 0], [1, -1, 0], [0, 0, 1]], c=c, row_lower=lower, row_upper=upper
    )
    results = solved(glcnet, path, *way.split(), status=1)
    assert list(results["status"]) == list(status)
    assert audit(Batch(path), glcnet.folder / "results.h5", 1e-6).proven == 25


@pytest.mark.parametrize("way", WAYS)
def test_an_empty_row_that_excludes_zero_is_infeasible(glcnet, write_batch, way):
    path = write_batch(A=np.zeros((2, 0)), c=np.zeros(0), row_lower=[0.0, 1])
    results = solved(glcnet, path, *way.split())
    assert list(results["status"]) == [Status.INFEASIBLE]
    assert results["y"][0][1] == 1


@pytest.mark.parametrize("way", [*WAYS, "--method splitting", "--vertex"])
@pytest.mark.parametrize("sense", ["min", "max"])
def test_a_dual_is_the_slope_in_the_active_bound(glcnet, write_batch, sense, way):
    # Five rows bind: >=, <=, =, and a range at each of its ends. The sixth is slack.
    a = np.vstack([np.eye(5) + 0.1, np.ones(5)])
    y = np.array([1.0, -2, 3, 4, -5, 0]) * (1 if sense == "min" else -1)
    members = {
        "A": a,
        "c": y @ a,
        "row_lower": np.array([1, -INF, 3, 4, 0, -50]),
        "row_upper": np.array([INF, 2, 3, 9, 5, 50]),
        "col_lower": -INF,
        "sense": sense,
    }
    results = solved(glcnet, write_batch(**members), *way.split())
    assert results["y"][0] == pytest.approx(y, abs=1e-4)
    assert results["objective"][0] == pytest.approx(y[:5] @ [1, 2, 3, 4, 5], rel=1e-5)


@pytest.mark.parametrize("loss", ["absolute", "largest"])
def test_regression_keeps_its_dense_columns_out_of_the_factor(glcnet, write_batch, loss):
    # With them in it, the factor would have 450 million entries. The points lie in pairs at 1 on
    # either side of a plane, which no other plane fits better.
    rng = np.random.default_rng(0)
    half = rng.normal(size=(15_000, 6))
    features, plane = np.vstack([half, half]), rng.normal(size=6)
    target = features @ plane + np.repeat([1, -1], len(half))
    count = len(target)
    if loss == "absolute":
        errors = scipy.sparse.hstack([scipy.sparse.eye(count), -scipy.sparse.eye(count)])
        lower = upper = target
    else:
        errors = np.repeat([[1.0], [-1]], len(half), axis=0)
        lower, upper = np.where(errors.T > 0, target, -INF), np.where(errors.T > 0, INF, target)
    c = np.r_[np.zeros(6), np.ones(errors.shape[1])]
    a = scipy.sparse.hstack(
        [scipy.sparse.csr_array(features), scipy.sparse.csr_array(errors)]
    ).tocsr()
    path = write_batch(
        A=a, c=c, row_lower=lower, row_upper=upper, col_lower=np.where(c > 0, 0, -INF)
    )
    results = solved(glcnet, path, "--method", "newton", "--presolve", "off")
    assert results["objective"][0] == pytest.approx(count if loss == "absolute" else 1, rel=1e-5)
    assert results["pivots"][0] == 0


@pytest.mark.parametrize("method", ["auto", "splitting", "newton", "simplex"])
def test_out_of_time_is_unproven_with_a_point(glcnet, method):
    glcnet("generate", "transport", "30x30", "--count", 5, "-o", "batch.h5")
    results = solved(glcnet, "batch.h5", "--method", method, "--time-limit", 0, status=1)
    assert set(results["status"]) == {Status.UNPROVEN}
    assert np.isfinite(results["x"]).all()
    assert (results["error"] > 1e-6).all()


@pytest.mark.parametrize("method", ["auto", "splitting", "newton"])
def test_a_vertex_is_basic(glcnet, write_batch, method):
    # Every feasible point is optimal, so only a crossover gives one with few positive entries.
    a = np.random.default_rng(0).random((5, 40))
    members = {"A": a, "c": a.sum(axis=0), "row_lower": a.sum(axis=1), "row_upper": a.sum(axis=1)}
    results = solved(glcnet, write_batch(**members), "--method", method, "--vertex")
    assert np.count_nonzero(results["x"][0]) <= 5
    assert results["objective"] == pytest.approx(objectives(members), rel=1e-9)


@pytest.mark.parametrize("sense", ["min", "max"])
def test_the_priced_slacks_of_a_vertex_are_exactly_zero(glcnet, write_batch, sense):
    # Presolve removes the slack columns, and works them out again from their rows.
    random, sign = np.random.default_rng(0), 1 if sense == "min" else -1
    shape = m, n = 60, 100
    a = 10 ** (3 * random.random(shape)) * random.normal(size=shape) * (random.random(shape) < 0.1)
    a, b = np.hstack([a, np.eye(m)]), 100 * random.random((20, m))
    c, upper = np.append(random.normal(size=n), np.zeros(m)), np.repeat([1e4, INF], [n, m])
    batch = write_batch(A=a, c=sign * c, row_lower=b, row_upper=b, col_upper=upper, sense=sense)
    results = solved(glcnet, batch, "--vertex")
    is_priced = c - sign * results["y"] @ a > 1e-6
    assert is_priced[:, n:].any()
    assert not results["x"][is_priced].any()
