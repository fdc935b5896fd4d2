"""solve --save-model and --model."""

import resource
import shutil
import zlib

import h5py
import numpy as np
import pytest
import scipy.sparse

from small_batches import blend, mixed, objectives, read, solved

SIDE = 9
FAMILY = "families/old"
LESSON = f"{FAMILY}/lesson"
REGIME = f"{LESSON}/regimes/0"


def shipping(count, seed=0, demand=(8, 10)):
    """A transport family whose instances differ a little in their demands."""
    ones, each = np.ones((1, SIDE)), np.eye(SIDE)
    demands = np.random.default_rng(seed).uniform(*demand, (count, SIDE))
    return {
        "A": np.vstack([np.kron(each, ones), np.kron(ones, each)]),
        "c": np.random.default_rng(7).uniform(1, 9, SIDE * SIDE),
        "row_lower": np.hstack([np.full((count, SIDE), -np.inf), demands]),
        "row_upper": np.hstack([np.full((count, SIDE), 12.0), demands]),
    }


def run(glcnet, batch, *flags):
    """The summary of the only family, and its results."""
    summary = glcnet.json("solve", batch, "-o", "results.h5", "--threads", 1, *flags)
    return summary["families"][0], read(glcnet.folder / "results.h5")


def agrees(results, members):
    return np.all(results["status"] == 1) and results["objective"] == pytest.approx(
        objectives(members), rel=1e-5
    )


def families(glcnet, path="model.h5"):
    return {family["name"]: family for family in glcnet.json("info", path)["families"]}


@pytest.fixture
def model(glcnet, write_batch, tmp_path):
    """model.h5, learned on old.h5."""
    glcnet("solve", write_batch("old.h5", **shipping(200)), "--save-model", "model.h5")
    return tmp_path / "model.h5"


@pytest.mark.parametrize("count", [1, 30])
def test_a_model_spares_the_learning_and_most_pivots(glcnet, write_batch, model, count):
    members = shipping(count, seed=1)
    batch = write_batch(**members)
    cold, unaided = run(glcnet, batch, "--method", "simplex", "--learning", "off")
    warm, results = run(glcnet, batch, "--model", model)
    assert agrees(unaided, members)
    assert agrees(results, members)
    assert (warm["model"], cold["model"]) == ("old", None)
    assert (warm["learning"]["lessons"], warm["learning"]["guided"]) == (0, count)
    assert warm["newton_steps"] == 0
    assert warm["pivots"] < cold["pivots"] / 3


@pytest.mark.parametrize(("learned_on", "lessons"), [(200, 0), (3, 1)])
def test_a_large_batch_relearns_only_a_small_sample(glcnet, write_batch, learned_on, lessons):
    glcnet("solve", write_batch("old.h5", **shipping(learned_on)), "--save-model", "model.h5")
    summary, _ = run(glcnet, write_batch(**shipping(5000, seed=1)), "--model", "model.h5")
    assert summary["learning"]["lessons"] == lessons


@pytest.mark.parametrize(
    "changes",
    [
        shipping(12, demand=(0, 3)),
        {"sense": "max"},
        {"c": np.arange(SIDE * SIDE) % 5, "col_upper": 2},
        {"row_upper": np.r_[np.full(SIDE, 11), np.full(SIDE, np.inf)]},
    ],
)
def test_a_stale_model_gives_the_same_answers(glcnet, write_batch, model, changes):
    members = shipping(12, seed=1) | changes
    assert agrees(run(glcnet, write_batch(**members), "--model", model)[1], members)


@pytest.mark.parametrize("method", ["auto", "simplex", "newton", "splitting"])
def test_every_method_and_status_saves_a_model(glcnet, write_batch, method):
    glcnet("solve", write_batch(**mixed(90)), "--method", method, "--save-model", "model.h5")
    assert (families(glcnet)["batch"]["regimes"] > 0) == (method in ("auto", "simplex"))
    assert list(solved(glcnet, "batch.h5", "--model", "model.h5")["status"]) == [1, 2, 3] * 30


def test_a_family_with_no_valid_instance_saves_a_model(glcnet, write_batch):
    glcnet("solve", write_batch(**blend(c=np.nan)), "--save-model", "model.h5", status=1)
    assert not families(glcnet)["batch"]["shape"]
    assert agrees(solved(glcnet, write_batch(**blend()), "--model", "model.h5"), blend())


def test_a_lesson_that_lost_is_passed_over(glcnet, write_batch, model):
    with h5py.File(model, "r+") as file:
        file[LESSON]["simplex_lost"][()] = 1
    batch = write_batch(**shipping(5))
    assert run(glcnet, batch, "--model", model)[0]["learning"]["guided"] == 0
    assert run(glcnet, batch, "--model", model, "--method=simplex")[0]["learning"]["guided"] == 5


@pytest.mark.parametrize(("flags", "learning"), [([], b"full"), (["--learning=auto"], b"auto")])
def test_the_file_records_its_matrix_and_options(glcnet, write_batch, tmp_path, flags, learning):
    glcnet("solve", write_batch(**blend()), "--save-model", "model.h5", *flags)
    a = scipy.sparse.csr_array(blend()["A"])
    crc = zlib.crc32(b"".join([a.indptr.astype("i8"), a.indices.astype("i4"), a.data]))
    key = {"rows": 2, "columns": 3, "nonzeros": 5, "own_values": 0, "matrix_crc32": crc}
    with h5py.File(tmp_path / "model.h5") as file:
        assert (file.attrs["format"], file.attrs["learning"]) == (b"glcnet-model", learning)
        assert dict(file["families/batch"].attrs) == key | {"sense": b"min"}
    assert key.items() <= families(glcnet)["batch"].items()
    assert f"2 x 3 with 5 nonzeros, CRC {crc:08x}" in glcnet("info", "model.h5").stdout


def test_the_storage_of_the_matrix_does_not_matter(glcnet, write_batch, model):
    members = shipping(1)
    a = scipy.sparse.csc_array(members["A"])
    a.indices[:] = a.indices.reshape(-1, 2)[:, ::-1].ravel()
    write_batch(**members | {"A": a})
    glcnet("convert", "batch.h5", "-o", "one.mps")
    for path in ("batch.h5", "one.mps"):
        assert run(glcnet, path, "--model", model)[0]["learning"]["guided"] == 1


def test_own_values_are_matched_by_their_pattern(glcnet, write_batch):
    def with_values(count, seed):
        members = shipping(count, seed)
        a = scipy.sparse.csr_array(members["A"])
        data = np.random.default_rng(seed).uniform(0.99, 1.01, (count, a.nnz))
        path = write_batch(**members | {"A": a})
        with h5py.File(path, "r+") as file:
            del file["A/data"]
            file["A/data"] = data
        return path

    glcnet("solve", with_values(40, 0), "--save-model", "model.h5")
    summary, results = run(glcnet, with_values(5, 1), "--model", "model.h5")
    assert (summary["learning"]["lessons"], summary["learning"]["guided"]) == (0, 5)
    assert results["objective"] == pytest.approx(solved(glcnet, "batch.h5")["objective"], 1e-5)
    message = glcnet.refusal("solve", write_batch(**shipping(2)), "--model", "model.h5")
    assert "have their own matrix values, and these share their matrix" in message


def test_families_are_matched_by_matrix_then_sense_then_name(glcnet, write_batch):
    old = write_batch("old.h5", a=blend(), b=blend(), c=blend(sense="max"), d=mixed(3))
    glcnet("solve", old, "--save-model", "model.h5")
    write_batch(b=blend(), w=blend(sense="max"), x=mixed(3), y=shipping(1))
    summary = glcnet.json("solve", "batch.h5", "--model", "model.h5")
    assert [family["model"] for family in summary["families"]] == ["b", "c", "d", None]
    text = glcnet("solve", "batch.h5", "--model", "model.h5").stdout
    assert "y: the model file holds nothing for this matrix" in text


def test_saving_over_the_model_keeps_all_else_that_it_held(glcnet, write_batch, tmp_path):
    glcnet("solve", write_batch(a=blend(), b=shipping(50)), "--save-model", "model.h5")
    before = families(glcnet)
    with h5py.File(tmp_path / "model.h5", "r+") as file:
        file["notes/weights"] = [1, 2]
    write_batch("new.h5", **shipping(2))
    glcnet("solve", "new.h5", "--model", "model.h5", "--save-model", "model.h5")
    assert families(glcnet) == {"a": before["a"], "new": before["b"] | {"name": "new"}}
    assert list(read(tmp_path / "model.h5", "notes")["weights"]) == [1, 2]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("solve small.h5 --model model.h5", "on 18 x 81 with 162 nonzeros, and this is 2 x 3"),
        ("solve doubled.h5 --model model.h5 -o r.h5", "of the same size with other entries"),
        ("solve small.h5 doubled.h5 --model model.h5", "nor for that of any other family"),
        ("solve old.h5 --model absent.h5", "cannot read absent.h5"),
        ("solve old.h5 --model old.h5", "old.h5: this is a batch file, not a model file"),
        ("solve old.h5 --model r.h5", "r.h5: this is a results file, not a model file"),
        ("solve old.h5 --model a.mps", "a.mps: this is not a model file"),
        ("solve model.h5", "model.h5: this is a model file, not a batch file"),
        ("solve old.h5 --start model.h5", "this is a model file, not a results file"),
        ("check model.h5 old.h5", "this is a model file, not a results file"),
        ("solve old.h5 --save-model m.h5 --learning off", "nothing to save"),
        ("solve old.h5 --save-model old.h5", "an input is never overwritten"),
        ("solve old.h5 --save-model r.h5 --start r.h5", "an input is never overwritten"),
        ("solve old.h5 --model model.h5 -o model.h5", "an input is never overwritten"),
        ("solve old.h5 --save-model ./m.h5 -o m.h5", "-o and --save-model both name"),
        ("solve old.h5 --save-model ./r.h5 -o r.h5", "-o and --save-model both name"),
        ("solve old.h5 --save-model no/m.h5 -o new.h5", "cannot write no/m.h5: No such file"),
        ("solve old.h5 old.h5 --save-model m.h5", "both give a family the name 'old'"),
    ],
)
@pytest.mark.usefixtures("model")
def test_a_refusal_changes_no_file(glcnet, write_batch, tmp_path, command, cause):
    write_batch("small.h5", **blend())
    write_batch("doubled.h5", **shipping(1) | {"A": 2 * shipping(1)["A"]})
    (tmp_path / "a.mps").write_text("NAME a\nENDATA\n")
    glcnet("solve", "old.h5", "-o", "r.h5")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert cause in glcnet.refusal(*command.split())
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failed_write_leaves_the_old_model(glcnet, model, tmp_path):
    before, size = model.read_bytes(), 3000
    message = glcnet.refusal(
        *("solve", "old.h5", "--model", "model.h5", "--save-model", "model.h5"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
    )
    assert "cannot write model.h5" in message
    assert model.read_bytes() == before
    assert not list(tmp_path.glob(".glcnet-*"))


def replace(file, members):
    for name, value in members.items():
        file.pop(name, None)
        if value is not None:
            file[name] = value(file) if callable(value) else value


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({f"{FAMILY}/shape/c": [1, 2]}, "shape': 'c' has shape [2], but must be [81]"),
        ({f"{FAMILY}/shape/row_width": [np.nan] * 18}, "'row_width'[0] is nan"),
        ({f"{FAMILY}/shape": 1}, "'shape' must be a group"),
        ({f"{LESSON}/row_source": range(19)}, "must be a list of at most 18"),
        ({f"{LESSON}/feature_part": [0] * 65}, "must be a list of at most 64"),
        ({f"{LESSON}/feature_part": [5]}, "'feature_part'[0] is 5"),
        (
            {f"{LESSON}/feature_{k}": [v] for k, v in [("part", 1), ("index", 18), ("weight", 1)]},
            "'feature_index'[0] is 18, but row_lower has only 18",
        ),
        ({f"{LESSON}/sample": 2**40}, "'sample'[0] is 1.09951e+12"),
        ({f"{LESSON}/expected": -1}, "'expected'[0] is -1"),
        ({f"{LESSON}/regimes/{k}": 0 for k in range(1, 99)}, "it has 99 regimes"),
        ({f"{REGIME}/x": None}, "regimes/0': 'x' is missing"),
        ({f"{REGIME}/strategy": "fast"}, "'strategy' must hold real numbers"),
        ({f"{REGIME}/rays": [[1.0]]}, "must be at most 128 rows of"),
        (
            {f"{REGIME}/core_status": lambda f: f[REGIME]["status"], f"{REGIME}/core_cost": None},
            "'core_cost', or none",
        ),
        ({"families": None}, "it has no families"),
    ],
)
def test_an_edited_model_is_refused_with_the_place(glcnet, model, members, cause):
    with h5py.File(model, "r+") as file:
        replace(file, members)
    message = glcnet.refusal("solve", "old.h5", "--model", "model.h5")
    assert message.startswith("glcnet: model.h5")
    assert cause in message


def tell_lies(file, random):
    """Changes values within what the format allows, and adds rays and a core."""
    variables, columns = len(file[REGIME]["status"]), len(file[LESSON]["col_source"])
    sizes = {"rays": (3, variables), "core_cost": columns}
    replace(file[REGIME], {name: random.normal(size=size) for name, size in sizes.items()})
    replace(file[REGIME], {f"core_{k}": np.ones(variables, "u1") for k in ("status", "members")})

    kept = ("source", "part", "index", "lost")

    def change(name, member):
        if not isinstance(member, h5py.Dataset) or name.endswith(kept):
            return
        if member.dtype.kind != "f":
            choices = [0, 1] if name.endswith("members") else [0, 1, 2]
        elif name.endswith(("width", "lesson/cost", "expected")):
            choices = [0, 1e-300, 1, 1e300]
        else:
            choices = [0, -1, 1e-300, 1e19, -1e300, np.nan]
            choices += [] if name == "shape/c" else [np.inf, -np.inf]
        share = random.choice([0, 0, 0.1, 1]) if name.startswith("shape") else random.random()
        lies = random.choice(choices, member.shape)
        member[...] = np.where(random.random(member.shape) < share, lies, member[...])

    file[FAMILY].visititems(change)


@pytest.mark.parametrize("method", ["auto", "simplex", "newton", "splitting"])
def test_lies_cost_only_time(glcnet, write_batch, model, tmp_path, method):
    members = shipping(4, seed=1)
    batch, expected = write_batch(**members), objectives(members)
    for seed in range(8):
        with h5py.File(shutil.copy(model, tmp_path / "lies.h5"), "r+") as file:
            tell_lies(file, np.random.default_rng(seed))
        _, results = run(glcnet, batch, "--model", "lies.h5", "--method", method)
        assert results["objective"] == pytest.approx(expected, rel=1e-5), seed


def test_a_damaged_file_is_refused_or_harmless(glcnet, write_batch, model, tmp_path, monkeypatch):
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")  # HDF5 leaks where a checksum fails
    whole, random = model.read_bytes(), np.random.default_rng(0)
    expected = objectives(shipping(1))[0]
    write_batch(**shipping(1))
    assert b"GCOL" not in whole  # HDF5's global heap, which has no checksum
    for length in (0, 7, 600, len(whole) // 2, len(whole) - 1):
        model.write_bytes(whole[:length])
        assert "cut off" in glcnet.refusal("solve", "batch.h5", "--model", model)
    for place in random.integers(len(whole), size=40):
        model.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        process = glcnet("solve", "batch.h5", "--model", model, "-o", "r.h5", status=None)
        if process.returncode == 0:
            assert read(tmp_path / "r.h5")["objective"] == pytest.approx(expected, rel=1e-5)
        else:
            assert (process.returncode, "model.h5" in process.stderr) == (2, True), place
