"""Reading and writing the course's files."""

import csv
import hashlib
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from kddtools.course import CourseError

Table = list[list[str]]
#: What a spreadsheet would run as a formula. Moodle's lone "-" is not one.
FORMULA = re.compile(r"\s*(?:[=+@]|-.)", re.DOTALL)


def digest(*parts: Any) -> str:
    """A short fingerprint of bytes, text, numbers, and lists of them."""
    text = json.dumps(parts, sort_keys=True, default=lambda raw: hashlib.sha256(raw).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def is_hidden(path: str) -> bool:
    """Whether an editor or an operating system left this file, and no student."""
    return bool(re.search(r"(^|[/\\])(\.[^./\\]|__MACOSX|__pycache__)", path))


def files_in(folder: Path) -> list[Path]:
    found = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return [path for path in found if not is_hidden(str(path.relative_to(folder)))]


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that an interrupted run leaves no half of one."""
    raw = content if isinstance(content, bytes) else content.encode("utf-8", "replace")
    if not (path.exists() and path.read_bytes() == raw):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.draft")
        draft.write_bytes(raw)
        draft.replace(path)


def read_json(path: Path, otherwise: Any = None) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else otherwise


def write_json(path: Path, value: Any) -> None:
    write(
        path, json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False, default=vars) + "\n"
    )


def read_table(path: Path, is_header: Callable[[list[str]], bool]) -> Table:
    """A CSV file's header, wherever it is, then its other rows as typed. Empty if it has none."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(f"{path} is not UTF-8 text. Save it as CSV UTF-8.") from None
    csv.field_size_limit(1_000_000_000)
    readings = [list(csv.reader(io.StringIO(text, newline=""), delimiter=one)) for one in ",;\t"]
    # The first header counts: split at the wrong separator, a later row may look like one.
    headers = [
        (at, rows)
        for rows in readings
        for at, row in enumerate(rows)
        if is_header([cell.strip().casefold() for cell in row])
    ]
    if not headers:
        return []
    at, rows = min(headers, key=lambda header: header[0])
    rows = [row for row in [rows.pop(at), *rows] if "".join(row).strip()]
    width = max(map(len, rows))
    return [row + [""] * (width - len(row)) for row in rows]


def write_table(path: Path, rows: Iterable[Sequence[Any]], for_people: bool = False) -> None:
    # Without a byte order mark, Excel reads UTF-8 as some other encoding.
    csv.writer(text := io.StringIO()).writerows(rows)
    write(path, text.getvalue().encode("utf-8-sig" if for_people else "utf-8", "replace"))


def as_text(cell: str) -> str:
    """`cell`, kept from being run as a formula by a spreadsheet."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma."""
    plain = cell.strip().replace(",", ".")
    return float(plain) if re.fullmatch(r"-?(\d+\.?\d*|\.\d+)", plain) else None
