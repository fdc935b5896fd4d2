"""Builds, tests and times glcnet on a machine with a GPU, and writes one report."""

from __future__ import annotations

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TextIO

from . import arguments, machine, rows, tables
from .audit import Audit
from .peers import PEERS
from .problem import Batch
from .program import Program, ProgramError, Run
from .sampling import Job, PeerError, time_mode

STAGES = ["build", "tests", "training", "sanitizer", "ceilings", "bench"]
SOLVERS = ["cuda", "auto", "mpax", "cpu"]
# All 16,384 instances of case9241 would not fit in the time limit.
COUNTS = {"dense-2000/800/800": 4096, "multicommodity": 16384, "dispatch-case9241": 4096}
TRAINED_FAMILY = ["dense", "200/50/50"]
RUN_HEADINGS = [
    *("Work", "`--device`", "Ran on", "Projector", "Precision", "Steps an instance"),
    *("Whole run", "Set-up", "Stepping", "TFLOP/s"),
]
COMPILE_SECONDS = 40
SHOWN_LINES = 25


class Check:
    def __init__(self, options: argparse.Namespace, chosen: list[rows.Row], report: TextIO) -> None:
        self.options, self.chosen, self.report = options, chosen, report
        self.deadline = time.monotonic() + options.total_limit
        self.failures: list[str] = []
        self.run_lines: list[str] = []

    def write(self, text: str) -> None:
        for stream in (sys.stdout, self.report):
            print(text, file=stream, flush=True)

    def quote(self, lines: list[str]) -> None:
        """The report gets them all, and the terminal the last few."""
        for stream, part in ((sys.stdout, lines[-SHOWN_LINES:]), (self.report, lines)):
            print("```", *part, "```\n", sep="\n", file=stream, flush=True)

    def allowed(self, seconds: float) -> float:
        return max(0.0, min(seconds, self.deadline - time.monotonic()))

    def command(self, title: str, words: Sequence[object], limit: float, *, show: bool) -> bool:
        """Reports how a command ended, and its output if that is wanted or it failed."""
        start = time.monotonic()
        failure, output = run_limited([str(word) for word in words], self.allowed(limit))
        ending = f"{failure or 'done'} after {time.monotonic() - start:.0f} s"
        skips = ", **with skips**" if "skipped" in output.lower() else ""
        self.write(f"**{title}**: {ending}{skips}\n")
        if show or failure:
            self.quote(output.splitlines())
        if failure:
            self.failures.append(title)
        return not failure

    def build(self) -> None:
        folder = self.options.build
        configure = ["cmake", "-S", arguments.ROOT, "-B", folder, f"-DGLC_PYTHON={sys.executable}"]
        compile_all = ["cmake", "--build", folder, "--parallel", len(machine.all_cores())]
        if not (
            self.command("Configure", configure, 40, show=False)
            and self.command("Build", compile_all, 120, show=False)
            and self.command("Devices", [folder / "glcnet", "info"], 20, show=True)
        ):
            raise SystemExit(1)

    def tests(self) -> None:
        ctest = ["ctest", "--test-dir", self.options.build, "--output-on-failure"]
        conformance = [*ctest, "--no-tests=error", "--verbose", "-R", "backend|tensor"]
        self.command("Conformance suite", conformance, 45, show=True)
        others = [
            *ctest,
            "--parallel",
            len(machine.all_cores()),
            "-E",
            "backend|tensor|gpu_networks|install",
        ]
        self.command("Other tests", others, 45, show=True)

    def training(self) -> None:
        folder = self.options.build
        ctest = [
            "ctest",
            "--test-dir",
            folder,
            "--no-tests=error",
            "--verbose",
            "-R",
            "gpu_networks",
        ]
        self.command("Networks against the CPU's", ctest, 90, show=True)
        with tempfile.TemporaryDirectory(dir=machine.RAM_DISK) as scratch:
            batch = Program(folder / "glcnet", Path(scratch)).generate(TRAINED_FAMILY, 2048)
            for device in ("cuda", "cpu"):
                train = [folder / "glcnet", "train", batch.path, "-o", f"{scratch}/{device}.h5"]
                flags = ["--steps", 100, "--batch-size", 256, "--device", device]
                self.command(f"Training on {device}", [*train, *flags], 20, show=True)

    def sanitizer(self) -> None:
        tests = self.options.build / "tests"
        words = ["compute-sanitizer", "--error-exitcode", 1, "--print-limit", 3]
        for name in ("test_backend", "test_tensor"):
            suite = [*words, tests / name, "cuda"]
            self.command(f"`{name}` under compute-sanitizer", suite, 60, show=True)

    def ceilings(self) -> None:
        self.command("Ceilings", [sys.executable, "-m", f"{__package__}.ceilings"], 40, show=True)

    def bench(self) -> None:
        self.write(f"{machine.processor_name()}, {len(machine.all_cores())} cores.\n")
        self.write(tables.heading(tables.HEADINGS))
        with tempfile.TemporaryDirectory(dir=machine.RAM_DISK) as folder:
            end = self.deadline
            for number, row in enumerate(self.chosen):
                # An equal share of the time left, so that a slow family cannot starve the rest.
                now = time.monotonic()
                self.deadline = now + (end - now) / (len(self.chosen) - number)
                tolerance = self.options.tolerance or row.tolerance
                path, flags = self.options.build / "glcnet", self.options.solve_options
                self.bench_row(row, Program(path, Path(folder), tolerance, flags))
        self.write("\n".join(["", tables.heading(RUN_HEADINGS), *self.run_lines, ""]))

    def bench_row(self, row: rows.Row, program: Program) -> None:
        count = self.options.count or COUNTS.get(row.name, row.count)
        on_gpu: tuple[Run, Audit] | None = None
        batch: Batch | None = None
        for solver in self.options.solvers:
            wanted = min(count, self.options.cpu_count) if solver == "cpu" else count
            program = replace(program, limit=self.allowed(self.options.run_limit))
            try:
                if batch is None or batch.count != wanted:
                    batch = program.generate(row.family, wanted)
                if solver == "mpax":
                    self.run_peer(batch, program.tolerance, on_gpu)
                    continue
                result = self.run_glcnet(row.name, program, batch, solver, on_gpu)
                on_gpu = result if solver == "cuda" else on_gpu
            except (ProgramError, PeerError) as failure:
                self.write(tables.failure_line(row.name, solver, failure))
                self.failures.append(f"{row.name} on {solver}")

    def run_glcnet(
        self,
        work: str,
        program: Program,
        batch: Batch,
        device: str,
        on_gpu: tuple[Run, Audit] | None,
    ) -> tuple[Run, Audit]:
        run = program.solve(batch, machine.all_cores(), device, self.options.repeats)
        audit = program.audit(batch)
        if audit.refuted.any():
            self.failures.append(f"the proofs of {work} on {device}")
        speed_up = f"{tables.figure(run.seconds_each / on_gpu[0].seconds_each)}x" if on_gpu else ""
        self.write(tables.glcnet_line(work, f"glcnet `--device {device}`", run, audit, speed_up))
        self.run_lines.append(run_line(work, device, run))
        return run, audit

    def run_peer(self, batch: Batch, tolerance: float, on_gpu: tuple[Run, Audit] | None) -> None:
        peer, limit = PEERS["mpax"], self.options.peer_limit
        mode = self.options.peer_mode or ("adaptive" if batch.a.is_dense else "constant")
        deadline = time.monotonic() + self.allowed(COMPILE_SECONDS + limit)
        job = Job(batch.path, peer, tolerance, [machine.all_cores()], 0, limit, deadline=deadline)
        self.write(tables.peer_line(peer.title, time_mode(job, f"{mode} step"), on_gpu))


def run_line(work: str, device: str, run: Run) -> str:
    facts = run.facts
    ran_on = " ".join([facts["device"], facts.get("device_note") or ""]).strip()
    seconds = run.seconds, facts["setup_seconds"], facts["solving_seconds"]
    return tables.line(
        [
            *(work, device, ran_on, facts["projector"], facts["precision"]),
            tables.figure(run.steps_each),
            *map(tables.duration, seconds),
            tables.figure(run.flop_rate / 1e12),
        ]
    )


def run_limited(command: list[str], limit: float) -> tuple[str, str]:
    """Returns why the command failed, if it did, and its output. Its children end with it."""
    try:
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, start_new_session=True
        )
    except OSError as failure:
        return "failed", str(failure)
    try:
        output = process.communicate(timeout=limit)[0]
        failure_text = f"exit status {process.returncode}" if process.returncode else ""
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        output, failure_text = process.communicate()[0], "stopped"
    return failure_text, output.decode(errors="replace")


def make_parser() -> argparse.ArgumentParser:
    parser = arguments.common_parser("tools/gpu-check", __doc__)
    add, count, seconds = parser.add_argument, arguments.count, arguments.positive
    for name, choices in {"--stages": STAGES, "--solvers": SOLVERS}.items():
        text = f"some of {','.join(choices)} (all)"
        add(name, type=arguments.some_of(choices), default=choices, metavar="NAMES", help=text)
    add("--build", type=Path, default=arguments.ROOT / "build", metavar="DIR", help="(build)")
    add("--report", type=Path, metavar="FILE", help="(gpu-report.md in the build folder)")
    add("--cpu-count", type=count, default=256, metavar="N", help="instances on the CPU (256)")
    add("--repeats", type=count, default=1, metavar="R", help="glcnet runs for a median (1)")
    add("--run-limit", type=seconds, default=75, metavar="S", help="for one glcnet run (75)")
    add("--peer-limit", type=seconds, default=15, metavar="S", help="for MPAX's solve (15)")
    add("--total-limit", type=seconds, default=450, metavar="S", help="for everything (450)")
    add("--peer-mode", choices=["adaptive", "constant"], help="MPAX's step (by family)")
    return parser


def main() -> int:
    parser = make_parser()
    options = parser.parse_args()
    options.build = options.build.resolve()
    default = [row.name for row in rows.all_rows(options.data) if row.name in COUNTS]
    chosen = arguments.chosen_rows(parser, options, default)
    path = options.report or options.build / "gpu-report.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as report:
        check = Check(options, chosen, report)
        check.write("# GPU check\n")
        for stage in STAGES:
            if stage in options.stages:
                getattr(check, stage)()
        check.write(f"Failed: {'; '.join(check.failures)}." if check.failures else "All passed.")
    return int(bool(check.failures))


if __name__ == "__main__":
    sys.exit(main())
