"""Runs families on glcnet and its peers, on the same cores, and prints Markdown tables."""

from __future__ import annotations

import argparse
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from . import arguments, library, machine, models, ratios, rows, tables
from .audit import Audit
from .peers import PEERS, Peer
from .problem import Batch
from .program import Program, ProgramError, Run
from .sampling import Job, PeerError, Timing, time_fastest_mode

FLOP_HEADINGS = ["Work", "Steps an instance", "GFLOP/s a core", "OpenBLAS `sgemm`", "Share"]


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder
        self.cores = machine.all_cores()[: options.threads]
        self.flop_lines: list[str] = []
        self.ratios: list[ratios.Ratio] = []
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
        if self.ratios:
            print("", *ratios.table(self.ratios), sep="\n")
        if self.flop_lines:
            print("", tables.heading(FLOP_HEADINGS), *self.flop_lines, sep="\n")

    def prepare(self, row: rows.Row) -> tuple[Program, Batch]:
        tolerance, count = self.options.tolerance or row.tolerance, self.options.count or row.count
        program = Program(self.options.glcnet, self.folder, tolerance, self.options.solve_options)
        if row.family[0] == rows.SINGLE:
            return program, models.as_batch(Path(row.family[1]), self.folder / "batch.h5")
        if row.saved_model:
            program = program.with_saved_model(row.family, count, self.cores)
        return program, program.generate(row.family, count)

    def measure(self, row: rows.Row) -> None:
        program, batch = self.prepare(row)
        work = f"{row.name.split('@')[0]} to {program.tolerance:.0e}".replace("e-0", "e-")
        if row.name.startswith((rows.TWO_THREADS, rows.TWO_RANKS)):
            worker = "thread" if row.name == rows.TWO_THREADS else "rank"
            work = work.replace(row.name, "-".join(row.family))
            self.measure_scaling(work, worker, program, batch)
            return
        ours = [self.solve(program, batch, self.cores, row.call_size)]
        print(tables.glcnet_line(work, "glcnet", *ours[0]))
        if row.family[0] == "dense":
            self.note_flop_rate(work, ours[0][0])
        if self.options.without_learning and batch.count > 1 and not row.saved_model:
            plain = program.with_flags("--learning", "off")
            ours.append(self.solve(plain, batch, self.cores, row.call_size))
            speed_up = f"{tables.figure(ours[1][0].seconds / ours[0][0].seconds)}x"
            print(tables.glcnet_line("", "glcnet, without learning", *ours[1], speed_up))
        for name in self.options.peers:
            if name == "highs" or row.family[0] != rows.SINGLE:
                self.compare(row, PEERS[name], batch, program.tolerance, ours)

    def solve(
        self, program: Program, batch: Batch, cores: list[int], call_size: int | None = None
    ) -> tuple[Run, Audit]:
        if call_size:
            run = library.solve_in_calls(program, batch, call_size, cores, self.options.repeats)
        else:
            run = program.solve(batch, cores, "cpu", self.options.repeats)
        audit = program.audit(batch)
        self.failed |= bool(audit.refuted.any())
        return run, audit

    def measure_scaling(self, work: str, worker: str, program: Program, batch: Batch) -> None:
        cores = machine.all_cores()
        if len(cores) < 2:
            print(tables.failure_line(work, f"glcnet, two {worker}s", "needs two cores"))
            return
        doubled = replace(program, ranks=2) if worker == "rank" else program
        one, two = self.solve(program, batch, cores[:1]), self.solve(doubled, batch, cores[:2])
        speed_up = f"{one[0].seconds / two[0].seconds:.2f}x"
        print(tables.glcnet_line(work, f"glcnet, two {worker}s", *two))
        print(tables.glcnet_line("", f"glcnet, one {worker}", *one, speed_up))

    def note_flop_rate(self, work: str, run: Run) -> None:
        ours, blas = run.flop_rate / run.facts["threads"], machine.sgemm_rate(self.cores[0])
        figures = map(tables.figure, [run.steps_each, ours / 1e9, blas / 1e9])
        self.flop_lines.append(tables.line([work, *figures, f"{ours / blas:.0%}"]))

    def time_peer(self, row: rows.Row, peer: Peer, batch: Batch, tolerance: float) -> Timing:
        limit, repeats = self.options.peer_limit, self.options.repeats
        if not peer.is_installed:
            raise PeerError("not installed")
        if row.family[0] == rows.SINGLE:
            return models.time_interior_point(batch, tolerance, self.cores, limit, repeats)
        groups = [[core] for core in self.cores]
        job = Job(batch.path, peer, tolerance, groups, self.options.sample_seconds, limit)
        return time_fastest_mode(job, repeats)

    def compare(
        self,
        row: rows.Row,
        peer: Peer,
        batch: Batch,
        tolerance: float,
        ours: list[tuple[Run, Audit]],
    ) -> None:
        try:
            timing = self.time_peer(row, peer, batch, tolerance)
        except PeerError as refusal:
            print(tables.failure_line("", peer.title, refusal))
            return
        print(tables.peer_line(peer.title, timing, ours[0]), flush=True)
        if peer.module == "highs":
            proven = all(audit.proven == batch.count for _, audit in ours)
            seconds = [run.seconds_each for run, _ in ours]
            self.ratios.append(ratios.Ratio(row.name, timing, seconds, proven))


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
    add("--without-learning", action="store_true", help="also time glcnet with --learning off")
    add("--peer-limit", type=seconds, default=100, metavar="S", help="for one peer call (100)")
    add("--sample-seconds", type=seconds, default=5, metavar="S", help="length of a peer's run (5)")
    arguments.add_program(parser)
    return parser


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    if options.list:
        print(*(row.name for row in rows.all_rows(options.data)), sep="\n")
        return 0
    if options.threads > len(machine.all_cores()):
        parser.error(f"--threads is more than the {len(machine.all_cores())} cores at hand")
    options.glcnet = arguments.chosen_program(parser, options)
    default = [
        row.name for row in rows.all_rows(options.data) if row.family[0] not in ratios.AVERAGED
    ]
    chosen = arguments.chosen_rows(parser, options, default)
    with tempfile.TemporaryDirectory(dir=machine.RAM_DISK) as folder:
        bench = Bench(options, Path(folder))
        bench.run(chosen)
    return int(bench.failed)


if __name__ == "__main__":
    sys.exit(main())
