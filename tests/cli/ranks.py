"""Running the program as several ranks, and catching it in mid-run."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
import pytest

from benchmark.program import mpirun

IDENTITY_BYTES = 64  # at the head of the marks


def launcher(glcnet, ranks):
    """What goes before the program's name. Skips the test if it needs MPI and there is none."""
    if ranks == 1:
        return []
    if not shutil.which("mpirun") or not (glcnet.path.parent / "libglcnet_mpi.so").exists():
        pytest.skip("this needs Open MPI")
    # Shared memory alone starts sooner, and a rank that is killed leaves its files in the folder.
    quick = {
        "pml": "ob1",
        "btl": "self,vader",
        "btl_vader_backing_directory": glcnet.folder,
        "odls_base_sigkill_timeout": 0,
        "mpi_yield_when_idle": 1,
    }
    return [*mpirun(ranks), *(str(w) for pair in quick.items() for w in ("--mca", *pair))]


def start(glcnet, ranks, *arguments, env=os.environ, **options):
    """Returns the running process. The sanitizer is not to report what Open MPI never frees."""
    command = [*launcher(glcnet, ranks), glcnet.path, *map(str, arguments)]
    return subprocess.Popen(
        command,
        cwd=glcnet.folder,
        text=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=dict(env) | ({"ASAN_OPTIONS": "detect_leaks=0"} if ranks > 1 else {}),
        **options,
    )


def finish(process, status=0):
    """Returns its standard output and error. A hang fails the test."""
    try:
        out, err = process.communicate(timeout=60)
    finally:
        process.terminate()
    assert status in (None, process.returncode), out + err
    return out, err


def run(glcnet, ranks, *arguments, status=0, **options):
    return finish(start(glcnet, ranks, *arguments, **options), status)


def messages(err):
    return [line for line in err.splitlines() if line.startswith("glcnet:")]


def workers(process, ranks):
    """The process ids of the ranks."""
    if ranks == 1:
        return [process.pid]
    lists = Path(f"/proc/{process.pid}/task").glob("*/children")
    return sorted(int(pid) for path in lists for pid in path.read_text().split())


def saved(folder):
    """Which instances of results.h5 are saved."""
    try:
        return np.fromfile(folder / "results.h5.unfinished/marks", "u1")[IDENTITY_BYTES:] == 1
    except FileNotFoundError:
        return np.zeros(0, bool)


def wait_until(condition, process):
    """Returns whether the process still runs."""
    deadline = time.monotonic() + 60
    while process.poll() is None and not condition():
        assert time.monotonic() < deadline
        time.sleep(0.001)
    return process.poll() is None


def interrupt(glcnet, ranks, *arguments, number=signal.SIGUSR1, status=75):
    """Signals the last rank once more work is saved in results.h5. Returns the standard error."""
    before = saved(glcnet.folder).sum()
    process = start(
        glcnet,
        ranks,
        *("solve", *arguments, "-o", "results.h5", "--save-every", 0.005, "--threads", 1),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert wait_until(lambda: saved(glcnet.folder).sum() > before, process), finish(process, None)
    os.kill(workers(process, ranks)[-1], number)
    return finish(process, status)[1]


def contents(path):
    """Every dataset of a file, by path."""
    found = {}
    with h5py.File(path) as file:
        file.visititems(
            lambda name, item: found.update({name: item[()]} if hasattr(item, "dtype") else {})
        )
    return found


def assert_same_answers(path, reference):
    """The two files have one structure, one set of names and statuses, and close objectives."""
    found, expected = contents(path), contents(reference)
    assert {k: (v.shape, v.dtype) for k, v in found.items()} == {
        k: (v.shape, v.dtype) for k, v in expected.items()
    }
    for name, values in expected.items():
        if name.endswith(("status", "names", "_instance", "_index")):
            assert np.array_equal(found[name], values), name
        elif name.split("/")[-1] == "objective":
            assert found[name] == pytest.approx(values, rel=1e-5, abs=1e-5, nan_ok=True), name


def varied(count, size=12):
    """A family with all three proofs, whose instances differ enough for a misplaced row to show."""
    random = np.random.default_rng(count)
    a = np.hstack([random.uniform(0.1, 1, (size, size)), np.zeros((size, 1))])
    c = np.hstack([random.uniform(1, 2, (count, size)), random.uniform(-0.1, 1, (count, 1))])
    return {
        "A": a,
        "c": c,
        "row_lower": random.uniform(0, 1, (count, size)) * size * 0.45,
        "col_upper": [1] * size + [np.inf],
        "names": [f"case {i}" for i in range(count)],
    }
