"""Where the build's work with Node is done: a scratch folder, and one process running in it."""

import gzip
import hashlib
import io
import json
import os
import shutil
import subprocess
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import kddlib
from kddlib.live.bundle import script
from kddtools.site import SiteError, parts

HERE = Path(__file__).parent
KDDLIB = Path(kddlib.__file__).parent
NOT_IN_PAGES = ["__pycache__", "jupyter", "site", "lessons", "*.js", "*.css"]
WASM = "pyodide.asm.wasm"
#: What node/build.js prints at the end of each task.
FINISHED = "\0finished\n"
SECONDS_KEPT = 7 * 24 * 3600
Files = dict[str, bytes]


class Workshop:
    """The cells can open the files in `data`, by the ways that lead there from `notebooks`."""

    def __init__(self, notebooks: list[Path], data: list[Path]) -> None:
        self._node, self.cache = parts.program("node"), parts.fetch()
        # Inside the cache, so that Node finds node_modules/ above it.
        self._scratch = TemporaryDirectory(dir=self.cache)
        self._folder = Path(self._scratch.name)
        _copy_sources(self._folder)
        self._data = _copy_data(self._folder / "data", notebooks, data)
        self._start()

    def do(self, task: str, job: Any = None) -> Any:
        """The result of one of the tasks in node/build.js."""
        (self._folder / "job.json").write_text(json.dumps(job), encoding="utf-8")
        assert self._process.stdin and self._process.stdout
        # If Node has ended already, its output says why.
        with suppress(OSError):
            self._process.stdin.write(f"{task}\n")
        printed = ""
        for line in self._process.stdout:
            if line == FINISHED:
                return json.loads((self._folder / "made.json").read_bytes())
            printed += line
        self._stop()
        self._start()
        raise SiteError(f"The notebooks could not be built:\n{printed.strip()[-2000:]}")

    def python_files(self) -> Files:
        """All that a page's Python downloads. The modules imported so far come at its start."""
        modules = self.do("imported")
        sources = [*(self._folder / "packages").rglob("*"), self._folder / "node/python.js"]
        contents = [path.read_bytes() for path in sorted(sources) if path.is_file()]
        packed = self._remembered([modules, *contents], lambda: self._pack(modules))
        pyodide = sorted(self.cache.glob("node_modules/pyodide/pyodide.asm.*"))
        engine = self._remembered([WASM], lambda: _gzipped(pyodide))
        # A page asks for the sample to learn whether its host compresses the whole.
        wasm = (self.cache / "node_modules/pyodide" / WASM).read_bytes()
        data = gzip.compress(self._data, 9, mtime=0)
        return packed | engine | {"data.zip.bin": data, WASM: wasm, "sample.wasm": wasm[:4096]}

    def close(self) -> None:
        self._stop()
        self._scratch.cleanup()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [self._node, "node/build.js"],
            cwd=self._folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=1,
            encoding="utf-8",
            errors="replace",
        )

    def _stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()

    def _pack(self, modules: list[str]) -> Files:
        self.do("pack", modules)
        paths = sorted(self._folder.glob("python/*"))
        compressed = [path for path in paths if path.name.startswith(("later-", "packages"))]
        others = _gzipped([path for path in paths if path not in compressed])
        return {path.name: path.read_bytes() for path in compressed} | others

    def _remembered(self, causes: list[Any], make: Callable[[], Files]) -> Files:
        """Compressing Python takes half of a small build's time, and seldom gives anything new."""
        path = self.cache / f"{hashlib.sha256(repr(causes).encode()).hexdigest()[:16]}.packed"
        with suppress(FileNotFoundError), zipfile.ZipFile(path) as archive:
            path.touch()
            return {name: archive.read(name) for name in archive.namelist()}
        for earlier in self.cache.glob("*.packed"):
            if earlier.stat().st_mtime < time.time() - SECONDS_KEPT:
                earlier.unlink(missing_ok=True)
        files = make()
        # Another build must never find half a file.
        (self._folder / path.name).write_bytes(_zipped(files))
        (self._folder / path.name).replace(path)
        return files


def _gzipped(paths: list[Path]) -> Files:
    """Not every host would compress these, and some would unpack a file that ends in .gz."""
    return {f"{path.name}.bin": gzip.compress(path.read_bytes(), 9, mtime=0) for path in paths}


def _zipped(files: Files) -> bytes:
    """It holds no dates, so that the same files give the same archive."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def _copy_sources(work: Path) -> None:
    for folder in ("node", "web"):
        shutil.copytree(HERE / folder, work / folder)
    (work / "web/view.js").write_text(script(), encoding="utf-8")
    shutil.copy(KDDLIB / "homework/view/attempts.js", work / "web")
    packages, left_out = work / "packages", shutil.ignore_patterns(*NOT_IN_PAGES)
    shutil.copytree(KDDLIB, packages / "kddlib", ignore=left_out)
    shutil.copytree(HERE / "runtime", packages / "kddtools/site/runtime", ignore=left_out)
    for package in (KDDLIB / "jupyter", HERE.parent, HERE):
        place = packages / package.relative_to(KDDLIB.parent)
        place.mkdir(exist_ok=True)
        shutil.copy(package / "__init__.py", place)


def _copy_data(folder: Path, notebooks: list[Path], data: list[Path]) -> bytes:
    """Also gives the files as an archive."""
    folder.mkdir()
    files = {}
    for path in data:
        # Where a notebook in the same folder, or in one above it, looks for the file.
        names = [Path(os.path.relpath(path, notebook.parent)) for notebook in notebooks]
        for name in {Path(path.name), *(name for name in names if ".." not in name.parts)}:
            files[name.as_posix()] = path.read_bytes()
    archive = _zipped(files)
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return archive
