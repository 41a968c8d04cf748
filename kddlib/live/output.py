"""A widget's life in a notebook: shown with a still stand-in, closed when its cell runs again."""

import base64
import io
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython
from IPython.display import display
from PIL import Image

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# In a reopened notebook the widget has no model. This hides its error, and needs no script.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(.jupyter-widgets):not(:has(.kdd-live))"
    ":has(+ * .kdd-still) { display: none }</style>"
)
_runs: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def show(widget: Any, name: str, words: str, png: bytes = b"", alt: str = "") -> None:
    """Display `widget`, then a stand-in that the widget hides for as long as it is live."""
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    display({WIDGET_VIEW: view}, raw=True)
    still, picture = {"text/plain": f"<{name}>"}, ""
    if png:
        still["image/png"] = packed = _packed(png)
        # Only an <img> in HTML keeps its alternative text.
        picture = f'<img width="900" alt="{escape(alt)}" src="data:image/png;base64,{packed}">'
    # MathJax leaves <pre> alone, so a column called $x^2$ stays as it is.
    still["text/html"] = (
        f'<div class="kdd-still">{_HIDE_DEAD_WIDGET}{picture}'
        f'<pre style="white-space: pre-wrap">{escape(words)}</pre></div>'
    )
    display(still, raw=True)


def _packed(png: bytes) -> str:
    """The picture in base64, with a palette, which makes a saved notebook far smaller."""
    small = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").quantize(
        method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE
    ).save(small, "png")
    return base64.b64encode(small.getvalue()).decode()


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` once a later run of the current cell registers something in its place."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    if request.get("header", {}).get("msg_type") != "execute_request":
        return
    cell = request["metadata"].get("cellId") or request["content"]["code"]
    run, closers = _runs.get(cell, ("", []))
    if run != request["header"]["msg_id"]:
        while closers:
            closers.pop()()
    _runs[cell] = request["header"]["msg_id"], [*closers, close]


def close_all(widget: Any) -> None:
    """Close a widget with its children, layout and style, which ipywidgets would keep."""
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *parts]:
        if isinstance(part, widgets.Widget):
            close_all(part)
    widget.close()
