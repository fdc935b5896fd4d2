"""Solves batches of linear programs that share one matrix, with a proof for each answer.

    minimise or maximise  c'x + offset
    subject to            row_lower <= A x <= row_upper,   col_lower <= x <= col_upper

The constraint layers for PyTorch are in `glcnet.torch`.
"""

from . import _native
from ._files import Batch, read, read_all, write
from ._results import Results, Status
from ._rounding import round_assignment
from ._solver import Solver, solve

__all__ = [
    "Batch",
    "Results",
    "Solver",
    "Status",
    "read",
    "read_all",
    "round_assignment",
    "solve",
    "write",
]
__version__: str = _native.version
