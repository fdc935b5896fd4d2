"""glcnet.solve and Solver, against HiGHS as SciPy has it."""

import gc
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import optimize, sparse

import glcnet
from glcnet import Status

ROWS, COLS, COUNT = 8, 12, 9


def family(seed):
    """Equalities, ranges and one-sided rows around a planted point of each instance."""
    rng = np.random.default_rng(seed)
    a = rng.normal(size=(ROWS, COLS)) * (rng.random((ROWS, COLS)) < 0.6)
    activity = rng.random((COUNT, COLS)) @ a.T
    return a, {
        "c": rng.normal(size=(COUNT, COLS)),
        "row_lower": activity - [0, 0, 1, 1, 1, np.inf, np.inf, np.inf],
        "row_upper": activity + np.array([0, 0, 1, 1, np.inf, 1, 1, 1]),
        "col_lower": -1,
        "col_upper": np.full(COLS, 2.0),
    }


def highs(a, c, row_lower, row_upper, col_lower, col_upper):
    matrices = np.broadcast_to(a, (len(c), ROWS, COLS))
    bounds = optimize.Bounds(col_lower, col_upper)
    return np.array(
        [
            optimize.milp(cost, constraints=(own, lower, upper), bounds=bounds).fun
            for own, cost, lower, upper in zip(matrices, c, row_lower, row_upper, strict=True)
        ]
    )


def assert_solved(results, objective):
    assert (results.status == Status.OPTIMAL).all()
    assert results.objective == pytest.approx(objective, rel=1e-5, abs=1e-5)


FORMS = [np.array, np.asfortranarray, np.ndarray.tolist, sparse.csr_matrix, sparse.csc_array]


@pytest.mark.parametrize("form", [*FORMS, sparse.coo_array, sparse.lil_matrix])
def test_every_form_of_matrix_agrees_with_highs(form):
    a, data = family(1)
    results = glcnet.solve(form(a), **data)
    assert_solved(results, highs(a, **data))
    assert (results.x * data["c"]).sum(1) == pytest.approx(results.objective)
    assert results.dual_objective == pytest.approx(results.objective, rel=1e-5, abs=1e-5)
    assert (results.error <= 1e-6).all()


def test_duals_and_reduced_costs_are_those_of_highs():
    a, data = family(2)
    costs, supply = data["c"].copy(), np.abs(a).sum(1) / 4
    given = sparse.csr_array(a)
    results = glcnet.solve(given, costs, row_upper=supply, col_upper=1, vertex=True)
    costs[:] = given.data[:] = 0  # the results must not rest on the caller's arrays
    for i, c in enumerate(data["c"]):
        known = optimize.linprog(c, a, supply, bounds=(0, 1))
        assert results.y[i] == pytest.approx(known.ineqlin.marginals, abs=1e-8)
        reduced = known.lower.marginals + known.upper.marginals
        assert results.reduced_costs[i] == pytest.approx(reduced, abs=1e-8)


def test_sense_and_offsets():
    a, data = family(3)
    offset = np.arange(COUNT)
    results = glcnet.solve(a, **data | {"c": -data["c"]}, sense="max", offset=offset)
    assert_solved(results, offset - highs(a, **data))


def unaligned(array):
    copy = np.ndarray(array.shape, float, np.empty(array.nbytes + 1, np.uint8), 1)
    copy[:] = array
    return copy


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        unaligned,
        lambda c: np.hstack([c, c])[:, :COLS],
        lambda c: c.repeat(2, axis=1)[:, ::2],
        lambda c: c[::-1].copy()[::-1],
        lambda c: c.astype(">f8"),
        lambda c: c.astype(np.float32),
        lambda c: (9 * c).astype(np.int8),
        lambda c: np.broadcast_to(c[0], c.shape),
        lambda c: np.lib.stride_tricks.sliding_window_view(c.ravel(), COLS)[:COUNT],
        lambda c: c[:1],
        lambda c: c[:, :1],
    ],
)
def test_every_layout_of_a_vector(layout):
    a, data = family(4)
    c = layout(data["c"])
    plain = np.broadcast_to(np.array(c, float), (COUNT, COLS))
    assert_solved(glcnet.solve(a, **data | {"c": c}), highs(a, **data | {"c": plain}))


@pytest.mark.parametrize("form", [None, sparse.csr_array, sparse.csc_array])
def test_own_values(form):
    a, data = family(5)
    matrices = a * np.random.default_rng(5).uniform(0.99, 1.01, (COUNT, ROWS, COLS))
    if form:
        results = glcnet.solve(form(a), **data, a_values=[form(own).data for own in matrices])
    else:
        results = glcnet.solve(matrices.tolist(), **data)
    assert_solved(results, highs(matrices, **data))
    reduced = data["c"] - np.einsum("ki,kij->kj", results.y, matrices)
    assert results.reduced_costs == pytest.approx(reduced)


def test_each_status_and_its_ray():
    c = [[1, 1], [1, 1], [-1, -1], [np.nan, 1]]
    results = glcnet.solve([[1, -1]], c, 1, 2, col_upper=[[9, 9], [0, 9], [1e20, np.inf], [9, 9]])
    statuses = [Status.OPTIMAL, Status.INFEASIBLE, Status.UNBOUNDED, Status.INVALID]
    assert results.status.tolist() == statuses
    assert results.y[1] == pytest.approx([1])
    assert results.rays == {2: pytest.approx([1, 1])}
    assert repr(results) == "<glcnet.Results: 1 optimal, 1 infeasible, 1 unbounded, 1 invalid>"


def test_unproven_is_a_status():
    a, data = family(6)
    assert (glcnet.solve(a, **data, time_limit=1e-12).status == Status.UNPROVEN).all()


def test_empty_batches_and_matrices():
    assert glcnet.solve([[1, 1]], np.empty((0, 2))).x.shape == (0, 2)
    for a in np.empty((0, 2)), sparse.csr_array((1, 2)):
        assert_solved(glcnet.solve(a, [1, -1], col_upper=3), [-3])


def test_a_start_that_is_optimal_costs_nothing():
    a, data = family(7)
    solver = glcnet.Solver(a, presolve=False)
    first = solver.solve(**data)
    again = solver.solve(**data, start=first)
    assert (first.iterations + first.newton_steps + first.pivots).all()
    assert not (again.iterations + again.newton_steps + again.pivots).any()
    with pytest.raises(ValueError, match=r"start.x has shape \(9, 12\), but the batch needs"):
        solver.solve(data["c"][:2], start=first)


def test_a_saved_model_serves_its_own_matrix_only(tmp_path):
    a, data = family(8)
    solver = glcnet.Solver(a, learning="full")
    solver.solve(**data)
    solver.save(tmp_path / "model.h5")
    assert_solved(glcnet.Solver(a, tmp_path / "model.h5").solve(**data), highs(a, **data))
    with pytest.raises(ValueError, match="holds nothing for this matrix"):
        glcnet.Solver(a[1:], model=tmp_path / "model.h5")
    with pytest.raises(OSError, match="absent"):
        solver.save(tmp_path / "absent" / "model.h5")


def test_results_outlive_their_solver_and_pickle():
    a, data = family(9)
    results = glcnet.solve(a, **data)
    copy, x = pickle.loads(pickle.dumps(results)), results.x
    del results
    gc.collect()
    glcnet.solve(a, 0)
    assert not x.flags.owndata
    assert (x == copy.x).all()
    assert copy.reduced_costs == pytest.approx(data["c"] - copy.y @ a)


def test_threads_share_a_solver():
    a, data = family(10)
    solver, scales = glcnet.Solver(a, threads=1), range(1, 40)
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda s: solver.solve(**data | {"c": s * data["c"]}), scales)
    known = highs(a, **data)
    for scale, results in zip(scales, found, strict=True):
        assert_solved(results, scale * known)


@pytest.mark.parametrize(
    ("changes", "kind", "message"),
    [
        ({"c": np.ones(3)}, ValueError, r"c has shape \(3,\), but must be .* \(N, 2\)$"),
        ({"c": np.ones((2, 5))}, ValueError, "its transpose would fit"),
        ({"c": np.ones((1, 1, 2))}, ValueError, "c has shape"),
        ({"c": [[1, 2], [3]]}, ValueError, "c is not an array"),
        ({"c": [1j, 1]}, TypeError, "real numbers, not of complex128"),
        (
            {"c": np.ones((4, 2)), "offset": [1, 2]},
            ValueError,
            "offset has 2 instances, but c has 4",
        ),
        ({"A": [1, 2]}, ValueError, "two dimensions"),
        ({"A": [[1, np.nan]]}, ValueError, "nan"),
        ({"A": sparse.coo_array([[1, 1]]), "a_values": [1, 2]}, TypeError, "CSR or CSC"),
        ({"sense": "largest"}, ValueError, "'min' or 'max'"),
        ({"tolerence": 1e-3}, ValueError, "no option 'tolerence'"),
        ({"tolerance": -1}, ValueError, "tolerance"),
        ({"device": "tpu"}, ValueError, "device"),
    ],
)
def test_bad_arguments_are_named(changes, kind, message):
    with pytest.raises(kind, match=message):
        glcnet.solve(**{"A": [[1, 1]], "c": [1, 2]} | changes)


INTERRUPTED = """
import os, signal, threading
import glcnet, numpy as np

rng = np.random.default_rng(0)
solver = glcnet.Solver(rng.random((300, 400)), tolerance=1e-9, method="newton", threads=2)
long_batch = -np.broadcast_to(rng.random(400), (10_000, 400))

def interrupt_soon(handler):  # from a thread, which runs only if the GIL is free
    signal.signal(signal.SIGINT, handler)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()

interrupt_soon(lambda *_: interrupt_soon(signal.default_int_handler))
try:
    solver.solve(long_batch, row_upper=1)
except KeyboardInterrupt:
    print(solver.solve(long_batch[0], row_upper=1))

solver = glcnet.Solver([[1, 2]])
interrupt_soon(signal.default_int_handler)
try:
    solver.train(rng.random((9, 2)), row_lower=1, steps=10**9, rounds=2)
except KeyboardInterrupt:
    print("stopped")
"""


def test_ctrl_c_stops_a_call_if_its_handler_raises():
    output = subprocess.check_output([sys.executable, "-c", INTERRUPTED], text=True, timeout=60)
    assert output == "<glcnet.Results: 1 optimal>\nstopped\n"


def test_solving_imports_only_numpy():
    code = "import glcnet, sys; glcnet.solve([[1]], 1).reduced_costs; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in modules
    assert not {"torch", "h5py", "mpi4py", "scipy"} & set(modules)


def test_training_and_prediction(tmp_path):
    rng = np.random.default_rng(0)
    a, c = rng.normal(size=(4, 10)), rng.normal(size=(200, 10))
    b = rng.random((200, 10)) @ a.T
    solver = glcnet.Solver(a, tolerance=0.05, threads=1)
    with pytest.raises(ValueError, match="no network"):
        solver.predict(c, b, b, 0, 1)
    solver.train(c, b, b, 0, 1, steps=0, width=8, rounds=4)
    untrained = solver.predict(c, b, b, 0, 1, steps=0)
    solver.train(c, b, b, 0, 1, steps=200, batch_size=16)
    guess = solver.predict(c, b, b, 0, 1, steps=0)
    assert np.median(guess.error) < 0.8 * np.median(untrained.error)
    assert set(guess.status[guess.error > 0.05]) == {glcnet.Status.UNPROVEN}
    assert set(guess.status[guess.error <= 0.05]) == {glcnet.Status.OPTIMAL}
    assert (solver.predict(c, b, b, 0, 1, steps=3, finetune=2).iterations == 4 + 3).all()
    solver.save(tmp_path / "model.h5")
    later = glcnet.Solver(a, tmp_path / "model.h5", tolerance=0.05, threads=1)
    assert np.array_equal(later.predict(c, b, b, 0, 1, steps=0).x, guess.x)
    other = glcnet.Solver([[1, 1]], tmp_path / "model.h5")
    assert other.predict([1, 2], row_lower=3, steps=100).objective == pytest.approx(3, rel=1e-3)


def test_labels_may_cover_only_the_first_instances():
    rng = np.random.default_rng(0)
    a, c = rng.random((4, 10)), rng.random((200, 10))
    labels = glcnet.solve(a, c[:20], row_lower=1)
    guesses = []
    for count in (20, 200):
        solver = glcnet.Solver(a, threads=1)
        solver.train(c[:count], row_lower=1, labels=labels, steps=10, width=4, rounds=2)
        guesses.append(solver.predict(c, row_lower=1, steps=0).x)
    assert np.array_equal(*guesses)
    with pytest.raises(ValueError, match=r"labels have shape \(20, 10\)"):
        solver.train(c[:5], row_lower=1, labels=labels)
    with pytest.raises(ValueError, match="no setting 'epochs'"):
        solver.train(c, row_lower=1, epochs=3)
    with pytest.raises(ValueError, match="share their matrix"):
        glcnet.Solver(a, own_values=True).train(c)
