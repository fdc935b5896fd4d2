"""The installed program and library, used from outside the checkout."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import h5py
import pytest

from benchmark.program import mpirun

ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("GLCNET", ROOT / "build" / "glcnet")).resolve().parent
ANSWERS = "optimal 33.000\noptimal 36.000\noptimal 39.000\n"


def run(*command, status=0, **environment):
    process = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert process.returncode == status, process.stdout + process.stderr
    return process.stderr if status else process.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since it was made."""
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def library(prefix):
    return next(prefix.glob("lib*/**/libglcnet.so"))


@pytest.fixture
def batch(tmp_path):
    with h5py.File(tmp_path / "batch.h5", "w") as file:
        file["A"], file["c"], file.attrs["sense"] = [[1, 0], [0, 2], [3, 2]], [3, 5], "max"
        file["row_upper"] = [[4, 12, 15], [4, 12, 18], [4, 12, 21]]
    return tmp_path / "batch.h5"


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(Path(__file__).parent / "consumer", tmp_path / "project")


def built_with_cmake(project, *options):
    run("cmake", "-S", project, "-B", project / "build", *options)
    run("cmake", "--build", project / "build", "--parallel", "2")
    return project / "build" / "consumer"


def built_with_pkg_config(project, library):
    search = library.parent / "pkgconfig"
    flags = run("pkg-config", "--cflags", "--libs", "glcnet", PKG_CONFIG_PATH=search).split()
    program = project / "consumer"
    run("cc", project / "consumer.c", *flags, f"-Wl,-rpath,{library.parent}", "-o", program)
    return program


def test_find_package(project, prefix, batch):
    program = built_with_cmake(project, f"-DCMAKE_PREFIX_PATH={prefix}")
    assert run(program, batch, "cpu") == ANSWERS
    assert str(prefix) in run("ldd", program)


def test_pkg_config(project, library, batch):
    assert run(built_with_pkg_config(project, library), batch, "cpu") == ANSWERS


def test_fetch_content(project, batch, tmp_path):
    source = tmp_path / "source"  # the working tree as it is now, committed or not
    for name in "cmake", "include", "src":
        shutil.copytree(ROOT / name, source / name)
    shutil.copy(ROOT / "CMakeLists.txt", source)
    git = ["git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for command in ["init", "-b", "main"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]:
        run(*git, *command)
    cheaply = ["-DCMAKE_BUILD_TYPE=None", "-DGLC_CUDA=OFF"]
    program = built_with_cmake(project, f"-DURL={source.as_uri()}", *cheaply)
    assert run(program, batch, "cpu") == ANSWERS


def test_the_library_is_versioned_and_exports_just_its_header(prefix, library):
    header = (prefix / "include" / "glcnet.h").read_text()
    declared = re.findall(r"^GLC_API [^(]*?(glc_\w+)\(", header, re.MULTILINE)
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", library).split()
    assert "glc_solve" in declared and sorted(exported) == sorted(declared)
    version = run(prefix / "bin" / "glcnet", "--version").split()[1]
    assert library.resolve().name == f"libglcnet.so.{version}"
    assert f"soname: [libglcnet.so.{version.rpartition('.')[0]}]" in run("readelf", "-d", library)


def test_nothing_installed_needs_the_build_folder(prefix, library):
    plugins = sorted(path.name for path in BUILD.glob("libglcnet_*.so"))
    assert sorted(path.name for path in library.parent.glob("libglcnet_*.so")) == plugins
    for path in prefix / "bin" / "glcnet", *library.parent.glob("*.so"):
        assert "not found" not in run("ldd", path)
        assert str(BUILD) not in run("readelf", "-d", path)


def test_the_program_finds_its_mpi_plugin_even_through_a_link(prefix, library, batch, tmp_path):
    if not shutil.which("mpirun") or not (library.parent / "libglcnet_mpi.so").exists():
        pytest.skip("this needs Open MPI")
    (tmp_path / "link").symlink_to(prefix / "bin" / "glcnet")
    assert (
        len(json.loads(run(*mpirun(2), tmp_path / "link", "solve", batch, "--json"))["ranks"]) == 2
    )


def test_program_and_library_find_the_cuda_plugin(project, prefix, library, batch, tmp_path):
    """A mock of another version takes the place of both the driver and the plug-in."""
    copy = shutil.copytree(prefix, tmp_path / "copy", symlinks=True)
    library = copy / library.relative_to(prefix)
    (tmp_path / "mock.c").write_text('const char *glc_plugin_entry = "mock";')
    run("cc", "-shared", "-fPIC", tmp_path / "mock.c", "-o", tmp_path / "libcuda.so.1")
    shutil.copy(tmp_path / "libcuda.so.1", library.parent / "libglcnet_cuda.so")
    found = "the CUDA plug-in is from glcnet mock"
    assert found in run(copy / "bin" / "glcnet", "info", LD_LIBRARY_PATH=tmp_path)
    consumer = built_with_pkg_config(project, library)
    assert found in run(consumer, batch, "cuda", status=1, LD_LIBRARY_PATH=tmp_path)


def test_the_archive_holds_a_working_installation(prefix, batch, tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    (archive,) = tmp_path.glob("glcnet-*.tar.gz")
    run("tar", "-C", tmp_path, "-xf", archive)
    unpacked = tmp_path / archive.name.removesuffix(".tar.gz")
    packed = {path.relative_to(unpacked) for path in unpacked.rglob("*")}
    assert packed == {path.relative_to(prefix) for path in prefix.rglob("*")}
    run(unpacked / "bin" / "glcnet", "solve", batch)
