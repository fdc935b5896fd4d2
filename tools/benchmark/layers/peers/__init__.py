"""The layers that are timed. Each one's module has `ladders(task)`, which yields Ladders."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable, Iterable
from typing import NamedTuple

import torch
from torch import Tensor

Layer = Callable[[Tensor], Tensor]

Step = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]
"""A forward and a backward pass: from y and the gradient in x, to x and the gradient in y."""


class Setting(NamedTuple):
    name: str
    dtype: torch.dtype
    step: Step


Ladder = Iterable[Setting]
"""Settings that grow dearer and more accurate, and are tried until one is accurate enough."""


class Peer(NamedTuple):
    title: str
    has_own_map: bool = False
    """It seeks a feasible point but not the projection, so only its violation must be small."""


PEERS = {
    "ours": Peer("glcnet"),
    "hardnet": Peer("HardNet's formula"),
    "pinet": Peer("Pinet"),
    "linsat": Peer("LinSATNet", has_own_map=True),
    "qpth": Peer("qpth"),
    "cvxpylayers": Peer("cvxpylayers"),
}
STEP_COUNTS = (12, 25, 50, 100, 200, 400, 800, 1600, 3200)
PRECISIONS = (torch.float32, torch.float64)


def installed(peer: str) -> bool:
    """Imports it once, for all the processes that are forked later."""
    with contextlib.suppress(ImportError):
        return bool(importlib.import_module(f"{__package__}.{peer}"))
    return False


def through_autograd(name: str, dtype: torch.dtype, layer: Layer) -> Setting:
    def step(y: Tensor, x_gradient: Tensor) -> tuple[Tensor, Tensor]:
        x = layer(y)
        return x, torch.autograd.grad(x, y, x_gradient)[0]

    return Setting(name, dtype, step)
