"""The rows of one sheet of an .xlsx workbook."""

import io
import re
import zipfile
import zlib
from typing import Any

from kddlib.data.reader.cells import Row, as_cell, filled, folded, is_number
from kddlib.data.reader.errors import MAX_COLUMNS, ask, check_size
from kddlib.models.inputs import DataError

#: Sheets are read as full grids. No tables within the limit on bytes fill this many cells.
MAX_GRID = 5_000_000
FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d+)[^<>]*(?<!/)>(?!</)"""
)
#: calamine fails on a huge number that is formatted as a date or a duration.
STYLE_OF_HUGE = rb' s="\d+"(?=[^<>]*>(?:<f[^<]*(?:</f>)?)?<v>-?(?:\d{9}|[\d.]+[eE][^-]))'
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)


def read_sheet(content: bytes, wanted: str | int | None) -> tuple[list[Row], str, list[str]]:
    """Every row of the sheet, empty ones too, its name, and the names of the visible sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    named = folded(wanted) if isinstance(wanted, str) else None
    try:
        book = CalamineWorkbook.from_filelike(_safe_copy(content))
        visible = [it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True))
            for position, name in enumerate(book.sheet_names)
            if (name in visible if wanted is None else wanted == position or named == folded(name))
        }
    except DataError:
        raise
    except (CalamineError, *DAMAGED):
        raise DataError("This file is damaged or not .xlsx. Save it as CSV or .xlsx.") from None
    tables = [name for name, rows in sheets.items() if _holds_a_table(rows)]
    if len(tables) > 1 or not sheets:
        problem = "Several sheets hold a table." if tables else f"There is no sheet {wanted!r}."
        raise DataError(ask(problem, *[(name, "sheet", name) for name in tables or visible]))
    name = tables[0] if tables else max(sheets, key=lambda name: len(sheets[name]))
    return sheets[name], name, visible


def _rows(sheet: Any) -> list[Row]:
    grid = sheet.to_python(skip_empty_area=False)
    # A merged cell is stored in its first row only, but belongs to each of them.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        for row in grid[top + 1 : bottom + 1]:
            row[left : left + 1] = grid[top][left : left + 1]
    return [list(map(as_cell, row)) if filled(row) else [] for row in grid]


def _holds_a_table(rows: list[Row]) -> bool:
    return sum(filled(row) > 1 and any(map(is_number, row)) for row in rows[:100]) > 2


def _safe_copy(content: bytes) -> io.BytesIO:
    """Refuse a workbook that would take too much memory, before any of that is taken."""
    room, safe = MAX_GRID, io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(safe, "w") as copy:
        check_size("Unpacked, this file", MB=sum(it.file_size for it in archive.infolist()) / 1e6)
        # calamine also opens other formats, whose grids cannot be measured here.
        archive.getinfo("xl/workbook.xml")
        for part in set(archive.namelist()):
            cells = FILLED_CELL.findall(xml := archive.read(part))
            rows = max((int(row) for _, row in cells), default=0)
            columns = max(map(_column_number, {name.upper() for name, _ in cells}), default=0)
            room -= rows * columns
            if columns > MAX_COLUMNS or room < 0:
                raise DataError(
                    f"A sheet reaches column {columns:,} and row {rows:,}. The limits are "
                    f"{MAX_COLUMNS} columns and {MAX_GRID:,} cells. Delete any stray cells."
                )
            copy.writestr(part, re.sub(STYLE_OF_HUGE, b"", xml))
    safe.seek(0)
    return safe


def _column_number(letters: bytes) -> int:
    return 26 * _column_number(letters[:-1]) + letters[-1] - ord("A") + 1 if letters else 0
