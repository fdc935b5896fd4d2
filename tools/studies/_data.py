"""The studies' CSV files."""

from __future__ import annotations

import csv
import gzip
import io
import math
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path


class DataError(Exception):
    """The data cannot be used, and the message says why."""


def files(path: Path, subfolder: str) -> list[Path]:
    """`path` is a file, a folder of them, or a folder that has them in `subfolder`."""
    if not path.is_dir():
        return [path]
    folder = path / subfolder if (path / subfolder).is_dir() else path
    found = [file for end in ("csv", "csv.gz") for file in folder.glob(f"[!.]*.{end}")]
    if not found:
        raise DataError(f"{folder} holds no .csv or .csv.gz file")
    return sorted(found)


def _text(file: Path) -> str:
    try:
        content = file.read_bytes()
        return (gzip.decompress(content) if file.suffix == ".gz" else content).decode("utf-8-sig")
    except (OSError, EOFError, UnicodeError, zlib.error) as failure:
        raise DataError(f"{file}: {getattr(failure, 'strerror', None) or failure}") from None


def records(file: Path, needed: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each row's place, for messages, and its cells by column. Blank rows are passed over."""
    reader = csv.reader(io.StringIO(_text(file), newline=""), skipinitialspace=True)
    rows = ([cell.strip() for cell in row] for row in reader if "".join(row).strip())
    try:
        names = next(rows, [])
        if missing := [name for name in needed if name not in names]:
            raise DataError(f"{file}: the comma-separated heading lacks {', '.join(missing)}")
        if repeated := {name for name in names if names.count(name) > 1}:
            raise DataError(f"{file}: two columns are named '{min(repeated)}'")
        for row in rows:
            place = f"{file}, line {reader.line_num}"
            if len(row) != len(names):
                raise DataError(f"{place} has {len(row)} cells, but the heading has {len(names)}")
            yield place, dict(zip(names, row, strict=True))
    except csv.Error as failure:
        raise DataError(f"{file}, line {reader.line_num}: {failure}") from None


def number(place: str, cells: dict[str, str], name: str, above: float = -math.inf) -> float:
    try:
        value = float(cells[name])
    except ValueError:
        value = math.nan
    if not above < value < math.inf:
        wanted = "a number" if above == -math.inf else f"a number above {above:g}"
        raise DataError(f"{place}: {name} is '{cells[name]}', not {wanted}")
    return value
