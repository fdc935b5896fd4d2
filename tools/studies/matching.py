"""Finds the 10 pairs that correspond between two sets of 15 points, from their geometry alone.

Each point is matched at most once, and the number of matches is given.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn

from benchmark.layers.peers import Layer
from benchmark.layers.task import Task
from glcnet.torch import BLCLayer

from ._contest import Contest, Method, Network, Samples, run
from ._keypoints import MATCHES, POINTS, draw, read_collections

WIDTH, EDGE_WIDTH, ROUNDS = 16, 4, 3
STEPS = 10
TRAINING_PAIRS, HELD_OUT_PAIRS = 2400, 200
MATRIX = (POINTS, POINTS)


def perceptron(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs))


def squared_distances(one: Tensor, other: Tensor) -> Tensor:
    lengths = one.square().sum(-1)[:, :, None] + other.square().sum(-1)[:, None]
    return lengths.baddbmm(one, other.mT, alpha=-2)


class Matcher(Network):
    """Embeds each complete graph, and then passes messages between the candidate matches."""

    def __init__(self, layer: Layer) -> None:
        super().__init__(layer)
        self.edge, self.node = perceptron(5, EDGE_WIDTH), perceptron(EDGE_WIDTH + 2, WIDTH)
        self.rounds = nn.ModuleList(perceptron(3, 1) for _ in range(ROUNDS))

    def embed(self, points: Tensor) -> tuple[Tensor, Tensor]:
        offset = points[:, :, None] - points[:, None]
        length = offset.norm(dim=-1, keepdim=True)
        edges = self.edge(torch.cat([offset, length, offset / (length + 1e-3)], -1))
        return self.node(torch.cat([points, edges.mean(2)], -1)), 8 * edges.flatten(1, 2)

    def forward(self, points: Tensor) -> Tensor:
        (nodes, edges), (other_nodes, other_edges) = map(self.embed, points.unbind(1))
        scores = first = -squared_distances(nodes, other_nodes)
        # The match (j, b) supports (i, a) as far as the edge (i, j) is like (a, b).
        likeness = 1 / (1 + squared_distances(edges, other_edges))
        likeness = likeness.view(-1, *MATRIX, *MATRIX).transpose(2, 3).flatten(3).flatten(1, 2)
        for update in self.rounds:
            belief = (scores.softmax(1) + scores.softmax(2)) / 2
            support = (likeness @ belief.view(len(belief), -1, 1)).view_as(belief)
            support = 4 * (support - support.mean((1, 2), keepdim=True))
            change = update(torch.stack([support, belief, first], -1)).squeeze(-1)
            scores = scores + support + change
        return self.layer(scores.flatten(1))

    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor:
        """The permutation loss. A layer that stops early may pass 1."""
        x = self(inputs).clamp(max=1) * (1 - 2e-6) + 1e-6
        return nn.functional.binary_cross_entropy(x, targets) * POINTS


def decode(x: Tensor) -> Tensor:
    """The Hungarian method's assignment, less all but its MATCHES highest entries."""
    matching = torch.zeros_like(x).view(-1, *MATRIX)
    for chosen, scores in zip(matching, x.view(-1, *MATRIX).numpy(), strict=True):
        rows, cols = linear_sum_assignment(scores, maximize=True)
        kept = np.argsort(scores[rows, cols])[-MATCHES:]
        chosen[rows[kept], cols[kept]] = 1
    return matching.flatten(1)


def f1_score(x: Tensor, truth: Tensor) -> Tensor:
    matching = decode(x)
    return 2 * (matching * truth).sum(1) / (matching + truth).sum(1)


def nearest_points(points: Tensor) -> Tensor:
    return decode(-squared_distances(*points.unbind(1)).flatten(1))


def sinkhorn(y: Tensor) -> Tensor:
    """Makes every row and column sum to 1, so it matches the outliers too."""
    logs = y.view(-1, *MATRIX)
    for _ in range(STEPS):
        logs = logs.log_softmax(2).log_softmax(1)
    return logs.exp().flatten(1)


def constraints() -> Task:
    """Each row and each column of the matrix sums to at most 1, and the whole to MATCHES."""
    each, every = np.eye(POINTS), np.ones((1, POINTS))
    a = np.vstack([np.kron(each, every), np.kron(every, each), np.kron(every, every)])
    lower, upper = np.full(len(a), -np.inf), np.ones(len(a))
    lower[-1] = upper[-1] = MATCHES
    return Task(a, lower, upper, col_lower=0)


def methods(task: Task, peers: list[str]) -> Iterator[Method]:
    temperatures = 10, 3, 1
    lower, upper = torch.tensor(task.row_lower).float(), torch.tensor(task.row_upper).float()
    exact, brief = BLCLayer(task.a), BLCLayer(task.a, iterations=STEPS)
    yield Method(f"Sinkhorn, {STEPS} steps", sinkhorn, temperatures)
    yield Method("BLC", lambda y: exact(y, lower, upper), temperatures)
    yield Method(f"BLC, {STEPS} steps", lambda y: brief(y, lower, upper), temperatures)
    if "linsat" in peers:
        from benchmark.layers.peers import linsat

        yield Method(f"LinSAT, {STEPS} steps", linsat.layer(task, STEPS, True), temperatures)


def study(options: argparse.Namespace) -> None:
    collections, rng = read_collections(options.data), np.random.default_rng(0)

    def mixed(fold: str, count: int) -> Samples:
        return draw([folds[fold] for folds in collections.values()], count, rng)

    task, training = constraints(), mixed("training", TRAINING_PAIRS)
    contest = Contest(
        Matcher,
        f1_score,
        task,
        tuning=training,
        validation=mixed("validation", HELD_OUT_PAIRS * len(collections)),
        training=training,
        tests={
            f"F1, {name}": draw([folds["test"]], HELD_OUT_PAIRS, rng)
            for name, folds in collections.items()
        },
        epochs=options.epochs,
        batch=8,
        learning_rate=0.01,
    )
    untrained: dict[str, Layer] = {"Nearest points, untrained": nearest_points}
    contest.report(untrained, methods(task, options.peers), options.seeds)


def main() -> None:
    run(study, "matching", __doc__, ["linsat"], epochs=1)


if __name__ == "__main__":
    main()
