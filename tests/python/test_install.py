"""pip installs the package into a clean environment, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
UNOPTIMISED = "--config-settings=cmake.build-type=None"  # which builds several times sooner
USE = """
import importlib.metadata, pathlib, sys
import glcnet, numpy, scipy.sparse

package = pathlib.Path(glcnet.__file__).parent
assert package.is_relative_to(sys.prefix) and (package / "py.typed").exists()
assert glcnet.__version__ == importlib.metadata.version("glcnet")
a = scipy.sparse.csr_matrix([[1, 0], [0, 2], [3, 2]])
glcnet.write("batch.h5", glcnet.Batch(a, [[3, 5], [6, 10]], row_upper=[4, 12, 18], sense="max"))
results = glcnet.read("batch.h5").solve()
assert numpy.allclose(results.objective, [36, 72]) and abs(results.reduced_costs).max() < 1e-4
libraries = pathlib.Path("/proc/self/maps").read_text()
assert str(package / "libglcnet.so") in libraries and "libmpi" not in libraries
"""


def run(folder, *command):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    subprocess.run(command, cwd=folder, env=environment, check=True)


def pip(folder, *arguments):
    run(folder, sys.executable, "-m", "pip", "--quiet", *arguments)


def install_and_use(folder, *arguments):
    python = folder / "clean" / "bin" / "python"
    run(folder, sys.executable, "-m", "venv", "--without-pip", "clean")
    pip(folder, "--python", python, "install", "--no-compile", *arguments)
    run(folder, python, "-c", USE)


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree as it is now, committed or not."""
    folder = tmp_path / "source"
    for name in "cmake", "include", "python", "src":
        shutil.copytree(ROOT / name, folder / name)
    for name in ".gitignore", "CMakeLists.txt", "README.md", "pyproject.toml":
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "--quiet", "-m", "Test"]:
        run(folder, *git, *command)
    return folder


def test_a_wheel(source, tmp_path):
    pip(tmp_path, "wheel", "--no-deps", UNOPTIMISED, source)
    shutil.rmtree(source)
    install_and_use(tmp_path, *tmp_path.glob("glcnet-*.whl"))
    has_plugin = any(tmp_path.glob("clean/**/glcnet/libglcnet_cuda.so"))
    assert has_plugin or not shutil.which("nvcc")


def test_a_git_url(source, tmp_path):
    without_cuda = "--config-settings=cmake.define.GLC_CUDA=OFF"
    numpy_1 = ["numpy<2"] if sys.version_info < (3, 13) else []
    install_and_use(tmp_path, UNOPTIMISED, without_cuda, f"git+{source.as_uri()}", *numpy_1)
