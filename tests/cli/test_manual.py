"""The manual's commands run, each page's in order, and its links lead somewhere."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMAND = re.compile(r"^    (?:mpirun -n \d+ )?(?:build/)?glcnet (.*?)(?: +#.*)?$", re.M)
IS_SYNOPSIS = re.compile(r"INPUT|FILE|FAMILY")

# The batches that examples take for granted.
BATCHES = "batch", "history", "monday", "more", "now", "scenarios", "today", "tuesday", "week"


def commands_of(page):
    """Without a launcher or a GPU, and with little training: other tests cover those."""
    found = [words for words in COMMAND.findall(page.read_text()) if not IS_SYNOPSIS.search(words)]
    return [
        re.sub(r"^train (.*?)( --steps \d+)?$", r"train \1 --steps 5", words).replace("cuda", "cpu")
        for words in found
    ]


def lay_out_inputs(glcnet):
    folder = glcnet.folder
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "models").mkdir()
    model = "examples/production.mps"
    for copy in "models/plan.mps", "models/plan.mps.gz":
        glcnet("convert", model, "-o", copy)
    glcnet("generate", "perturb", model, "--count", 20, "-o", "batch.h5")
    glcnet("solve", "batch.h5", "-o", "results.h5")
    for name in "yesterday-results.h5", "answers.h5":
        shutil.copy(folder / "results.h5", folder / name)
    for name in BATCHES[1:]:
        shutil.copy(folder / "batch.h5", folder / f"{name}.h5")


@pytest.mark.parametrize("page", [p for p in PAGES if commands_of(p)], ids=lambda page: page.name)
def test_commands(glcnet, page):
    lay_out_inputs(glcnet)
    for words in commands_of(page):
        process = subprocess.run(
            f"'{glcnet.path}' {words}",
            shell=True,
            cwd=glcnet.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert process.returncode == 0, f"{words}\n{process.stderr}"


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
