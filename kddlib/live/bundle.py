"""The view's files as one ES module, since anywidget takes a single string."""

import json
import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("view")


@cache
def script() -> str:
    """A module that exports `mount(element, host, opening)`."""
    # view.js names the others as it loads, so it goes last.
    paths = sorted(FOLDER.glob("*.js"), key=lambda path: (path.name == "view.js", path.name))
    joined = "\n".join(path.read_text("utf-8") for path in paths)
    style = json.dumps((FOLDER / "view.css").read_text("utf-8"))
    body = re.sub(r"^import .*\n|^export ", "", joined, flags=re.MULTILINE)
    return f"const STYLE = {style};\n{body}\nexport {{ mount }};\n"
