"""`glcnet solve` without and with a trained network."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from .. import rows, tables
from ..families import FAMILIES
from ..machine import pinned
from ..program import Program, Run

HEADINGS = [
    *("Family", "Training", "Tolerance", "Projections", "With the model", "Fewer by"),
    *("Time an instance", "With the model", "Speed-up", "Method", "With the model", "Rechecked"),
]
TOLERANCES = [1e-2, 1e-4, 1e-6]
FIRST_TRAINED, TRAINED = 10**9, 2048


def all_rows(data: Path | None) -> dict[str, rows.Row]:
    """Each family of `glcnet generate`, once."""
    first: dict[tuple[str, ...], rows.Row] = {}
    for row in rows.all_rows(data):
        if row.family[0] not in (*FAMILIES, rows.SINGLE):
            first.setdefault(row.family, row)
    return {row.name: row for row in first.values()}


def _compared(plain: Run, helped: Run) -> list[str]:
    steps = plain.steps_each, helped.steps_each
    return [
        *map(tables.figure, steps),
        f"{tables.figure(steps[0] / steps[1])}x" if all(steps) else "",
        *(tables.duration(run.seconds_each) for run in (plain, helped)),
        f"{tables.figure(plain.seconds / helped.seconds)}x",
        *(run.facts["method"] for run in (plain, helped)),
    ]


@dataclass
class Comparison:
    program: Program
    cores: list[int]
    models: Path
    train_steps: int | None
    repeats: int
    all_proven: bool = True

    def train(self, row: rows.Row) -> tuple[Path, float]:
        """The model, and the seconds that it took, which are kept beside it."""
        name = f"{row.name.replace('/', '-')}-{self.train_steps or 'default'}"
        model, record = self.models / f"{name}.h5", self.models / f"{name}.seconds"
        if not (model.exists() and record.exists()):
            batch = self.program.generate([*row.family, "--first", str(FIRST_TRAINED)], TRAINED)
            steps = ["--steps", self.train_steps] if self.train_steps else []
            with pinned(self.cores):
                run = self.program.run("train", batch.path, "-o", model, "--device", "cpu", *steps)
            record.write_text(f"{run.seconds}\n")
        return model, float(record.read_text())

    def lines(self, row: rows.Row, tolerances: list[float]) -> Iterator[str]:
        model, seconds = self.train(row)
        batch = self.program.generate(row.family, row.count)
        lead = [f"{row.name}, {batch.count:,} instances", tables.duration(seconds)]
        for tolerance in tolerances:
            plain, runs, proven = replace(self.program, tolerance=tolerance), [], 0
            for program in plain, plain.with_flags("--model", model):
                runs.append(program.solve(batch, self.cores, "cpu", self.repeats))
                proven += program.audit(batch).proven
            failures = 2 * batch.count - proven
            self.all_proven &= failures == 0
            verdict = f"**{failures:,} without a proof**" if failures else "all"
            shown = f"{tolerance:.0e}".replace("e-0", "e-")
            yield tables.line([*lead, shown, *_compared(*runs), verdict])
            lead = ["", ""]
