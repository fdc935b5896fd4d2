"""Times a forward and a backward pass of the constraint layers and their peers, through PyTorch.

Each gets its quickest setting whose violation and distance from the true projection, in any entry,
are within the accuracy. One that has none is shown at its most accurate.
"""

from __future__ import annotations

import argparse
import fnmatch
import warnings

from .. import arguments, machine, tables
from .peers import PEERS, installed
from .rows import ROWS
from .tuning import Contest, Outcome

HEADINGS = ["Work", "Layer", "Setting", "Time", "Violation", "Distance", "Gradient error", "Ratio"]


def cells(outcome: Outcome | str, ours: Outcome | str | None) -> list[str]:
    if isinstance(outcome, str):
        return [outcome, "", "", "", "", ""]
    errors = outcome.violation, outcome.distance, outcome.gradient_error
    time = tables.duration(outcome.seconds) + ("" if outcome.is_warm else ", first call")
    ratio = ""
    if outcome.shortfall > 1:
        ratio = "not accurate"
    elif isinstance(ours, Outcome) and outcome is not ours:
        ratio = (
            "" if outcome.is_warm else "under "
        ) + f"{tables.figure(outcome.seconds / ours.seconds)}x"
    return [outcome.setting, time, *(f"{error:.0e}" for error in errors), ratio]


def measure(name: str, contest: Contest, peers: list[str]) -> bool:
    """Returns whether glcnet was accurate enough."""
    ours = contest.best("ours")
    work = f"{name}, {len(contest.task.y)} samples"
    print(tables.line([work, PEERS["ours"].title, *cells(ours or "", ours)]))
    for peer in peers:
        if outcome := contest.best(peer):
            print(tables.line(["", PEERS[peer].title, *cells(outcome, ours)]))
    return isinstance(ours, Outcome) and ours.shortfall == 1


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tools/bench layers", description=__doc__)
    add, positive, others = parser.add_argument, arguments.positive, [*PEERS][1:]
    add("rows", nargs="*", metavar="ROW", help=f"names or shell patterns: {', '.join(ROWS)}")
    add("--threads", type=arguments.count, default=1, metavar="T", help="cores for each (1)")
    add("--accuracy", type=positive, default=1e-4, metavar="E", help="for all layers (1e-4)")
    add("--peer-limit", type=positive, default=20, metavar="SECONDS", help="on one row (20)")
    add(
        "--peers",
        type=arguments.some_of(others),
        default=others,
        metavar="NAMES",
        help=f"some of {','.join(others)}, or none (those installed)",
    )
    return parser


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # the peers' would break up the table
    for pattern in options.rows:
        if not fnmatch.filter(ROWS, pattern):
            parser.error(f"no row matches '{pattern}'")
    names = [name for pattern in options.rows or "*" for name in fnmatch.filter(ROWS, pattern)]
    cores, peers = machine.all_cores()[: options.threads], [*filter(installed, options.peers)]
    print(f"{machine.processor_name()}, {len(cores)} of its cores, to {options.accuracy:.0e}.")
    for peer in sorted({*options.peers} - {*peers}):
        print(f"{PEERS[peer].title} is not installed.")
    print(f"\n{tables.heading(HEADINGS)}")
    contests = (
        Contest(ROWS[name](), options.accuracy, cores, options.peer_limit) for name in names
    )
    passed = [measure(name, contest, peers) for name, contest in zip(names, contests, strict=True)]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    raise SystemExit(main())
