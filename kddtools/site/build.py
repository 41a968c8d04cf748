"""From pages to the site's files. Node does what needs npm's parts, and Python the rest."""

import hashlib
import importlib.metadata
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from IPython.core.inputtransformer2 import TransformerManager

from kddtools.site import answers, cards, front, layout, parts, problems, prose, saved, tasks
from kddtools.site.pages import Page
from kddtools.site.workshop import HERE, KDDLIB, WASM, Files, Workshop

FOR_THE_BUILD = ("saved", "lost", "refused", "tags")
#: The kinds of page that have a template, a script and a style sheet of their own.
FORMS = ("deck", "front", "revision", "lab")
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


class Builder:
    """Builds a site. Asked again, it runs only the notebooks that have been saved since."""

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._scripts: dict[str, str] = workshop.do("scripts")
        self._built: dict[str, Page] = {}
        self._shared: Files = {}
        self._python: dict[str, Any] = {}

    def run(self, planned: list[Page]) -> tuple[list[Page], list[Page]]:
        """All the pages, and those of them that are new. Raises SiteError if a cell fails."""
        # Any page may link to one that has come or gone.
        earlier = self._built if self._built.keys() == {page.address for page in planned} else {}
        new = [page for page in planned if not page.is_saved_as(earlier.get(page.address))]
        results = self._workshop.do("pages", [_job(page) for page in new])
        for page, result in zip(new, results, strict=True):
            page.cells, page.style, page.glyphs = result["cells"], result["style"], result["glyphs"]
            page.contents = prose.finish(page, planned)
            page.sections = layout.sections(page)
            page.tasks = list(tasks.of_page(page))
        problems.stop_at_failures(new)
        answers.compare_with_masters(new, self._workshop)
        self._built = earlier | {page.address: page for page in new}
        return front.in_order([self._built[page.address] for page in planned]), new

    def files(self, site: list[Page]) -> Files:
        """Every file of the site, by its address. No file comes before one that it needs."""
        if not self._shared:
            self._make_shared_files()
        labs = {page.path.name: page.path.read_bytes() for page in site if page.kind == "lab"}
        files = self._shared | labs | {page.address: self._html(page, site) for page in site}
        listed = [
            {"url": quote(name), "revision": None if name.startswith("python/") else _digest(body)}
            for name, body in files.items()
            # Without a network, its packed copy will do.
            if not name.endswith(WASM)
        ]
        worker = f"self.FILES = {json.dumps(listed)};\n{self._scripts['offline.js']}"
        return files | {"offline.js": worker.encode()}

    def _make_shared_files(self) -> None:
        files = self._workshop.python_files() | {"worker.js": self._scripts["worker.js"].encode()}
        for name, content in sorted(files.items()):
            # A browser may keep a file for as long as it likes: new content gets a new name.
            url = f"{_digest(content)}-{name}"
            self._python[name] = {"url": url, "size": len(content)}
            self._shared[f"python/{url}"] = content
        self._shared["licences.txt"] = _licences(self._workshop.cache).encode()

    def _html(self, page: Page, site: list[Page]) -> bytes:
        form = page.kind if page.kind in FORMS else "page"
        setup, for_front = _setup(page, self._python), {}
        if page.kind in ("front", "revision"):
            setup["course"] = tasks.of_course(site)
        if page.kind == "front":
            for_front = {"opening": front.opening(page), "cards": cards.groups(site)}
        html = TEMPLATES.get_template(f"{form}.html")
        return html.render(
            **for_front,
            page=page,
            site=site,
            following=front.following(page, site),
            contents=page.contents,
            style=page.style + self._scripts["prose.css"] + self._scripts[f"{form}.css"],
            glyphs=page.glyphs,
            script=self._scripts[f"{form}.js"],
            sections=page.sections,
            setup=setup,
        ).encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def _job(page: Page) -> dict[str, Any]:
    """What Node needs to run a page and to set its text."""
    originals = {cell.id: cell for cell in page.notebook.cells}
    for cell in page.cells:
        if cell["type"] == "code":
            cell["python"] = TransformerManager().transform_cell(cell["source"])
        if originals[cell["id"]].cell_type == "code":
            cell["saved"] = list(saved.shown(originals[cell["id"]]))
    return {"name": str(page.path), "kind": page.kind, "cells": page.cells}


def _setup(page: Page, python: dict[str, Any]) -> dict[str, Any]:
    """What the page's script starts from. The notebook is for the visitor's download."""
    cells = [
        {key: value for key, value in cell.items() if key not in FOR_THE_BUILD}
        for cell in page.cells
        if cell["type"] != "text"
    ]
    blank: dict[str, Any] = {"outputs": [], "execution_count": None}
    notebook = page.notebook | {
        "metadata": {k: v for k, v in page.notebook.metadata.items() if k != "widgets"},
        "cells": [c | blank if c.cell_type == "code" else c for c in page.notebook.cells],
    }
    return {
        "address": page.address,
        "root": page.root,
        "kind": page.kind,
        "python": python,
        "cells": cells,
        "file": page.path.name,
        "notebook": notebook if page.kind in ("lesson", "homework", "revision") else None,
    }


def _licences(cache: Path) -> str:
    sets = KDDLIB / "data/sets"
    credits = sorted(path for path in sets.iterdir() if path.is_file() and path.suffix != ".csv")
    notices = [("kddlib", _own_licence())]
    notices += [(f"Bundled data: {path.name}", path.read_text("utf-8")) for path in credits]
    notices += parts.notices(cache)
    return "\ufeff" + "".join(f"======== {title} ========\n\n{text}\n\n" for title, text in notices)


def _own_licence() -> str:
    """Beside the package in a clone; in its metadata when installed from a wheel."""
    in_clone = HERE.parents[1] / "LICENSE"
    if in_clone.with_name("pyproject.toml").exists() and in_clone.exists():
        return in_clone.read_text(encoding="utf-8")
    return importlib.metadata.distribution("kddlib").read_text("licenses/LICENSE") or ""
