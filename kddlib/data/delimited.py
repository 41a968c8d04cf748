"""The rows of a text file."""

import csv
import re
import sys

from kddlib.data.cells import Cell, is_number
from kddlib.data.limits import check_shape
from kddlib.models.inputs import DataError

SAMPLE_LINES = 100
SAMPLE_CHARACTERS = 20_000


def read_text(content: bytes) -> tuple[list[list[Cell]], str]:
    """Every row of the file, empty ones too, and the separator between its cells."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    start = text[:SAMPLE_CHARACTERS]
    if len(re.findall(r"[\0-\x08]", start)) > len(start) / 20 or re.match(r"%PDF|{\\rtf", start):
        raise DataError("This file is not a table that can be read. Save it as CSV or .xlsx.")
    text = re.sub(r"\r\r?\n|\r", "\n", text).replace("\0", "")
    check_shape(text.count("\n"), 0)
    separator, quote = _dialect(text[:SAMPLE_CHARACTERS])
    if separator == " ":
        text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
        # "# x y" names two columns, not three.
        text = re.sub(r"(?m)^# ", "#", text)
    # The csv module allows no padding after a closing quote.
    text = re.sub(f"{quote} +(?=[{separator.strip()}\n])", quote, text)
    return _split(text, separator, quote), separator


def _dialect(start: str) -> tuple[str, str]:
    """The separator and the quotation mark."""
    import clevercsv

    lines = [line for line in start.split("\n") if line.strip()]
    lines = [line for line in lines if not line.startswith("#")][:SAMPLE_LINES] or lines
    sample = "\n".join(lines)
    unquoted = re.sub(r'"[^"]*"', "0", sample).split("\n")
    # Titles and footnotes lack digits or come first. The rest shows how the table is separated.
    records = [line.strip(" ") for line in unquoted if re.search(r"\d", line)] or unquoted
    records = records[len(records) // 3 :]
    common = [mark for mark in "\t;|, " if 2 * sum(mark in row for row in records) >= len(records)]
    # Commas and spaces also occur inside numbers and names, which tabs and semicolons rarely do.
    everywhere = [mark for mark in "\t;|" if all(mark in row for row in records)]
    candidates = everywhere or [mark for mark in common if mark != " "] or common or [","]
    if common == [",", " "] and _has_only_decimal_commas(unquoted):
        candidates = [" "]
    if "\t" in common and _is_aligned_with_tabs([line for line in unquoted if "\t" in line]):
        candidates = [" "]
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    separator = dialect.delimiter if dialect and dialect.delimiter in candidates else candidates[0]
    return separator, "'" if dialect and dialect.quotechar == "'" else '"'


def _has_only_decimal_commas(lines: list[str]) -> bool:
    """Whether spaces separate numbers such as 1,5, as opposed to commas separating cells."""
    lower_half = [line for line in lines[len(lines) // 2 :] if re.search(r"\d", line)]
    if any(", " in line for line in lower_half):
        return False
    if lower_half and all(is_number(cell) for line in lower_half for cell in line.split()):
        return True
    # With words about, as in "Room 1,5", any other comma shows that commas separate.
    cells = [cell for line in lines for cell in line.split() if "," in cell[:-1]]
    return all(map(is_number, cells))


def _is_aligned_with_tabs(lines: list[str]) -> bool:
    """Whether runs of tabs only line the cells up, as opposed to marking empty cells."""
    tabs, cells = {line.count("\t") for line in lines}, {len(line.split()) for line in lines}
    return len(tabs) > 1 and len(cells) == 1 and not any(re.search(r"\S \S", row) for row in lines)


def _split(text: str, separator: str, quote: str) -> list[list[Cell]]:
    lines = (line[0] for line in re.finditer(r".*\n?", text))
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    rows: list[list[Cell]] = []
    try:
        for row in reader:
            check_shape(0, len(row))
            if any("\n" in cell and separator in (cell[0], cell[-1]) for cell in row):
                raise csv.Error("two stray quotation marks enclose whole rows")
            cells = (cell.strip().strip("\x1a\ufeff\u200b") for cell in row)
            # Short values repeat, and interning keeps one copy of each.
            rows.append([cell if len(cell) > 5 else sys.intern(cell) for cell in cells])
    except csv.Error:
        raise DataError(
            f"Row {len(rows) + 1} has a stray quotation mark ({quote}) or an overlong cell. "
            "Remove it, or save the file again from a spreadsheet."
        ) from None
    return rows
