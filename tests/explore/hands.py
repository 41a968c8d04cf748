"""Work an explorer without a browser, through the messages that a browser would send."""

import time

import pytest
from ipywidgets.widgets import widget

import kddlib as kdd

# ipywidgets 7 itself makes a deprecated call whenever a widget gains a trait.
STRICT = pytest.mark.filterwarnings("error", "ignore:Deprecated in traitlets 4.1")
NAMES = [name for name in kdd.explore.__all__ if name != "own_data"]


def open_widgets():
    # ipywidgets 8 moved its registry.
    return widget._instances if hasattr(widget, "_instances") else widget.Widget.widgets


def request(explorer, changes=None, edits=(), waited=0.0, **flags):
    """Send one request, and return its only reply."""
    replies = []
    explorer._canvas.send = replies.append
    message = {"client": "test", "id": 1, "sent": 1000 * (time.perf_counter() - waited)}
    message |= {"changes": changes or {}, "edits": edits, "alone": True}
    explorer._canvas._answer(None, message | dict.fromkeys(["fresh", "retry", "keep"]) | flags, [])
    (reply,) = replies
    return reply


def edit(explorer, *edits):
    return request(explorer, edits=edits)


def on_page(explorer, position):
    return explorer.frame().editable[0].to_page(position).tolist()


def position(explorer, row):
    return [*explorer.data.X[row], explorer.data.y[row]][:2]


def drag(explorer, start, end):
    """From a row, or a position, to a position in the data's units."""
    start = position(explorer, start) if isinstance(start, int) else start
    grab, move = ["grab", *on_page(explorer, start), 10], ["move", *on_page(explorer, end)]
    edit(explorer, grab, move, ["drop"])
    return explorer


def words(explorer):
    frame = explorer.frame()
    assert not frame.error
    return " ".join([*frame.formulas, frame.summary()])


def ends(control):
    """The values that take a control to both ends; for a menu, every entry."""
    if hasattr(control, "max"):
        return [control.min, control.max]
    if not hasattr(control, "options"):
        return [False, True]
    values = [value for _, value in control.options]
    return values if isinstance(values[0], str) else [values[0], values[-1]]
