"""Scenario tables."""

import csv
import gzip
import json
from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy import inf
from numpy.testing import assert_allclose, assert_array_equal

from benchmark.problem import Batch
from ranks import contents, interrupt, run, saved, varied

EXAMPLES = Path(__file__).parents[2] / "examples"
MODEL = """Minimize
 2 x + 3 y + z[1,2] + 0 Y
Subject To
 need: x + y >= 4
 room: x <= 3
 tie: z[1,2] + Y = 1
 band: 0 <= y <= 5000
End
"""
ROWS = [
    ["name", "cost:x", "rhs:need", "rhs:room", "rhs:tie", "upper:Y", "row_upper:band", "lower:x"],
    ["base", "", "", "", "", "", "", ""],
    ["=dear", "3.5", "1200.5", "", "", "", "inf", "-0.125"],
    ["tight", "", "", "1", "2.25", "0.5", "", ""],
    ["süd", "", "10", "", "", "", "6", ""],
]
TABLE = "".join(",".join(row) + "\n" for row in ROWS)
OBJECTIVES = [9, 3601.4375, 12.75, np.nan]
INPUT = ("model.lp", "--scenarios", "table.csv")


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "model.lp").write_text(MODEL)
    write_table(tmp_path, TABLE)


def write_table(folder, text):
    (folder / "table.csv").write_bytes(text if isinstance(text, bytes) else text.encode())


def converted(glcnet, text):
    write_table(glcnet.folder, text)
    glcnet("convert", *INPUT, "-o", "batch.h5")
    batch = Batch(glcnet.folder / "batch.h5")
    return batch.read(0, batch.count)


def names_in(path):
    with h5py.File(path) as file:
        return list(file["names"].asstr())


def joined(delimiter, cell=str, rows=ROWS):
    return "".join(delimiter.join(map(cell, row)) + "\n" for row in rows)


GERMAN = joined(";").replace(".", ",")
SAVED = {
    "clean": TABLE,
    "german excel": "\ufeff" + GERMAN.replace("\n", "\r\n"),
    "german thousands": "sep=;\n" + GERMAN.replace("1200", "1.200"),
    "french thousands": GERMAN.replace("1200", "1\N{NARROW NO-BREAK SPACE}200"),
    "english thousands": TABLE.replace("1200.5", '"1,200.50"'),
    "semicolons and points": joined(";"),
    "quoted decimal commas": joined(",", lambda cell: f' "{cell.replace(".", ",")}" '),
    "tabs and spaces": joined("\t", lambda cell: f" {cell}\N{NO-BREAK SPACE}").rstrip(),
    "titles": "Cost: a plan, 2024\nname,Ann\n\n" + TABLE.replace("\n", "\n,,,\n\n"),
    "capitals": TABLE.replace("cost:x", "COST : X").replace("row_upper", "Row Upper"),
    "short rows": "".join(line.rstrip(",") + "\n" for line in TABLE.splitlines()),
    "trailing commas": TABLE.replace("\n", ",\n").replace("x,\n", "x\n"),
    "reversed with notes": joined(",", rows=[["_id", "Notes", *row[::-1]] for row in ROWS]),
    "markdown": f"```csv\n{TABLE}```\n",
    "gzip": gzip.compress(TABLE.encode()),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it(glcnet, form):
    lp = converted(glcnet, SAVED[form])
    assert names_in(glcnet.folder / "batch.h5") == ["base", "=dear", "tight", "süd"]
    assert_array_equal(lp.c, [[2, 3, 1, 0], [3.5, 3, 1, 0], [2, 3, 1, 0], [2, 3, 1, 0]])
    assert_array_equal(lp.row_lower.T, [[4, 1200.5, 4, 10], [-inf] * 4, [1, 1, 2.25, 1], [0] * 4])
    assert_array_equal(
        lp.row_upper.T, [[inf] * 4, [3, 3, 1, 3], [1, 1, 2.25, 1], [5000, inf, 5000, 6]]
    )
    assert_array_equal(lp.col_lower.T, [[0, -0.125, 0, 0], *[[0] * 4] * 3])
    assert_array_equal(lp.col_upper.T, [*[[inf] * 4] * 3, [inf, inf, 0.5, inf]])


@pytest.mark.parametrize(
    ("text", "costs"),
    [
        ("cost:z[1,2]\n1,5\n2,125\n", [1.5, 2.125]),
        ('"cost:z[1,2]"\n1.234\n1e3\n', [1.234, 1000]),
        ("name;cost:z[1,2]\na;1,234\nb;-1.234.567\n", [1.234, -1234567]),
        ("name;cost:z[1,2]\na;1.234\nb;0.125\n", [1.234, 0.125]),
        ("name;cost:z[1,2]\na;1,5E+03\ntotal;1'234\n", [1500, 1234]),
    ],
)
def test_numbers_are_read_by_their_company(glcnet, text, costs):
    assert_array_equal(converted(glcnet, text).c[:, 2], costs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,cost:x,cost:w\na,1,2", "line 1: cell C1, 'cost:w': the model has no column 'w'"),
        ("A plan\nname;rhs:nede\na;1", "line 2: cell B2, 'rhs:nede': the model has no row 'nede'"),
        ("rhs:x\n1", "no row 'x'; for that column, write cost:"),
        ("cost:x,cost:z[1,2]\n1,2", "'z[1'; a cell with a comma in it needs quotation marks"),
        ("Title\nprice:x\n1", "cell A2, 'price:x': a header cell is name, cost:COLUMN"),
        ("cost:x,need\n1,2", "cell B1, 'need': a header cell is"),
        ("name\na", "the header changes nothing"),
        ("rhs:band\n1", "'rhs:band': the row lies between 0 and 5000"),
        ("rhs:tie,row_upper:tie\n1,2", "'row_upper:tie': cell A1, 'rhs:tie', sets the same"),
        ("name,cost:x,Name\na,1,b", "'Name': cell A1, 'name', sets the same"),
        ('name,cost:x\n"a\nb",1\nc,5%', "line 4: cell B3, under 'cost:x': '5%' is not a number"),
        ("cost:x\nnan", "cell A2, under 'cost:x': 'nan' is not a number"),
        ("cost:x\n12,34.5", "'12,34.5' is not a number"),
        ("cost:x\n1.2.2024", "'1.2.2024' is not a number"),
        ("cost:x\n-inf", "a cost must be finite"),
        ("name;cost:x\na;1.234", "cell B2: '1.234' is ambiguous in this table: write 1234 for"),
        ("name;cost:x\na;1,234\nb;2.5", "cell B2: '1,234' is ambiguous"),
        ('name,cost:x\na,2.5\nb,"1,234"', "cell B3: '1,234' is ambiguous"),
        ("name,cost:x\na,1,5", "cell C2: the row has 3 cells, but the header has 2"),
        ("cost:x,cost:y\n1,500,\n2,3", "row 2 has more commas than the header and row 3"),
        (",cost:x\n0,1", "cell A2 holds '0', but its column has no header"),
        ("a,1,2\nname,cost:x,cost:y\nz,3,4", "line 2: this is the header, but line 1 looks like"),
        ("name,cost:x\na,1\nb,2\nTotal,3", "cell A4: the row adds up those above it"),
        ('name,cost:x\na,"1\nb,2', "line 2: cell B2: the file ends within quotation marks"),
        ("name,cost:x\nsüd,1".encode("cp1252"), "cell A2: the name is not in UTF-8"),
        ("name,cost:x\n,\n", "there are no rows under the header"),
    ],
)
def test_faults_are_named(glcnet, text, message):
    write_table(glcnet.folder, text)
    assert message in glcnet.refusal("solve", *INPUT)


def test_from_a_table_to_a_table(glcnet, tmp_path):
    glcnet("solve", *INPUT, "-o", "results.h5", "--keep-x", "y", "--keep-y", "need,room,tie,band")
    glcnet("convert", "results.h5", "-o", "results.csv")
    with (tmp_path / "results.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows] == ["base", "'=dear", "tight", "süd"]
    assert [row["status"] for row in rows] == ["optimal"] * 3 + ["infeasible"]
    found = [[float(row[key]) for key in ("objective", "x:y", "y:need")] for row in rows[:3]]
    assert_allclose(found, np.c_[OBJECTIVES[:3], [1, 1200.625, 3], [3] * 3], 1e-5)
    assert "x:x" not in rows[0]


def test_every_command_takes_the_table(glcnet, tmp_path):
    glcnet("solve", *INPUT, "-o", "results.h5")
    assert glcnet.json("check", "results.h5", *INPUT)["confirmed"] == 4
    assert "without --scenarios table.csv" in glcnet.refusal("check", "results.h5", "model.lp")
    assert glcnet.json("info", *INPUT)["families"][0]["varying"]["row_upper"] == 3
    glcnet("convert", *INPUT, "--instance", "tight", "-o", "tight.mps")
    assert glcnet.json("solve", "tight.mps")["objective"] == pytest.approx(OBJECTIVES[2])
    glcnet("solve", *INPUT, "--start", "results.h5", "-o", "again.h5")
    assert names_in(tmp_path / "again.h5") == names_in(tmp_path / "results.h5")
    assert "table.csv" in glcnet.refusal("solve", *INPUT, "-o", "table.csv")
    assert "give a model and --scenarios" in glcnet.refusal("solve", "model.lp", "table.csv")
    write_table(tmp_path, TABLE.replace("2.25", "2.5"))
    assert glcnet.json("check", "results.h5", *INPUT, status=1)["failed"] == 1


def test_several_models_and_pipes(glcnet, tmp_path):
    (tmp_path / "other.lp").write_text(MODEL.replace("0 Y", "0 Y + 10"))
    glcnet("solve", "other.lp", *INPUT, "-o", "results.h5")
    assert_allclose(contents(tmp_path / "results.h5")["other/objective"] - 10, OBJECTIVES, 1e-5)
    piped = ("model.lp", "--scenarios", "/dev/stdin")
    glcnet("solve", *piped, "-o", "results.h5", input=TABLE)
    assert_allclose(contents(tmp_path / "results.h5")["objective"], OBJECTIVES, 1e-5)
    assert "regular file" in glcnet.refusal("solve", "other.lp", *piped, input=TABLE)
    glcnet("convert", *INPUT, "-o", "batch.h5")
    assert "has 4 instances" in glcnet.refusal("solve", "batch.h5", *INPUT[1:])


def test_a_table_larger_than_its_memory(glcnet, write_batch, tmp_path):
    """Its lines are long, too."""
    width, count = 9000, 300
    write_batch("model.h5", A=np.ones((1, width)), c=7)
    costs = np.random.default_rng(0).integers(0, 10, (count, width))
    header = ",".join(f"cost:{j}" for j in range(width))
    rows = "\n".join(",".join(map(str, row)) for row in costs.tolist())
    write_table(tmp_path, f"{header}\n{rows.replace('7', '')}")
    glcnet("convert", "model.h5", *INPUT[1:], "-o", "batch.h5")
    assert_array_equal(Batch(tmp_path / "batch.h5").read(0, count).c, costs)


def test_a_stopped_run_carries_on_only_with_its_table(glcnet, write_batch, tmp_path):
    count = 1200
    members = {k: v[0] if k != "A" and np.ndim(v) == 2 else v for k, v in varied(2, 40).items()}
    write_batch("model.h5", **members | {"names": None})
    table = "name,cost:0\n" + "".join(f"s{i},{1 + i / 1024:.10f}\n" for i in range(count))
    write_table(tmp_path, table)
    job = ("model.h5", *INPUT[1:], "--method", "newton", "--keep-y", "none")
    interrupt(glcnet, 1, *job)
    before = saved(tmp_path).sum()
    write_table(tmp_path, table.replace("s0,1", "s0,2"))
    assert "other inputs" in glcnet.refusal("solve", *job, "-o", "results.h5")
    write_table(tmp_path, table)
    summary = json.loads(run(glcnet, 2, "solve", *job, "-o", "results.h5", "--json")[0])
    assert summary["resumed"] == before
    assert names_in(tmp_path / "results.h5") == [f"s{i}" for i in range(count)]
    assert glcnet.json("check", "results.h5", *job[:3])["failed"] == 0
    glcnet("report", "results.h5", "-o", "report.html")
    assert "solved before a stop" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_example(glcnet):
    model, table = EXAMPLES / "production.mps", EXAMPLES / "production-scenarios.csv"
    summary = glcnet.json("solve", model, "--scenarios", table)
    assert (summary["optimal"], summary["infeasible"]) == (11, 1)
