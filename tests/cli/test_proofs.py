"""The program's checker against the NumPy one, on HiGHS's answers and on wrong ones."""

from dataclasses import replace

import h5py
import numpy as np
import pytest

from benchmark import proofs
from benchmark.problem import DEFAULTS, Batch, Matrix, Problem, Status

highs = pytest.importorskip("benchmark.peers.highs")

INF = np.inf
TOLERANCE = 1e-6
both_senses = pytest.mark.parametrize("maximise", [False, True], ids=["min", "max"])


def problem(a, **vectors):
    a = Matrix(np.array(a, dtype=float))
    shapes = {"row_lower": a.rows, "row_upper": a.rows, "offset": ()}
    given = (DEFAULTS | vectors).items()
    return Problem(a, **{k: np.full(shapes.get(k, a.cols), v, dtype=float) for k, v in given})


def in_sense(lp, maximise):
    """A minimisation as it is, or the maximisation that has the same solutions."""
    return replace(lp, c=-lp.c, offset=-lp.offset, maximise=True) if maximise else lp


def bounds_around(rng, point):
    """Every kind in turn: lower, upper, both, fixed, free. Also multipliers of an allowed sign."""
    kind = np.arange(len(point)) % 5
    gap = np.where(kind == 3, 0, rng.uniform(0, 2, (2, len(point))))
    lower = np.where(np.isin(kind, [1, 4]), -INF, point - gap[0])
    upper = np.where(np.isin(kind, [0, 4]), INF, point + gap[1])
    return lower, upper, np.array([1, -1, 1, -1, 0])[kind] * rng.uniform(0, 1, len(point))


def solvable(seed):
    """Feasible at a drawn point and bounded by a drawn dual point, with rows of unlike sizes."""
    rng = np.random.default_rng(seed)
    a = rng.normal(size=(10, 15)) * (rng.random((10, 15)) < 0.6) * np.logspace(-2, 1, 10)[:, None]
    x = rng.normal(size=15)
    row_lower, row_upper, y = bounds_around(rng, a @ x)
    col_lower, col_upper, z = bounds_around(rng, x)
    c = (y @ a + z) * 10.0 ** -(seed % 3)
    bounds = {"row_lower": row_lower, "row_upper": row_upper}
    return problem(a, c=c, col_lower=col_lower, col_upper=col_upper, offset=3, **bounds)


def infeasible(seed):
    """One more row asks for an objective below the optimum."""
    lp = solvable(seed)
    best = lp.c @ highs.answer(solved(lp)).x
    rows = {
        "row_lower": np.append(lp.row_lower, -INF),
        "row_upper": np.append(lp.row_upper, best - 1),
    }
    return replace(lp, a=Matrix(np.vstack([lp.a.csr.toarray(), lp.c])), **rows)


def unbounded(seed):
    """One more column undoes a free one, for less."""
    lp = solvable(seed)
    a, free = lp.a.csr.toarray(), 4
    return replace(
        lp,
        a=Matrix(np.column_stack([a, -a[:, free]])),
        c=np.append(lp.c, -lp.c[free] - 1),
        col_lower=np.append(lp.col_lower, 0),
        col_upper=np.append(lp.col_upper, INF),
    )


def solved(lp):
    solver = highs.loaded(lp, presolve="off")
    solver.run()
    return solver


def optimum(lp):
    answer = highs.answer(solved(lp))
    return proofs.made_allowed(lp, answer.x, answer.y)


def without_noise(ray):
    ray = ray / abs(ray).max()
    return np.where(abs(ray) < 1e-12, 0, ray)


def members(lp):
    vectors = {name: getattr(lp, name) for name in DEFAULTS}
    return {"A": lp.a.csr, "sense": "max" if lp.maximise else "min", **vectors}


def figures(lp, status, x, y):
    """What a results file says of an answer, worked out in NumPy."""
    values = {"objective": np.nan, "dual_objective": np.nan, "error": np.nan}
    if status == Status.OPTIMAL:
        values["objective"], values["error"] = lp.objective(x), proofs.error(lp, x, y)
        values["dual_objective"] = proofs.dual_objective(lp, x, y)
    if status == Status.INFEASIBLE and y.any():
        values["dual_objective"] = proofs.ray_strength(lp, y)
    return {name: [value] for name, value in values.items()}


@pytest.fixture
def accepts(glcnet, write_batch):
    """Whether `glcnet check` passes one answer. Only the proof itself may be why it does not."""

    def check(lp, status, x, y, ray=None, tolerance=TOLERANCE):
        stored = {"status": [int(status)], "x": [x], "y": [y], "iterations": [0]}
        rays = {} if ray is None else {"ray": [ray], "ray_instance": [0]}
        write_batch("results.h5", **stored, **figures(lp, status, x, y), **rays)
        batch = write_batch(**members(lp))
        process = glcnet("check", "results.h5", batch, "--tolerance", tolerance, status=None)
        assert process.returncode in (0, 1), process.stderr
        assert ("FAILED" in process.stdout) == (process.returncode == 1), process.stderr
        assert "stored" not in process.stdout
        return process.returncode == 0

    return check


@both_senses
@pytest.mark.parametrize("seed", range(3))
def test_highs_solutions_pass(accepts, seed, maximise):
    lp = in_sense(solvable(seed), maximise)
    x, y = optimum(lp)
    assert proofs.error(lp, x, y) < 1e-10
    assert accepts(lp, Status.OPTIMAL, x, y, tolerance=1e-10)


@both_senses
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("noise", [(1e-4, 0), (0, 1e-4), (1e-5, 1e-5)], ids=["x", "y", "both"])
def test_spoiled_solutions_have_the_same_error(accepts, seed, maximise, noise):
    lp, rng = in_sense(solvable(seed), maximise), np.random.default_rng(seed)
    point = [
        v * (1 + size * rng.normal(size=len(v))) for v, size in zip(optimum(lp), noise, strict=True)
    ]
    x, y = proofs.made_allowed(lp, *point)
    error = float(proofs.error(lp, x, y))
    assert accepts(lp, Status.OPTIMAL, x, y, tolerance=error * (1 + 1e-6))
    assert not accepts(lp, Status.OPTIMAL, x, y, tolerance=error * (1 - 1e-6))


def customary_error(lp, x, y):
    """The relative residuals and gap on which first-order solvers usually stop."""
    activity, z = lp.a.csr @ x, lp.c - y @ lp.a.csr
    multipliers = np.concatenate([y, z])
    lower, upper = np.append(lp.row_lower, lp.col_lower), np.append(lp.row_upper, lp.col_upper)
    bounds = np.where(multipliers > 0, lower, upper)
    finite = np.isfinite(bounds)
    p, d = lp.objective(x), multipliers[finite] @ bounds[finite] + lp.offset
    b = np.nan_to_num([lp.row_lower, lp.row_upper], posinf=0, neginf=0)
    norm = np.linalg.norm
    return max(
        norm(activity - np.clip(activity, lp.row_lower, lp.row_upper)) / (1 + norm(b)),
        norm(multipliers[~finite]) / (1 + norm(lp.c)),
        abs(p - d) / (1 + abs(p) + abs(d)),
    )


# The minimisation, x, y, and the term that gives the answer away.
WRONG_ANSWERS = {
    "broken row beside a large bound": (
        problem(np.eye(2), c=[1, 0], row_lower=[1, -INF], row_upper=[INF, 1e9]),
        *([0, 0], [0, 0], "worst row"),
    ),
    "broken row between large values": (
        problem([[1, -1], [1, 0]], row_lower=[0, 1e9], row_upper=[0, INF]),
        *([1e9, 1e9 + 1], [0, 0], "worst row"),
    ),
    "large offset": (problem([[1]], c=1, row_lower=1, offset=1e9), [2], [1], "gap"),
    "tiny costs": (problem([[1]], c=-1e-9, row_upper=1), [0], [0], "dual norm"),
    "tiny coefficients": (problem([[1e-9]], c=1, row_lower=1e-9), [0], [0], "worst row"),
    "neglected cost beside a large one": (
        problem([[0, 1]], c=[1e9, -1], row_upper=1),
        *([0, 0], [0], "worst column"),
    ),
    "residual times a large dual": (
        problem([[1, 0, 0]], c=[1e7, 1, -1e7], row_lower=1, col_upper=[INF, INF, 1]),
        *([1 - 1e-7, 1, 1], [1e7], "hidden gap"),
    ),
    "dual residual times a large value": (
        problem([[0, 1]], c=[-1e-7, 1], row_lower=0),
        *([1e7, 1], [1], "hidden gap"),
    ),
}


@both_senses
@pytest.mark.parametrize("name", WRONG_ANSWERS)
def test_wrong_answers_that_pass_the_customary_test_fail(accepts, name, maximise):
    lp, x, y, term = WRONG_ANSWERS[name]
    x, y = np.array(x, dtype=float), np.array(y, dtype=float)
    assert customary_error(lp, x, y) < TOLERANCE
    lp = in_sense(lp, maximise)
    assert proofs.error_terms(lp, x, lp.sign * y)[term] > 1e-4
    assert not accepts(lp, Status.OPTIMAL, x, lp.sign * y, tolerance=1e-4)


@both_senses
@pytest.mark.parametrize(
    ("x", "y", "holds"),
    [
        pytest.param([1, 0], [1 + 1e-12, 0], True, id="noise times a far bound"),
        pytest.param([1, -1e-300], [1, 0], False, id="x just outside its bounds"),
        pytest.param([1, 0], [1, 1e-300], False, id="y with a forbidden sign"),
        pytest.param([1, np.nan], [1, 0], False, id="NaN in x"),
        pytest.param([1, 0], [1, np.nan], False, id="NaN in y"),
    ],
)
def test_points_at_the_edge_of_the_rules(accepts, x, y, holds, maximise):
    lp = problem(np.eye(2), c=1, row_lower=[1, -INF], row_upper=[INF, 5], col_upper=1e15)
    lp = in_sense(lp, maximise)
    x, y = np.array(x, dtype=float), lp.sign * np.array(y)
    assert (proofs.error(lp, x, y) <= TOLERANCE) == holds
    assert accepts(lp, Status.OPTIMAL, x, y) == holds


def ray_variants(ray, rng):
    """Each with whether it is still a proof."""
    noise = rng.normal(size=len(ray))
    spoiled = [-ray, 0 * ray, ray * (1 + 1e-5 * noise)]
    return [(ray, True), (ray * (1 + 1e-12 * noise), True), *((r, False) for r in spoiled)]


@both_senses
@pytest.mark.parametrize("seed", range(2))
def test_farkas_rays(accepts, seed, maximise):
    lp = infeasible(seed)
    ray = without_noise(solved(lp).getDualRay()[2])
    lp, x = in_sense(lp, maximise), np.full(lp.a.cols, np.nan)
    for y, holds in ray_variants(ray, np.random.default_rng(seed)):
        assert proofs.proves_infeasible(lp, y) == holds
        assert accepts(lp, Status.INFEASIBLE, x, y) == holds


@both_senses
@pytest.mark.parametrize("seed", range(2))
def test_improving_rays(accepts, seed, maximise):
    lp = in_sense(unbounded(seed), maximise)
    found = without_noise(solved(lp).getPrimalRay()[2])
    feasible, y = np.append(optimum(solvable(seed))[0], 0), np.full(lp.a.rows, np.nan)
    claims = [(feasible, *variant) for variant in ray_variants(found, np.random.default_rng(seed))]
    astray = np.clip(feasible + 1, lp.col_lower, lp.col_upper)
    for x, ray, holds in [*claims, (astray, found, False)]:
        assert proofs.proves_unbounded(lp, x, ray, TOLERANCE) == holds
        assert accepts(lp, Status.UNBOUNDED, x, y, ray) == holds


@pytest.mark.parametrize(
    ("lp", "y", "holds"),
    [
        pytest.param(problem([[1]], col_lower=2, col_upper=1), [0], True, id="columns cross"),
        pytest.param(problem([[1]], row_lower=2, row_upper=1), [0], True, id="rows cross"),
        pytest.param(problem([[1]], row_lower=1 + 1e-7, col_upper=1), [1], True, id="narrowly"),
        pytest.param(problem([[1]], row_lower=1e9 + 1e-4, col_upper=1e9), [1], False, id="margin"),
        pytest.param(problem([[1e-9]], row_lower=1), [1], False, id="leak"),
        pytest.param(problem([[1]], row_upper=-1e-9), [-1], False, id="rounding"),
    ],
)
def test_each_condition_on_a_farkas_ray(accepts, lp, y, holds):
    y = np.array(y, dtype=float)
    assert proofs.proves_infeasible(lp, y) == holds
    assert accepts(lp, Status.INFEASIBLE, [np.nan], y) == holds


@both_senses
@pytest.mark.parametrize("tolerance", [1e-2, 1e-6])
def test_solve_stores_the_error_of_its_answers(glcnet, write_batch, maximise, tolerance):
    lp = in_sense(solvable(0), maximise)
    costs = np.outer(np.logspace(-6, 6, 13), lp.c)
    instances = Batch(write_batch(**members(lp) | {"c": costs})).read(0, len(costs))
    glcnet("solve", "batch.h5", "-o", "results.h5", "--tolerance", tolerance)
    with h5py.File(glcnet.folder / "results.h5") as results:
        x, y, error, objective = (results[name][()] for name in ("x", "y", "error", "objective"))
    assert error.max() <= tolerance
    assert error == pytest.approx(proofs.error(instances, x, y), rel=1e-6, abs=1e-13)
    assert objective == pytest.approx(instances.objective(x), rel=1e-12)


@both_senses
def test_rays_from_solve_hold(glcnet, write_batch, maximise):
    no_point, no_limit = in_sense(infeasible(0), maximise), in_sense(unbounded(0), maximise)
    inputs = write_batch("a.h5", **members(no_point)), write_batch("b.h5", **members(no_limit))
    glcnet("solve", *inputs, "-o", "results.h5")
    with h5py.File(glcnet.folder / "results.h5") as results:
        assert results["a/status"][0] == Status.INFEASIBLE
        assert proofs.proves_infeasible(no_point, results["a/y"][0])
        assert results["b/status"][0] == Status.UNBOUNDED
        assert proofs.proves_unbounded(no_limit, results["b/x"][0], results["b/ray"][0], TOLERANCE)
