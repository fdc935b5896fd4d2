"""Reproduces Table 6 of the constrained-layers paper: GLCNet on unseen dense LPs.

A cell holds the mean objective over the mean optimum, the median error, and in brackets the
paper's ratio. The exit status is 1 if glcnet's defaults miss their target.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmark import arguments, tables
from benchmark.program import Program, ProgramError

from ._trials import FEW, MIXUP, SL, UL, Recipe, Score, Size, Trials

MOST_DISTANCE, MOST_ERROR = 0.01, 1e-2

# The paper's ratios for the untrained network, UL, SL and SL-ADMM, and then HardNet.
MAIN = {
    Size(500, 400, 0): (0.919, 0.942, 0.893, 0.964, 0.922),
    Size(500, 0, 400): (0.923, 0.946, 0.902, 0.963, 0.916),
    Size(500, 200, 200): (0.915, 0.940, 0.890, 0.956, 0.908),
    Size(1000, 600, 0): (0.904, 0.931, 0.889, 0.954, 0.898),
    Size(1000, 0, 600): (0.902, 0.936, 0.884, 0.959, 0.912),
    Size(1000, 300, 300): (0.909, 0.936, 0.891, 0.950, 0.895),
    Size(2000, 1600, 0): (0.901, 0.909, 0.890, 0.927, 0.880),
    Size(2000, 0, 1600): (0.900, 0.892, 0.910, 0.930, 0.884),
    Size(2000, 800, 800): (0.909, 0.904, 0.888, 0.925, 0.869),
}
CROSS_SCALE = {
    Size(1000, 800, 0): (0.811, 0.866, 0.871, 0.956),
    Size(1000, 0, 800): (0.885, 0.951, 0.957, 0.964),
    Size(1000, 400, 400): (0.871, 0.922, 0.935, 0.952),
}
MIXED = {
    Size(1000, 800, 0): (0.811, 0.866, 0.871, 0.913),
    Size(1000, 0, 800): (0.890, 0.944, 0.943, 0.949),
    Size(1000, 400, 400): (0.874, 0.919, 0.921, 0.932),
}
UNTRAINED, BY_UL, BY_SL, BY_SL_ADMM, BY_HARDNET = range(5)
UNREFINED = "--steps", 0

Method = Callable[[Trials, Size], Score]


def half(size: Size) -> Size:
    return size.scaled_to((size.variables + 1) // 2)


def untrained(trials: Trials, size: Size) -> Score:
    return trials.predict(size, trials.untrained(size), *UNREFINED)


def defaults(trials: Trials, size: Size) -> Score:
    return trials.predict(size, trials.default(size))


def defaults_across(trials: Trials, size: Size) -> Score:
    return trials.predict(size, trials.default(half(size)))


def backbone(recipe: Recipe, *flags: object) -> Method:
    return lambda trials, size: trials.predict(size, trials.backbone(size, recipe), *flags)


def across(recipe: Recipe, *flags: object, tts: bool = False) -> Method:
    def method(trials: Trials, size: Size) -> Score:
        finetune = "--finetune", trials.final_steps if tts else 0
        return trials.predict(size, trials.backbone(half(size), recipe), *flags, *finetune)

    return method


class Column(NamedTuple):
    title: str
    method: Method
    paper: int | None = None
    """Which of the paper's ratios stands beside it."""


class Table(NamedTuple):
    title: str
    paper: dict[Size, tuple[float, ...]]
    columns: list[Column]


PARTS = {
    "defaults": Table("glcnet's defaults", {**MAIN}, [Column("Defaults", defaults, BY_SL_ADMM)]),
    "backbone": Table(
        "The paper's backbone",
        {**MAIN},
        [
            Column("Untrained", untrained, UNTRAINED),
            Column("UL", backbone(UL, *UNREFINED), BY_UL),
            Column("SL", backbone(SL, *UNREFINED), BY_SL),
            Column("SL-ADMM", backbone(SL), BY_SL_ADMM),
        ],
    ),
    "hardnet": Table(
        "Two layers on that backbone, without labels",
        {**MAIN},
        [
            Column("Projection", Trials.projection, BY_UL),
            Column("HardNet", Trials.hardnet, BY_HARDNET),
        ],
    ),
    "cross-scale": Table(
        "Trained at half the size",
        {**CROSS_SCALE},
        [
            Column("Untrained", untrained, UNTRAINED),
            Column("UL", across(UL, *UNREFINED), BY_UL),
            Column("UL, TTS", across(UL, *UNREFINED, tts=True), BY_UL),
            Column("SL", across(SL, *UNREFINED), BY_SL),
            Column("SL, TTS", across(SL, *UNREFINED, tts=True), BY_SL),
            Column("SL-ADMM", across(SL), BY_SL_ADMM),
            Column("Defaults", defaults_across, BY_SL_ADMM),
        ],
    ),
    "mixup": Table(
        "Mixup",
        {**MIXED},
        [
            Column("UL", backbone(UL, *UNREFINED), BY_UL),
            Column("SL, all labels", backbone(SL, *UNREFINED)),
            Column("SL, few labels", backbone(FEW, *UNREFINED)),
            Column("Mixup", backbone(MIXUP, *UNREFINED), BY_SL),
            Column("Mixup-ADMM", backbone(MIXUP), BY_SL_ADMM),
        ],
    ),
}


def cell(score: Score, column: Column, paper: tuple[float, ...] | None) -> str:
    theirs = f" ({paper[column.paper]:.3f})" if paper and column.paper is not None else ""
    return f"{score.ratio:.3f}, {score.error:.1e}{theirs}".replace("e-0", "e-")


def report(table: Table, sizes: list[Size], trials: Trials, pool: ThreadPoolExecutor) -> bool:
    """Prints each line as soon as it is known. Returns False if the defaults miss their target."""
    has_target, is_met = table is PARTS["defaults"], True
    titles = ["V/E/I", *(column.title for column in table.columns)]
    titles += ["Farthest from its optimum", "Target"] if has_target else []
    print(f"\n{table.title}:\n\n{tables.heading(titles)}")
    jobs = [[pool.submit(c.method, trials, size) for c in table.columns] for size in sizes]
    for size, line in zip(sizes, jobs, strict=True):
        scores, paper = [job.result() for job in line], table.paper.get(size)
        cells = [cell(*pair, paper) for pair in zip(scores, table.columns, strict=True)]
        if has_target:
            meets = scores[0].distance <= MOST_DISTANCE and scores[0].error <= MOST_ERROR
            cells += [f"{scores[0].distance:.2%}", "met" if meets else "**missed**"]
            is_met &= meets
        print(tables.line([str(size), *cells]))
    return is_met


def size_of(text: str) -> Size:
    counts = [int(word) if word.isdecimal() else -1 for word in text.split("/")]
    if len(counts) != 3 or min(counts) < 0 or not 0 < sum(counts[1:]) < counts[0]:
        raise argparse.ArgumentTypeError(f"'{text}' is not V/E/I, with 0 < E + I < V")
    return Size(*counts)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tools/study table6", description=__doc__)
    add, count = parser.add_argument, arguments.count
    add("sizes", nargs="*", type=size_of, metavar="V/E/I", help="in place of the paper's sizes")
    parts = f"some of {','.join(PARTS)} (all)"
    add("--parts", type=arguments.some_of(PARTS), default=[*PARTS], metavar="NAMES", help=parts)
    add("--steps", type=count, default=300, metavar="N", help="of a new network's training (300)")
    add("--final-steps", type=count, default=20, metavar="N", help="at full size, and of TTS (20)")
    add("--jobs", type=count, default=1, metavar="J", help="single-thread runs at a time (1)")
    arguments.add_program(parser)
    return parser


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    options.glcnet = arguments.chosen_program(parser, options)
    print("Objective ratio, median `error` (the paper's ratio).")
    with tempfile.TemporaryDirectory() as folder:
        program = Program(options.glcnet, Path(folder))
        trials = Trials(program, options.steps, options.final_steps)
        pool, parts = ThreadPoolExecutor(options.jobs), map(PARTS.__getitem__, options.parts)
        try:
            met = [report(part, options.sizes or [*part.paper], trials, pool) for part in parts]
        except ProgramError as failure:
            parser.exit(1, f"glcnet failed: {failure}\n")
        finally:
            pool.shutdown(cancel_futures=True)
    return 0 if all(met) else 1


if __name__ == "__main__":
    raise SystemExit(main())
