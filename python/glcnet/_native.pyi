"""The C library. Its source is in python/native."""

from typing import Any, NewType

from ._arrays import Instances, Matrix

Solver = NewType("Solver", object)
Layer = NewType("Layer", object)
Trace = NewType("Trace", object)

version: str

def create_solver(a: Matrix, options: list[tuple[str, str]], /) -> Solver: ...
def solve(solver: Solver, batch: Instances, /) -> tuple[Any, ...]: ...
def predict(
    solver: Solver, batch: Instances, settings: list[tuple[str, str]], /
) -> tuple[Any, ...]: ...
def train(solver: Solver, batch: Instances, settings: list[tuple[str, str]], /) -> None: ...
def save(solver: Solver, path: bytes, /) -> None: ...
def load(solver: Solver, path: bytes, /) -> None: ...
def read(path: bytes, /) -> list[tuple[Any, ...]]: ...
def write(
    path: bytes,
    a: Matrix,
    batch: Instances,
    row_names: list[bytes] | None,
    col_names: list[bytes] | None,
    /,
) -> None: ...
def round_assignments(
    rule: int, count: int, rows: int, cols: int, x: Any, row_of: Any, /
) -> None: ...
def create_layer(kind: int, a: Matrix, /) -> Layer: ...
def forward(
    layer: Layer,
    call: tuple[int, bool, float, int, float, int, int, int],
    inputs: list[int],
    x: int,
    wants_trace: bool,
    /,
) -> Trace | None: ...
def backward(
    trace: Trace, inputs: list[int], x: int, x_gradient: int, gradients: list[int], /
) -> None: ...
