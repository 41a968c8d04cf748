"""The student copies that `release` has written, and the wording that each of them had."""

import hashlib
import zlib
from pathlib import Path

from kddtools.course.files import read_json, write_json
from kddtools.course.master import Master
from kddtools.course.notebook import Cell, cells_in

OLDER = "older-cells.json"
#: The ID of the note that `release` puts under the title. It is no cell of the master.
NOTE = "terms-of-use"


def digest_of(sources: list[str]) -> str:
    return hashlib.sha256("\0".join(sources).encode()).hexdigest()


def is_as_released(copy: Path) -> bool:
    sources = [cell.source for cell in cells_in(copy)]
    return bool(sources) and read_json(copy)["metadata"].get("kddlib_digest") == digest_of(sources)


def older_cells(master: Master, newest: list[Cell]) -> list[Cell]:
    """The cells that students may have been given, and that `newest` no longer has."""
    # An instructor may have tried the homework in this copy, and their answers were never given.
    last = cells_in(master.copy) if is_as_released(master.copy) else []
    texts = {cell.source for cell in newest}
    cells = [*cells_in(master.records / OLDER), *last]
    return [cell for cell in cells if cell.source not in texts and cell.id != NOTE]


def checksums(cells: list[Cell]) -> set[int]:
    """By these, a page tells an earlier copy's wording from text that a student has typed."""
    return {zlib.adler32(cell.source.strip().encode()) for cell in cells}


def keep_older_cells(master: Master, newest: list[Cell]) -> None:
    """Call this before the last copy is replaced, so that grading still knows its wording."""
    if older := older_cells(master, newest):
        write_json(master.records / OLDER, {"cells": [cell.as_json() for cell in older]})
