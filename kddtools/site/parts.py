"""The site's third-party parts: fetched once at exact versions, and kept for later builds."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from kddtools.site import SiteError

HERE = Path(__file__).parent
#: Pyodide, in node/package.json, decides the platform and the version of Python.
PLATFORM = ["--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14"]
WHEELS = ["numpy==2.6.0", "python-calamine==0.12.0", "chardet==7.8.0"]
#: esbuild is in no page. Pyodide has its notice in notices/, and the font has MathJax's licence.
NO_LICENCE_NEEDED = ("esbuild", "pyodide", "@mathjax/mathjax-tex-font")


def fetch() -> Path:
    """The folder that holds node_modules/ and wheels/. Only the first call needs a network."""
    manifest = (HERE / "node/package.json").read_text(encoding="utf-8")
    name = hashlib.sha256(json.dumps([manifest, PLATFORM, WHEELS]).encode()).hexdigest()[:12]
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "kddlib", name)
    if folder.exists():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    # A download that breaks off must not look complete to the next build.
    with TemporaryDirectory(dir=folder.parent) as scratch:
        new = Path(scratch, name)
        new.mkdir()
        (new / "package.json").write_text(manifest, encoding="utf-8")
        quiet = ["--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund"]
        run("npm could not fetch the site's parts", [program("npm"), "install", *quiet], new)
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"]
        run("pip could not fetch the site's wheels", [*pip, *PLATFORM, "-dwheels", *WHEELS], new)
        if not folder.exists():
            new.rename(folder)
    return folder


def program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise SiteError("Building the site needs npm and Node.js 20 or later, from nodejs.org.")
    return path


def run(failure: str, command: list[str], folder: Path) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        raise SiteError(f"{failure}:\n{done.stderr.strip()[-2000:]}")


def notices(parts: Path) -> Iterator[tuple[str, str]]:
    """The title and text of each licence that a published site has to carry."""
    for path in sorted((HERE / "notices").glob("*.txt")):
        yield path.stem, path.read_text(encoding="utf-8")
    for package in json.loads((parts / "package.json").read_bytes())["dependencies"]:
        if package not in NO_LICENCE_NEEDED:
            yield package, (parts / "node_modules" / package / "LICENSE").read_text("utf-8")
    for wheel in sorted(parts.glob("wheels/*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            for name in archive.namelist():
                if ".dist-info/licenses/" in name and not name.endswith("/"):
                    title = name.replace(".dist-info/licenses/", ": ")
                    yield title, archive.read(name).decode(errors="replace")
