"""The files of every `view` folder as one ES module, since anywidget takes a single string."""

import json
import re
from functools import cache
from pathlib import Path

SHARED = Path(__file__).with_name("view")
#: Joined files share their names, so these two forms can simply be taken out. No other can.
IMPORT = re.compile(r'^import \{\s*\w+(?:,\s*\w+)*,?\s*\} from "(\.[^"]+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async|function|class|const|let)\b)", re.MULTILINE)
OTHER_FORM = re.compile(r"^\s*(?:import|export)\b.*|\bimport\(.*", re.MULTILINE)


@cache
def script() -> str:
    """A module that exports `mount(element, host, opening)`."""
    folders = sorted(SHARED.parents[1].rglob("view"))
    styles = {path.stem: _read(path) for folder in folders for path in folder.glob("*.css")}
    # A block keeps each other folder's names to itself.
    blocks = "".join(f"{{\n{joined(folder)}}}\n" for folder in folders if folder != SHARED)
    return f"const STYLES = {json.dumps(styles)};\n{joined(SHARED)}{blocks}export {{ mount }};\n"


def joined(folder: Path) -> str:
    # view.js names the others as it loads, so it goes last.
    paths = sorted(folder.glob("*.js"), key=lambda path: (path.name == "view.js", path.name))
    return "".join(map(_bare, paths))


def _bare(path: Path) -> str:
    """A file without its imports and exports."""
    source = _read(path)
    within_reach = {it.resolve() for folder in (path.parent, SHARED) for it in folder.glob("*.js")}
    absent = [
        it for it in IMPORT.findall(source) if (path.parent / it).resolve() not in within_reach
    ]
    bare = EXPORT.sub("", IMPORT.sub("", source))
    if refused := absent + OTHER_FORM.findall(bare):
        raise ValueError(
            f"{path} cannot be joined with the other scripts, because of: {refused[0]}\n"
            f'Write `import {{ a, b }} from "./file.js";` for a file in its folder or in {SHARED}, '
            "and put `export` directly before a declaration."
        )
    return bare


def _read(path: Path) -> str:
    return path.read_text("utf-8")
