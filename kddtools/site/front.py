"""The front page: its opening, and the order that its links give to the course's pages."""

from itertools import takewhile
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup

from kddtools.site.pages import Page

#: The order of the pages that the front page does not link to.
KINDS = ["front", "lesson", "lab", "revision", "deck", "homework"]


def opening(page: Page) -> dict[str, Any]:
    """The Start button follows the title and its paragraph. Code that comes next stands beside."""
    first, *others = page.cells or [{"type": "text", "html": ""}]
    if first["type"] != "text":
        return {"lead": "", "rest": "", "beside": [], "below": page.cells}
    soup = BeautifulSoup(first["html"], "html.parser")
    lead = [tag.extract() for tag in soup.select("h1:first-child, h1:first-child + p")]
    beside = list(takewhile(lambda cell: cell["type"] == "code", others))
    if not any(cell["has_figure"] for cell in beside):
        beside = []
    return {
        "lead": "".join(map(str, lead)),
        "rest": str(soup).strip(),
        "beside": beside,
        "below": others[len(beside) :],
    }


def linked(site: list[Page]) -> list[str]:
    """The addresses of the pages that the front page's own text links to, in its order."""
    html = "".join(cell.get("html", "") for cell in site[0].cells)
    links = BeautifulSoup(html, "html.parser").select('a[href^="./"]')
    addresses = [unquote(urlsplit(str(link["href"])).path).removeprefix("./") for link in links]
    return [address for address in dict.fromkeys(addresses) if address != site[0].address]


def in_order(site: list[Page]) -> list[Page]:
    by_address = {page.address: page for page in sorted(site, key=lambda p: KINDS.index(p.kind))}
    order = dict.fromkeys([site[0].address, *linked(site), *by_address])
    return [by_address[address] for address in order if address in by_address]


def listed(site: list[Page]) -> list[Page]:
    """One page for each notebook. Of a deck and its page, that is the one with the plain name."""
    return [page for page in site[1:] if not page.twin or len(page.address) < len(page.twin)]


def following(page: Page, site: list[Page]) -> Page | None:
    pages = listed(site)
    places = [at for at, other in enumerate(pages[:-1]) if other.path == page.path]
    return pages[places[0] + 1] if places else None
