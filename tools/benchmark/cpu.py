"""Runs families on glcnet and its peers, on the same cores, and prints Markdown tables."""

from __future__ import annotations

import argparse
import sys
import tempfile
from pathlib import Path

from . import arguments, machine, rows, tables
from .audit import Audit
from .peers import PEERS, Peer
from .problem import Batch
from .program import Program, ProgramError, Run
from .sampling import Job, PeerError, time_fastest_mode

FLOP_HEADINGS = ["Work", "Steps an instance", "GFLOP/s a core", "OpenBLAS `sgemm`", "Share"]


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.cores = machine.all_cores()[: options.threads]
        self.flop_lines: list[str] = []
        self.failed = False

    def run(self, chosen: list[rows.Row]) -> None:
        print(
            f"{machine.processor_name()}, {len(self.cores)} of its cores for each solver, "
            f"medians of {self.options.repeats}.\n"
        )
        print(tables.heading(tables.HEADINGS))
        for row in chosen:
            try:
                self.measure(row)
            except ProgramError as failure:
                print(tables.failure_line(row.name, "glcnet", failure))
                self.failed = True
        if self.flop_lines:
            print("", tables.heading(FLOP_HEADINGS), *self.flop_lines, sep="\n")

    def measure(self, row: rows.Row) -> None:
        tolerance = self.options.tolerance or row.tolerance
        program = Program(self.options.glcnet, self.folder, tolerance, self.options.solve_options)
        batch = program.generate(row.family, self.options.count or row.count)
        work = f"{row.name.split('@')[0]} to {tolerance:.0e}".replace("e-0", "e-")
        if row.name == rows.SCALING:
            self.measure_scaling(work.replace(row.name, "-".join(row.family)), program, batch)
            return
        run, audit = self.solve(program, batch, self.cores)
        print(tables.glcnet_line(work, "glcnet", run, audit))
        if row.family[0] == "dense":
            self.note_flop_rate(work, run)
        for name in self.options.peers:
            print(self.peer_line(PEERS[name], batch, tolerance, (run, audit)))

    def solve(self, program: Program, batch: Batch, cores: list[int]) -> tuple[Run, Audit]:
        run = program.solve(batch, cores, "cpu", self.options.repeats)
        audit = program.audit(batch)
        self.failed |= bool(audit.refuted.any())
        return run, audit

    def measure_scaling(self, work: str, program: Program, batch: Batch) -> None:
        cores = machine.all_cores()
        if len(cores) < 2:
            print(tables.failure_line(work, "glcnet, two threads", "needs two cores"))
            return
        one, two = self.solve(program, batch, cores[:1]), self.solve(program, batch, cores[:2])
        speed_up = f"{one[0].seconds / two[0].seconds:.2f}x"
        print(tables.glcnet_line(work, "glcnet, two threads", *two))
        print(tables.glcnet_line("", "glcnet, one thread", *one, speed_up))

    def note_flop_rate(self, work: str, run: Run) -> None:
        ours, blas = run.flop_rate / run.facts["threads"], machine.sgemm_rate(self.cores[0])
        figures = map(tables.figure, [run.steps_each, ours / 1e9, blas / 1e9])
        self.flop_lines.append(tables.line([work, *figures, f"{ours / blas:.0%}"]))

    def peer_line(self, peer: Peer, batch: Batch, tolerance: float, ours: tuple[Run, Audit]) -> str:
        if not peer.is_installed:
            return tables.failure_line("", peer.title, "not installed")
        groups, options = [[core] for core in self.cores], self.options
        job = Job(batch.path, peer, tolerance, groups, options.sample_seconds, options.peer_limit)
        try:
            return tables.peer_line(peer.title, time_fastest_mode(job, options.repeats), ours)
        except PeerError as refusal:
            return tables.failure_line("", peer.title, refusal)


def make_parser() -> argparse.ArgumentParser:
    parser = arguments.common_parser("tools/bench", __doc__)
    add, count, seconds = parser.add_argument, arguments.count, arguments.positive
    add("--list", action="store_true", help="print the names of the rows")
    add("--threads", type=count, default=1, metavar="T", help="cores for each solver (1)")
    add("--repeats", type=count, default=3, metavar="R", help="runs to take the median of (3)")
    add(
        "--peers",
        type=arguments.some_of(PEERS),
        default=[name for name, peer in PEERS.items() if peer.is_installed],
        metavar="NAMES",
        help=f"some of {','.join(PEERS)}, or none (those installed)",
    )
    add("--peer-limit", type=seconds, default=100, metavar="S", help="for one peer call (100)")
    add("--sample-seconds", type=seconds, default=5, metavar="S", help="length of a peer's run (5)")
    add("--glcnet", type=Path, default=arguments.ROOT / "build/glcnet", help="the program to time")
    return parser


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    if options.list:
        print(*(row.name for row in rows.all_rows(options.data)), sep="\n")
        return 0
    if options.threads > len(machine.all_cores()):
        parser.error(f"--threads is more than the {len(machine.all_cores())} cores at hand")
    if not options.glcnet.is_file():
        parser.error(f"there is no program {options.glcnet}")
    options.glcnet = options.glcnet.resolve()
    default = [row.name for row in rows.all_rows(options.data) if row.family[0] != "perturb"]
    chosen = arguments.chosen_rows(parser, options, default)
    with tempfile.TemporaryDirectory(dir=machine.RAM_DISK) as folder:
        bench = Bench(options, Path(folder))
        bench.run(chosen)
    return int(bench.failed)


if __name__ == "__main__":
    sys.exit(main())
