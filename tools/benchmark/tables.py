"""Measurements as Markdown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from .audit import Audit
from .problem import Status
from .program import Run
from .sampling import Timing

HEADINGS = [
    *("Work", "Solver", "Time an instance", "glcnet's speed-up"),
    *("Answered", "Worst `error`", "Objective difference"),
]


def line(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "/") for cell in cells) + " |"


def heading(names: Sequence[str]) -> str:
    return line(names) + "\n" + line(["---"] * len(names))


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):,g}" if value < 1e5 else f"{value:,.0f}"


def duration(seconds: float) -> str:
    unit, size = ("s", 1.0) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("us", 1e-6)
    return f"{figure(seconds / size)} {unit}"


def glcnet_line(work: str, solver: str, run: Run, audit: Audit, speed_up: str = "") -> str:
    answered = f"{audit.proven:,} of {len(audit.status):,}"
    if audit.refuted.any():
        answered += f", **{audit.refuted.sum()} proofs fail**"
    error = f"{audit.worst_error:.1e}"
    return line([work, solver, duration(run.seconds_each), speed_up, answered, error, ""])


def peer_line(title: str, timing: Timing, ours: tuple[Run, Audit] | None) -> str:
    """`ours` is glcnet's run of the same batch, if that finished."""
    bound = "> " if timing.stopped else ""
    errors = [outcome.error for outcome in timing.outcomes if outcome.status == Status.OPTIMAL]
    return line(
        [
            "",
            f"{title}, {timing.mode}",
            bound + duration(timing.seconds),
            f"{bound}{figure(timing.seconds / ours[0].seconds_each)}x" if ours else "",
            "stopped" if timing.stopped else f"{timing.answered:,} of {len(timing.outcomes):,}",
            f"{np.max(errors):.1e}" if errors else "",
            disagreement(timing, ours[1]) if ours else "",
        ]
    )


def failure_line(work: str, solver: str, reason: object) -> str:
    return line([work, solver, str(reason), *[""] * (len(HEADINGS) - 3)])


def disagreement(timing: Timing, audit: Audit) -> str:
    """The largest relative difference of objectives, over instances that both sides answered."""
    differences, clashes = [], 0
    for theirs in timing.outcomes:
        status, objective = audit.status[theirs.instance], audit.objective[theirs.instance]
        if status == theirs.status == Status.OPTIMAL:
            differences.append(abs(objective - theirs.objective) / (1 + abs(theirs.objective)))
        elif status != theirs.status and max(status, theirs.status) <= Status.UNBOUNDED:
            clashes += 1
    notes = [f"{np.max(differences):.1e}"] if differences else []
    return ", ".join(notes + ([f"**{clashes} statuses differ**"] if clashes else []))
