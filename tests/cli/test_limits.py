"""Input past the limits of docs/limits.md, and damaged strings."""

import gzip
import resource

import h5py
import numpy as np
import pytest
import scipy.sparse

from small_batches import blend

MODEL = "Minimize\n {}\nEnd\n"


def within(megabytes):
    """Sets the limit that SLURM does, which Linux leaves to the program."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_RSS, [megabytes << 20] * 2)}


@pytest.mark.parametrize(("name", "comment"), [("bomb.mps.gz", b"*"), ("bomb.lp.gz", b"\\")])
def test_a_gzip_bomb(glcnet, tmp_path, name, comment):
    """It would unpack to 5 GB."""
    (tmp_path / name).write_bytes(gzip.compress((comment * 9999 + b"\n") * 100) * 5000)
    assert "limit of 300 times" in glcnet.refusal("solve", name)


def test_brackets_that_do_not_close(glcnet, tmp_path):
    (tmp_path / "m.lp").write_text(MODEL.format("x(" + "a-" * 499 + "b)"))
    assert "1 column " in glcnet("info", "m.lp").stdout
    for word in "x(" + "a-" * 500 + ")", "x(+" * 10**6, "3x(+" * 10**6:
        (tmp_path / "m.lp").write_text(MODEL.format(word))
        assert "limit of 1000 bytes" in glcnet.refusal("info", "m.lp")


@pytest.mark.parametrize("shape", [(2**60, 3), (2**41, 0), (2**30, 2**30)])
def test_a_huge_shape(glcnet, write_batch, shape):
    path = write_batch(**blend(c=None))
    with h5py.File(path, "a") as file:
        file.create_dataset("c", shape, "i1", chunks=(1, 1), maxshape=(None, None))
    assert "'c' has a shape that is too large" in glcnet.refusal("solve", path)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [(2**31 - 2, "past the limit of 1000000000"), (10**8, "1 x 100000000 needs at least 20 GB")],
)
def test_a_tiny_file_of_a_huge_matrix(glcnet, write_batch, columns, cause):
    path = write_batch(A=scipy.sparse.csr_matrix((1, columns)), c=1)
    assert cause in glcnet.refusal("solve", path, **within(1000))


def test_a_dataset_that_unpacks_past_memory(glcnet, write_batch):
    path = write_batch(c=1)
    with h5py.File(path, "a") as file:
        file.create_dataset("A", data=np.zeros((2000, 2000), "i1"), compression="gzip")
    assert "reading 'A' needs at least 0.032 GB" in glcnet.refusal("solve", path, **within(20))


def test_names_that_unpack_past_memory(glcnet, write_batch):
    path = write_batch(**blend())
    with h5py.File(path, "a") as file:
        file.create_dataset("col_names", data=np.zeros(3, "S1000000"), compression="gzip")
    assert "reading 'col_names' needs" in glcnet.refusal("solve", path, **within(2))


def test_a_factor_past_memory(glcnet, write_batch):
    rng = np.random.default_rng(1)
    places = rng.integers(0, 2000, 20_000), np.repeat(np.arange(4000), 5)
    a = scipy.sparse.csr_matrix((rng.uniform(1, 2, 20_000), places))
    sums = a @ rng.random(4000)
    path = write_batch(A=a, c=rng.uniform(1, 2, (4, 4000)), row_lower=sums, row_upper=sums)
    for megabytes, flags, cause in [
        (2, ["--method", "newton"], "the factor of the matrix needs"),
        (2, ["--method", "splitting"], "the projector's factor needs"),
        (20, ["--method", "newton", "--threads", 4], "a factor for each of 4 threads needs"),
    ]:
        assert cause in glcnet.refusal("solve", path, *flags, **within(megabytes))


def test_training_past_memory(glcnet, write_batch):
    path = write_batch(
        A=np.ones((1, 500)), c=np.random.default_rng(1).random((9, 500)), row_lower=1
    )
    command = "train", path, "-o", "model.h5", "--steps", 1, "--rounds"
    assert "a step of training needs" in glcnet.refusal(*command, 200, **within(100))
    glcnet(*command, 2, **within(100))


def test_a_column_that_fills_the_factor(glcnet, write_batch):
    a = scipy.sparse.hstack([scipy.sparse.eye(20_000), np.ones((20_000, 1))]).tocsr()
    path = write_batch(A=a, c=1, row_lower=1)
    flags = "--method", "splitting", "--presolve", "off"
    assert "a column of 20000 entries" in glcnet.refusal("solve", path, *flags, **within(1000))


def test_virtual_datasets_that_multiply(glcnet, write_batch):
    """Twenty to the power of seven ways lead to the one real dataset."""
    path = write_batch(A=[[1]], _0=np.ones((20, 1)))
    with h5py.File(path, "a") as file:
        for level in range(7):
            layout = h5py.VirtualLayout((20, 1), "f8")
            for row in range(20):
                layout[row] = h5py.VirtualSource(".", f"_{level}", (20, 1))[row]
            file.create_virtual_dataset("c" if level == 6 else f"_{level + 1}", layout)
    assert "1000000 mappings" in glcnet.refusal("solve", path)


# Places from the head of the heap's collection: its size, then the first string's index and length.
@pytest.mark.parametrize("place", [8, 12, 16, 24, 31])
@pytest.mark.parametrize("strings", [{"sense": "min"}, {"col_names": ["x", "y", "z"]}])
def test_a_damaged_heap_of_strings(glcnet, write_batch, strings, place):
    path = write_batch(**blend(**strings))
    content = bytearray(path.read_bytes())
    content[content.index(b"GCOL") + place] ^= 0x40
    path.write_bytes(content)
    assert "damaged where it keeps its strings" in glcnet.refusal("solve", path, timeout=60)


# Places in a reference to a string: its length, its collection's address, and its index there.
@pytest.mark.parametrize("place", [0, 4, 11, 14])
def test_a_damaged_reference_to_a_string(glcnet, write_batch, tmp_path, place):
    glcnet("solve", write_batch(**blend(names=list("abcd"))), "-o", "results.h5")
    with h5py.File(tmp_path / "results.h5") as file:
        start = file["names"].id.get_offset()
    content = bytearray((tmp_path / "results.h5").read_bytes())
    content[start + place] ^= 0x40
    (tmp_path / "results.h5").write_bytes(content)
    assert "cannot read 'names': the file is damaged" in glcnet.refusal(
        "convert", "results.h5", "-o", "r.csv"
    )


def test_damaged_results_are_not_taken_for_a_batch(glcnet, write_batch, tmp_path):
    glcnet("solve", write_batch(**blend()), "-o", "results.h5")
    path = tmp_path / "results.h5"
    path.write_bytes(path.read_bytes().replace(b"GCOL", b"GCOM"))
    assert "'format': the file is damaged" in glcnet.refusal("info", path)


def test_sound_strings_in_any_layout(glcnet, tmp_path):
    names = ["", "x" * 70_000, "\u00e9", None]  # the last is never written
    for options in {"userblock_size": 1024}, {"libver": ("v110", "v110")}:
        with h5py.File(tmp_path / "batch.h5", "w", **options) as file:
            file.update(blend())
            file.attrs["sense"] = "max"
            file.attrs["sense"] = "min"
            stored = file.create_dataset("names", 4, h5py.string_dtype(), compression="gzip")
            stored[:3] = names[:3]
        glcnet("solve", "batch.h5", "-o", "results.h5")
        with h5py.File(tmp_path / "results.h5") as file:
            assert list(file["names"].asstr()) == [name or "" for name in names]
