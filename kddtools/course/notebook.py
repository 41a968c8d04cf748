"""A notebook's cells, read with no trust in what else the file holds."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

LARGEST_MB = 50
MOST_CELLS = 1000
#: A number that stands alone in a text, unlike the 1 of x1.
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?")


class Unreadable(ValueError):
    """A file cannot be graded. The message says why, and quotes nothing from it."""


class Cell(NamedTuple):
    kind: str
    source: str
    id: str = ""
    #: The cell's nbgrader metadata.
    role: dict[str, Any] = {}
    #: What the cell printed when it last ran, as the file has saved it.
    printed: str = ""

    @property
    def name(self) -> str:
        return str(self.role.get("grade_id", ""))

    @property
    def is_answer(self) -> bool:
        return bool(self.role.get("solution"))

    @property
    def earns_points(self) -> bool:
        return bool(self.role.get("grade") or self.role.get("task"))

    @property
    def is_test(self) -> bool:
        return self.earns_points and self.kind == "code" and not self.is_answer

    def defines(self, variable: str) -> bool:
        pattern = rf"^(def {variable}\(|{variable} *=)"
        return self.kind == "code" and bool(re.search(pattern, self.source, re.MULTILINE))

    def as_json(self, *outputs: Any) -> dict[str, Any]:
        """The cell as a notebook file has it."""
        metadata = {"nbgrader": self.role} if self.role else {}
        cell = {
            "cell_type": self.kind,
            "id": self.id,
            "metadata": metadata,
            "source": [self.source],
        }
        return cell | {"execution_count": None, "outputs": outputs} if self.kind == "code" else cell


def read_cells(raw: bytes) -> list[Cell]:
    # nbformat would refuse a whole notebook for a flaw in an output, which must cost no points.
    if len(raw) > LARGEST_MB * 1e6:
        raise Unreadable(f"the file is larger than {LARGEST_MB} MB")
    try:
        cells = [_cell(cell) for cell in json.loads(raw)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise Unreadable("the file is not a notebook that opens") from None
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"the notebook has more than {MOST_CELLS:,} cells")
    return cells


def cells_if_any(raw: bytes) -> list[Cell]:
    try:
        return read_cells(raw)
    except Unreadable:
        return []


def cells_in(path: Path) -> list[Cell]:
    return cells_if_any(path.read_bytes()) if path.exists() else []


def setting(cells: list[Cell], variable: str) -> str:
    """The last word that a notebook gives to `variable`, such as TERM, without running it."""
    code = "\n".join(cell.source for cell in cells if cell.kind == "code")
    words = re.findall(rf"""^{variable} *= *["']?([^"'#\n]*)""", code, re.MULTILINE)
    return next((word.strip() for word in reversed(words) if word.strip()), "")


def _cell(cell: dict[str, Any]) -> Cell:
    role = (cell.get("metadata") or {}).get("nbgrader")
    role = role if isinstance(role, dict) else {}
    source, id = _text(cell["source"]), str(cell.get("id", ""))
    return Cell(str(cell["cell_type"]), source, id, role, _printed(cell.get("outputs")))


def _printed(outputs: Any) -> str:
    try:
        return "".join(_text(one["text"]) for one in outputs if one.get("name") == "stdout")
    except (KeyError, TypeError, AttributeError):
        return ""


def _text(lines: str | list[str]) -> str:
    return "".join(lines).replace("\r\n", "\n").encode(errors="replace").decode()
