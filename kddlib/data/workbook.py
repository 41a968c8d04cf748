"""The rows of one sheet of an .xlsx workbook."""

import io
import re
import zipfile
import zlib

from kddlib.data.cells import Cell, as_cell, folded, is_number
from kddlib.data.limits import MAX_COLUMNS, MAX_ROWS, check_bytes
from kddlib.models.inputs import DataError

#: Sheets are read as full grids. No tables within the limit on bytes fill this many cells.
MAX_GRID = 5_000_000
FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)>(?!</)"""
)
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


def read_sheet(content: bytes, sheet: str | int | None) -> tuple[list[list[Cell]], list[str]]:
    """Every row of the sheet, empty ones too, and a note if the workbook has other sheets."""
    from python_calamine import CalamineError, CalamineWorkbook

    def rows_of(name: str) -> list[list[Cell]]:
        grid = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        return [list(map(as_cell, row)) if row.count("") < len(row) else [] for row in grid]

    try:
        _check_size(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        sheets = {name: rows_of(name) for i, name in enumerate(names) if _is_wanted(sheet, i, name)}
    except DataError:
        raise
    except (CalamineError, *DAMAGED):
        raise DataError(
            "This file is damaged, or is not an .xlsx workbook. Save it again as CSV or .xlsx."
        ) from None
    tables = [name for name, rows in sheets.items() if _holds_a_table(rows)]
    if len(tables) > 1 or not sheets:
        problem = "Several sheets hold a table" if tables else f"There is no sheet {sheet!r}"
        choices = ", ".join(f'"{name}"' for name in tables or names)
        raise DataError(f"{problem}. Pass one of {choices} as sheet=, or save it on its own.")
    name = tables[0] if tables else max(sheets, key=lambda name: len(sheets[name]))
    return sheets[name], [f'Read the sheet "{name}".'] if len(names) > 1 else []


def _is_wanted(sheet: str | int | None, position: int, name: str) -> bool:
    return folded(sheet) == folded(name) if isinstance(sheet, str) else sheet in (None, position)


def _holds_a_table(rows: list[list[Cell]]) -> bool:
    records = [row for row in rows[:100] if len(row) - row.count("") > 1]
    return sum(any(map(is_number, row)) for row in records) > 2


def _check_size(content: bytes) -> None:
    """Refuse a workbook that would take too much memory, before any of that is taken."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check_bytes(sum(part.file_size for part in archive.infolist()), "Unpacked, this workbook")
        # calamine also opens other formats, whose grids the check below cannot see.
        archive.getinfo("xl/workbook.xml")
        room = MAX_GRID
        for part in archive.infolist():
            room -= _check_grid(archive.read(part), room)


def _check_grid(xml: bytes, room: int) -> int:
    """The number of cells from A1 to the furthest one that is filled, if there is room."""
    letters, rows = set(), 0
    for cell in FILLED_CELL.finditer(xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda name: (len(name), name.upper()), default=b"").upper()
    columns = 0
    for letter in last:
        columns = 26 * columns + letter - ord("A") + 1
    if columns > MAX_COLUMNS or rows > MAX_ROWS or rows * columns > room:
        raise DataError(
            f"A sheet has cells as far as column {last.decode()} and row {rows:,}. The limits are "
            f"{MAX_COLUMNS} columns, {MAX_ROWS:,} rows and {MAX_GRID:,} cells. "
            "Delete any stray cells, or copy what you need to a new workbook."
        )
    return rows * columns
