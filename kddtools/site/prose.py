"""Make a page's HTML stand alone: titles, anchors, links and embedded pictures."""

import base64
import mimetypes
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from kddtools.site.pages import Page


def finish(page: Page, site: list[Page]) -> list[tuple[str, str, str]]:
    """Rewrite each cell's HTML, and give the contents: each heading's anchor, title and tag."""
    contents, anchors = [], set()
    originals = {cell.id: cell for cell in page.notebook.cells}
    for cell in page.cells:
        original = originals[cell["id"]]
        lost = cell["lost"]
        soup = BeautifulSoup(cell.get("html", ""), "html.parser")
        if soup.script:
            lost.append("Its script is left out.")
        for tag in soup.select("script, link, meta, base"):
            tag.decompose()
        # A screen reader needs words in each of a table's headings, and in each link.
        for corner in soup.select("th:empty"):
            corner.name = "td"
        for formula in soup.select(":is(th, a) mjx-container"):
            formula.attrs.update({"role": "math", "aria-label": _words(formula)})
        for picture in soup.select("img[src], iframe[src], video[src], audio[src]"):
            if not _embed(picture, page, original.get("attachments", {})):
                lost.append(f"{picture['href']} is not beside the notebook, so it is not shown.")
        _mark_cues(soup, cell.get("cues", []))
        for link in soup.select("a[href]"):
            _relink(link, page, site, lost)
        for heading in soup.select("h1, h2, h3, h4"):
            # Jupyter's anchors, so that a notebook's own links hold.
            anchor = _words(heading).replace(" ", "-")
            while anchor in anchors:
                anchor += "-"
            anchors.add(anchor)
            heading["id"] = anchor
            if heading.name in ("h2", "h3"):
                contents.append((anchor, _words(heading), heading.name))
            if heading.name == "h1" and not page.title:
                lead = heading.find_next_sibling("p")
                page.title, page.summary = _words(heading), _words(lead) if lead else ""
        cell["html"] = str(soup)
    return contents


def _mark_cues(soup: BeautifulSoup, cues: list[dict[str, str]]) -> None:
    """Name each cue's figure, as node/cues.js found it. On a slide, a cue is plain text."""
    links = soup.select('a:is([href^="#set:"], [href^="#play:"], [href^="#edit:"])')
    for link, cue in zip(links, cues, strict=False):
        link.attrs.update({"class": "kdd-cue", **{f"data-{name}": cue[name] for name in cue}})
    for link in links[len(cues) :]:
        link.unwrap()


def _words(tag: Tag) -> str:
    """The text, with each formula as its MathML has it."""
    return " ".join(tag.get_text().split())


def _relink(link: Tag, page: Page, site: list[Page], lost: list[str]) -> None:
    """A link to a notebook leads to its page. One to a file that the site lacks becomes text."""
    target = urlsplit(str(link["href"]))
    if target.scheme or target.netloc or not target.path:
        return
    path = (page.path.parent / unquote(target.path)).resolve()
    name = f"{'homework/' if path.parent.name == 'homework' else ''}{path.stem}.html"
    addresses = [other.address for other in site if other.path.resolve() == path and not other.twin]
    addresses += [other.address for other in site if other.address == name]
    if path.suffix == ".ipynb" and addresses:
        anchor = f"#{target.fragment}" if target.fragment else ""
        link["href"] = page.root + quote(addresses[0]) + anchor
    else:
        lost.append(f"The site has no page for {target.path}, so that link is plain text.")
        link.unwrap()


def _embed(picture: Tag, page: Page, attachments: Any) -> bool:
    """Put a picture into the page. What would have to be fetched from elsewhere becomes a link."""
    source = str(picture["src"])
    name = unquote(source.removeprefix("attachment:"))
    path, kind = page.path.parent / name, mimetypes.guess_type(name)[0] or ""
    if source.startswith("data:"):
        return True
    if name in attachments:
        kind, packed = next(iter(attachments[name].items()))
        picture["src"] = f"data:{kind};base64,{packed}"
    elif kind.startswith("image/") and path.is_file():
        picture["src"] = f"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"
    else:
        picture.string = str(picture.get("alt") or source)
        picture.name, picture.attrs = "a", {"href": source}
        picture.can_be_empty_element = False
    return picture.name != "a"
