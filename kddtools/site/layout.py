"""Arrange a page: each explorer with the text about it, and each Predict as a question."""

import re
from dataclasses import dataclass, field
from typing import Any

from bs4 import BeautifulSoup

from kddtools.site.pages import Page

Cell = dict[str, Any]
IMPORTS = re.compile(r"((import|from) .*\n+)+")
RESTART = re.compile(r"Restart the kernel and run all cells\.[^<]*")
HAND_IN = (
    "Press <strong>Download</strong>. It checks the whole sheet from the top, and says which "
    "questions are right. Hand in the file that it saves."
)
#: A title, the imports and a few words stand beside the first picture, whatever their headings.
OPENING_CELLS = 4


@dataclass
class Section:
    before: list[Cell] = field(default_factory=list)
    #: An explorer's cell, and the Predicts that follow it.
    pinned: list[Cell] = field(default_factory=list)
    after: list[Cell] = field(default_factory=list)


def sections(page: Page) -> list[Section]:
    """Also rewrites the text cells' HTML, and gives `fold` to each cell whose code is folded."""
    found, imports = [Section()], []
    for position, cell in enumerate(page.cells if page.kind != "deck" else []):
        if cell["type"] == "text":
            cell["html"] = RESTART.sub(HAND_IN, _with_questions(cell["html"]))
        cell["fold"] = _fold(cell, page)
        html, last = cell.get("html", "").lstrip(), found[-1]
        if cell["fold"] == "Imports" and not any(section.pinned for section in found):
            # They still run first. A reader has no need to meet them before the lesson.
            cell["fold"] = "Imports, which run before the other cells"
            imports.append(cell)
        elif re.match("<h[123]", html) and (last.pinned or position >= OPENING_CELLS):
            found.append(Section([cell]))
        elif page.kind == "lesson" and _has_explorer(cell):
            if last.pinned:
                found.append(_split_off(last))
            found[-1].pinned.append(cell)
        elif not last.pinned:
            last.before.append(cell)
        elif not last.after and html.startswith('<div class="predict"'):
            last.pinned.append(cell)
        else:
            last.after.append(cell)
    return [*found, Section(imports)] if imports else found


def _has_explorer(cell: Cell) -> bool:
    return any(output.get("kind") == "explorer" for output in cell.get("outputs", []))


def _split_off(last: Section) -> Section:
    """Of the cells between two figures, only an opening fold is about the first."""
    count = int(bool(last.after) and last.after[0].get("html", "").startswith("<details"))
    last.after, rest = last.after[:count], last.after[count:]
    return Section(rest)


def _fold(cell: Cell, page: Page) -> str:
    source = cell["source"]
    [original] = [other for other in page.notebook.cells if other.id == cell["id"]]
    if original.metadata.get("jupyter", {}).get("source_hidden"):
        return "Code"
    if page.kind != "lesson" or cell["type"] != "code":
        return ""
    if IMPORTS.fullmatch(f"{source}\n"):
        return "Imports"
    return "Code" if "kdd." in source and cell.get("has_figure") and "def " not in source else ""


def _with_questions(html: str) -> str:
    """Put each Predict and the folds that answer it in one element, and mark the right one.

    Also mark each Try it, whose cues are the experiment of the Predict above it.
    """
    soup = BeautifulSoup(html, "html.parser")
    for question in soup.select("blockquote"):
        if question.get_text().lstrip().startswith("Try it"):
            question["class"] = "try-it"
        if not question.get_text().lstrip().startswith("Predict"):
            continue
        predict = question.wrap(soup.new_tag("div", attrs={"class": "predict"}))
        while (option := predict.find_next_sibling()) and option.name == "details":
            verdict = option.select_one("summary + p > strong")
            if not verdict or verdict.text not in ("Right.", "Not so."):
                break
            option["class"] = "right" if verdict.text == "Right." else "wrong"
            predict.append(option)
    return str(soup)
