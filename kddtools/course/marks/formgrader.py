"""The graded notebook that nbgrader's Formgrader shows. It holds the hidden tests."""

import html
from contextlib import suppress
from typing import Any

from kddtools.course.files import read_json, write_json
from kddtools.course.notebook import Cell
from kddtools.course.record import Record
from kddtools.course.running.execute import Run


def write_graded(record: Record, runs: list[Run], given: list[Cell]) -> None:
    cells, given_text = [], {cell.source for cell in given}
    for place, run in enumerate(runs):
        cell = run.cell._replace(id=f"cell-{place}")
        if cell.kind != "code":
            if cell.is_answer and cell.earns_points:
                text = _as_typed(record.outcomes[cell.name].answer)
            else:
                text = cell.source if cell.source in given_text else _as_typed(cell.source)
            cell = cell._replace(kind="markdown", source=text)
        cells.append(cell.as_json(*_outputs(run)))
    path = record.master.place("autograded", record.student)
    with suppress(OSError):
        # nbgrader leaves its own copies read-only, and Windows will not replace such a file.
        path.chmod(0o644)
    write_json(path, read_json(record.master.path) | {"cells": cells, "nbformat_minor": 5})


def _as_typed(text: str) -> str:
    """Markdown that shows `text` as it is: no tags, and no mathematics between dollar signs."""
    escaped = html.escape(text).translate({ord(sign): f"&#{ord(sign)};" for sign in "$\\\n"})
    return f'<pre style="white-space: pre-wrap; word-break: normal">{escaped}</pre>'


def _outputs(run: Run) -> list[dict[str, Any]]:
    error = run.error and f"{run.error}: {run.message}"
    shown = [{"text/plain": run.printed + run.warned + error}]
    shown += [{"image/png": html.escape(picture)} for picture in run.pictures]
    return [
        {"output_type": "display_data", "data": data, "metadata": {}}
        for data in shown
        if any(data.values())
    ]
