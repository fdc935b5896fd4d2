"""The batches, optima and networks behind Table 6. Each is made once, when first needed."""

from __future__ import annotations

import copy
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np
import torch
from torch import Tensor

from benchmark import proofs
from benchmark.audit import audit
from benchmark.layers.peers.hardnet import correct
from benchmark.network import twins
from benchmark.network.form import Form, Instances, single
from benchmark.problem import Array, Batch
from benchmark.program import Program, ProgramError

TRAINED, FEW_LABELS, TESTED, BATCH_SIZE = 160, 16, 32, 16
BATCHES = {"training": (0, TRAINED), "few": (0, FEW_LABELS), "test": (TRAINED, TESTED)}
SMALL = 200  # variables
FIRST_RATE, FINAL_RATE = 0.01, 0.002
ONE_CORE = ("--threads", "1", "--device", "cpu")


class Size(NamedTuple):
    variables: int
    equalities: int
    inequalities: int

    def __str__(self) -> str:
        return "/".join(map(str, self))

    def scaled_to(self, variables: int) -> Size:
        """At most so many variables, in the same proportions."""
        return min(self, Size(*(-(-count * variables // self.variables) for count in self)))


class Score(NamedTuple):
    ratio: float
    """The mean objective over the mean optimum."""
    error: float
    """The median."""
    distance: float
    """The largest relative distance of an objective from its optimum."""


class Recipe(NamedTuple):
    """How the paper's backbone is trained."""

    labels: str | None = None
    """The batch whose optima are given."""
    is_mixup: bool = False


UL, SL, FEW, MIXUP = Recipe(), Recipe("training"), Recipe("few"), Recipe("few", is_mixup=True)


class Trials:
    """Threads may share it."""

    def __init__(self, program: Program, steps: int, final_steps: int) -> None:
        self.program, self.steps, self.final_steps = program, steps, final_steps
        self.locks: dict[Path, threading.Lock] = {}

    def made(self, name: Sequence[object], make: Callable[[Path], object]) -> Path:
        path = self.program.folder / ("-".join(map(str, name)).replace("/", "x") + ".h5")
        with self.locks.setdefault(path, threading.Lock()):
            if not path.exists():
                make(path)
        return path

    def output(self, name: Sequence[object], *command: object) -> Path:
        return self.made(name, lambda path: self.program.run(*command, "-o", path, *ONE_CORE))

    def batch(self, size: Size, kind: str) -> Path:
        first, count = BATCHES[kind]
        family = ["dense", str(size), "--first", str(first)]
        return self.made([size, kind], lambda path: self.program.generate(family, count, path.name))

    def optima(self, size: Size, kind: str) -> Path:
        return self.output([size, kind, "optima"], "solve", self.batch(size, kind))

    def train(self, size: Size, name: Sequence[object], steps: int, *flags: object) -> Path:
        command = "train", self.batch(size, "training"), "--batch-size", BATCH_SIZE
        return self.output([size, *name], *command, "--steps", steps, *flags)

    def default(self, size: Size) -> Path:
        return self.train(size, ["default"], self.steps)

    def untrained(self, size: Size) -> Path:
        return self.train(size, ["untrained"], 0, "--architecture", "bipartite")

    def backbone(self, size: Size, recipe: Recipe) -> Path:
        """Most of its steps are taken on a small matrix, where mixup uses no labels."""
        flags = ["--labels", self.optima(size, recipe.labels)] if recipe.labels else []
        flags += ["--architecture", "bipartite", *(["--mixup"] if recipe.is_mixup else [])]
        small = size.scaled_to(SMALL)
        if small == size:
            return self.train(size, recipe, self.steps, "--learning-rate", FIRST_RATE, *flags)
        flags += ["--init", self.backbone(small, UL if recipe.is_mixup else recipe)]
        return self.train(size, recipe, self.final_steps, "--learning-rate", FINAL_RATE, *flags)

    def predict(self, size: Size, model: Path, *flags: object) -> Score:
        command = "predict", self.batch(size, "test"), "--model", model, *flags
        with h5py.File(self.output([size, "by", model.stem, *flags], *command)) as results:
            return self.score(size, results["x"][()], results["y"][()])

    def score(self, size: Size, x: Array, y: Array) -> Score:
        batch = Batch(self.batch(size, "test"))
        best = audit(batch, self.optima(size, "test"), self.program.tolerance)
        if best.proven < batch.count:
            raise ProgramError(f"an optimum of {size} has no proof that holds")
        lp = batch.read(0, batch.count)
        objective = lp.objective(x)
        return Score(
            float(objective.mean() / best.objective.mean()),
            float(np.median(proofs.error(lp, x, y))),
            float(abs(objective / best.objective - 1).max()),
        )

    def score_twin(self, size: Size, network: twins.Network, form: Form | None = None) -> Score:
        """Of the layer's own output, whose rows `predict` would go on to mend."""
        lp = Batch(self.batch(size, "test")).read(0, TESTED)
        form = form or Form(lp)
        lps = form.enter(lp)
        return self.score(size, *proofs.made_allowed(lp, *form.leave(lps, *network(form, lps))))

    def projection(self, size: Size) -> Score:
        return self.score_twin(size, twins.load(self.backbone(size, UL)))

    def hardnet(self, size: Size) -> Score:
        """UL's backbone, first weights and training, with HardNet's layer for the projection."""
        small = size.scaled_to(SMALL)
        network = twins.load(self.untrained(small))
        form = _train_hardnet(network, Batch(self.batch(small, "training")), self.steps, FIRST_RATE)
        if small != size:
            batch = Batch(self.batch(size, "training"))
            form = _train_hardnet(network, batch, self.final_steps, FINAL_RATE)
        return self.score_twin(size, network, form)


def hardnet_layer(form: Form) -> Callable[[Form, Instances, Tensor], Tensor]:
    """It needs independent rows, so the column bounds are left to a clip, as in GLCNet."""
    a = form.a.double().numpy()
    inverse, columns = single(np.linalg.pinv(a @ a.T, hermitian=True) @ a), a.shape[1]

    def layer(form: Form, lps: Instances, wish: Tensor) -> Tensor:
        x = correct(wish[:, :columns], form.a.T, inverse, lps.row_lower, lps.row_upper)
        return x.clamp(lps.lower[:, :columns], lps.upper[:, :columns])

    return layer


def _train_hardnet(network: twins.Network, batch: Batch, steps: int, rate: float) -> Form:
    """With `glcnet train`'s schedule. Every tenth instance is held out, to pick the weights."""
    lp = batch.read(0, batch.count)
    trainer = twins.Trainer(network, form := Form(lp))
    network.enforce = hardnet_layer(form)
    lps, order = form.enter(lp), torch.arange(batch.count)
    held_out, trained = lps.take(order[::10]), order[order % 10 > 0]
    kept = []
    for step in range(steps + 1):
        if step % (steps // 40 + 1) == 0 or step == steps:
            with torch.no_grad():
                kept.append((trainer.judge(held_out).item(), copy.deepcopy(network.state_dict())))
        if step < steps:
            share = min(1, (step + 1) / min(50, steps / 10)) * min(1, 2 * (1 - step / steps))
            trainer.step(lps.take(trained.roll(-step * BATCH_SIZE)[:BATCH_SIZE]), rate * share)
    network.load_state_dict(min(kept, key=lambda candidate: candidate[0])[1])
    return form
