"""glcnet predict, and solve with a network."""

import subprocess

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import planted
from benchmark.audit import audit
from benchmark.problem import Batch, Status
from networks import SMALL, boxed, network, predicted, typical
from ranks import run
from small_batches import blend, objectives, read, solved

TRAINED = {}


@pytest.fixture(autouse=True)
def model(glcnet, write_batch, tmp_path):
    """Each test finds model.h5, which is trained only once, and unseen instances in batch.h5."""
    if not TRAINED:
        glcnet("train", write_batch(**boxed(300)), *SMALL, "--steps", 300, "-o", "model.h5")
        TRAINED["model"] = (tmp_path / "model.h5").read_bytes()
    (tmp_path / "model.h5").write_bytes(TRAINED["model"])
    write_batch(**boxed(50, seed=1))


def audited(glcnet, name, tolerance=1e-6):
    """By NumPy and by `check`, neither of which may refute anything."""
    found = audit(Batch(glcnet.folder / "batch.h5"), glcnet.folder / name, tolerance)
    assert not found.refuted.any()
    assert glcnet.json("check", name, "batch.h5", status=None)["failed"] == 0
    return found


@pytest.mark.parametrize("sense", ["min", "max"])
def test_each_guess_has_its_true_error_and_status(glcnet, write_batch, sense):
    write_batch(**boxed(50, seed=1), sense=sense, offset=np.arange(50.0))
    guesses = predicted(glcnet, "batch.h5", "--steps", 20, "--tolerance", 5e-3)
    found = audited(glcnet, "guesses.h5", 5e-3)
    assert_allclose(guesses["error"], found.error, rtol=1e-6)
    assert_allclose(guesses["objective"], found.objective, rtol=1e-9)
    assert_array_equal(found.status, np.where(found.error <= 5e-3, Status.OPTIMAL, Status.UNPROVEN))
    assert 0 < found.proven < 50
    assert (guesses["iterations"] == 4 + 20).all()
    assert not (guesses["pivots"] + guesses["newton_steps"]).any()


def test_the_summary_gives_the_median_error(glcnet, write_batch):
    command = ("predict", write_batch(**boxed(500)), "--model", "model.h5", "--steps", 10)
    median = np.median(predicted(glcnet, "batch.h5", "--steps", 10)["error"])
    assert glcnet.json(*command)["median_error"] == pytest.approx(median, rel=0.1)
    printed = glcnet(*command).stdout
    assert "median error about" in printed
    assert "holds nothing" not in printed


def test_more_steps_help_on_other_sizes_and_matrices(glcnet, write_batch):
    write_batch(**boxed(20, size=40))
    errors = [typical(predicted(glcnet, "batch.h5", "--steps", k)["error"]) for k in (0, 50, 500)]
    assert errors[0] > 3 * errors[1] > 9 * errors[2]


def test_loose_bounds_do_not_spoil_a_guess(glcnet, write_batch):
    random = np.random.default_rng(0)
    cover = {"A": random.random((4, 7)), "c": 1 + random.random((20, 7)), "row_lower": 1}
    for bound in (1e2, 1e5, 1e12):
        path = write_batch(**cover, col_upper=bound)
        assert typical(predicted(glcnet, path, "--steps", 128)["error"]) < 1e-2


def test_fine_tuning_helps_on_another_kind_of_family(glcnet, tmp_path):
    glcnet("generate", "transport", "4x5", "--count", 100, "-o", "batch.h5")
    plain, tuned = (predicted(glcnet, "batch.h5", "--steps", 0, "--finetune", k) for k in (0, 150))
    assert typical(tuned["error"]) < 0.8 * typical(plain["error"])
    assert (tmp_path / "model.h5").read_bytes() == TRAINED["model"]


def test_fine_tuning_passes_over_a_family_that_it_cannot_train_on(glcnet, write_batch):
    write_batch(crossed=blend(col_lower=9), huge=blend(c=[1e200, 1, 1]), sound=blend())
    summary = glcnet.json("predict", "batch.h5", "--model", "model.h5", "--finetune", 3)
    assert (summary["instances"], summary["infeasible"]) == (12, 4)


def test_ranks_give_the_same_guesses(glcnet):
    options = ("batch.h5", "--precision", "double", "--finetune", 3, "--steps", 10)
    expected = predicted(glcnet, *options)
    run(glcnet, 2, "predict", *options, "--model", "model.h5", "-o", "shared.h5")
    assert_allclose(read(glcnet.folder / "shared.h5")["x"], expected["x"], atol=1e-8)


@pytest.mark.parametrize("seed", range(6))
def test_no_status_is_wrong(glcnet, write_batch, seed):
    """On dependent and empty rows, free and fixed columns, and instances without an optimum."""
    members, status, _ = planted.family(seed, 20, spread=2 * seed)
    guessed = predicted(glcnet, write_batch(**members), "--finetune", seed)["status"]
    assert ((guessed == status) | (guessed == Status.UNPROVEN)).all()
    audited(glcnet, "guesses.h5")


@pytest.mark.parametrize(
    ("members", "objective"),
    [
        ({"A": np.zeros((0, 2)), "c": [[1, -2], [-3, 1]], "col_upper": 1}, [-2, -3]),
        ({"A": np.eye(2), "c": [1, 2], "row_lower": 1, "row_upper": 1}, [3]),
    ],
)
def test_a_family_that_presolve_solves(glcnet, write_batch, members, objective):
    glcnet("train", write_batch(**members), "--init", "model.h5", "--steps", 2, "-o", "model.h5")
    guesses = predicted(glcnet, "batch.h5")
    assert (guesses["status"] == Status.OPTIMAL).all()
    assert_allclose(guesses["objective"], objective)


def test_solve_proves_every_answer_beside_a_family_model(glcnet, write_batch):
    brief = ("--rounds", 6, "--width", 8, "--steps", 200, "--threads", 1)
    glcnet("train", write_batch(**boxed(300, size=40)), *brief, "-o", "model.h5")
    members, weights = boxed(6, size=400), network(glcnet)["weights"]
    expected = objectives({k: v[2:4] if len(v) == 6 else v for k, v in members.items()})
    members["c"][0, 0] = np.nan
    members["row_lower"][1, 0] = members["row_upper"][1, 0] = 1e3
    command = ("solve", write_batch(**members), "--model", "model.h5", "--method", "splitting")
    command += ("--tolerance", 0.05, "--threads", 1, "-o", "results.h5")
    for more, name in [(["--save-model", "model.h5"], None), (["--vertex"], "batch")]:
        (family,) = glcnet.json(*command, *more, status=1)["families"]
        assert (family["method"], family["model"]) == ("network", name)
        found = audited(glcnet, "results.h5", 0.05)
        assert list(found.status) == [Status.INVALID, Status.INFEASIBLE] + 4 * [Status.OPTIMAL]
    assert_allclose(found.objective[2:4], expected, rtol=1e-6)
    assert_array_equal(network(glcnet)["weights"], weights)


def test_a_wild_network_gives_no_wrong_status(glcnet, tmp_path):
    for factor in (30, 1e200):
        with h5py.File(tmp_path / "model.h5", "r+") as file:
            file["network/weights"][:] *= factor
        predicted(glcnet, "batch.h5")
        audited(glcnet, "guesses.h5")
        solved(glcnet, "batch.h5", "--model", "model.h5", "--tolerance", 0.01)
        assert audited(glcnet, "results.h5", 0.01).proven == 50


def test_a_damaged_network_is_refused(glcnet, tmp_path):
    weights = network(glcnet)["weights"]
    for name, value, cause in [
        ("network/weights", weights[1:], "'weights'"),
        ("network/weights", weights + np.inf, "must be finite"),
        ("network/weights", None, "'weights'"),
        ("network/history", np.zeros((2, 2)), "'history'"),
        ("network", [1], "must be a group"),
        ("network", None, "model.h5 holds no network"),
        ("architecture", "deep", "not 'deep'"),
        ("width", 1e9, "width must be"),
        ("rounds", 5, "'weights'"),
    ]:
        (tmp_path / "model.h5").write_bytes(TRAINED["model"])
        with h5py.File(tmp_path / "model.h5", "r+") as file:
            owner = file if name.startswith("network") else file["network"].attrs
            del owner[name]
            if value is not None:
                owner[name] = value
        assert cause in glcnet.refusal("predict", "batch.h5", "--model", "model.h5"), name


def test_a_signal_stops_a_long_refinement(glcnet):
    words = ["predict", "batch.h5", "--model", "model.h5", "--steps", "1000000000", "-oguesses.h5"]
    signaller = ["timeout", "--preserve-status", "--kill-after=30", "0.7", glcnet.path]
    assert subprocess.run([*signaller, *words], cwd=glcnet.folder, check=False).returncode == 75
    assert not (glcnet.folder / "guesses.h5").exists()
