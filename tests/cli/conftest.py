"""Fixtures for tests that drive the built program."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import pytest
import scipy.sparse

RANK_VARIABLES = ("OMPI_COMM_WORLD_LOCAL_RANK", "SLURM_LOCALID")


class Program:
    """Runs glcnet in a test's own folder."""

    def __init__(self, path, folder):
        self.path = path
        self.folder = folder

    def __call__(self, *arguments, status=0, **options):
        """Returns the finished process, whose exit status must be `status` unless that is None."""
        command = [self.path, *map(str, arguments)]
        process = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False, **options
        )
        assert status in (None, process.returncode), process.stdout + process.stderr
        return process

    def json(self, *arguments, status=0):
        """Returns the summary that --json prints."""
        return json.loads(self(*arguments, "--json", status=status).stdout)

    def refusal(self, *arguments, **options):
        """Returns the message of a run that must end with status 2."""
        return self(*arguments, status=2, **options).stderr


def write_members(group, members):
    for name, value in members.items():
        if name == "sense":
            group.attrs[name] = value
        elif isinstance(value, dict):
            write_members(group.create_group(name), value)
        elif scipy.sparse.issparse(value):
            parts = {"data": value.data, "indices": value.indices, "indptr": value.indptr}
            write_members(group, {name: parts})
            group[name].attrs.update(shape=value.shape, format=value.format)
        elif value is not None:
            group[name] = value


@pytest.fixture
def glcnet(tmp_path):
    """The program that the environment variable GLCNET names, run in tmp_path."""
    built = Path(__file__).parents[2] / "build" / "glcnet"
    return Program(Path(os.environ.get("GLCNET", built)).resolve(), tmp_path)


@pytest.fixture
def machine(glcnet):
    """machine(NAME=value) is an environment in which the stand-in is the CUDA plug-in."""
    plugin = glcnet.path.parent / "tests" / "libglcnet_standin.so"
    if not plugin.exists():
        pytest.skip("the stand-in needs the CUDA toolkit's headers")

    def environment(**settings):
        inherited = {k: v for k, v in os.environ.items() if k not in RANK_VARIABLES}
        return inherited | {k: str(v) for k, v in ({"GLC_CUDA_PLUGIN": plugin} | settings).items()}

    return environment


@pytest.fixture
def write_batch(tmp_path):
    """write_batch("b.h5", A=..., c=..., sense="max") writes a file with h5py and returns its path.

    A SciPy matrix or a dict becomes a group, and None is left out.
    """

    def write(name="batch.h5", /, **members):
        with h5py.File(tmp_path / name, "w") as file:
            write_members(file, members)
        return tmp_path / name

    return write


@pytest.fixture
def data_dir():
    """The folder of public test data. Skips the test if there is none."""
    folder = os.environ.get("GLC_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("GLC_DATA_DIR does not name the folder of public test data")
    return Path(folder).resolve()
