"""Split Python's files into what the pages need to start, precompiled, and what can wait."""

import json
import marshal
import re
import zipfile
from collections import defaultdict
from importlib import import_module
from importlib.machinery import FrozenImporter
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from kddtools.site.runtime.on_demand import INDEX, PACKAGES

NEVER_RUN = re.compile(
    r"/tests/|_tests\.|^numpy/(f2py|_pyinstaller)/|\.dist-info/|\.(pyi|pxd|pyx|h|c|a)$"
)
#: Only the lab reads it, and the lab runs in Jupyter.
LAB_TABLE = "kddlib/data/sets/ames_lab.csv"
#: These come whole, with their data files, when a visitor opens a file.
READERS = ("chardet", "python_calamine")


def pack(stdlib: str, imported: list[str], out: str) -> None:
    """Write stdlib.zip and packages.zip, to start with, and a later-NAME.zip for each remainder."""
    archives: dict[str, dict[str, bytes]] = defaultdict(dict)
    index = {}
    library = zipfile.ZipFile(stdlib)
    files = [("stdlib", name, library.read(name)) for name in library.namelist()]
    for path in filter(Path.is_file, PACKAGES.rglob("*")):
        files.append(("packages", path.relative_to(PACKAGES).as_posix(), path.read_bytes()))
    for origin, name, content in files:
        if name.endswith("/") or NEVER_RUN.search(name) or name == LAB_TABLE:
            continue
        module = name.partition(".")[0].removesuffix("/__init__").replace("/", ".")
        package = "stdlib" if origin == "stdlib" else module.partition(".")[0]
        is_module = name.endswith((".py", ".so"))
        is_needed = is_module and module in imported and package not in READERS
        # The interpreter has its own copy of a frozen module, such as os.
        if is_needed and FrozenImporter.find_spec(module):
            is_needed = False
        if is_needed or package in ("kddlib", "kddtools"):
            if name.endswith(".py"):
                place = Path(stdlib if origin == "stdlib" else PACKAGES, name)
                name, content = f"{name}c", _compiled(content, place, origin == "stdlib")
            archives[origin][name] = content
        else:
            archives[f"later-{package}"][name] = content
            if is_module:
                index[module] = f"later-{package}"
    archives["packages"][INDEX.name] = json.dumps(index, sort_keys=True).encode()
    for archive, members in archives.items():
        # The first two are compressed as a whole, which is smaller.
        method = zipfile.ZIP_DEFLATED if archive.startswith("later") else zipfile.ZIP_STORED
        with zipfile.ZipFile(f"{out}/{archive}.zip", "w") as file:
            for name, content in sorted(members.items()):
                file.writestr(zipfile.ZipInfo(name), content, method)
    # Python is running by the time that it needs this one, and Zstandard saves a megabyte.
    packages = Path(out, "packages.zip")
    packages.write_bytes(import_module("compression.zstd").compress(packages.read_bytes(), 17))
    packages.rename(f"{packages}.bin")


def _compiled(source: bytes, place: Path, without_docs: bool) -> bytes:
    """A .pyc file that stands alone. Its header has no date, so that builds are repeatable."""
    code = compile(source, place, "exec", dont_inherit=True, optimize=2 if without_docs else 0)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
