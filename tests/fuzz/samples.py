"""samples.py GLCNET: writes what the harness starts from into the current folder."""

import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np

LP = """\\ A comment
Maximize
 profit: 3 x + 5.5 y[1,a-b] - z + 2
Subject To
 wood: x + 2 y[1,a-b] <= 12
 -4 <= 3 x - 1e1 z <= 18
 mix: x - z + w = 1
Bounds
 x <= 4
 -inf <= z <= 7
 w free
Generals
 x
Binaries
 b
End
"""
MPS = """NAME          SMALL
OBJSENSE
    MAX
ROWS
 N  profit
 L  wood
 G  hours
 E  mix
COLUMNS
    MARKER    'MARKER'                 'INTORG'
    x         profit               3   wood                 1
    MARKER    'MARKER'                 'INTEND'
    y         profit             5.5   wood                 2
    y         hours                1   mix                 -1
    z         mix                  1
RHS
    RHS       wood                12   profit              -2
RANGES
    RNG       hours                9   mix                 -1
BOUNDS
 UP BND       x                    4
 MI BND       z
 FX BND       y                    1
ENDATA
"""
SCENARIOS = """A title
name,rhs:wood,cost:x,upper:x,row_lower:mix,note
low,"1,234.5",2.5,inf,0,
"a ""b"" c",1e1,,3,-1,dear
"""
GRID = {
    "buses": "id,load_mw,is_reference\n10,0,1\n30,150,0\n20,-20,0\n",
    "generators": "bus,pmin_mw,pmax_mw,cost_per_mwh\n10,0,200,20\n30,5,inf,35.5\n",
    "branches": "from,to,reactance_pu,limit_mw\n10,20,0.1,50\n20,30,-0.5,80\n10,30,0.25,inf\n",
}
SEEDS = {
    "mps": [MPS, MPS.replace("wood ", "wo od"), "\n ".join(map(str.strip, MPS.split("\n")))],
    "lp": [LP, "\\ LP format - for model browsing\n" + LP],
    "scenarios": [SCENARIOS, "\ufeffCOST:x;lower:z\r\n1,5;1.234,5\r\nTotal;2\r\n"],
    "grid": [GRID["branches"], GRID["branches"].replace(",", ";").replace(".", ",")],
}
WORDS = """OBJNAME MIN QUADOBJ SOS LO FR PL BV LI UI SC 1e30 -1e308 1e-320 inf nan Minimize st Semi
=> =< -> \u2212 \u2264 \u00a0 Constant sep=; row_upper: lower: Total"""
COMMANDS = [
    "solve dense.h5 -o dense-results.h5",
    "solve dense.h5 -o trimmed-results.h5 --keep-x 0,2 --keep-y 1 --store float32",
    "solve groups.h5 -o groups-results.h5",
    "solve dense.h5 --learning full --save-model dense-model.h5",
    "train dense.h5 --steps 2 --batch-size 2 --width 2 --rounds 1 -o network.h5",
    "generate transport 4x6 --count 200 -o history.h5",
    "generate transport 4x6 --count 8 --first 200 -o transport.h5",
    "solve history.h5 --learning full --save-model transport-model.h5",
]


def write_dense(group: h5py.Group) -> None:
    """Its instances are optimal, infeasible and unbounded in turn."""
    group["A"] = [[1.0, 1, 0], [1, 2, 0]]
    group["c"] = [[1.0, 2, 1], [1, 2, 1], [1, 2, -1]] * 2
    group["row_lower"], group["offset"] = [1.1, -np.inf], np.arange(6.0)
    group["row_upper"] = [[np.inf, 3], [np.inf, 0.5], [np.inf, 3]] * 2
    group["names"], group["row_names"], group["col_names"] = list("abcdef"), ["r", "s"], list("xyz")


def write_sparse(group: h5py.Group, values: list[float] | list[list[float]]) -> None:
    a = group.create_group("A")
    a["data"], a["indices"], a["indptr"] = values, [0, 1, 1, 2], [0, 2, 4]
    a.attrs.update(shape=[2, 3], format="csr")
    group["c"], group["c_index"], group["c_values"] = [1.0, 2, 3], [2, 0], [[1.0, 4], [5, 2]]
    group["row_upper"], group["col_upper"], group.attrs["sense"] = [4.0, 6], 5.0, "max"


def write_texts() -> None:
    Path("model.lp").write_text(LP)
    Path("grid").mkdir()
    for name, text in GRID.items():
        Path("grid", f"{name}.csv").write_text(text)
    edits = [np.random.default_rng(seed).bytes(8) for seed in range(30)]
    for target in *SEEDS, "batch", "results", "model":
        Path("seeds", target).mkdir(parents=True)
        texts = [f"{scene}{text}".encode() for text in SEEDS.get(target, []) for scene in range(3)]
        for number, seed in enumerate(texts or edits):
            Path("seeds", target, str(number)).write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS.split())
    Path("words").write_text("".join(f'"{word}"\n' for word in escaped))


def main() -> None:
    write_texts()
    with h5py.File("dense.h5", "w") as dense, h5py.File("sparse.h5", "w") as sparse:
        write_dense(dense)
        write_sparse(sparse, [1, 2, 3, 1])
    with h5py.File("groups.h5", "w") as groups:
        write_dense(groups.create_group("first"))
        write_sparse(groups.create_group("second"), [[1, 2, 3, 1], [2, 1, 1, 3]])
    for command in COMMANDS:
        subprocess.run([sys.argv[1], *command.split()], check=True, capture_output=True)


if __name__ == "__main__":
    main()
