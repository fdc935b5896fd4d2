"""Networks with --device cuda against the CPU: on the stand-in for CUDA, and on any real GPU."""

import os

import numpy as np
import pytest

from ranks import contents, messages, run

SMALL = ("--steps", 6, "--rounds", 2, "--width", 5, "--batch-size", 12, "--threads", 1)
EXACT = ("--precision", "double")


@pytest.fixture(params=["stand-in", "real"])
def gpus(request, glcnet):
    """gpus(count) is an environment with so many of them."""

    def environment(count):
        if request.param == "stand-in":
            return request.getfixturevalue("machine")(GLC_STANDIN_DEVICES=count)
        if f"cuda {count - 1}:" not in glcnet("info").stdout:
            pytest.skip(f"there is no GPU {count - 1}")
        return os.environ

    return environment


@pytest.fixture(autouse=True)
def batch(glcnet):
    glcnet("generate", "dense", "12/3/4", "--count", 40, "-o", "batch.h5")


def train(glcnet, device, *flags, ranks=1, env=os.environ):
    line = ("train", "batch.h5", "-o", f"{device}.h5", "--device", device, *SMALL, *flags)
    err = run(glcnet, ranks, *line, env=env, status=None)[1]
    skip_without_nccl(err)
    assert not messages(err)
    return contents(glcnet.folder / f"{device}.h5")


def skip_without_nccl(err):
    if "built without it" in err:
        pytest.skip("this needs NCCL's header")


@pytest.mark.parametrize(
    ("ranks", "flags", "tolerance"),
    [
        (1, (*EXACT, "--refinement", 3), 1e-8),
        (1, (*EXACT, "--architecture", "extended", "--projector", "sparse"), 1e-8),
        (1, (), 1e-3),
        (2, EXACT, 1e-8),
    ],
)
def test_training_gives_the_weights_that_the_cpu_does(glcnet, gpus, ranks, flags, tolerance):
    found = train(glcnet, "cuda", *flags, ranks=ranks, env=gpus(ranks))
    expected = train(glcnet, "cpu", *flags)
    held_out = expected["network/history"][:, -1]
    assert held_out.min() < held_out[0]  # so the first weights are not those kept
    for name in ("network/weights", "network/history"):
        np.testing.assert_allclose(found[name], expected[name], rtol=tolerance, atol=tolerance)


def test_predictions_are_those_of_the_cpu_and_solves_are_proved(glcnet, gpus):
    env = gpus(1)
    train(glcnet, "cpu")
    answers = {}
    for device in ("cpu", "cuda"):
        flags = ("batch.h5", "--model", "cpu.h5", "--device", device, "-o", "results.h5")
        glcnet("predict", *flags, "--steps", 8, "--finetune", 2, env=env, status=None)
        answers[device] = contents(glcnet.folder / "results.h5")
        (glcnet.folder / "results.h5").unlink()
    for name in ("x", "y", "error"):
        np.testing.assert_allclose(answers["cuda"][name], answers["cpu"][name], rtol=0, atol=2e-3)
    glcnet("solve", *flags, env=env)
    assert glcnet.json("check", "results.h5", "batch.h5")["confirmed"] == 40


def test_solve_begins_with_the_network(glcnet, gpus):
    glcnet("generate", "dense", "60/15/15", "--count", 40, "-o", "batch.h5")
    glcnet("train", "batch.h5", "-o", "model.h5", "--rounds", 6, "--width", 8, "--steps", 200)
    flags = ("--model", "model.h5", "--device", "cuda", "--tolerance", 0.03, "-o", "results.h5")
    assert "network, on" in glcnet("solve", "batch.h5", *flags, env=gpus(1)).stdout
    assert glcnet.json("check", "results.h5", "batch.h5")["confirmed"] == 40
    assert contents(glcnet.folder / "results.h5")["iterations"].min() == 6


def test_a_rank_whose_gpu_fails_in_mid_run_stops_the_others(glcnet, machine):
    line = ("train", "batch.h5", "-o", "model.h5", "--device", "cuda", *SMALL, "--steps", 1000)
    faulty = ("env", "GLC_STANDIN_FAIL_FIRST=3000", f"GLC_STANDIN_FAIL_LAST={10**9}", glcnet.path)
    third_rank = (":", "-n", 1, *faulty, *line)
    err = run(glcnet, 2, *line, *third_rank, env=machine(GLC_STANDIN_DEVICES=3), status=2)[1]
    skip_without_nccl(err)
    assert ["rank 2: the GPU failed" in message for message in messages(err)] == [True]
    assert not (glcnet.folder / "model.h5").exists()


def test_a_family_keeps_little_of_the_gpus_memory(glcnet, machine):
    names = [f"{seed}.h5" for seed in range(8)]
    for seed, name in enumerate(names):
        glcnet("generate", "dense", f"{5 + seed}/2/2", "--count", 4, "-o", name)
    env = machine(GLC_STANDIN_MEGABYTES=200)
    glcnet("train", *names, "-o", "model.h5", "--device", "cuda", *SMALL, "--steps", 0, env=env)
