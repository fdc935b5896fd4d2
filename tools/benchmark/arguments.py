"""What the command lines of tools/bench and tools/gpu-check share."""

from __future__ import annotations

import argparse
import math
import shlex
from collections.abc import Callable, Collection
from pathlib import Path

from . import rows

ROOT = Path(__file__).parents[2]


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive whole number")
    return int(text)


def positive(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"'{text}' is not a positive number")
    return float(text)


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"'{text}' is not a folder")
    return Path(text).resolve()


def some_of(choices: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.split(",")
        for name in set(names) - set(choices):
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(choices)}, none")
        return names

    return parse


def add_program(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--glcnet", type=Path, default=ROOT / "build/glcnet", help="the program")


def chosen_program(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Path:
    if not options.glcnet.is_file():
        parser.error(f"there is no program {options.glcnet}")
    return Path(options.glcnet).resolve()


def common_parser(program: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=program, description=description)
    add = parser.add_argument
    add("rows", nargs="*", metavar="ROW", help="names or shell patterns, such as 'dense-500/*'")
    add("--data", type=folder, metavar="DIR", help="public data, with grids/ and the models")
    add("--count", type=count, metavar="N", help="instances, in place of each row's own number")
    add("--tolerance", type=positive, metavar="E", help="in place of each row's own")
    add(
        "--solve-options",
        type=shlex.split,
        default=[],
        metavar="FLAGS",
        help="more flags for glcnet solve, as in --solve-options='--precision double'",
    )
    return parser


def chosen_rows(
    parser: argparse.ArgumentParser, options: argparse.Namespace, default: list[str]
) -> list[rows.Row]:
    try:
        return rows.select(options.rows or default, options.data)
    except ValueError as mistake:
        parser.error(str(mistake))
