"""The rows of a text file."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from statistics import mode

from kddlib.data.reader.cells import Row, is_number
from kddlib.data.reader.errors import MAX_ROWS, ask, check_shape
from kddlib.models.inputs import DataError

#: Among separators that fit equally well, the first is the least likely to be part of a cell.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
}
#: Words with a letter beyond ASCII, which a table's digits would drown out, or all of UTF-16.
TELLING = re.compile(rb"(?s)\A[\xfe\xff]{2}.*|(?<![A-Za-z])[A-Za-z]*[\x80-\xff][@-\xff]*")
#: "año" is almost as likely to be the Cyrillic "aсo". The commonest encoding wins a close call.
HEAD_START = {"cp1252": 0.05}
QUOTED = r"(?<![^\s,;|]){0}(?:[^{0}]|{0}{0})*{0}(?![^\s,;|])"


def decode(content: bytes, encoding: str | None) -> str:
    import chardet

    if encoding is None:
        words = b" ".join(word[0] for word in islice(TELLING.finditer(content), 1000))
        found = chardet.detect_all(words, True, include_encodings=ENCODINGS, compat_names=False)
        best = max(found, key=lambda it: it["confidence"] + HEAD_START.get(str(it["encoding"]), 0))
        encoding = str(best["encoding"])
    try:
        return content.decode(encoding)
    except (UnicodeError, LookupError):
        choices = [(name, "encoding", code) for code, name in ENCODINGS.items() if code != encoding]
        raise DataError(ask(f"This file is not {encoding} text. What is it?", *choices)) from None


def split(text: str, separator: str | None) -> tuple[Iterator[Row], str]:
    """Every row of the text, empty ones too, and the separator between its cells."""
    text = re.sub(r"\r\r?\n|\r", "\n", re.sub("[\0\x1a\ufeff\u200b]", "", text))
    # A quick look, with room for titles and totals. The table counts its rows of data exactly.
    lines_in_use = islice(re.finditer(r"\w.*", text), 2 * MAX_ROWS)
    check_shape(sum(1 for _ in lines_in_use) - MAX_ROWS // 100, 0)
    start = text[:50_000]
    quote = max("\"'", key=lambda mark: len(re.findall(QUOTED.format(mark), start)))
    lines = re.sub(QUOTED.format(quote), "text", start).split("\n")
    lines = [line for line in lines if line.strip() and not line.startswith("# ")][:200]
    # Titles have spaces too, and must not outvote the tabs of a short table.
    if 2 * len(tabbed := [line for line in lines if "\t" in line]) >= len(lines):
        lines = tabbed
    separator = separator or max(SEPARATORS, key=lambda mark: _fit(lines, mark))
    if separator == " ":
        text = re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))
        # "# x y" names two columns, not three.
        text = re.sub(r"(?m)^# ", "#", text)
    # The csv module allows no padding after a closing quote.
    text = re.sub(f"{quote} +(?=[{re.escape(separator.strip())}\n])", quote, text)
    return _rows(text, separator, quote), separator


def _fit(lines: list[str], separator: str) -> int:
    """A point for each line that splits into the usual number of cells, two if it does cleanly."""
    rows = [line.split(separator if separator != " " else None) for line in lines]
    width = mode([len(row) for row in reversed(rows) if len(row) > 1] or [0])
    return sum(2 - any(map(_is_unsplit, row)) for row in rows if len(row) == width)


def _is_unsplit(cell: str) -> bool:
    """Whether a cell such as `R,2,1` or `1 3` shows that something else separates the numbers."""
    pieces = [piece.strip() for piece in re.split(r"[\t;|,]", cell)]
    has_number = any(all(map(is_number, piece.split() or [""])) for piece in pieces)
    return has_number and not is_number(cell.strip())


def _rows(text: str, separator: str, quote: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    number = 1
    try:
        for row in reader:
            if any(separator in (cell[0], cell[-1]) for cell in row if "\n" in cell):
                raise csv.Error("two stray quotation marks enclose whole rows")
            yield list(map(str.strip, row))
            number += 1
    except csv.Error:
        raise DataError(
            f"Row {number} has a stray quotation mark ({quote}) or an overlong cell. "
            "Remove it, or save the file again from a spreadsheet."
        ) from None
