"""The MPS reader, against HiGHS's reading. tests/unit/test_mps.c has the forms and the faults."""

import csv
import gzip
from pathlib import Path

import h5py
import numpy as np
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

from benchmark.problem import DEFAULTS, Batch

highspy = pytest.importorskip("highspy")

PRODUCTION = Path(__file__).parents[2] / "examples" / "production.mps"

# Files that HiGHS misreads, and files on whose meaning solvers disagree.
UNLIKE_HIGHS = {"glpk-alloy.mps", "glpk-plan.mps", "moi-stacked_data.mps", "qpsreader-milp.mps"}


def shaken(glcnet, model):
    """The model as `perturb` shows it. Equal models give equal instances."""
    glcnet("generate", "perturb", model, "--count", 1, "-o", "shaken.h5")
    return Batch(glcnet.folder / "shaken.h5").read(0, 1)[0]


def assert_same(ours, theirs):
    assert ours.maximise == theirs.maximise
    # HiGHS drops coefficients of 1e-9 and less.
    difference = ours.a.csr - theirs.a.csr
    assert np.all(abs(difference.data) <= 1e-9)
    assert not difference.multiply(theirs.a.csr).nnz
    for name in DEFAULTS:
        assert_array_equal(getattr(ours, name), getattr(theirs, name), name)


def assert_read_as_by_highs(glcnet, write_batch, path):
    reader = highspy.Highs()
    reader.silent()
    assert reader.readModel(str(path)) != highspy.HighsStatus.kError
    lp = reader.getLp()
    entries = lp.a_matrix_.value_, lp.a_matrix_.index_, lp.a_matrix_.start_
    copy = write_batch(
        "highs.h5",
        A=scipy.sparse.csc_array(entries, shape=(lp.num_row_, lp.num_col_)),
        c=lp.col_cost_,
        offset=lp.offset_,
        sense="max" if lp.sense_ == highspy.ObjSense.kMaximize else "min",
        **{name: getattr(lp, f"{name}_") for name in DEFAULTS if "_" in name},
    )
    theirs = shaken(glcnet, copy)
    assert_same(shaken(glcnet, path), theirs)
    with h5py.File(glcnet.folder / "shaken.h5") as file:
        assert list(file["col_names"].asstr()) == lp.col_names_
        assert not lp.num_row_ or list(file["row_names"].asstr()) == lp.row_names_


def test_the_example(glcnet, write_batch):
    assert_read_as_by_highs(glcnet, write_batch, PRODUCTION)


@pytest.mark.parametrize("pattern", ["mps-forms/*.mps", "netlib/[ef]*.mps.gz"])
def test_public_models(glcnet, write_batch, data_dir, pattern):
    paths = [path for path in sorted(data_dir.glob(pattern)) if path.name not in UNLIKE_HIGHS]
    assert paths
    for path in paths:
        print(path)
        assert_read_as_by_highs(glcnet, write_batch, path)


@pytest.mark.parametrize("name", ["glpk-alloy.mps", "glpk-plan.mps"])
def test_blank_names_and_comments_give_the_reference(glcnet, data_dir, name):
    with (data_dir / "mps-forms" / "reference.csv").open() as file:
        reference = next(row for row in csv.DictReader(file) if row["name"] == name)
    summary = glcnet("solve", data_dir / "mps-forms" / name, "-o", "results.h5")
    with h5py.File(glcnet.folder / "results.h5") as file:
        objective = file["objective"][0]
    assert objective == pytest.approx(float(reference["objective"]), rel=1e-5), summary.stdout


def test_gzip_is_read_whole_or_refused(glcnet):
    packed = gzip.compress(PRODUCTION.read_bytes())
    path = glcnet.folder / "model.mps.gz"
    path.write_bytes(packed)
    assert_same(shaken(glcnet, path), shaken(glcnet, PRODUCTION))
    wrong_checksum = packed[:-8] + bytes([packed[-8] ^ 1]) + packed[-7:]
    faults = [(packed[:500], "cut off"), (packed[:-3], "cut off"), (wrong_checksum, "damaged")]
    for content, cause in faults:
        path.write_bytes(content)
        assert f"model.mps.gz: the gzip data are {cause}" in glcnet.refusal("info", path)


def test_utf_16_is_named(glcnet):
    (glcnet.folder / "model.mps").write_text(PRODUCTION.read_text(), encoding="utf-16")
    assert "UTF-16" in glcnet.refusal("info", "model.mps")
