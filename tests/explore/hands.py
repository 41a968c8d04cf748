"""Work an explorer without a browser, through the messages that its view would send."""

import json
import re
import time

import pytest

import kddlib as kdd
from kddlib.live.controls import Menu, Slider, Steps

# ipywidgets 7 itself makes a deprecated call whenever a widget gains a trait.
STRICT = pytest.mark.filterwarnings("error", "ignore:Deprecated in traitlets 4.1")
NAMES = [name for name in kdd.explore.__all__ if name != "own_data"]


def request(explorer, changes=None, edits=(), waited=0.0, **flags):
    """Send one request as JSON, and return its reply."""
    message = {"view": "test", "id": 1, "sent": 1000 * (time.perf_counter() - waited)}
    message |= {"changes": changes or {}, "edits": edits} | flags
    reply = explorer.answer(json.loads(json.dumps(message)))
    return json.loads(json.dumps(reply, allow_nan=False))


def edit(explorer, *edits):
    # A view has seen a frame before anyone can touch it.
    request(explorer)
    return request(explorer, edits=edits)


def on_page(explorer, position, panel=0):
    return explorer.frame().editable[panel].to_page(position).tolist()


def position(explorer, row):
    return [*explorer.data.X[row], explorer.data.y[row]][:2]


def drag(explorer, start, end, panel=0):
    """From a row, or a position, to a position in the data's units."""
    start = position(explorer, start) if isinstance(start, int) else start
    grab = ["grab", *on_page(explorer, start, panel), 10]
    edit(explorer, grab, ["move", *on_page(explorer, end, panel)], ["drop"])
    return explorer


def words(explorer):
    frame = explorer.frame()
    assert not frame.error
    return " ".join([*frame.formulas, frame.summary()])


def number(explorer, before):
    """The number that follows the pattern `before` under the plot."""
    found = re.search(before + r"(−?\d[\d,]*\.?\d*)(?:×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+))?", words(explorer))
    power = (found[2] or "0").translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789"))
    return float(found[1].replace("−", "-").replace(",", "")) * 10.0 ** int(power)


def ends(explorer, name):
    """The values that take a control to both ends; for a menu, every entry."""
    explorer.frame()
    match explorer.session.controls[name]:
        case Slider(low=low, high=high):
            return [low, high]
        case Steps():
            return [0, explorer.session.last_steps()[name]]
        case Menu(options=options):
            return list(options)
    return [False, True]
