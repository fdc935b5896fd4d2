"""Grid folders, and the dispatch family that is made from them."""

import csv

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from benchmark.problem import Batch

GRID = {
    "buses.csv": "id,load_mw,is_reference\n10,0,1\n30,150,0\n20,-20,0\n",
    "generators.csv": "bus,pmin_mw,pmax_mw,cost_per_mwh\n10,0,200,20\n30,5,inf,35.5\n",
    "branches.csv": "from,to,reactance_pu,limit_mw\n10,20,0.1,50\n20,30,-0.5,80\n10,30,0.25,inf\n",
}
EXACT = ("--load", "1:1", "--noise", 0)
WRITE = ("--count", 300, "-o", "batch.h5")


def write_grid(folder, change=lambda text: text):
    for name, text in GRID.items():
        (folder / name).write_bytes(change(text).encode())
    return folder


def dispatch(glcnet, grid, *options):
    glcnet("generate", "dispatch", grid, *options, *WRITE)
    return Batch(glcnet.folder / "batch.h5").read(0, 300)


def each_line(change):
    return lambda text: "".join(change(line.split(",")) + "\n" for line in text.splitlines())


SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "semicolons": lambda text: "sep=;\n" + text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t").rstrip(),
    "title and gaps": lambda text: 'A "small" grid, 2 plants\n' + text.replace("\n", "\n,,\n\n"),
    "capitals and spaces": lambda text: text.upper().replace(",", " , "),
    "titles in words": lambda text: text.replace("_", " "),
    "real ids": lambda text: text.replace("\n10,", "\n10.0,").replace("\n30,150", "\n30.00,150"),
    "typeset minus": lambda text: text.replace("-", "\N{MINUS SIGN}"),
    "reversed and quoted": each_line(lambda cells: ",".join(f'"{c}"' for c in cells[::-1])),
    "further column": lambda text: text.replace("\n", ",note\n").replace(
        "0,note", '0,"two,\nlines"'
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_small_grid_as_people_save_it(glcnet, form):
    lp = dispatch(glcnet, write_grid(glcnet.folder, SAVED[form]), *EXACT)[0]
    assert_array_equal(
        lp.a.csr.toarray(),
        [
            [1, 0, -1, 0, -1, 0, 0, 0],
            [0, 1, 0, 1, 1, 0, 0, 0],
            [0, 0, 1, -1, 0, 0, 0, 0],
            [0, 0, 1, 0, 0, -10, 0, 10],
            [0, 0, 0, 1, 0, 0, -2, 2],
            [0, 0, 0, 0, 1, -4, 4, 0],
        ],
    )
    inf = np.inf
    assert_array_equal(lp.c, [2000, 3550, 0, 0, 0, 0, 0, 0])
    assert_array_equal([lp.row_lower, lp.row_upper], [[0, 1.5, -0.2, 0, 0, 0]] * 2)
    assert_array_equal(lp.col_lower, [0, 0.05, -0.5, -0.8, -inf, 0, -inf, -inf])
    assert_array_equal(lp.col_upper, [2, inf, 0.5, 0.8, inf, 0, inf, inf])
    with h5py.File(glcnet.folder / "batch.h5") as file:
        assert list(file["row_names"].asstr()[2:4]) == ["balance_20", "branch_1"]
        assert list(file["col_names"].asstr()[1::3]) == ["output_2", "flow_3", "angle_20"]


@pytest.mark.parametrize(
    ("options", "low", "high", "noise"),
    [((), 0.8, 1, 0.1), (("--load", "1.2:1.5", "--noise", 0), 1.2, 1.5, 0)],
)
def test_loads_share_a_factor_and_have_their_own_noise(glcnet, options, low, high, noise):
    lp = dispatch(glcnet, write_grid(glcnet.folder), *options)
    factors = lp.row_upper[:, 1:3] / [1.5, -0.2]
    assert_array_equal(lp.row_lower, lp.row_upper)
    assert_allclose([factors.min(), factors.max()], [low * (1 - noise), high * (1 + noise)], 0.02)
    assert_allclose((factors[:, 0] / factors[:, 1]).max(), (1 + noise) / (1 - noise), 0.03)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("load_mw", "load_kw", "buses.csv: the header has no column 'load_mw'"),
        ("id,", "id,id,", "buses.csv: line 1: there are two columns 'id'"),
        ("30,150,0", "10,150,0", "line 3: id: '10' is given twice"),
        ("30,150,0", "30,150,5,0", "line 3: the row has 4 cells, but the header has 3"),
        ("30,150,0", "30,150 MW,0", "line 3: load_mw: '150 MW' is not a number"),
        ("30,150,0", '30,"1,500",0', "buses.csv: cell B3: '1,500' is ambiguous"),
        ("30,5,inf", '30,5,"1,300"', "cell C3: '1,300' is ambiguous"),
        ("30,150,0", "30,,0", "line 3: the row has no value for load_mw"),
        ("30,150,0", "30,inf,0", "line 3: load_mw: 'inf' is not finite"),
        ("30,150,0", "30,150,3", "line 3: is_reference: '3' is neither 0 nor 1"),
        ("30,150,0", "30,150,1", "line 3: id: '30' is a second reference bus"),
        ("30,150,0", '30,15"0,0', "line 3: cell B3: a quotation mark is out of place"),
        ("30,150,0", '30,"150,0', "ends within quotation marks"),
        ("-20,0\n", "-20,0\nTotal,130,0\n", "branches.csv: no path joins bus 'Total'"),
        ("10,0,200,20\n30,5,inf,35.5\n", "", "generators.csv: there is no generator"),
        ("_mwh\n10,0,200,20", "_mwh,note\n10,0,200,20,5,", "line 2: the row has 6 cells"),
        ("10,0,1", "10,0,0", "buses.csv: no bus has is_reference 1"),
        ("10,0,200", "11,0,200", "generators.csv: line 2: bus: '11' is not an id in buses.csv"),
        ("10,0,200", "10,300,200", "line 2: pmax_mw: '200' is less than pmin_mw"),
        ("10,20,0.1", "10,10,0.1", "branches.csv: line 2: to: '10' is also where"),
        ("0.1,50", "0,50", "line 2: reactance_pu: '0' cannot be divided by"),
        ("0.1,50", "0.1,0", "line 2: limit_mw: '0' is not positive"),
    ],
)
def test_faults_are_named(glcnet, old, new, message):
    grid = write_grid(glcnet.folder, lambda text: text.replace(old, new))
    assert message in glcnet.refusal("generate", "dispatch", grid, *WRITE)


def test_the_load_range_is_in_order(glcnet):
    grid = write_grid(glcnet.folder)
    assert "LOW <= HIGH" in glcnet.refusal("generate", "dispatch", grid, "--load", "2:1", *WRITE)


@pytest.mark.parametrize("name", GRID)
def test_the_grid_is_never_overwritten(glcnet, name):
    grid = write_grid(glcnet.folder)
    assert name in glcnet.refusal("generate", "dispatch", grid, "--count", 1, "-o", name)
    assert (grid / name).read_text() == GRID[name]


@pytest.mark.parametrize("name", ["case118_ieee", "case300_ieee", "case1354_pegase"])
def test_public_grids_give_their_reference_cost(glcnet, data_dir, name):
    highs = pytest.importorskip("benchmark.peers.highs")
    with (data_dir / "grids" / "reference.csv").open() as file:
        reference = next(row for row in csv.DictReader(file) if row["name"] == name)
    solver = highs.loaded(dispatch(glcnet, data_dir / "grids" / name, *EXACT)[0])
    solver.run()
    assert solver.getObjectiveValue() == pytest.approx(float(reference["objective"]), rel=1e-8)
