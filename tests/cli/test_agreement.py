"""Every family solves, with proofs that NumPy confirms and objectives that agree with HiGHS's."""

import gzip

import h5py
import pytest

from benchmark.audit import audit
from benchmark.problem import Batch, Status

highspy = pytest.importorskip("highspy")
highs = pytest.importorskip("benchmark.peers.highs")

TOLERANCE = 1e-6


def close_to(objective):
    return pytest.approx(objective, rel=10 * TOLERANCE, abs=10 * TOLERANCE)


def assert_family_agrees(glcnet, family, count):
    glcnet("generate", *family, "--count", count, "--seed", 7, "-o", "batch.h5")
    glcnet("solve", "batch.h5", "-o", "results.h5")
    batch = Batch(glcnet.folder / "batch.h5")
    found = audit(batch, glcnet.folder / "results.h5", TOLERANCE)
    assert found.proven == count
    for i, lp in enumerate(batch.read(0, count)):
        reference = highs.loaded(lp)
        reference.run()
        assert found.status[i] == highs.answer(reference).status == Status.OPTIMAL
        assert found.objective[i] == close_to(reference.getObjectiveValue())


@pytest.mark.parametrize(
    "family",
    [
        "dense 50/40/0",
        "dense 50/0/40",
        "dense 60/20/20",
        "assignment 8x6",
        "transport 12x15",
        "multicommodity 4x4 --goods 5",
    ],
)
def test_generated_family(glcnet, family):
    assert_family_agrees(glcnet, family.split(), count=3)


def test_perturbed_example(glcnet, pytestconfig):
    model = pytestconfig.rootpath / "examples" / "production.mps"
    assert_family_agrees(glcnet, ["perturb", model], count=5)


def test_dispatch(glcnet, data_dir):
    assert_family_agrees(glcnet, ["dispatch", data_dir / "grids" / "case118_ieee"], count=5)


@pytest.mark.parametrize("name", ["afiro", "blend", "sc105", "scsd1", "degen2"])
def test_netlib_model(glcnet, data_dir, tmp_path, name):
    packed = data_dir / "netlib" / f"{name}.mps.gz"
    (tmp_path / "model.mps").write_bytes(gzip.decompress(packed.read_bytes()))
    reference = highspy.Highs()
    reference.silent()
    reference.readModel(str(tmp_path / "model.mps"))
    reference.run()

    glcnet("solve", packed, "-o", "results.h5")
    with h5py.File(tmp_path / "results.h5") as results:
        assert results["status"][0] == Status.OPTIMAL
        assert results["objective"][0] == close_to(reference.getObjectiveValue())
