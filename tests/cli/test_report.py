"""glcnet report."""

import json
import re
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose

from ranks import run

HOSTILE = "</td><script>alert('&\"')</script>"


class Page:
    """A report, read strictly: its body must be well-formed."""

    def __init__(self, glcnet, *arguments):
        glcnet("report", *arguments, "-o", "report.html")
        self.html = (glcnet.folder / "report.html").read_text(encoding="utf-8")
        body = self.html[self.html.index("<body>") : self.html.index("</html>")]
        self.body = ElementTree.fromstring(body)
        assert not re.search(r"<script|<link|<img|url\(|https?:", self.html)
        assert not re.search(r'="[^"]*(nan|inf\b)', body)

    def section(self, name):
        return self.body.find(f".//section[@id='{name}']")

    def text(self, name):
        return "".join(self.section(name).itertext())

    def table(self, name, number=0):
        rows = self.section(name).findall(".//table")[number][1:]
        return [["".join(cell.itertext()).strip() for cell in row] for row in rows]

    def plot(self, title):
        return self.body.find(f".//svg[@aria-label='{title}']")

    def bars(self, title):
        return [int(bar.text) for bar in self.plot(title).findall(".//rect/title")]


def plan(**more):
    """The cheap column, of which there are 3, covers the need first. The dear one has 5."""
    need = [1, 2, 4, 5, 6, 9, 10, 1, np.nan]
    members = {
        "A": [[1, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]],
        "c": [1, 2, 7],
        "row_lower": [[n, -np.inf, -np.inf, 1] for n in need],
        "row_upper": [np.inf, 3, 5, 1],
        "col_upper": [[np.inf, np.inf, 0 if i == 7 else 2] for i in range(9)],
        "row_names": ["need", HOSTILE, "dear", "tie"],
        "names": [f"case {i}" for i in range(8)] + [HOSTILE],
    }
    return members | more


@pytest.mark.parametrize(
    ("ranks", "flags"), [(1, ()), (1, ("--store", "float32")), (2, ("--keep-y", "none"))]
)
def test_a_page_tells_what_happened(glcnet, write_batch, ranks, flags):
    write_batch(**plan())
    run(glcnet, ranks, "solve", "batch.h5", "--vertex", *flags, "-o", "results.h5", status=1)
    page = Page(glcnet, "results.h5")
    counts = [tile.text for tile in page.section("statuses").iter("b")]
    assert counts == ["5", "3", "0", "0", "1"]
    assert page.table("without-proof")[0][:2] == [HOSTILE, "invalid"]
    assert "lowest is 8, of case 0. The highest is 16, of case 4" in page.text("objectives")
    assert page.bars("Optimal instances by objective") == [1] * 5
    assert sum(page.bars("Instances by error")) == 5

    width = 4 if "none" in flags else 5
    expected = [["need", "", "100%", "5", "1.6"], [HOSTILE, "", "60.0%", "3", "1"]]
    assert page.table("binding") == [row[:width] for row in expected]
    assert page.table("binding", 1) == [["tie", "", "100%", "5", "7"][:width]]
    short, tied = page.table("infeasibility")
    assert short[:2] == ["2", "case 5, case 6"]
    assert all(row in short[2] for row in ("need ≥", f"{HOSTILE} ≤", "dear ≤"))
    assert tied == ["1", "case 7", "tie ≥"]

    assert len(page.table("time")) == 4
    assert len(page.table("ranks")) == ranks
    assert sum(int(rank[5]) for rank in page.table("ranks")) == 9


def test_families(glcnet, write_batch):
    write_batch(a=plan(names=None), b={"A": [[1]], "c": 3, "row_lower": 2, "col_upper": 1})
    glcnet("solve", "batch.h5", "-o", "results.h5", "--save-model", "model.h5", status=1)
    page = Page(glcnet, "results.h5")
    assert [row[:8] for row in page.table("families")] == [
        ["a", "5", "3", "0", "0", "1", "8", "16"],
        ["b", "0", "1", "0", "0", "0", "", ""],
    ]
    assert page.table("infeasibility")[-1] == ["1", "b / instance 0", "row 0 ≥"]
    assert "No instance is optimal" in Page(glcnet, "results.h5", "--family", "b").text(
        "objectives"
    )
    assert "no family 'c'" in glcnet.refusal("report", "results.h5", "--family=c", "-o", "r.html")
    learned = Page(glcnet, "model.h5").table("families")[0]
    assert learned[:7] == ["a", "minimise", "4 \N{MULTIPLICATION SIGN} 3", "5", "0", "1", "1"]


def write_results(path, objective, **more):
    count = len(objective)
    members = dict.fromkeys(("objective", "dual_objective", "error"), objective)
    members |= {"status": np.ones(count, np.uint8), "iterations": np.arange(count) % 4}
    members |= {"x": np.zeros((count, 0)), "y": np.ones((count, 1))}
    with h5py.File(path, "w") as file:
        file.update(members | more)
        ranks = [{"host": HOSTILE, "instances": k, "seconds": 1 + k % 2} for k in range(1000)]
        file.attrs["summary"] = json.dumps({"ranks": ranks})


def test_a_page_stays_small(glcnet, tmp_path):
    count = 10**6
    status = np.where(np.arange(count) % 1000 == 0, 2, 1)
    y = np.random.default_rng(0).integers(-1, 2, (count, 8), np.int8)
    write_results(tmp_path / "results.h5", np.linspace(0, 1, count), status=status, y=y)
    page = Page(glcnet, "results.h5")
    assert len(page.html) < 150_000
    assert page.bars("Instances by iterations") == [count // 4] * 4
    assert_allclose(page.bars("Optimal instances by objective"), 999_000 / 41, atol=2)
    most = (y[status == 1] != 0).sum(0)
    assert page.table("binding")[0][::3] == [f"row {most.argmax()}", str(most.max())]
    assert "from 0 to 999 instances each. On average they worked for 75.0%" in page.text("ranks")


@pytest.mark.parametrize(
    "values", [[], [0], [5, 5], [1e9, 1e9 + 1e-6], [np.nan, np.inf, -1e308, 1e308], [0, 5e-324]]
)
def test_any_numbers_can_be_plotted(glcnet, tmp_path, values):
    more = {"iterations": np.float64(values)}
    if values:
        more["names"] = np.array([b"\xff\x01" + b"long" * 999] * len(values))
    write_results(tmp_path / "results.h5", np.float64(values), **more)
    page = Page(glcnet, "results.h5")
    assert sum(page.bars("Instances by error")) == np.count_nonzero(~np.isnan(values))
    assert len(page.table("instances")) == len(values)
    assert "long" * 51 not in page.html


def test_training_curves(glcnet, write_batch, tmp_path):
    """A loss that falls by a constant factor is a straight line."""
    step = np.arange(10_000.0)
    loss = 10 ** (-step / 2500)
    glcnet("train", write_batch(**plan()), "--steps", 0, "-o", "model.h5")
    with h5py.File(tmp_path / "model.h5", "r+") as file:
        del file["network/history"]
        file["network/history"] = np.c_[step, loss, np.where(step % 1000 == 999, 2 * loss, np.nan)]
    page = Page(glcnet, "model.h5")
    training, validation = (
        np.float64(re.findall(r"([\d.]+) ([\d.]+)", curve.get("d")))
        for curve in page.plot("Loss").findall("path")[-2:]
    )
    line = np.polynomial.Polynomial.fit(*training.T, 1)
    assert (len(training), len(validation)) == (500, 10)
    assert_allclose(line(training[:, 0]), training[:, 1], atol=0.2)
    decade = (training[-1, 1] - training[0, 1]) / 4
    assert_allclose(line(validation[:, 0]) - validation[:, 1], decade * np.log10(2), rtol=0.03)
    assert "validation, last 0.0002" in page.text("training")


def test_refusals_lose_nothing(glcnet, write_batch, tmp_path):
    write_batch(**plan())
    glcnet("solve", "batch.h5", "-o", "results.h5", status=1)
    (tmp_path / "old.html").write_text("old")
    for command, message in {
        "results.h5": "needs -o",
        "batch.h5 -o old.html": "not a results file",
        "old.html -o new.html": "made from a results or model file",
        "results.h5 -o batch.h5": "batch.h5 is an HDF5 file",
    }.items():
        assert message in glcnet.refusal("report", *command.split())
    assert (tmp_path / "old.html").read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 3
