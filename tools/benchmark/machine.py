"""The cores that a measurement runs on, and what their BLAS can do."""

from __future__ import annotations

import ctypes
import os
import platform
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

RAM_DISK = Path("/dev/shm")


def all_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0))


@contextmanager
def pinned(cores: Sequence[int]) -> Iterator[None]:
    """Keeps this thread, and the processes that it starts, on these cores."""
    before = all_cores()
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def processor_name() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":", 1)[1].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.machine()


def sgemm_rate(core: int, size: int = 2048, repeats: int = 5) -> float:
    """The best flop/s on one core of the OpenBLAS that glcnet links, which is not NumPy's."""
    blas = ctypes.CDLL("libopenblas.so.0")
    blas.openblas_set_num_threads(1)
    matrices = np.random.default_rng(0).standard_normal((3, size, size), dtype=np.float32)
    a, b, c = (ctypes.c_void_p(matrix.ctypes.data) for matrix in matrices)
    row_major, plain, one, zero = 101, 111, ctypes.c_float(1), ctypes.c_float(0)
    seconds = []
    with pinned([core]):
        for _ in range(repeats):
            start = time.perf_counter()
            blas.cblas_sgemm(
                row_major, plain, plain, size, size, size, one, a, size, b, size, zero, c, size
            )
            seconds.append(time.perf_counter() - start)
    return 2 * size**3 / min(seconds)
