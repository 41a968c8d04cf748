"""An instructor's questions must ask and expect the same on a page as in grading.

A student copy holds the master's cells of questions, sealed. They are run for a few IDs, both in
the page's Python and in this one, which is the kind that grades.
"""

import json
from contextlib import chdir
from typing import Any

from kddtools.course.notebook import Cell, setting
from kddtools.course.own_questions import IDS, sealed_cells, sheet_name
from kddtools.site import SiteError
from kddtools.site.pages import Page
from kddtools.site.runtime.outline import Outline, differences, outline
from kddtools.site.workshop import Workshop

STUDENTS = IDS[:20]
ON_THE_PAGE = """import json
from kddtools.site.runtime.outline import outline
print(json.dumps(outline(*{arguments!r})))"""


def compare_with_masters(pages: list[Page], workshop: Workshop) -> None:
    """Raise SiteError if a page would check answers against other values than grading does."""
    for page in pages:
        # A cell that needs a package which pages lack has been reported, and asks nothing there.
        running = [c for c in page.cells if c["type"] == "code" and not c.get("needs")]
        cells = [Cell("code", cell["source"]) for cell in running]
        if page.kind != "homework" or not sealed_cells(cells):
            continue
        name = sheet_name(cells, page.path.stem)
        arguments = name, setting(cells, "TERM"), sealed_cells(cells), STUDENTS
        here, there = _here(page, arguments), _on_the_page(page, arguments, workshop)
        for student, question in differences(here, there):
            raise SiteError(
                f"{page.path}: the question {question} is not the same on the page as in grading, "
                f"so nothing was written. For the ID {student}:\n"
                f"    On the page: {_described(there[student].get(question))}\n"
                f"    In grading: {_described(here[student][question])}\n"
                "Take all numbers from `draw`, sort a set before you use it, and use floats for "
                "very large numbers. Then release the sheet again."
            )


def _here(page: Page, arguments: Any) -> Outline:
    try:
        with chdir(page.path.parent):
            return outline(*arguments)
    except Exception as error:
        raise SiteError(f"{page.path}: its questions fail. {error!r}") from None


def _on_the_page(page: Page, arguments: Any, workshop: Workshop) -> Any:
    cell = {"id": "outline", "type": "code", "source": ON_THE_PAGE.format(arguments=arguments)}
    job = {"name": str(page.path), "kind": page.kind, "cells": [cell | {"saved": []}]}
    [result] = workshop.do("pages", [job])
    [ran] = result["cells"]
    if ran["error"] or ran.get("needs"):
        cause = ran["error"]["text"] if ran["error"] else f"They need {', '.join(ran['needs'])}."
        raise SiteError(f"{page.path}: its questions fail on the page for some IDs. {cause}")
    return json.loads(ran["text"].splitlines()[-1])


def _described(question: Any) -> str:
    return f"{question[0]!r:.300} has the answer {question[1]!s:.200}" if question else "not asked"
