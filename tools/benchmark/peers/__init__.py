"""The other solvers. Each module is imported only in a process of its own, since highspy and
OR-Tools cannot share one."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.util import find_spec
from typing import Protocol

from ..problem import Array, Problem, Status


@dataclass(frozen=True)
class Peer:
    module: str
    title: str
    package: str
    modes: tuple[str, ...]

    @property
    def is_installed(self) -> bool:
        return find_spec(self.package) is not None


# The likeliest mode comes first, since its time limits the trial of the others.
PEERS = {
    peer.module: peer
    for peer in [
        Peer("highs", "HiGHS", "highspy", ("hot simplex", "simplex", "IPX", "HiPO")),
        Peer("gurobi", "Gurobi", "gurobipy", ("hot simplex", "barrier")),
        Peer("pdlp", "PDLP", "ortools", ("warm", "cold")),
        Peer("scs", "SCS", "scs", ("warm", "cold")),
        Peer("moreau", "Moreau", "moreau", ("interior point",)),
        Peer("mpax", "MPAX", "mpax", ("constant step", "adaptive step")),
    ]
}


@dataclass(frozen=True)
class Answer:
    """With glcnet's sign for y. Only an optimal answer has a point."""

    status: Status
    x: Array | None = None
    y: Array | None = None


class Solver(Protocol):
    """What each module defines under this name. `solve` alone is timed."""

    width: int
    """Instances in one call."""

    warms_up: bool
    """Whether the first call pays for something that later ones reuse, and so is not counted."""

    def __init__(self, first: Problem, mode: str, tolerance: float) -> None: ...

    def load(self, instances: Problem) -> None: ...

    def solve(self) -> None: ...

    def answers(self) -> list[Answer]: ...
