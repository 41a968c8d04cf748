"""The outputs that a notebook holds, for the cells that a page cannot run."""

import base64
import re
from collections.abc import Iterator
from html import escape
from typing import Any

#: Colour codes, and what a progress bar has written over.
UNSEEN = re.compile(r"(?m)^.*\r(?=.)|\x1b\[[\d;]*m")
#: What only JupyterLab's own scripts can show.
SCRIPTED = re.compile(r"application/(vnd\.|javascript)")


def shown(cell: Any) -> Iterator[dict[str, str]]:
    """Each output as HTML, or as Markdown that is still to be set."""
    for output in cell.outputs:
        data = output.get("data", {})
        kind = next((kind for kind in data if kind.startswith("image/")), None)
        if "<img" in data.get("text/html", "") or ("text/html" in data and not kind):
            yield {"html": data["text/html"]}
        elif kind:
            is_text = kind == "image/svg+xml"
            packed = base64.b64encode(data[kind].encode()).decode() if is_text else data[kind]
            alt = escape(str(cell.metadata.get("alt", "The picture that this cell draws")))
            yield {"html": f'<img alt="{alt}" src="data:{kind};base64,{packed}">'}
        elif markdown := data.get("text/markdown") or data.get("text/latex"):
            yield {"markdown": markdown}
        elif not is_scripted(output):
            yield {"html": f"<pre>{escape(words(output))}</pre>"}


def is_scripted(output: Any) -> bool:
    return any(map(SCRIPTED.match, output.get("data", {})))


def words(output: Any) -> str:
    """What was printed, the value, or the error."""
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}"
    return UNSEEN.sub("", output.get("text") or output.get("data", {}).get("text/plain", ""))
