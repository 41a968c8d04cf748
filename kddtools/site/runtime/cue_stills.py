"""A still frame for each cue of a figure, so that cues work before Python has loaded."""

import re
from collections.abc import Callable
from typing import Any

from kddlib.live.explorer import Explorer
from kddlib.live.scene import BESIDE_TEXT, NARROW
from kddtools.site.runtime.experiments import is_done

MARK = re.compile(r"(?=<path|<text|</?svg)")


def record_cues(figure: Explorer, links: list[str], room: int) -> dict[str, Any]:
    """By link, the `stills` and the reasons for any that are `refused`.

    A still has the cue's `state`, the links whose experiments it `does`, and what differs from the
    opening in its `wide` and `narrow` frames. Cues share most of their marks, so a layer is a list
    of places in `marks`.
    """
    marks: dict[str, int] = {}
    stills, refused, before = {}, {}, figure.state()
    draw: dict[str, Callable[[], Any]] = {
        "wide": lambda: figure.still(BESIDE_TEXT, room=room),
        "narrow": lambda: figure.still(NARROW),
    }
    figure.cue("#set:")
    opening = {size: still() for size, still in draw.items()}
    for link in links:
        try:
            figure.cue(link)
        except ValueError as error:
            refused[link] = str(error)
    taken = [link for link in dict.fromkeys(["#set:", *links]) if link not in refused]
    for link in taken:
        figure.cue(link)
        frames = {size: _difference(still(), opening[size], marks) for size, still in draw.items()}
        if error_shown := frames["wide"].get("error"):
            refused[link] = error_shown
        does = [other for other in taken[1:] if is_done(figure.session, other)]
        stills[link] = frames | {"state": figure.state(), "does": does}
    figure.cue("#set:").restore(before)
    return {"stills": stills, "marks": list(marks), "refused": refused}


def _difference(frame: Any, opening: Any, marks: dict[str, int]) -> dict[str, Any]:
    # Nothing can be dragged without Python, so the targets are of no use.
    changed = {name: part for name, part in frame.items() if part != opening[name]}
    changed.pop("targets", None)
    changed["layers"] = {
        layer: [marks.setdefault(mark, len(marks)) for mark in MARK.split(svg)]
        for layer, svg in frame["layers"].items()
        if svg != opening["layers"][layer]
    }
    return changed
