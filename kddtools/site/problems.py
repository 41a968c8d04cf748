"""What the build tells an author: the cells that fail, and where a page differs from JupyterLab."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import Any

from kddtools.site import SiteError, predicts, saved
from kddtools.site.pages import Page

#: What differs between two Pythons that agree: warnings, types' names, layout and last digits.
INCIDENTAL = re.compile(
    r"(?m)^.*:\d+: \w*Warning: .*\n(  .*\n)?|np\.\w+\(|dtype=\w+|<class |'>|<function .*"
    r"|(?<=\.\d{10})\d+|[]\[(),']"
)
#: The errors that an unanswered question causes in the cells that use its answer.
UNANSWERED = re.compile(r"NotImplementedError|ellipsis|Ellipsis|NoneType")
Finder = Callable[[dict[str, Any], Any, Page], Iterator[str]]


def problems(pages: list[Page]) -> list[str]:
    """What the author should know, although the site can be published."""
    return _named(pages, _remarks)


def stop_at_failures(pages: list[Page]) -> None:
    if failures := _named(pages, _failures):
        ending = (
            "Nothing was written, so any earlier site is as it was. "
            "If a cell is meant to fail, give it the tag raises-exception."
        )
        raise SiteError("\n".join([*failures, ending]))


def _named(pages: list[Page], find: Finder) -> list[str]:
    """Each names its cell, once, although a deck and its page share their cells."""
    lines = []
    for page in pages:
        on_page = {cell["id"]: cell for cell in page.cells}
        for number, original in enumerate(page.notebook.cells, 1):
            if cell := on_page.get(original.id):
                start = original.source.strip().partition("\n")[0][:40]
                place = f"{page.path}, cell {number} ({start})"
                lines += [f"{place}: {problem}" for problem in find(cell, original, page)]
    return list(dict.fromkeys(lines))


def _failures(cell: dict[str, Any], original: Any, page: Page) -> Iterator[str]:
    yield from cell.get("refused", [])
    if "raises-exception" in original.metadata.get("tags", []):
        return
    for error in _errors(cell, original):
        if not _awaits_an_answer(error, original, page):
            advice = " To publish a file that a notebook opens, name it after the notebook."
            yield f"It fails. {error}{advice if 'file' in error.lower() else ''}"


def _errors(cell: dict[str, Any], original: Any) -> Iterator[str]:
    """Those that a visitor would see: the cell's own, its figures', and any saved one."""
    if cell.get("error"):
        yield cell["error"]["text"]
    for output in cell.get("outputs", []):
        if error := output.get("opening", {}).get("wide", {}).get("error"):
            yield error
    if cell.get("needs") or cell["type"] == "text":
        errors = [out for out in original.get("outputs", []) if out.output_type == "error"]
        yield from (f"Its saved output is {saved.words(error)}" for error in errors)


def _awaits_an_answer(error: str, original: Any, page: Page) -> bool:
    """In a student's copy the answers are missing, so their cells and their tests may fail."""
    marks = original.metadata.get("nbgrader", {})
    if marks.get("solution") or marks.get("grade"):
        return True
    above = page.notebook.cells[: page.notebook.cells.index(original)]
    answers = {cell.id for cell in above if cell.metadata.get("nbgrader", {}).get("solution")}
    if error.startswith("NameError"):
        return any(cell.get("error") for cell in page.cells if cell["id"] in answers)
    return bool(answers and UNANSWERED.search(error))


def _remarks(cell: dict[str, Any], original: Any, page: Page) -> Iterator[str]:
    yield from cell["lost"]
    if original.cell_type == "markdown" and page.kind != "deck":
        yield from predicts.faults(cell.get("html", ""))
    elif cell.get("needs"):
        yield _why_saved(cell, original)
    elif page.kind == "lab" and original.source.strip() and not original.execution_count:
        yield "It has not been run, so it shows nothing. Run the notebook in Jupyter, and save it."
    elif cell["type"] != "code" or cell["error"]:
        return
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
