"""What the front page says of each page: a picture, a paragraph and a time, from its notebook."""

import re
from dataclasses import dataclass

from bs4 import BeautifulSoup

from kddtools.site import front
from kddtools.site.pages import Page

GROUPS = {
    "The lessons": ["lesson"],
    "After the lessons": ["lab", "revision", "deck"],
    "Homework": ["homework"],
}
LABELS = {"lab": "Lab", "revision": "Revision", "deck": "Lecture slides", "homework": "Homework"}
TIME = re.compile(r"\btakes? (about (?:\d+ minutes|an hour|\w+ hours))")
#: A lesson says near its top how long it takes.
OPENING_TEXTS = 4


@dataclass
class Card:
    page: Page
    label: str
    #: HTML, or "" if the notebook has no picture.
    picture: str
    time: str


def groups(site: list[Page]) -> dict[str, list[Card]]:
    """Pages of one kind stand together, unless the front page's links give them an order."""
    cards = [_card(page) for page in front.listed(site)]
    if front.linked(site):
        return {"In this course": cards}
    found = {name: [c for c in cards if c.page.kind in kinds] for name, kinds in GROUPS.items()}
    return {name: group for name, group in found.items() if group}


def _card(page: Page) -> Card:
    texts = [cell["source"] for cell in page.cells if cell["type"] == "text"][:OPENING_TEXTS]
    time = TIME.search(" ".join(" ".join(texts).replace("*", "").split()))
    picture = _picture(page) if page.kind == "lesson" else ""
    return Card(page, LABELS.get(page.kind, ""), picture, time[1].capitalize() if time else "")


def _picture(page: Page) -> str:
    """That of a cell tagged `thumbnail`, or else the first."""
    for cell in sorted(page.cells, key=lambda cell: "thumbnail" not in cell["tags"]):
        for output in cell.get("outputs", []):
            if output.get("kind") == "explorer":
                still = output["opening"].get("narrow") or output["opening"]["wide"]
                layers = "".join(svg for _, svg in sorted(still["layers"].items()))
                return '<svg viewBox="0 0 {} {}">{}</svg>'.format(*still["size"], layers)
        if "<img" in cell.get("html", ""):
            return str(BeautifulSoup(cell["html"], "html.parser").img or "")
    return ""
