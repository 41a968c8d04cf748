"""Cues: links such as `#set:w=1,b=5`, which put a figure in the state that its text speaks of."""

import copy
import re
from typing import Any, NamedTuple
from urllib.parse import unquote

import numpy as np

from kddlib.live import links
from kddlib.live.controls import END, Control, Menu
from kddlib.live.live import Message
from kddlib.live.points import table_of
from kddlib.live.session import Session

WORDS = {"true": True, "false": False, "end": END}


class Cue(NamedTuple):
    #: "set", "play" or "edit".
    kind: str
    #: The text of each control's value, and of each moved point's place by its row.
    values: dict[str, str]
    points: dict[int, str]
    #: The function that an "edit" cue names.
    function: str = ""


def parse(link: str) -> Cue:
    kind, colon, rest = link.removeprefix("#").partition(":")
    if kind not in ("set", "play", "edit") or not colon:
        raise ValueError(f"A cue starts with #set:, #play: or #edit:, but this is {link!r:.40}.")
    if kind == "edit":
        return Cue(kind, {}, {}, unquote(rest))
    cue = Cue(kind, {}, {})
    for part in filter(None, rest.split(",")):
        name, equals, text = map(unquote, part.partition("="))
        if not equals:
            raise ValueError(f"A cue lists name=value pairs, but `{name:.40}` has no value.")
        if point := re.fullmatch(r"point(\d+)", name):
            cue.points[int(point[1]) - 1] = text
        else:
            cue.values[name] = text
    return cue


def apply(session: Session, opening: Message, cue: Cue) -> None:
    """Take the state in which the cue ends, or raise ValueError and keep the old one."""
    if cue.kind == "edit":
        return
    # A copy goes first, so that a refusal costs the student none of their edits.
    for each in (copy.copy(session), session):
        _start_from(each, opening)
        if "data" in cue.values:
            # The other controls' ranges depend on the data.
            each.set({"data": cue.values["data"]})
        if cue.kind == "play":
            if not each.last_steps():
                raise ValueError("This figure has no steps to play. Use #set: for it.")
            each.set(dict.fromkeys(each.last_steps(), END))
        each.set({name: value_of(cue.values[name], each.controls.get(name)) for name in cue.values})
        if cue.points:
            _move_points(each, cue.points)


def value_of(text: str, control: Control | None = None) -> Any:
    """Text that is no value stays text, for the control to refuse with a sentence."""
    if isinstance(control, Menu):
        return text
    if ";" in text:
        return [value_of(part) for part in text.split(";")]
    try:
        return WORDS[text] if text in WORDS else float(text.replace("−", "-"))
    except ValueError:
        return text


def _start_from(session: Session, opening: Message) -> None:
    values = opening["values"]
    session.start_over({"data": values["data"]} if "data" in values else {})
    links.restore(session, opening)


def _move_points(session: Session, places: dict[int, str]) -> None:
    rows: list[Any] = table_of(session.editor.data).tolist()
    for row, text in places.items():
        place = value_of(text)
        if session.design.points.attributes is None or not 0 <= row < len(rows):
            raise ValueError(f"This figure has no point {row + 1} to move.")
        if np.shape(place) != (2,):
            raise ValueError(f"A point's place is written as 5.5;0, not as {text!r:.40}.")
        rows[row][:2] = place
    session.editor.replace_rows(links.validated_rows(rows, session))
