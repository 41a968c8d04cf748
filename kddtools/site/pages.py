"""Read notebooks, and decide which pages they become."""

import hashlib
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import nbformat

from kddlib.__main__ import bundled, lessons_folder
from kddtools.site import SiteError

SECRET = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
HEADING = re.compile(r"#+ .*\s*")
UNSHOWN = ("skip", "notes")
#: The tags that a notebook's first cell can have.
KIND_OF_TAG = {"run-in-jupyter": "lab", "revision": "revision"}
FRONT = Path(__file__).parent / "templates/front.ipynb"


@dataclass
class Page:
    #: Where it is in the site, such as homework/02_perceptron.html.
    address: str
    #: "front", "lesson", "homework", "deck", "revision", or "lab", which shows saved outputs.
    kind: str
    path: Path
    notebook: Any
    #: What the templates and the page's script know of each cell. The build adds to it.
    cells: list[dict[str, Any]] = field(init=False)
    #: The address of the same notebook's other form: its deck, or its deck's page.
    twin: str = ""
    title: str = ""
    summary: str = ""
    #: When its notebook was saved.
    saved_at: int = 0
    #: The build fills these in: its formulas' CSS and letters, its headings, its layout,
    #: and its Predicts and drills.
    style: str = ""
    glyphs: str = ""
    contents: list[Any] = field(default_factory=list)
    sections: list[Any] = field(default_factory=list)
    tasks: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        cells = [_describe(cell) for cell in self.notebook.cells if _is_for_pages(cell)]
        unspoken = [cell for cell in cells if (cell["type"], cell["role"]) != ("text", "notes")]
        self.cells = cells if self.kind == "deck" else unspoken
        if self.kind == "lab":
            self.cells = [_as_text(cell) if cell["type"] == "code" else cell for cell in self.cells]
        if not self.twin:
            return
        # A cell that has a width is recorded: see runtime/record.py.
        for slide in self.slides():
            for cell in slide:
                cell["width"] = _picture_width(slide) if self.kind == "deck" else 0

    @property
    def name(self) -> str:
        return self.title or self.path.stem

    @property
    def is_bundled(self) -> bool:
        return self.path in bundled()

    @property
    def root(self) -> str:
        """The way from this page to the site's top folder."""
        return "../" * self.address.count("/") or "./"

    def is_saved_as(self, other: "Page | None") -> bool:
        return other is not None and (other.path, other.saved_at) == (self.path, self.saved_at)

    def slides(self) -> list[list[dict[str, Any]]]:
        slides: list[list[dict[str, Any]]] = [[]]
        for cell in self.cells:
            shown = any(other["role"] not in UNSHOWN for other in slides[-1])
            if cell["role"] in ("slide", "subslide") and shown:
                slides.append([])
            slides[-1].append(cell)
        return slides


def plan(notebooks: list[Path], with_lessons: bool) -> list[Page]:
    """The front page, then each notebook's pages. A given notebook replaces a bundled namesake."""
    given: dict[str, Page] = {}
    for page in (page for path in notebooks for page in _pages(path)):
        if page.address in given:
            raise SiteError(f"Two pages would be called {page.address}. Rename {page.path}.")
        given[page.address] = page
    ours = [FRONT, *bundled()] if with_lessons else [FRONT]
    return list(({page.address: page for path in ours for page in _pages(path)} | given).values())


def _pages(path: Path) -> Iterator[Page]:
    saved_at, notebook, name = path.stat().st_mtime_ns, _read(path), path.stem
    new_page = partial(Page, path=path, notebook=notebook, saved_at=saved_at)
    if any(map(_holds_solution, notebook.cells)):
        raise SiteError(
            f"{path} holds solutions or answers, so nothing was built. Publish the student copy "
            "that `python -m kddlib.homework release` writes."
        )
    tags = notebook.cells[0].metadata.get("tags", []) if notebook.cells else []
    if path == FRONT or name.lower() == "index":
        yield new_page("index.html", "front")
    elif any(cell.metadata.get("nbgrader", {}).get("solution") for cell in notebook.cells):
        yield new_page(f"homework/{name}.html", "homework")
    elif kinds := [KIND_OF_TAG[tag] for tag in tags if tag in KIND_OF_TAG]:
        yield new_page(f"{name}.html", kinds[0])
    elif not any(_role(cell) in ("slide", "subslide") for cell in notebook.cells):
        yield new_page(f"{name}.html", "lesson")
    else:
        is_lesson = (lessons_folder() / path.name).exists()
        page, deck = (name, f"{name}-slides") if is_lesson else (f"{name}-page", name)
        yield new_page(f"{page}.html", "lesson", twin=f"{deck}.html")
        yield new_page(f"{deck}.html", "deck", twin=f"{page}.html")


def _read(path: Path) -> Any:
    try:
        text = path.read_text(encoding="utf-8-sig")
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.reads(text, as_version=4)
        cells = [(cell, cell.source) for cell in notebook.cells]
    except (ValueError, AttributeError, nbformat.ValidationError):
        raise SiteError(f"{path} does not open as a Jupyter notebook.") from None
    # Edits and links name their cell. nbformat would make up new IDs for every build.
    for position, (cell, words) in enumerate(cells):
        if f'"{cell.get("id")}"' not in text:
            twins = sum(words == earlier for _, earlier in cells[:position])
            cell.id = hashlib.sha256(f"{twins} {words}".encode()).hexdigest()[:8]
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    return notebook


def _is_for_pages(cell: Any) -> bool:
    return cell.cell_type != "raw" and "jupyter-only" not in cell.metadata.get("tags", [])


def _role(cell: Any) -> str:
    return str(cell.metadata.get("slideshow", {}).get("slide_type", "-"))


def _describe(cell: Any) -> dict[str, Any]:
    marks = cell.metadata.get("nbgrader", {})
    is_code = cell.cell_type == "code"
    described = {
        "id": cell.id,
        "type": "code" if is_code else "answer" if marks.get("solution") else "text",
        "source": cell.source,
        "role": _role(cell),
        "tags": cell.metadata.get("tags", []),
        "locked": _is_locked(marks),
    }
    before, stub, after = cell.source.partition("YOUR ANSWER HERE")
    if described["type"] == "answer" and stub:
        # The box starts empty, and a download puts its text where the stub was.
        described |= {"source": "", "around": [before, after]}
    return described


def _as_text(cell: dict[str, Any]) -> dict[str, Any]:
    """Code to be read, and not run."""
    return cell | {"type": "text", "source": f"~~~python\n{cell['source']}\n~~~"}


def _picture_width(slide: list[dict[str, Any]]) -> int:
    """Before the deck enlarges it. It fills the slide under a heading alone, or if tagged wide."""
    if any("wide" in cell["tags"] for cell in slide):
        return 850
    shown = [cell for cell in slide if cell["role"] not in UNSHOWN]
    beside = [cell for cell in shown if (cell["type"], cell["role"]) != ("code", "fragment")]
    beside = [cell for cell in beside if not HEADING.fullmatch(cell["source"])]
    return 520 if len(beside) > 1 else 850


def _is_locked(marks: Any) -> bool:
    return not marks.get("solution") and bool(marks.get("grade") or marks.get("locked"))


def _holds_solution(cell: Any) -> bool:
    """A master has markers, and an answer that was filled in no longer fits nbgrader's checksum."""
    marks = cell.metadata.get("nbgrader", {})
    if SECRET.search(cell.source):
        return True
    if not marks.get("solution"):
        return False
    graded = bool(marks.get("grade"))
    parts = [cell.source, cell.cell_type, graded, True, False, marks.get("grade_id")]
    if graded:
        parts.append(float(marks.get("points", 0)))
    checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
    return bool(marks.get("checksum") != checksum.hexdigest())
