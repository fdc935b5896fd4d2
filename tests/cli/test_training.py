"""glcnet train: what it learns, on how many ranks, and how it stops and carries on."""

import json
import os
import shutil
import signal
import time

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from networks import SMALL, boxed, network, predicted, typical
from ranks import finish, messages, run, start, wait_until, workers
from small_batches import blend, read, solved


def train(glcnet, *arguments, steps=10):
    """Trains a small network into model.h5, and returns its datasets."""
    glcnet("train", *arguments, *SMALL, "--steps", steps, "-o", "model.h5")
    return network(glcnet)


@pytest.mark.parametrize(
    "variant",
    [
        "",
        "--labels results.h5",
        "--labels results.h5 --mixup",
        "--refinement 4",
        "--architecture bipartite",
        "--architecture extended --labels results.h5",
    ],
)
def test_training_lowers_the_error_of_unseen_instances(glcnet, write_batch, variant):
    write_batch("unseen.h5", **boxed(100, seed=1))
    solved(glcnet, write_batch(**boxed(300)))
    errors = []
    for steps in (0, 300):
        train(glcnet, "batch.h5", *variant.split(), steps=steps)
        guesses = predicted(glcnet, "unseen.h5", "--steps", 4 * ("--refinement" in variant))
        errors.append(typical(guesses["error"]))
    assert errors[1] < 0.8 * errors[0]


def test_the_best_weights_are_kept(glcnet, write_batch):
    """Too high a rate makes the held-out loss wander."""
    write_batch(**boxed(100))
    step, _, held_out = train(glcnet, "batch.h5", "--learning-rate", 0.5, steps=30)["history"].T
    assert list(step) == list(range(31))
    assert held_out.min() < held_out[-1]
    again = glcnet.json("train", "batch.h5", "--init", "model.h5", "--steps", 0, "-o", "model.h5")
    assert again["validation_loss"] == pytest.approx(held_out.min(), rel=1e-6)


def test_held_out_instances_are_not_trained_on(glcnet, write_batch):
    members = boxed(40)
    before = train(glcnet, write_batch(**members))["history"][1:]
    members["c"][::10] *= -1
    after = train(glcnet, write_batch(**members))["history"][1:]
    assert_array_equal(after[:, 1], before[:, 1])
    assert (after[:, 2] != before[:, 2]).all()


def test_any_layout_gives_the_same_weights(glcnet, write_batch):
    """One family has fewer instances than there are ranks."""
    glcnet("solve", write_batch(large=boxed(60), small=blend()), "-o", "results.h5")
    command = ("train", "batch.h5", "-o", "model.h5", *SMALL[:-2], "--precision", "double")
    command += ("--labels", "results.h5", "--mixup", "--steps", 20, "--batch-size", 37)
    found = []
    for ranks, threads in [(1, 1), (1, 3), (2, 2), (4, 1)]:
        run(glcnet, ranks, *command, "--threads", threads)
        found.append(network(glcnet))
    for other in found[1:]:
        assert_allclose(other["weights"], found[0]["weights"], atol=1e-9)
        assert_allclose(other["history"], found[0]["history"], rtol=1e-9)


# Stopping and carrying on

LONG = ("train", "batch.h5", *SMALL, "--steps", 400, "--labels", "results.h5", "--mixup")


def steps_saved(glcnet):
    try:
        return read(glcnet.folder / "model.h5.checkpoint", "checkpoint")["running"][0]
    except FileNotFoundError:
        return 0


def interrupt(glcnet, ranks, number, status):
    """Signals the last rank once more steps are saved. Returns the standard error."""
    before = steps_saved(glcnet)
    process = start(glcnet, ranks, *LONG, "-o", "model.h5", "--save-every", 0)

    def has_saved_more():
        time.sleep(0.005)
        return steps_saved(glcnet) > before

    assert wait_until(has_saved_more, process), finish(process, None)
    os.kill(workers(process, ranks)[-1], number)
    return finish(process, status)[1]


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_resumed_run_equals_an_uninterrupted_one(glcnet, write_batch, tmp_path, ranks):
    solved(glcnet, write_batch(**boxed(100)))
    run(glcnet, ranks, *LONG, "-o", "model.h5")
    expected, older = network(glcnet), (tmp_path / "model.h5").read_bytes()
    (message,) = messages(interrupt(glcnet, ranks, signal.SIGUSR1, 75))
    assert f"stopped; {steps_saved(glcnet):.0f} of 400 steps are saved" in message
    interrupt(glcnet, ranks, signal.SIGKILL, None)
    assert (tmp_path / "model.h5").read_bytes() == older
    saved = steps_saved(glcnet)
    assert json.loads(run(glcnet, ranks, *LONG, "-o", "model.h5", "--json")[0])["resumed"] == saved
    assert not (tmp_path / "model.h5.checkpoint").exists()
    for name, values in network(glcnet).items():
        assert_array_equal(values, expected[name])


def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(glcnet, write_batch, tmp_path):
    solved(glcnet, write_batch(**boxed(100)))
    interrupt(glcnet, 1, signal.SIGTERM, 75)
    path = tmp_path / "model.h5.checkpoint"
    sound = path.read_bytes()
    for name, value, cause in [
        ("checkpoint/running", [401, 0, 0, 0], "cannot be those of this run"),
        ("checkpoint/running", [0.5, 0, 0, 0], "cannot be those of this run"),
        ("checkpoint/running", [5, np.nan, 0, 0], "must be finite"),
        ("checkpoint/moments", [1, 2], "'moments'"),
        ("network/history", np.zeros((0, 3)), "cannot be those of this run"),
        ("network/history", np.zeros((65, 3)), "cannot be those of this run"),
    ]:
        with h5py.File(path, "r+") as file:
            del file[name]
            file[name] = value
        assert cause in glcnet.refusal(*LONG, "-o", "model.h5")
        path.write_bytes(sound)
    assert "other inputs or options" in glcnet.refusal(*LONG, "-o", "model.h5", "--seed", 1)
    write_batch(**boxed(100, seed=1))
    assert "other inputs or options" in glcnet.refusal(*LONG, "-o", "model.h5")
    assert path.read_bytes() == sound
    predicted(glcnet, "batch.h5", model=path)


# Odd inputs


def test_instances_that_cannot_be_used_are_left_out(glcnet, write_batch):
    """The first is the one that is held out."""
    members = boxed(8)
    members["c"][0, 0] = np.nan
    members["row_lower"][1] = members["row_upper"][1] + 1
    members["row_lower"][2] = members["row_upper"][2] = 1e3
    assert list(solved(glcnet, write_batch(**members), status=1)["status"][:4]) == [5, 2, 2, 1]
    for labels in ([], ["--labels", "results.h5"]):
        losses = train(glcnet, "batch.h5", *labels)["history"][:, 2]
        assert losses[-1] < losses[0]


def test_labels_may_cover_only_the_first_instances(glcnet, write_batch):
    members = boxed(100)
    few = write_batch("few.h5", **{k: v[:20] if len(v) == 100 else v for k, v in members.items()})
    solved(glcnet, few)
    expected = train(glcnet, few, "--labels", "results.h5")["weights"]
    found = train(glcnet, write_batch(**members), "--labels", "results.h5")["weights"]
    assert_array_equal(found, expected)


def test_init_gives_its_network_and_keeps_its_families(glcnet, write_batch, tmp_path):
    glcnet("solve", write_batch(**boxed(100)), "--save-model", "model.h5")
    families = glcnet.json("info", "model.h5")["families"]
    first = train(glcnet, "batch.h5", "--init", "model.h5")["history"]
    second = train(glcnet, "batch.h5", "--init", "model.h5")["history"]
    assert second[0, 2] == pytest.approx(first[:, 2].min(), rel=1e-6)
    assert glcnet.json("info", "model.h5")["families"] == families != []
    assert sorted(path.name for path in tmp_path.iterdir()) == ["batch.h5", "model.h5"]


def test_refusals_lose_nothing(glcnet, write_batch, tmp_path):
    members = boxed(20)
    train(glcnet, write_batch(**members))
    write_batch("huge.h5", **members | {"c": members["c"] * 1e200})
    write_batch("invalid.h5", **members | {"c": members["c"] * np.nan})
    write_batch("own.h5", A={"data": [[1], [2]], "indices": [0], "indptr": [0, 1]}, c=1)
    with h5py.File(tmp_path / "own.h5", "r+") as file:
        file["A"].attrs["shape"] = (1, 1)
    glcnet("solve", "batch.h5", "-o", "trimmed.h5", "--keep-y", "none")
    shutil.copy(tmp_path / "batch.h5", tmp_path / "copy.h5")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for command, cause in {
        "train huge.h5 -o model.h5": "the loss is not finite after 0 steps",
        "train batch.h5 -o model.h5 --learning-rate 1e30": "is not finite after 1 step",
        "train invalid.h5 -o model.h5": "nothing to train on",
        "train batch.h5 -o model.h5 --labels trimmed.h5 --mixup --steps 9999999": "all of x and y",
        "train batch.h5 -o model.h5 --mixup": "mixup needs labels",
        "train batch.h5 -o model.h5 --init model.h5 --width 7": "another architecture, width",
        "train batch.h5 -o model.h5 --init copy.h5": "not a model file",
        "train batch.h5 -o batch.h5": "batch.h5",
        "train batch.h5 -o trimmed.h5 --labels trimmed.h5": "trimmed.h5",
        "train batch.h5": "needs -o",
        "train batch.h5 own.h5 -o model.h5": "own.h5: a network needs instances that share",
        "predict batch.h5 own.h5 --model model.h5 -o r.h5": "own.h5: a network needs",
        "predict batch.h5 --model model.h5 -o model.h5": "model.h5",
        "predict batch.h5": "needs --model",
    }.items():
        assert cause in glcnet.refusal(*command.split(), timeout=60), command
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
