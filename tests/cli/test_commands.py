"""Flags, help and summaries."""

import re
from pathlib import Path

import pytest

from small_batches import blend, mixed, solved

MANUAL = Path(__file__).parents[2] / "docs" / "commands.md"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "no command"),
        ("solv", "unknown command 'solv'"),
        ("solve", "too few arguments"),
        ("solve batch.h5 --fast", "unknown flag '--fast'"),
        ("solve batch.h5 --tol 1e-4", "unknown flag '--tol'"),
        ("solve batch.h5 --tol", "unknown flag '--tol'"),
        ("solve batch.h5 -tolerance 1e-4", "unknown flag '-tolerance'"),
        ("solve batch.h5 -output r.h5", "unknown flag '-output'"),
        ("solve batch.h5 --tolerance", "--tolerance needs a value"),
        ("solve batch.h5 -o --json", "-o needs a value"),
        ("solve batch.h5 --tolerance 1e-4x", "not '1e-4x'"),
        ("solve batch.h5 --json=1", "takes no value"),
        ("check batch.h5", "too few arguments"),
        ("info batch.h5 batch.h5", "unexpected argument"),
        ("info -o r.h5", "unknown flag '-o'"),
    ],
)
def test_bad_usage(glcnet, write_batch, line, cause):
    write_batch(**blend())
    assert cause in glcnet.refusal(*line.split())


def test_flags_come_anywhere(glcnet, write_batch):
    write_batch("-odd.h5", **blend())
    write_batch(**blend())
    printed = glcnet("solve", "batch.h5", "--threads=1", "-oresults.h5", "--", "-odd.h5").stdout
    assert "In all: 8 instances of 2 families" in printed
    assert re.search(r"results +results.h5", printed)


def test_summaries_agree_with_the_file(glcnet, write_batch, tmp_path):
    path = write_batch(**mixed(7))
    results = solved(glcnet, path)
    expected = {"instances": 7, "optimal": 3, "infeasible": 2, "unbounded": 2, "unproven": 0}
    expected |= {
        "iterations": results["iterations"].sum(),
        "worst_error": max(results["error"][::3]),
    }
    assert expected.items() <= glcnet.json("solve", path).items()
    assert expected.items() <= glcnet.json("info", "results.h5")["families"][0].items()
    for printed in (glcnet("solve", path).stdout, glcnet("info", "results.h5").stdout):
        assert re.search(r"optimal +3\n +infeasible +2\n +unbounded +2\n", printed)
    assert {file.name for file in tmp_path.iterdir()} == {"batch.h5", "results.h5"}


def test_one_instance_shows_its_objective(glcnet, write_batch):
    printed = glcnet("solve", write_batch(A=[[2]], c=3, row_lower=5)).stdout
    assert float(re.search(r"objective +(\S+)", printed)[1]) == pytest.approx(7.5, rel=1e-5)


def test_info_and_version(glcnet, write_batch):
    printed = glcnet("info", write_batch(**blend())).stdout
    assert "4 instances with 2 rows, 3 columns and 5 nonzeros" in printed
    assert glcnet("info").stdout.startswith(glcnet("--version").stdout.strip())


@pytest.mark.parametrize(
    "command", ["solve", "check", "train", "predict", "convert", "report", "info"]
)
def test_the_manual_lists_the_options_of_help(glcnet, command):
    section = MANUAL.read_text().split(f"\n## {command}\n")[1].split("\n## ")[0]
    rows = re.findall(r"^\| `(-.*?)` \| (.*) \|$", section, re.MULTILINE)
    in_manual = " ".join(f"{flag} {meaning}" for flag, meaning in rows).replace("\\|", "|")
    in_help = glcnet(command, "--help").stdout.split("Options:")[1].split("-h, --help")[0]
    assert in_manual.replace("`", "").split() == in_help.split()


@pytest.mark.parametrize(
    "command",
    [
        "solve batch.h5 -o results.csv",
        "solve batch.h5 --save-model model.lp",
        "train batch.h5 -o model.lp",
        "generate dense 4/1/1 --count 1 -o model.MPS",
        "generate dense 4/1/1 --count 1 -o batch.h5.gz",
    ],
)
def test_hdf5_is_not_written_under_another_formats_name(glcnet, write_batch, command):
    write_batch(A=[[1.0]], c=[1.0])
    name = command.split()[-1]
    assert f"{name}: this output is an HDF5 file" in glcnet.refusal(*command.split())
    assert not (glcnet.folder / name).exists()
