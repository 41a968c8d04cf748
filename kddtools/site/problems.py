"""Where a page differs from its notebook in JupyterLab, for the author to read."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from kddtools.site import saved
from kddtools.site.pages import Page

#: What differs between two Pythons that agree: warnings, types' names, layout and last digits.
INCIDENTAL = re.compile(
    r"(?m)^.*:\d+: \w*Warning: .*\n(  .*\n)?|np\.\w+\(|dtype=\w+|<class |'>|<function .*"
    r"|(?<=\.\d{10})\d+|[]\[(),']"
)


def problems(pages: list[Page]) -> list[str]:
    """Each names its cell, once, although a deck and its page share their cells."""
    lines = []
    for page in pages:
        on_page = {cell["id"]: cell for cell in page.cells}
        for number, original in enumerate(page.notebook.cells, 1):
            if cell := on_page.get(original.id):
                start = original.source.strip().partition("\n")[0][:40]
                place = f"{page.path}, cell {number} ({start})"
                lines += [f"{place}: {problem}" for problem in _of_cell(cell, original)]
    return list(dict.fromkeys(lines))


def _of_cell(cell: dict[str, Any], original: Any) -> Iterator[str]:
    yield from cell["lost"]
    if error := cell.get("error"):
        advice = " To publish a file that a notebook opens, name it after the notebook."
        yield f"It fails. {error['text']}{advice if 'file' in error['text'].lower() else ''}"
    elif cell.get("needs"):
        yield _why_saved(cell, original)
    elif original.get("execution_count") and not cell["has_figure"]:
        expected = "\n".join(map(saved.words, original.outputs))
        for here, there in zip_longest(_values(cell["text"]), _values(expected), fillvalue=""):
            if here != there:
                yield f"The page shows {here!r:.80} where the notebook has {there!r:.80}."
                break


def _why_saved(cell: dict[str, Any], original: Any) -> str:
    cause = f"It needs {' and '.join(cell['needs'])}"
    if cell.get("through"):
        cause += f", through `{cell['through']}`"
    if any(map(saved.is_scripted, original.outputs)):
        return f"{cause}, and its interactive output is left out."
    if original.outputs:
        return f"{cause}, so the page shows its saved output."
    if original.execution_count:
        return f"{cause}, so only its imports run."
    return f"{cause}, and shows nothing. Run the notebook in Jupyter, and save it."


def _values(text: str) -> list[str]:
    return INCIDENTAL.sub(" ", text).split()
