"""From pages to the site's files. Node does what needs npm's parts, and Python the rest."""

import gzip
import hashlib
import importlib.metadata
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import jinja2
from IPython.core.inputtransformer2 import TransformerManager

import kddlib
from kddlib.live.bundle import script
from kddtools.site import layout, parts, prose, saved
from kddtools.site.pages import Page

HERE = Path(__file__).parent
KDDLIB = Path(kddlib.__file__).parent
NOT_IN_PAGES = ["__pycache__", "jupyter", "site", "lessons", "*.js", "*.css"]
FOR_THE_BUILD = ("saved", "lost")
WASM = "pyodide.asm.wasm"
TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def build(pages: list[Page], data: list[Path]) -> dict[str, bytes]:
    """Every file of the site, by its address. The cells can open the files in `data`."""
    node, cache = parts.program("node"), parts.fetch()
    # Inside the cache, so that Node finds node_modules/ above it.
    with TemporaryDirectory(dir=cache) as scratch:
        work = Path(scratch)
        _prepare(work, pages, data)
        parts.run("The notebooks could not be built", [node, "node/build.js"], work)
        made = json.loads((work / "made.json").read_bytes())
        files = dict(_python_files(work, cache))
    # A browser may keep a file for as long as it likes: new content gets a new name.
    python = {
        name: {"url": f"{_digest(content)}-{name}", "size": len(content)}
        for name, content in files.items()
    }
    files = {f"python/{python[name]['url']}": content for name, content in files.items()}
    contents = {}
    for page, result in zip(pages, made["pages"], strict=True):
        page.cells = result["cells"]
        contents[page.address] = prose.finish(page, pages)
    for page, result in zip(pages, made["pages"], strict=True):
        form = "deck" if page.kind == "deck" else "page"
        html = TEMPLATES.get_template("front.html" if page.kind == "front" else f"{form}.html")
        files[page.address] = html.render(
            page=page,
            site=pages,
            contents=contents[page.address],
            style=result["style"] + made[f"{form}.css"],
            glyphs=result["glyphs"],
            script=made[f"{form}.js"],
            sections=layout.sections(page),
            setup=_setup(page, python),
        ).encode()
    files["licences.txt"] = _licences(cache).encode()
    listed = [
        {"url": quote(name), "revision": None if name.startswith("python/") else _digest(content)}
        for name, content in files.items()
        # Without a network, its packed copy will do.
        if not name.endswith(WASM)
    ]
    files["offline.js"] = f"self.FILES = {json.dumps(listed)};\n{made['offline.js']}".encode()
    return files


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:10]


def _prepare(work: Path, pages: list[Page], data: list[Path]) -> None:
    for folder in ("node", "web"):
        shutil.copytree(HERE / folder, work / folder)
    (work / "web/view.js").write_text(script(), encoding="utf-8")
    packages, left_out = work / "packages", shutil.ignore_patterns(*NOT_IN_PAGES)
    shutil.copytree(KDDLIB, packages / "kddlib", ignore=left_out)
    shutil.copytree(HERE / "runtime", packages / "kddtools/site/runtime", ignore=left_out)
    for package in (KDDLIB / "jupyter", HERE.parent, HERE):
        place = packages / package.relative_to(KDDLIB.parent)
        place.mkdir(exist_ok=True)
        shutil.copy(package / "__init__.py", place)
    (work / "data").mkdir()
    for path in data:
        # Where a notebook in the same folder, or in one above it, looks for the file.
        names = [Path(os.path.relpath(path, page.path.parent)) for page in pages]
        for name in {Path(path.name), *(name for name in names if ".." not in name.parts)}:
            (work / "data" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, work / "data" / name)
    for page in pages:
        originals = {cell.id: cell for cell in page.notebook.cells}
        for cell in page.cells:
            if cell["type"] == "code":
                cell["python"] = TransformerManager().transform_cell(cell["source"])
                cell["saved"] = list(saved.shown(originals[cell["id"]]))
    job = [{"name": str(page.path), "cells": page.cells} for page in pages]
    (work / "job.json").write_text(json.dumps(job), encoding="utf-8")


def _python_files(work: Path, cache: Path) -> Iterator[tuple[str, bytes]]:
    """What is needed to start is gzipped here, since not every host would do it."""
    pyodide = cache / "node_modules/pyodide"
    for path in [*sorted(work.glob("python/*")), *sorted(pyodide.glob("pyodide.asm.*"))]:
        if path.name.startswith(("later-", "worker", "packages")):
            yield path.name, path.read_bytes()
        else:
            # Some hosts unpack a file that ends in .gz.
            yield f"{path.name}.bin", gzip.compress(path.read_bytes(), 9, mtime=0)
    # A page asks for the sample to learn whether its host compresses the whole.
    wasm = (pyodide / WASM).read_bytes()
    yield from [(WASM, wasm), ("sample.wasm", wasm[:4096])]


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
        "notebook": notebook if page.kind in ("lesson", "homework") else None,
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
