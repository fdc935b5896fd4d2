"""`glcnet generate`, against the definitions in docs/families.md."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmark.problem import DEFAULTS, Batch

PRODUCTION = Path(__file__).parents[2] / "examples" / "production.mps"


@pytest.fixture
def generate(glcnet):
    def run(*arguments, count=400, seed=3):
        glcnet("generate", *arguments, "--count", count, "--seed", seed, "-o", "batch.h5")
        batch = Batch(glcnet.folder / "batch.h5")
        assert batch.count == count
        return batch.read(0, count)

    return run


def assert_uniform(values, low, high):
    """Kolmogorov and Smirnov's test, at a level of about 1e-5."""
    scaled = (np.sort(values, axis=None) - low) / (high - low)
    assert scaled[0] >= -1e-12 and scaled[-1] <= 1 + 1e-12
    assert abs(scaled - np.linspace(0, 1, scaled.size)).max() < 2.5 / np.sqrt(scaled.size)


def centres(values, spread):
    """The values that the columns were shaken from, each by factors of its own."""
    centre = (values.min(axis=0) + values.max(axis=0)) / 2
    assert_uniform(np.clip(values / centre, 1 - spread, 1 + spread), 1 - spread, 1 + spread)
    assert np.all(abs(values / centre - 1) <= spread)
    assert abs(np.corrcoef(values[:, 0], values[:, 1])[0, 1]) < 0.2
    return centre


def assert_standard_normal(values):
    assert abs(values.mean()) < 4 / np.sqrt(values.size)
    assert_allclose([(values**2).mean(), (values**4).mean()], [1, 3], rtol=0.2)


def bipartite(sources, sinks):
    return np.vstack([np.kron(np.eye(sources), np.ones(sinks)), np.tile(np.eye(sinks), sources)])


def test_dense(generate):
    # As many equalities as variables give the planted point away.
    lp = generate("dense", "40/40/30")
    a = lp.a.csr.toarray()
    point = np.linalg.solve(a[:40], lp.row_upper[:, :40].T).T
    assert a.shape == (70, 40)
    assert_standard_normal(a)
    assert_standard_normal(lp.c)
    assert_uniform(point, 0, 100)
    assert_uniform(lp.row_upper[:, 40:] - point @ a[40:].T, 0, 100)
    assert_array_equal(lp.row_lower[:, :40], lp.row_upper[:, :40])
    assert np.all(lp.row_lower[:, 40:] == -np.inf)
    assert np.all(lp.col_lower == 0) and np.all(lp.col_upper == 100)


def test_transport(generate):
    lp = generate("transport", "30x50")
    supply, demand = np.split(lp.row_upper, [30], axis=1)
    assert_array_equal(lp.a.csr.toarray(), bipartite(30, 50))
    assert_array_equal(lp.row_lower[:, 30:], demand)
    assert np.all(lp.row_lower[:, :30] == -np.inf)
    assert_allclose(supply.sum(axis=1), 1.15 * demand.sum(axis=1))
    assert_uniform(np.clip(centres(demand, 0.5), 50, 150), 50, 150)
    distance = centres(lp.c, 0.2).reshape(30, 50)
    assert distance.mean() == pytest.approx(0.5214, abs=0.07)
    # Squared distances between points of a plane have rank 4.
    singular = np.linalg.svd(distance**2, compute_uv=False)
    assert singular[4] < 0.05 * singular[3]


def test_assignment(generate):
    lp = generate("assignment", "5x3")
    assert_array_equal(lp.a.csr.toarray(), bipartite(5, 3))
    assert np.all(lp.row_lower == [-np.inf] * 5 + [1] * 3) and np.all(lp.row_upper == 1)
    assert_uniform(lp.c, 0, 1)


def test_multicommodity(generate):
    goods, nodes, arcs = 6, 12, 34
    lp = generate("multicommodity", "3x4", "--goods", goods)
    a, balances = lp.a.csr.toarray(), goods * nodes
    incidence = a[:nodes, :arcs]
    ends = zip(incidence.argmax(axis=0), incidence.argmin(axis=0), strict=True)
    place = [np.array(divmod(node, 4)) for node in range(nodes)]
    assert set(ends) == {
        (i, j) for i in range(nodes) for j in range(nodes) if abs(place[i] - place[j]).sum() == 1
    }
    sent = lp.row_upper[:, :balances].reshape(-1, goods, nodes)
    amount, route = sent.max(axis=2), np.sign(sent[0])
    assert np.all(np.sort(route) == [-1] + [0] * (nodes - 2) + [1])
    assert_array_equal(sent, amount[:, :, None] * route)
    expected = np.zeros((balances + arcs, goods, arcs + 1))
    for good in range(goods):
        expected[good * nodes : (good + 1) * nodes, good] = np.c_[incidence, route[good]]
        expected[balances:, good, :arcs] = np.eye(arcs)
    assert_array_equal(a, expected.reshape(a.shape))
    assert_array_equal(lp.row_lower[:, :balances], lp.row_upper[:, :balances])
    assert np.all(lp.row_lower[:, balances:] == -np.inf)
    assert np.all(abs(centres(amount, 0.5) - 10) < 5.1)
    assert np.all(abs(centres(lp.row_upper[:, balances:], 0.2) - 6.5) < 3.6)
    assert np.all(lp.c == np.tile([*lp.c[0, :arcs], 60], goods))
    assert_uniform(lp.c[0, :arcs], 1, 3)


def test_usual_sizes(generate):
    assert generate("transport", count=2).a.csr.shape == (200, 10000)
    assert generate("multicommodity", count=2).a.csr.shape == (2360, 7220)


def test_perturb(generate, write_batch):
    lower, upper = np.array([5, -np.inf, -2, 0, 100]), np.array([5, 7, np.inf, 0, 100.01])
    a, c = np.arange(15.0).reshape(5, 3), np.array([2, 0, -3])
    model = write_batch(
        "model.h5", A=a, c=c, row_lower=lower, row_upper=upper, col_upper=9, offset=4, sense="max"
    )
    lp = generate("perturb", model)
    assert_array_equal(lp.a.csr.toarray(), a)
    assert_uniform(lp.c[:, [0, 2]] / c[[0, 2]], 0.95, 1.05)
    assert_uniform(lp.row_lower[:, [0, 2, 4]] / lower[[0, 2, 4]], 0.99, 1.01)
    assert_uniform(lp.row_upper[:, [0, 1, 4]] / upper[[0, 1, 4]], 0.99, 1.01)
    assert_array_equal(lp.row_lower[:, [0, 3]], lp.row_upper[:, [0, 3]])
    assert np.all(lp.row_lower[:, 4] < lp.row_upper[:, 4])
    assert np.all(lp.c[:, 1] == 0) and np.all(lp.row_upper[:, 2:4] == [np.inf, 0])
    assert lp.maximise and np.all(lp.offset == 4) and np.all(lp.col_upper == 9)


def test_the_example_stays_feasible_and_bounded(generate):
    highs = pytest.importorskip("benchmark.peers.highs")
    for lp in generate("perturb", PRODUCTION, count=20):
        solver = highs.loaded(lp)
        solver.run()
        assert highs.answer(solver).status == highs.Status.OPTIMAL


def test_first_gives_later_instances_and_the_seed_another_family(generate):
    whole = generate("dense", "6/2/2", count=1500)
    late = generate("dense", "6/2/2", "--first", 1200, count=300)
    for name in DEFAULTS:
        assert_array_equal(getattr(late, name), getattr(whole, name)[1200:])
    assert_array_equal(late.a.csr.data, whole.a.csr.data)
    assert np.all(generate("dense", "6/2/2", seed=4).a.csr.data != whole.a.csr.data)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "needs a family"),
        ("sparse", "no family 'sparse'"),
        ("dense", "V/E/I"),
        ("dense 10/3", "'10/3' is not a size like 1000/300/300"),
        ("dense 10/3/3/3", "is not a size"),
        ("dense 10/-3/3", "is not a size"),
        ("dense 0/3/3", "at least one variable"),
        ("dense 2000000000/2000000000/2000000000", "limit"),
        ("dense 99999999999999999999/1/1", "limit"),
        ("dense 10/3/3 --goods 2", "--goods"),
        ("transport 0x5", "at least 1"),
        ("transport 100000x100000", "limit"),
        ("assignment 3x4", "3 workers cannot take 4 jobs"),
        ("multicommodity 1x1", "two nodes"),
        ("multicommodity --goods 10000000", "limit"),
        ("dispatch grid --load 1", "load must be a range"),
        ("dispatch grid", "grid/buses.csv: cannot open"),
        ("perturb absent.mps", "absent.mps"),
    ],
)
def test_refusals(glcnet, arguments, message):
    assert message in glcnet.refusal("generate", *arguments.split(), "--count", 2, "-o", "b.h5")
    assert not list(glcnet.folder.iterdir())


def test_count_and_output_are_required(glcnet):
    assert "--count" in glcnet.refusal("generate", "transport", "-o", "b.h5")
    assert "-o" in glcnet.refusal("generate", "transport", "--count", 2)


def test_perturb_keeps_its_model(glcnet):
    model = glcnet.folder / "model.mps"
    model.write_bytes(PRODUCTION.read_bytes())
    assert "model.mps" in glcnet.refusal("generate", "perturb", model, "--count", 2, "-o", model)
    assert model.read_bytes() == PRODUCTION.read_bytes()
