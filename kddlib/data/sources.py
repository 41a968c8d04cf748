"""From a path, an upload or a DataFrame to rows of cells."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kddlib.data.cells import Cell, as_cell
from kddlib.data.delimited import read_text
from kddlib.data.limits import MAX_BYTES, check_bytes, check_shape
from kddlib.data.workbook import read_sheet
from kddlib.models.inputs import DataError


class Grid(NamedTuple):
    name: str
    #: The rows that are not empty, by the number that their owner sees beside them.
    rows: dict[int, list[Cell]]
    separator: str = ""
    notes: Sequence[str] = ()
    #: The row of column names, where the source knows it.
    header: int | None = None


def read_grid(source: Any, sheet: str | int | None) -> Grid:
    if hasattr(source, "itertuples"):
        check_shape(*source.shape)
        values = [source.columns, *source.itertuples(index=False, name=None)]
        # The names sit in row -1, so that the data is numbered as `iloc` numbers it.
        numbered = {number: list(map(as_cell, row)) for number, row in enumerate(values, -1)}
        return Grid("your data", numbered, header=-1)
    name, content = _file(source) if isinstance(source, str | os.PathLike) else _upload(source)
    check_bytes(len(content))
    if not content:
        raise DataError(f"{name} is empty. Save it again.")
    if content.startswith(b"PK\3\4"):
        rows, notes = read_sheet(content, sheet)
        return Grid(name, _numbered(rows), notes=notes)
    rows, separator = read_text(content)
    return Grid(name, _numbered(rows), separator)


def _numbered(rows: list[list[Cell]]) -> dict[int, list[Cell]]:
    return {number: row for number, row in enumerate(rows, 1) if row.count("") < len(row)}


def _file(source: str | os.PathLike[str]) -> tuple[str, bytes]:
    path = Path(os.path.expanduser(source))
    try:
        with path.open("rb") as file:
            return path.name, file.read(MAX_BYTES + 1)
    except OSError as error:
        raise DataError(
            f'Cannot open "{source}": {error.strerror}. Give the path of a file, '
            f"starting from {Path.cwd()}."
        ) from None


def _upload(source: Any) -> tuple[str, bytes]:
    files = getattr(source, "value", source)
    # ipywidgets 7 keeps the files by name, and 8 in a tuple.
    if isinstance(files, Mapping) and all(isinstance(file, Mapping) for file in files.values()):
        files = list(files.values())
    if not isinstance(files, list | tuple):
        files = [files]
    if not files:
        raise DataError("No file has been uploaded yet. Upload one, then try again.")
    try:
        file = files[0]
        if isinstance(file, Mapping):
            name, content = file.get("metadata", file)["name"], memoryview(file["content"])
        else:
            name, content = file.name, memoryview(file.content)
    except (AttributeError, KeyError, TypeError):
        raise DataError(
            f"The source must be a path, an upload or a DataFrame, not {type(source).__name__}."
        ) from None
    if len(files) > 1:
        raise DataError(f"The upload holds {len(files)} files. Upload only one.")
    return str(name), bytes(content)
