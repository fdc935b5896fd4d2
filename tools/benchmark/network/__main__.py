"""Times GLCNet's training step beside the same network in PyTorch (the step rows), and solves each
family without and with a network that was trained on other instances of it (the other rows)."""

from __future__ import annotations

import argparse
import fnmatch
import tempfile
from dataclasses import replace
from pathlib import Path

from .. import arguments, machine, tables
from ..program import Program, ProgramError
from . import solving, steps

DEFAULT_ROWS = [
    *steps.ROWS,
    *("dense-500/200/200", "dense-1000/*", "dense-2000/800/800"),
    *("transport", "multicommodity", "dispatch-case1354"),
]


def make_parser() -> argparse.ArgumentParser:
    parser = arguments.common_parser("tools/bench network", __doc__)
    add, count = parser.add_argument, arguments.count
    add("--list", action="store_true", help="print the names of the rows")
    add("--threads", type=count, default=1, metavar="T", help="cores for each side (1)")
    add("--repeats", type=count, default=3, metavar="R", help="runs to take the median of (3)")
    add("--batch-size", type=count, default=32, metavar="B", help="in the step rows (32)")
    add("--eager", action="store_true", help="leave out torch.compile, which takes minutes")
    add("--models", type=arguments.folder, metavar="DIR", help="keeps the models, for reuse")
    add("--train-steps", type=count, metavar="N", help="in place of train's default")
    arguments.add_program(parser)
    return parser


def measure(options: argparse.Namespace, names: list[str], folder: Path) -> bool:
    """Returns whether every answer has a proof that holds."""
    cores, repeats = machine.all_cores()[: options.threads], options.repeats
    program = Program(options.glcnet, folder, options=options.solve_options)
    print(f"{machine.processor_name()}, {len(cores)} of its cores, medians of {repeats}.")
    race = steps.Race(program, cores, options.batch_size, repeats, not options.eager)
    if step_rows := [name for name in names if name in steps.ROWS]:
        print(f"\n{tables.heading(steps.HEADINGS)}")
    for name in step_rows:
        print(race.line(name))
    models, families = options.models or folder, solving.all_rows(options.data)
    comparison = solving.Comparison(program, cores, models, options.train_steps, repeats)
    tolerances = [options.tolerance] if options.tolerance else solving.TOLERANCES
    if rows := [families[name] for name in names if name in families]:
        print(f"\n{tables.heading(solving.HEADINGS)}")
    for row in rows:
        for line in comparison.lines(replace(row, count=options.count or row.count), tolerances):
            print(line)
    return comparison.all_proven


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    known = [*steps.ROWS, *solving.all_rows(options.data)]
    if options.list:
        print(*known, sep="\n")
        return 0
    for pattern in options.rows:
        if not fnmatch.filter(known, pattern):
            parser.error(f"no row is named '{pattern}'; dispatch and perturb rows need --data")
    options.glcnet = arguments.chosen_program(parser, options)
    matches = (fnmatch.filter(known, pattern) for pattern in options.rows or DEFAULT_ROWS)
    names = [*dict.fromkeys(name for match in matches for name in match)]
    with tempfile.TemporaryDirectory(dir=machine.RAM_DISK) as folder:
        try:
            return 0 if measure(options, names, Path(folder)) else 1
        except ProgramError as failure:
            parser.exit(1, f"glcnet failed: {failure}\n")


if __name__ == "__main__":
    raise SystemExit(main())
