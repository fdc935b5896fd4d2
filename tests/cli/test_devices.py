"""Choosing a GPU and doing without one, on the host stand-in for CUDA (tests/standin)."""

import json
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest

from ranks import run
from small_batches import mixed

OBSTACLES = [
    ({"GLC_STANDIN_DEVICES": -1}, "there is no NVIDIA driver"),
    ({"GLC_STANDIN_DEVICES": 0}, "no CUDA device is visible"),
    ({"GLC_STANDIN_CAPABILITY": 75}, "too old: it has compute capability 7.5, and 8.0 is needed"),
    ({"GLC_STANDIN_MEGABYTES": 1}, "too little GPU memory"),  # for the projector
    ({"GLC_STANDIN_MEGABYTES": 50}, "too little GPU memory"),  # for the slots
    ({"GLC_CUDA_PLUGIN": "/no/such/plugin.so"}, "the CUDA plug-in did not load: /no/such/plugin"),
]
ONE_PERIOD = ("--threads", 1, "--method", "splitting", "--step-limit", 1)


@pytest.fixture
def small(glcnet):
    glcnet("generate", "dense", "12/3/4", "--count", 40, "-o", "small.h5")
    return "small.h5"


@pytest.fixture
def large(glcnet):
    """Enough work for one thread that a GPU would repay its start."""
    glcnet("generate", "dense", "400/200/200", "--count", 700, "-o", "large.h5")
    return "large.h5"


def run_of(glcnet, environment, *arguments, status=0):
    process = glcnet("solve", *arguments, "--json", status=status, env=environment)
    return json.loads(process.stdout)["families"][0]


def objectives(path):
    with h5py.File(path) as file:
        return file["objective"][:]


@pytest.mark.parametrize(("settings", "cause"), OBSTACLES)
def test_device_cuda_refuses_and_says_why(glcnet, machine, small, settings, cause):
    line = ("solve", small, "--device", "cuda", "-o", "results.h5")
    assert cause in glcnet.refusal(*line, env=machine(**settings))
    assert not (glcnet.folder / "results.h5").exists()


@pytest.mark.parametrize(("settings", "cause"), OBSTACLES)
def test_auto_goes_on_with_the_cpu_and_says_why(glcnet, machine, large, settings, cause):
    summary = glcnet("solve", large, *ONE_PERIOD, status=1, env=machine(**settings)).stdout
    assert "cpu (" in summary
    assert cause in summary


def test_auto_takes_a_gpu_only_for_a_large_batch(glcnet, machine, small, large):
    on_large = run_of(glcnet, machine(), large, *ONE_PERIOD, status=1)
    on_small = run_of(glcnet, machine(), small)
    assert (on_large["device"], on_large["device_note"]) == ("cuda 0 (stand-in)", "")
    assert (on_small["device"][:3], on_small["device_note"]) == ("cpu", "")


def test_info_lists_the_devices(glcnet, machine):
    def listed(**settings):
        lines = glcnet("info", env=machine(**settings)).stdout.splitlines()
        return [line for line in lines if line.startswith("cuda")]

    assert listed(GLC_STANDIN_DEVICES=2, GLC_STANDIN_MEGABYTES=80000) == [
        "cuda 0: stand-in, 80.0 GB, compute capability 9.0",
        "cuda 1: stand-in, 80.0 GB, compute capability 9.0",
    ]
    assert listed(GLC_STANDIN_CAPABILITY=70)[0].endswith("compute capability 7.0 (too old)")
    assert listed(GLC_STANDIN_DEVICES=0) == ["cuda: none; no CUDA device is visible"]


@pytest.mark.parametrize(
    ("ranks", "device"),
    [
        ({}, 0),
        ({"OMPI_COMM_WORLD_LOCAL_RANK": 2}, 2),
        ({"SLURM_LOCALID": 4}, 1),
        ({"OMPI_COMM_WORLD_LOCAL_RANK": 5, "SLURM_LOCALID": 0}, 2),
    ],
)
def test_the_device_is_the_rank_modulo_the_devices(glcnet, machine, small, ranks, device):
    run = run_of(glcnet, machine(GLC_STANDIN_DEVICES=3, **ranks), small, "--device", "cuda")
    assert run["device"] == f"cuda {device} (stand-in)"


def test_two_processes_solve_on_two_devices(glcnet, machine, small):
    def solve(rank):
        environment = machine(GLC_STANDIN_DEVICES=2, OMPI_COMM_WORLD_LOCAL_RANK=rank)
        return run_of(
            glcnet,
            environment,
            small,
            "--device",
            "cuda",
            "--method",
            "splitting",
            "-o",
            f"{rank}.h5",
        )["device"]

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(solve, [0, 1])) == ["cuda 0 (stand-in)", "cuda 1 (stand-in)"]
    glcnet("solve", small, "--device", "cpu", "-o", "cpu.h5")
    wanted = objectives(glcnet.folder / "cpu.h5")
    for rank in (0, 1):
        glcnet("check", f"{rank}.h5", small)
        found = objectives(glcnet.folder / f"{rank}.h5")
        np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=1e-4)


def test_spare_threads_examine_while_the_device_steps(glcnet, machine, write_batch):
    path = write_batch(**mixed(300))
    run = run_of(glcnet, machine(), path, "--device", "cuda", "--threads", 8, "-o", "results.h5")
    assert (run["threads"], run["optimal"], run["infeasible"], run["unbounded"]) == (
        8,
        100,
        100,
        100,
    )
    glcnet("check", "results.h5", path)


def test_a_fault_in_mid_run_leaves_no_results(glcnet, machine, small):
    """The conformance suite fails each call in turn."""
    line = ("solve", small, "--device", "cuda", "-o", "results.h5")
    environment = machine(GLC_STANDIN_FAIL_FIRST=500, GLC_STANDIN_FAIL_LAST=10**9)
    assert "the GPU failed: cu" in glcnet.refusal(*line, env=environment)
    assert not (glcnet.folder / "results.h5").exists()


def test_two_mpi_ranks_solve_a_batch_on_two_devices(glcnet, machine):
    glcnet("generate", "dense", "12/3/4", "--count", 600, "-o", "batch.h5")
    glcnet("solve", "batch.h5", "--device", "cpu", "-o", "cpu.h5")
    line = ("solve", "batch.h5", "--device", "cuda", "-o", "results.h5", "--json")
    ranks = json.loads(run(glcnet, 2, *line, env=machine(GLC_STANDIN_DEVICES=2))[0])["ranks"]
    assert [rank["device"].split(" (")[0] for rank in ranks] == ["cuda 0", "cuda 1"]
    assert all(rank["instances"] > 0 for rank in ranks)
    found, expected = (objectives(glcnet.folder / name) for name in ("results.h5", "cpu.h5"))
    assert found == pytest.approx(expected, rel=1e-4, abs=1e-4)
    assert glcnet.json("check", "results.h5", "batch.h5")["confirmed"] == 600
