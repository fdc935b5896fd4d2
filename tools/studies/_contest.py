"""Trains one network on top of each of several layers, and tabulates quality and CPU time."""

from __future__ import annotations

import argparse
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from benchmark import arguments, machine, tables
from benchmark.layers.peers import PEERS, Layer, installed
from benchmark.layers.task import Task

from ._data import DataError


class Samples(NamedTuple):
    inputs: Tensor
    targets: Tensor

    def batches(self, size: int, order: Tensor | None = None) -> Iterator[Samples]:
        for chosen in torch.split(torch.arange(len(self.inputs)) if order is None else order, size):
            yield Samples(self.inputs[chosen], self.targets[chosen])


class Network(torch.nn.Module, ABC):
    """Its forward pass goes from inputs to answers, and ends in `layer`."""

    def __init__(self, layer: Layer) -> None:
        super().__init__()
        self.layer = layer

    @abstractmethod
    def loss(self, inputs: Tensor, targets: Tensor) -> Tensor: ...


class Method(NamedTuple):
    name: str
    layer: Layer
    temperatures: Sequence[float]
    """The scores are divided by one of these, which is chosen on validation data."""


class TimedLayer:
    """Adds up the CPU time of a layer's forward and backward passes."""

    def __init__(self, layer: Layer, temperature: float) -> None:
        self.layer, self.temperature, self.seconds = layer, temperature, 0.0

    def __call__(self, scores: Tensor) -> Tensor:
        y = scores / self.temperature
        self._start()
        x = self.layer(y)
        self._stop()
        if x.requires_grad:  # autograd takes the newest node first, so the layer's run unbroken
            x.register_hook(self._start)  # type: ignore[no-untyped-call]
            y.register_hook(self._stop)  # type: ignore[no-untyped-call]
        return x

    def _start(self, _gradient: Tensor | None = None) -> None:
        self.seconds -= process_time()

    def _stop(self, _gradient: Tensor | None = None) -> None:
        self.seconds += process_time()


class Outcome(NamedTuple):
    qualities: list[float]
    violation: float
    seconds: tuple[float, ...]
    """Of training, its layer, inference and its layer."""


@dataclass
class Contest:
    network: Callable[[Layer], Network]
    quality: Callable[[Tensor, Tensor], Tensor]
    """From answers and targets, a figure for each sample. More is better."""
    constraints: Task
    tuning: Samples
    """What is trained on while a temperature is chosen."""
    validation: Samples
    training: Samples
    tests: dict[str, Samples]
    epochs: int
    batch: int
    learning_rate: float

    def train(self, layer: Layer, samples: Samples, seed: int) -> Network:
        """A seed gives every layer the same first weights and the same batches."""
        torch.manual_seed(seed)
        network, shuffler = self.network(layer), torch.Generator().manual_seed(seed)
        optimiser = torch.optim.Adam(network.parameters(), self.learning_rate)
        for _ in range(self.epochs):
            order = torch.randperm(len(samples.inputs), generator=shuffler)
            for batch in samples.batches(self.batch, order):
                optimiser.zero_grad()
                network.loss(*batch).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimiser.step()
        return network

    def answers(self, rule: Layer, samples: Samples) -> Tensor:
        with torch.no_grad():
            return torch.cat([rule(batch.inputs) for batch in samples.batches(self.batch)])

    def validate(self, layer: Layer) -> float:
        answers = self.answers(self.train(layer, self.tuning, seed=0), self.validation)
        return float(self.quality(answers, self.validation.targets).mean())

    def judge(self, answers: Sequence[Tensor]) -> tuple[list[float], float]:
        """The quality on each test, then the mean of several, and the worst violation in any."""
        pairs = zip(answers, self.tests.values(), strict=True)
        qualities = [float(self.quality(x, test.targets).mean()) for x, test in pairs]
        if len(qualities) > 1:
            qualities.append(float(np.mean(qualities)))
        return qualities, self.constraints.violation(torch.cat([*answers]).double().numpy())

    def test(self, layer: TimedLayer, seed: int) -> Outcome:
        start = process_time()
        network = self.train(layer, self.training, seed)
        trained, in_layer = process_time(), layer.seconds
        answers = [self.answers(network, test) for test in self.tests.values()]
        seconds = trained - start, in_layer, process_time() - trained, layer.seconds - in_layer
        return Outcome(*self.judge(answers), seconds)

    def row(self, method: Method, seeds: int) -> list[str]:
        scores = {t: self.validate(TimedLayer(method.layer, t)) for t in method.temperatures}
        best = max(scores, key=lambda t: np.nan_to_num(scores[t], nan=-np.inf))
        outcomes = [self.test(TimedLayer(method.layer, best), seed + 1) for seed in range(seeds)]
        qualities, violations, seconds = map(np.array, zip(*outcomes, strict=True))
        spreads = [f"{each.mean():.3f} ± {each.std(ddof=1):.3f}" for each in qualities.T]
        times = map(tables.duration, np.median(seconds, axis=0))
        return [method.name, f"{best:g}", *spreads, f"{violations.max():.0e}", *times]

    def untrained_row(self, name: str, rule: Layer) -> list[str]:
        qualities, violation = self.judge([self.answers(rule, t) for t in self.tests.values()])
        return [name, "", *(f"{each:.3f}" for each in qualities), f"{violation:.0e}", *[""] * 4]

    def report(self, untrained: dict[str, Layer], methods: Iterable[Method], seeds: int) -> None:
        tests = " + ".join(str(len(test.inputs)) for test in self.tests.values())
        print(
            f"{len(self.training.inputs)} training, {len(self.validation.inputs)} validation and"
            f" {tests} test samples. Mean ± standard deviation over {seeds} seeds.\n"
            f"Median CPU time on one thread of {machine.processor_name()}.\n"
        )
        qualities = [*self.tests, "Mean"] if len(self.tests) > 1 else [*self.tests]
        times = "Training", "Its layer", "Inference", "Its layer"
        print(tables.heading(["Layer", "Temperature", *qualities, "Worst violation", *times]))
        for name, rule in untrained.items():
            print(tables.line(self.untrained_row(name, rule)))
        for method in methods:
            print(tables.line(self.row(method, seeds)))


def run(
    study: Callable[[argparse.Namespace], None],
    name: str,
    about: str | None,
    peers: list[str],
    epochs: int,
) -> None:
    """Reads the command line, and gives `study` only those peers that are installed."""
    parser = argparse.ArgumentParser(prog=f"tools/study {name}", description=about)
    add, count = parser.add_argument, arguments.count
    add("data", type=Path, metavar="DATA", help="a .csv or .csv.gz file, or its folder")
    add("--seeds", type=count, default=5, metavar="N", help="trainings with each layer (5)")
    add("--epochs", type=count, default=epochs, metavar="N", help=f"of each training ({epochs})")
    choices = f"some of {','.join(peers)}, or none (those installed)"
    add("--peers", type=arguments.some_of(peers), default=peers, metavar="NAMES", help=choices)
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("a spread needs at least 2 seeds")
    warnings.simplefilter("ignore")  # the peers' would break up the table
    torch.set_num_threads(1)
    wanted, options.peers = options.peers, [*filter(installed, options.peers)]
    for peer in sorted({*wanted} - {*options.peers}):
        print(f"{PEERS[peer].title} is not installed, and is left out.")
    try:
        study(options)
    except DataError as mistake:
        parser.exit(2, f"{parser.prog}: {mistake}\n")
