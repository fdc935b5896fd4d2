"""Batch files and models, against h5py, HiGHS and the program."""

import locale
import os
import subprocess
from pathlib import Path

import h5py
import highspy
import numpy as np
import pytest
from scipy import sparse

import glcnet

EXAMPLE = Path(__file__).parents[2] / "examples" / "production.mps"
A = np.array([[1.0, 0], [0, 2], [3, 2]])


def test_reading_what_h5py_wrote(tmp_path):
    costs, supply = np.random.default_rng(0).random((2, 3000, 2))  # several blocks
    with h5py.File(tmp_path / "batch.h5", "w") as file:
        file.update(A=A, c=costs, row_upper=[4, 12, 18], col_names=["doors", "fenêtres"])
        file.update(row_upper_index=[0, 2], row_upper_values=supply)
        file.attrs["sense"] = "max"
    batch = glcnet.read(tmp_path / "batch.h5")
    h5py.File(tmp_path / "batch.h5", "w").close()  # it is neither held open nor needed
    assert (batch.A.toarray() == A).all()
    assert (batch.c == costs).all()
    assert (batch.row_upper == np.insert(supply, 1, 12, axis=1)).all()
    assert batch.col_upper.tolist() == [np.inf, np.inf]
    assert (batch.sense, batch.offset, batch.row_names) == ("max", 0, None)
    assert batch.col_names == ["doors", "fenêtres"]


@pytest.mark.parametrize("own_values", [False, True])
def test_the_program_solves_what_was_written(tmp_path, own_values):
    scale = np.arange(1.0, 6)
    batch = glcnet.Batch(sparse.csc_array(A), [3, 5], sense="max", offset=scale)
    batch.row_upper, batch.row_names = np.outer(scale, [4, 12, 18]), ["a", "b", "ç"]
    batch.a_values = np.outer(scale, batch.A.data) if own_values else None
    known = (36 if own_values else 36 * scale) + scale
    glcnet.write(tmp_path / "batch.h5", batch)
    command = [os.environ["GLCNET"], "solve", "batch.h5", "-o", "results.h5"]
    subprocess.run(command, cwd=tmp_path, check=True)
    with h5py.File(tmp_path / "results.h5") as file:
        assert file["objective"][:] == pytest.approx(known, rel=1e-5)
    again = glcnet.read(tmp_path / "batch.h5")
    assert again.row_names == batch.row_names
    assert again.solve(tolerance=1e-9).objective == pytest.approx(known, rel=1e-8)


def test_a_model_is_read_as_highs_reads_it():
    highs = highspy.Highs()
    highs.readModel(str(EXAMPLE))
    highs.run()
    batch = glcnet.read(EXAMPLE)
    assert batch.col_names == highs.getLp().col_names_
    assert batch.solve().objective == pytest.approx([highs.getObjectiveValue()], rel=1e-5)


def test_a_note_on_a_model_is_a_warning(tmp_path):
    (tmp_path / "whole.lp").write_text("Maximize\n x\nSubject To\n 2 x <= 3\nGeneral\n x\nEnd\n")
    with pytest.warns(UserWarning, match="whole.lp: .*integer"):
        assert glcnet.read(tmp_path / "whole.lp").solve().objective == pytest.approx([1.5])


def test_several_families(tmp_path):
    with h5py.File(tmp_path / "two.h5", "w") as file:
        file.update({"east/A": A, "east/c": [1, 2], "west/A": A[:1], "west/c": [3, 4]})
    batches = glcnet.read_all(tmp_path / "two.h5")
    assert {name: b.c.tolist() for name, b in batches.items()} == {"east": [1, 2], "west": [3, 4]}
    with pytest.raises(ValueError, match="holds 2 families: use read_all"):
        glcnet.read(tmp_path / "two.h5")


def test_failures_name_the_cause_and_lose_nothing(tmp_path):
    path = tmp_path / "batch.h5"
    with pytest.raises(OSError, match=r"batch\.h5"):
        glcnet.read(path)
    path.write_text("older")
    for batch, message in [
        (glcnet.Batch(A, col_names=["one"]), "col_names has 1 names, but must have 2"),
        (glcnet.Batch(A, np.empty((0, 2))), "at least one instance"),
        (glcnet.Batch(A + np.inf), "inf"),
    ]:
        with pytest.raises(ValueError, match=message):
            glcnet.write(path, batch)
    with pytest.raises(ValueError, match=r"must end in \.h5"):
        glcnet.write(tmp_path / "model.mps", glcnet.Batch(A))
    assert [file.read_text() for file in tmp_path.iterdir()] == ["older"]


@pytest.fixture
def decimal_comma(tmp_path, monkeypatch):
    """Sets a locale that has one, as a desktop program does for a German user."""
    (tmp_path / "map").write_text("CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n")
    rules = 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n'
    command = ["localedef", "--force", "--charmap", tmp_path / "map", tmp_path / "comma"]
    subprocess.run(command, input=rules.encode(), capture_output=True, check=False)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    before = locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "comma")
    yield
    locale.setlocale(locale.LC_NUMERIC, before)


@pytest.mark.usefixtures("decimal_comma")
def test_numbers_do_not_follow_the_callers_locale(tmp_path):
    (tmp_path / "model.lp").write_text("Maximize\n 2.5e-1 x\nSubject To\n x <= 1.5e1\nEnd\n")
    results = glcnet.read(tmp_path / "model.lp").solve(tolerance=0.0001, time_limit=60.5)
    assert results.objective == pytest.approx([3.75], rel=1e-3)
    assert locale.localeconv()["decimal_point"] == ","
