"""Pairs of point sets with outliers, drawn from labelled keypoints."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np
import torch

from benchmark.layers.task import Reals

from ._contest import Samples
from ._data import DataError, files, number, records

MATCHES, OUTLIERS = 10, 5
POINTS = MATCHES + OUTLIERS
FOLDS = ("training", "training", "training", "validation", "test")

Point = tuple[float, float]


@dataclass(eq=False)
class Image:
    labelled: dict[float, Point] = field(default_factory=dict)
    outliers: list[Point] = field(default_factory=list)


Pairs = list[tuple[Image, Image]]


def _read_classes(file: Path) -> list[list[Image]]:
    classes: dict[str, dict[str, Image]] = defaultdict(lambda: defaultdict(Image))
    for place, cells in records(file, ["class", "image", "keypoint_label", "x", "y"]):
        image = classes[cells["class"]][cells["image"]]
        label, x, y = (number(place, cells, name) for name in ("keypoint_label", "x", "y"))
        if label < 0:
            image.outliers.append((x, y))
        elif label in image.labelled:
            raise DataError(f"{place}: {cells['image']} has the label {label:g} twice")
        else:
            image.labelled[label] = x, y
    return [[*images.values()] for images in classes.values()]


def _shared_labels(one: Image, other: Image) -> list[float]:
    return sorted(one.labelled.keys() & other.labelled.keys())


def _split(file: Path) -> dict[str, Pairs]:
    """Deals a class's images to the folds, or a lone pair whole: no image is in two folds."""
    folds: dict[str, Pairs] = {fold: [] for fold in FOLDS}
    for k, images in enumerate(_read_classes(file)):
        for fold, pairs in folds.items():
            dealt = [
                image
                for j, image in enumerate(images)
                if FOLDS[(k if len(images) == 2 else j) % len(FOLDS)] == fold
            ]
            pairs += [p for p in combinations(dealt, 2) if len(_shared_labels(*p)) >= MATCHES]
    for fold in (fold for fold, pairs in folds.items() if not pairs):
        raise DataError(
            f"{file} has no {fold} pair: it needs {2 * len(FOLDS)} images of one class, or"
            f" {len(FOLDS)} classes of two, that share {MATCHES} labels"
        )
    return folds


def read_collections(path: Path) -> dict[str, dict[str, Pairs]]:
    """For each file by its name, the pairs of each fold."""
    return {
        file.name.removesuffix(".gz").removesuffix(".csv"): _split(file)
        for file in files(path, "keypoints")
    }


def _view(image: Image, matched: Reals, unmatched: Reals, rng: np.random.Generator) -> Reals:
    """The matched points and then the outliers. Any that the image lacks are uniform clutter."""
    inliers = np.array([image.labelled[label] for label in matched])
    spare = np.reshape([*(image.labelled[label] for label in unmatched), *image.outliers], (-1, 2))
    clutter = rng.uniform(inliers.min(0), inliers.max(0), (OUTLIERS, 2))
    points = np.vstack([inliers, rng.permutation(spare), clutter])[:POINTS]
    centred: Reals = points - points.mean(0)
    return centred / (centred.std() or 1.0)


def draw(collections: list[Pairs], count: int, rng: np.random.Generator) -> Samples:
    """From each collection in turn. Inputs are (2, POINTS, 2), and targets flat 0-1 matrices."""
    inputs, targets = [], []
    for k in range(count):
        pairs = collections[k % len(collections)]
        images = pairs[rng.integers(len(pairs))]
        labels = rng.permutation(_shared_labels(*images))
        # Each side has its own spare labels, so that no two outliers correspond.
        views = [_view(images[s], labels[:MATCHES], labels[MATCHES + s :: 2], rng) for s in (0, 1)]
        left, right = rng.permutation(POINTS), rng.permutation(POINTS)
        inputs.append([views[0][left], views[1][right]])
        targets.append(np.equal.outer(left, right) & (right < MATCHES))
    return Samples(
        torch.tensor(np.array(inputs)).float(), torch.tensor(np.array(targets)).flatten(1).float()
    )
