"""The studies in C, on small made-up data."""

import gzip
import itertools
import os
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment


@pytest.fixture
def study(glcnet):
    return lambda name: type(glcnet)(glcnet.path.with_name(f"study-{name}"), glcnet.folder)


def table(text, key_cells=1):
    """The rows of a Markdown table by their first cells, with the first word of each other cell."""
    rows = [[cell.strip() for cell in row.split("|")[1:-1]] for row in text.splitlines()[2:]]
    return {" ".join(r[:key_cells]): [c.partition(" ")[0] for c in r[key_cells:]] for r in rows}


# Quadratic assignment

SMALL = "3\n\n0 5 2\n1 3 0\n4 1 7\n\n2 1 9\n0 4 3\n6 8 1\n"


def write_qap(path, a, b):
    path.write_text(f"{len(a)}\n" + "\n".join(" ".join(map(str, row)) for row in [*a, *b]))
    return path


def value(a, b, p):
    assert sorted(p) == list(range(len(a)))
    return (a * b[np.ix_(p, p)]).sum()


def least_value(a, b):
    p = np.array(list(itertools.permutations(range(len(a)))))
    return (a * b[p[:, :, None], p[:, None]]).sum((1, 2)).min()


@pytest.mark.parametrize("network", ["on", "off"])
@pytest.mark.parametrize(("size", "unit"), [(1, 1), (2, 1), (5, 0), (7, 1), (8, 0.1)])
def test_qap_finds_the_optimum(study, tmp_path, network, size, unit):
    """Its matrices are not symmetric, and have diagonals and both signs."""
    a, b = unit * np.random.default_rng(size).integers(-9, 30, (2, size, size))
    file = write_qap(tmp_path / "q.dat", a, b)
    answer = study("qap").json(file, "--network", network, "--effort", 0.1)
    assert answer["objective"] == pytest.approx(value(a, b, answer["permutation"]), rel=1e-13)
    assert answer["objective"] == pytest.approx(least_value(a, b), rel=1e-13)


def test_qap_takes_the_better_sign_for_rank_one(study, tmp_path):
    u, v = np.array([3, 1, 0, 0, 2, 1]), np.array([1, -7, 2, 3, -1, 2])
    squares = [(np.sort(u) @ np.sort(sign * v)) ** 2 for sign in (1, -1)]
    file = write_qap(tmp_path / "q.dat", -np.outer(u, u), np.outer(v, v))
    assert squares[1] > squares[0]
    assert study("qap").json(file, "--effort", 0.1)["objective"] == -squares[1]


def test_qap_network_learns_a_grid_and_repeats(study, tmp_path):
    """Neighbours on a hidden grid have flows, so the least value is their number."""
    points = np.array(list(np.ndindex(4, 4)))
    distances = abs(points[:, None] - points).sum(2)
    hidden = np.random.default_rng(1).permutation(16)
    flows = 1 * (distances == 1)[np.ix_(hidden, hidden)]
    file = write_qap(tmp_path / "q.dat", flows, distances)
    trained = study("qap").json(file, "--effort", 0.15)
    untrained = study("qap").json(file, "--effort", 0.001)
    assert trained["objective"] == flows.sum()
    assert trained["first_objective"] < 0.7 * untrained["first_objective"]
    assert study("qap").json(file, "--effort", 0.15) == trained


@pytest.mark.parametrize(
    "content",
    [
        ("\ufeff" + SMALL.replace("\n", " \r\n").replace(" ", "\t")).encode(),
        " ".join(SMALL.split()).encode(),
        SMALL.replace("3\n", "3 57\n", 1).replace("5 2", "5.0\n2e0").encode(),
        gzip.compress(SMALL.encode()),
    ],
    ids=["windows", "one line", "value after the size", "gzip"],
)
def test_qap_reads_other_forms(study, tmp_path, content):
    (tmp_path / "q.dat").write_bytes(content)
    matrices = np.array(SMALL.split()[1:], int).reshape(2, 3, 3)
    assert study("qap").json("q.dat")["objective"] == least_value(*matrices)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "holds no numbers"),
        (SMALL[:-3], "have 18 numbers, but the file has 17"),
        (SMALL + "5", "have 18 numbers, but the file has 19"),
        (SMALL.replace("7", "7,5"), "line 5: '7,5' is not a number: use a decimal point"),
        (SMALL.replace("7", "nan"), "line 5: 'nan' is not a number"),
        (SMALL.replace("7", "inf"), "line 5: 'inf' is past the limit"),
        ("257\n1 2", "whole number from 1 to 256"),
        ("1.5\n1 2", "whole number from 1 to 256"),
    ],
)
def test_qap_refuses_a_bad_file(study, tmp_path, text, message):
    (tmp_path / "q.dat").write_text(text)
    assert message in study("qap").refusal("q.dat")


def test_qap_table_gives_gaps_beside_scipy(glcnet, tmp_path):
    a, b = np.random.default_rng(1).integers(1, 9, (2, 6, 6))
    write_qap(tmp_path / "half.dat", a, b)
    write_qap(tmp_path / "zero.dat", 0 * a, b)
    reference = f"name,n,best_known\nhalf,6,{least_value(a, b) / 2}\nzero,6,0\n"
    (tmp_path / "reference.csv").write_text(reference)
    paths = {"PYTHONPATH": str(Path(__file__).parents[2] / "tools"), "GLCNET": str(glcnet.path)}
    command = [sys.executable, "-m", "studies.qap", tmp_path, "--seeds=1", "--effort=0.1"]
    rows = table(subprocess.check_output(command, env=os.environ | paths, text=True))
    assert rows["GCN: refined"][:4] == ["50.00", "50.00", "100.0", "50%"]
    assert 50 <= float(rows["SciPy: FAQ, restarted"][0]) <= float(rows["SciPy: FAQ, once"][0])


# Graphs


def write_graphs(folder, **changes):
    """20 paths of 3 nodes. Only the attributes tell the two classes apart."""
    classes = np.arange(20) % 2
    parts = {
        "graph_indicator": [1 + node // 3 for node in range(60)],
        "graph_labels": 2 * classes - 1,
        "A": [f"{node}, {node + 1}" for node in range(1, 60) if node % 3],
        "node_labels": [node % 3 for node in range(60)],
        "node_attributes": np.random.default_rng(1).normal(40 * classes.repeat(3) - 20),
    }
    for name, lines in (parts | changes).items():
        (folder / f"PATHS_{name}.txt").write_text("".join(f"{line}\n" for line in lines))
    return folder


def test_every_readout_learns_what_size_does_not_tell(study, tmp_path):
    rows = table(study("proteins")(write_graphs(tmp_path), "--seeds=1", "--epochs=20").stdout)
    assert rows.pop("The largest class")[0] == rows.pop("The size alone")[0] == "50.0"
    assert len(rows) == 5
    assert all(float(row[0]) >= 90 for row in rows.values())


def test_the_polynomial_does_not_fit_large_graphs(study, tmp_path):
    members = [*range(1, 21), *[20] * 40]
    write_graphs(tmp_path, graph_indicator=members, A=["20, 21"])
    assert "at most 32 nodes, not 41" in study("proteins")(tmp_path, "--epochs=1").stdout


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"A": ["1, 61"]}, "edge 1 has node 61"),
        ({"A": ["1, 2", "3, 4"]}, "edge 2 joins two graphs"),
        ({"A": ["1, 2", "3"]}, "line 2: it has 1 numbers"),
        ({"graph_labels": [1] * 19}, "it has 19 lines, and should have 20"),
        ({"graph_indicator": [1, 3]}, "node 2 is in graph 3"),
    ],
)
def test_bad_graphs_are_refused(study, tmp_path, changes, message):
    assert message in study("proteins").refusal(write_graphs(tmp_path, **changes))


# Linear assignment


def greedy_cost(costs):
    left, total = costs.copy(), 0
    for _ in range(costs.shape[1]):
        i, j = np.unravel_index(left.argmin(), left.shape)
        total += costs[i, j]
        left[i] = left[:, j] = np.inf
    return total


def test_assignment_agrees_with_scipy_and_its_networks_learn(study, glcnet, tmp_path):
    rows = table(study("assignment")("--seeds=1", "--steps=25", "--count=250").stdout, 2)
    glcnet("generate", "assignment", "5x4", "--count=250", "--first=250", "--seed=1", "-ob.h5")
    with h5py.File(tmp_path / "b.h5") as file:
        costs = file["c"][:].reshape(-1, 5, 4)
    least = sum(c[linear_sum_assignment(c)].sum() for c in costs)
    assert (
        rows["5 x 4 The greedy rule"][0]
        == f"{100 * (sum(map(greedy_cost, costs)) / least - 1):.1f}"
    )
    assert len(rows) == 8
    for network in ("Deep network", "GCN's latent costs"):
        assert float(rows[f"5 x 4 {network}"][2]) > 30  # chance gives 20
