"""GLCNet against its PyTorch twins, and the programs that measure it, on tiny families."""

import os
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest

torch = pytest.importorskip("torch")

from benchmark import proofs  # noqa: E402
from benchmark.network import __main__ as bench  # noqa: E402
from benchmark.network import solving, steps, twins  # noqa: E402
from benchmark.network.form import Form  # noqa: E402
from benchmark.program import Program  # noqa: E402
from studies import _trials, table6  # noqa: E402

GLCNET = Path(os.environ["GLCNET"])


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives a program's exit status, and its tables as lists of lines."""

    def run(program, *arguments):
        monkeypatch.setattr(sys, "argv", ["program", f"--glcnet={GLCNET}", *map(str, arguments)])
        status = program.main()
        blocks = [block for block in capsys.readouterr().out.split("\n\n") if block[0] == "|"]
        return status, [[s[2:-2].split(" | ") for s in b.splitlines()[2:]] for b in blocks]

    return run


@pytest.mark.parametrize("architecture", twins.ARCHITECTURES)
@pytest.mark.parametrize("size", ["30/6/9", "30/20/0", "30/0/20"])
def test_the_twin_has_the_same_duals_and_held_out_loss(tmp_path, architecture, size):
    program, model = Program(GLCNET, tmp_path), tmp_path / "model.h5"
    batch = program.generate(["dense", size], 40)
    flags = "--architecture", architecture, "--rounds", 3, "--steps", 6, "--threads", 1
    summary = program.run("train", batch.path, "-o", model, *flags).summary
    program.run("predict", batch.path, "--model", model, "--steps", 0, "-o", program.results)

    lp = batch.read(0, 40)[::10]
    form = Form(lp)
    lps = form.enter(lp)
    guess = twins.load(model)(form, lps)
    loss = twins.log_error(form, lps, *guess).exp().item()
    assert loss == pytest.approx(summary["validation_loss"], rel=1e-3)
    _, y = proofs.made_allowed(lp, *form.leave(lps, *guess))
    with h5py.File(program.results) as results:
        assert np.allclose(y, results["y"][::10], atol=1e-4)


def test_hardnet_moves_only_the_rows_that_are_broken(tmp_path):
    lp = Program(GLCNET, tmp_path).generate(["dense", "30/4/8"], 2).read(0, 2)
    form = Form(lp)
    lps = form.enter(lp)
    unboxed = lps._replace(lower=lps.lower - 100, upper=lps.upper + 100)
    x = _trials.hardnet_layer(form)(form, unboxed, lps.centre)
    before, after = (form.leave(lps, z[:, :30], lps.b)[0] @ lp.a.values.T for z in (lps.centre, x))
    assert 0 < (before > lp.row_upper)[:, 4:].mean() < 1
    assert np.allclose(after, before.clip(lp.row_lower, lp.row_upper), atol=1e-2)


def test_table6_fills_every_cell_and_judges_the_defaults(run, monkeypatch):
    size = _trials.Size(24, 6, 6)
    monkeypatch.setattr(_trials, "SMALL", 12)
    monkeypatch.setitem(table6.PARTS["backbone"].paper, size, (0.1, 0.2, 0.3, 0.4))
    status, tables = run(table6, size, "--steps=10", "--final-steps=2", "--jobs=2")
    assert [len(line) for (line,) in tables] == [4, 5, 3, 8, 6]
    assert (status, tables[0][0][-1]) == (0, "met")
    ratios, errors, paper = zip(*(cell.split() for cell in tables[1][0][1:]), strict=True)
    assert paper == ("(0.100)", "(0.200)", "(0.300)", "(0.400)")
    assert float(errors[3]) < 1e-2 < float(errors[1]) < float(errors[0])
    assert float(ratios[3].rstrip(",")) == pytest.approx(1, abs=0.01)

    monkeypatch.setattr(table6, "MOST_ERROR", 1e-12)
    status, tables = run(table6, size, "--steps=1", "--parts=defaults")
    assert (status, tables[0][0][-1]) == (1, "**missed**")


def test_bench_network_rechecks_its_answers_and_reuses_its_models(run, monkeypatch, tmp_path):
    row = solving.rows.Row("tiny", ("dense", "24/6/6"), 16)
    monkeypatch.setattr(solving.rows, "all_rows", lambda data: [row])
    monkeypatch.setattr(steps, "ROWS", {"step": ("projected", "24/6/6")})
    monkeypatch.setattr(steps, "TIMED", 1)
    flags = "--repeats=1", "--train-steps=2", f"--models={tmp_path}", "--batch-size=2", "--eager"
    status, (race, lines) = run(bench, "step", "tiny", *flags)
    assert (status, race[0][0], race[0][4]) == (0, "projected, 24/6/6", "not run")
    assert [(line[2], line[-1]) for line in lines] == [(f"1e-{k}", "all") for k in (2, 4, 6)]

    (tmp_path / "tiny-2.seconds").write_text("77")
    monkeypatch.setattr("benchmark.proofs.error", lambda lp, x, y: np.ones(len(x)))
    status, ((line,),) = run(bench, "tiny", "--tolerance=1e-3", *flags)
    assert (status, line[1], line[-1]) == (1, "77 s", "**32 without a proof**")


def test_bench_network_has_each_generated_family_once(tmp_path):
    names = {*solving.all_rows(tmp_path)}
    assert names >= {"dense-1000/300/300", "transport", "multicommodity", "dispatch-case1354"}
    assert not names & {"two-ranks", "dispatch-case1354-saved", "portfolio"}
