"""The networks of src/gnn, their loss and their training step, in PyTorch.

Features are (channels, instances, nodes), so that a layer and a message pass are one product each.
Layers are declared in the order of a model file's weights.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import h5py
import torch
from torch import Tensor, nn

from .form import FAR, Form, Instances

Guess = tuple[Tensor, Tensor]
"""x, without the slacks, and y."""


class Linear(nn.Linear):
    def forward(self, features: Tensor) -> Tensor:
        sums = torch.addmm(self.bias[:, None], self.weight, features.flatten(1))
        return sums.view(-1, *features.shape[1:])


def perceptron(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(Linear(inputs, hidden), nn.ReLU(), Linear(hidden, outputs))


def glimpse(lengths: Tensor) -> Tensor:
    return nn.functional.hardtanh(lengths, -4, 4)


class State(NamedTuple):
    p: Tensor
    z: Tensor
    p_move: Tensor
    z_move: Tensor
    sigma: Tensor


class Look(nn.Module):
    """Gives ADMM's residual, its size, and what a perceptron at each variable makes of them."""

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.layers = perceptron(6, width, outputs)

    def forward(self, lps: Instances, s: State) -> tuple[Tensor, Tensor, Tensor]:
        cost = s.sigma * s.z
        residual = (s.p - cost).clamp(lps.lower, lps.upper) - s.p
        size = (residual.square().mean(-1, keepdim=True) + 1e-16).sqrt()
        lengths = [s.p - lps.lower, lps.upper - s.p, cost, residual, s.p_move, s.sigma * s.z_move]
        return residual, size, self.layers(glimpse(torch.stack(lengths) * size.reciprocal()))


class ProjectedRound(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.look, self.gates = Look(width, 3), Linear(2, 5)

    def forward(self, form: Form, lps: Instances, s: State) -> State:
        residual, size, outputs = self.look(lps, s)
        correction, views = outputs.split([1, 2])
        primal, dual = form.split(residual + size * correction.squeeze(0))
        p_step, z_step, growth, p_kept, z_kept = self.gates(views.mean(-1, keepdim=True))
        p_move = (1 + p_step) * primal + p_kept * s.p_move
        z_move = (1 + z_step) / s.sigma * dual + z_kept * s.z_move
        sigma = s.sigma * (growth + (1 + growth.square()).sqrt())
        return State(s.p + p_move, s.z + z_move, p_move, z_move, sigma)


class Projected(nn.Module):
    def __init__(self, width: int, rounds: int) -> None:
        super().__init__()
        self.rounds = nn.ModuleList(ProjectedRound(width) for _ in range(rounds))
        self.answer = Look(width, 2)

    def forward(self, form: Form, lps: Instances) -> Guess:
        still = torch.zeros_like(lps.c)
        s = State(lps.origin, lps.c, still, still, torch.ones_like(lps.c_unit))
        for run_round in self.rounds:
            s = run_round(form, lps, s)
        residual, size, outputs = self.answer(lps, s)
        primal, dual = residual + size * outputs
        x = (s.p + primal).clamp(lps.lower, lps.upper)
        return x[:, : form.parts[0]], (lps.c - s.z - dual / s.sigma) @ form.inverse.T


class BipartiteRound(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.variables_send = perceptron(width, width, width)
        self.rows_receive = perceptron(2 * width, width, width)
        self.rows_send = perceptron(width, width, width)
        self.variables_receive = perceptron(2 * width, width, width)

    def forward(self, form: Form, variables: Tensor, rows: Tensor) -> tuple[Tensor, Tensor]:
        rows = self.rows_receive(torch.cat([form.times(self.variables_send(variables)), rows]))
        heard = form.transposed(self.rows_send(rows))
        return self.variables_receive(torch.cat([heard, variables])), rows


def project(form: Form, lps: Instances, wish: Tensor) -> Tensor:
    return (lps.origin + form.split(wish)[0]).clamp(lps.lower, lps.upper)[:, : form.parts[0]]


class Bipartite(nn.Module):
    def __init__(self, width: int, rounds: int) -> None:
        super().__init__()
        self.encode_variables = perceptron(4, width, width)
        self.encode_rows = perceptron(2, width, width)
        self.rounds = nn.ModuleList(BipartiteRound(width) for _ in range(rounds))
        self.decode_variables = perceptron(2 * width, width, 1)
        self.decode_rows = perceptron(width, width, 1)
        self.enforce: Callable[[Form, Instances, Tensor], Tensor] = project

    def forward(self, form: Form, lps: Instances) -> Guess:
        room = glimpse(lps.centre - lps.lower), glimpse(lps.upper - lps.centre)
        variables = own = self.encode_variables(torch.stack([lps.c, lps.centre, *room]))
        rows = self.encode_rows(torch.stack([lps.b, form.times(lps.centre)]))
        for run_round in self.rounds:
            variables, rows = run_round(form, variables, rows)
        wish = lps.centre + self.decode_variables(torch.cat([variables, own])).squeeze(0)
        return self.enforce(form, lps, wish), self.decode_rows(rows).squeeze(0)


Network = Projected | Bipartite
ARCHITECTURES: dict[str, type[Network]] = {"projected": Projected, "bipartite": Bipartite}


def load(model: Path) -> Network:
    with h5py.File(model) as file:
        design, weights = dict(file["network"].attrs), torch.tensor(file["network/weights"][()])
    architecture = ARCHITECTURES[design["architecture"].decode()]
    network = architecture(design["width"].item(), design["rounds"].item())
    layers = [layer for layer in network.modules() if isinstance(layer, Linear)]
    counts = [layer.out_features * (layer.in_features + 1) for layer in layers]
    for layer, values in zip(layers, torch.split(weights, counts), strict=True):
        table = values.view(layer.out_features, -1)
        layer.load_state_dict({"weight": table[:, :-1], "bias": table[:, -1]})
    return network


def log_error(form: Form, lps: Instances, x: Tensor, y: Tensor) -> Tensor:
    """The mean logarithm of an 8-norm of the checker's terms. Finite column bounds leave no dual
    residual."""
    c, lower, upper = (vector[:, : x.shape[1]] for vector in (lps.c, lps.lower, lps.upper))
    side = torch.where(y > 0, lps.row_lower, lps.row_upper)
    y = y * (side.abs() < FAR)
    activity, z = x @ form.a.T, c - y @ form.a
    residual = activity - activity.clamp(lps.row_lower, lps.row_upper)
    primal = (c * x).sum(-1)
    dual = (y * side).sum(-1) + (z * torch.where(z > 0, lower, upper)).sum(-1)
    size = lps.least_objective[:, 0] + primal.abs() + dual.abs()
    gaps = torch.stack([primal - dual, (y * residual).abs().sum(-1)]) / size
    squares = torch.vstack([gaps.square(), (residual * lps.row_unit).square().sum(-1)])
    return (squares.double().pow(4).sum(0) + 1e-48).log().mean() / 8


class Trainer:
    """Adam on a clipped gradient, as in `glcnet train`."""

    def __init__(self, network: Network, form: Form) -> None:
        self.network, self.form = network, form
        self.loss: Callable[[Form, Instances, Tensor, Tensor], Tensor] = log_error
        self.adam = torch.optim.Adam(network.parameters(), betas=(0.9, 0.99), fused=True)

    def compile(self) -> None:
        """A round at a time, so that all but the first share their code."""
        torch.compiler.reset()
        for part in self.network.rounds:
            part.compile(dynamic=False)
        self.loss = torch.compile(log_error, dynamic=False)

    def judge(self, lps: Instances) -> Tensor:
        return self.loss(self.form, lps, *self.network(self.form, lps))

    def step(self, lps: Instances, rate: float) -> None:
        self.adam.param_groups[0]["lr"] = rate
        self.adam.zero_grad()
        self.judge(lps).backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self.network.parameters(), 1, foreach=True)
        self.adam.step()
