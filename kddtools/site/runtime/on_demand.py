"""Fetch the modules that a page did not need to start, when something first imports one."""

import importlib
import io
import json
import sysconfig
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

PACKAGES = Path(sysconfig.get_path("purelib"))
#: Maps each module that is left for later to its archive.
INDEX = PACKAGES / "on-demand.json"


class Finder:
    """Goes last in `sys.meta_path`. `download` gives an archive's bytes, or why it could not."""

    def __init__(self, download: Callable[[str], Any]) -> None:
        self._download = download
        self._archives: dict[str, str] = json.loads(INDEX.read_text())
        self._unpacked: set[str] = set()

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if (archive := self._archives.get(name)) is None:
            return None
        if archive not in self._unpacked:
            content = self._download(archive)
            if isinstance(content, str):
                raise ImportError(
                    f"{name} could not be downloaded ({content}). Reload the page online."
                )
            zipfile.ZipFile(io.BytesIO(content.to_bytes())).extractall(PACKAGES)
            self._unpacked.add(archive)
            importlib.invalidate_caches()
        return PathFinder.find_spec(name, [str(PACKAGES.joinpath(*name.split(".")[:-1]))])
