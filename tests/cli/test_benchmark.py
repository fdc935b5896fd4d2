"""The benchmark reports what happened, failures included."""

import h5py
import pytest

from benchmark import machine, rows, tables
from benchmark.peers import PEERS
from benchmark.problem import Status
from benchmark.program import Program, ProgramError
from benchmark.sampling import Job, Outcome, Timing, time_mode

COUNT = 6


@pytest.fixture
def program(glcnet):
    return Program(glcnet.path, glcnet.folder)


@pytest.fixture
def batch(program):
    return program.generate(["dense", "60/20/20"], COUNT)


@pytest.fixture
def run(program, batch):
    return program.solve(batch, machine.all_cores()[:1], "cpu", repeats=1)


def highs_job(batch, call_limit):
    pytest.importorskip("highspy")
    core = machine.all_cores()[:1]
    return Job(batch.path, PEERS["highs"], 1e-6, [core, core], 60, call_limit)


def test_glcnet_keeps_to_its_cores_and_reports_its_flops(run):
    assert run.facts["threads"] == 1
    assert run.flop_rate > 0


def test_audit_refutes_a_spoiled_answer_and_a_false_status(program, batch, run):
    with h5py.File(program.results, "r+") as results:
        results["x"][1] *= 0.999
        results["status"][4] = Status.INFEASIBLE
    audit = program.audit(batch)
    assert list(audit.refuted.nonzero()[0]) == [1, 4]
    assert "4 of 6, **2 proofs fail**" in tables.glcnet_line("work", "glcnet", run, audit)


def test_workers_share_the_instances_and_agree_with_glcnet(program, batch, run):
    timing = time_mode(highs_job(batch, call_limit=60), "hot simplex")
    assert [outcome.instance for outcome in timing.outcomes] == list(range(COUNT))
    assert timing.is_complete
    assert max(outcome.error for outcome in timing.outcomes) < 1e-9
    assert float(tables.disagreement(timing, program.audit(batch))) < 1e-5


def test_a_stopped_peer_gives_a_lower_bound(program, batch, run):
    timing = time_mode(highs_job(batch, call_limit=2e-6), "hot simplex")
    cells = tables.peer_line("HiGHS", timing, (run, program.audit(batch))).split(" | ")
    assert cells[2] == "> 1 us"  # two workers
    assert cells[3].startswith("> ")
    assert cells[4] == "stopped"


def test_a_different_status_is_shown(program, batch, run):
    timing = Timing("simplex", 1.0, False, [Outcome(0, Status.INFEASIBLE)])
    assert tables.disagreement(timing, program.audit(batch)) == "**1 statuses differ**"


def test_a_refusal_keeps_its_message(program):
    with pytest.raises(ProgramError, match=r"exit status 2 .*absent\.mps"):
        program.generate(["perturb", "absent.mps"], 1)


def test_rows_are_chosen_by_pattern():
    chosen = rows.select(["transport", "dense-1000/300/*", "t*t"], data=None)
    assert [row.tolerance for row in chosen] == [1e-6, 1e-6, 1e-4]
    with pytest.raises(ValueError, match="need --data"):
        rows.select(["dispatch-*"], data=None)
