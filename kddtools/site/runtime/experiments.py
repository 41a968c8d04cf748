"""Whether a student has done by hand what a Try it's cue names, which reveals a Predict."""

from typing import Any

import numpy as np

from kddlib.live import cues
from kddlib.live.controls import END, Handle, Slider, Steps
from kddlib.live.points import positions
from kddlib.live.session import Session

#: The share of the way that may be left. A hand sets a slider more exactly than it drops a point.
SLIDER_SLACK, POINT_SLACK = 0.05, 0.15
#: How far to the side of its way a point may end, as a share of that way.
POINT_SIDEWAYS = 0.5


def is_done(session: Session, link: str) -> bool:
    """Whether all that the cue names is at about its value, or past it."""
    cue = cues.parse(link)
    if cue.kind == "edit" or not cue.values.keys() <= session.controls.keys():
        return False
    wanted: dict[str, Any] = dict.fromkeys(session.last_steps() if cue.kind == "play" else (), END)
    for name, text in cue.values.items():
        wanted[name] = cues.value_of(text, session.controls[name])
    for name in _solved_otherwise(session, wanted):
        del wanted[name]
    if not all(_control_is_there(session, name, value) for name, value in wanted.items()):
        return False
    now, before = positions(session.editor.data), positions(session.editor.chosen.drawn)
    return all(
        row < min(len(now), len(before))
        and _point_is_there(session, before[row], now[row], cues.value_of(text))
        for row, text in cue.points.items()
    )


def _solved_otherwise(session: Session, wanted: dict[str, Any]) -> list[str]:
    """The cue's controls, if both its values and the student's solve the figure's task."""
    picked, solved_by = session.picked, session.solved_by
    names = [name for name in solved_by if name in wanted]
    if not names:
        return []
    session.picked = picked | {name: session.opening[name] for name in solved_by}
    session.picked |= {name: wanted[name] for name in names}
    is_solution = session.draw().solved_by
    session.picked, session.solved_by = picked, solved_by
    return names if is_solution else []


def _control_is_there(session: Session, name: str, wanted: Any) -> bool:
    control, now = session.controls[name], session.values[name]
    start = session.opening.get(name, now)
    if isinstance(control, Steps):
        wanted = min(wanted, session.last_steps()[name])
        return bool(now >= wanted if wanted >= start else now <= wanted)
    if isinstance(control, Handle):
        return _point_is_there(session, start, now, wanted)
    if not isinstance(control, Slider) or wanted == start:
        return bool(now == wanted)
    way = abs(wanted - start)
    # On a log scale, 0.006 is not about 0.001, however far both are from the start.
    slack = SLIDER_SLACK * (min(way, abs(wanted)) if control.log else way)
    return bool((wanted - now) * np.sign(wanted - start) <= slack)


def _point_is_there(session: Session, start: Any, now: Any, wanted: Any) -> bool:
    # In shares of each axis, as the student sees them.
    spans = np.ptp(np.array(session.editor.data.view), axis=1)
    way, moved = (np.subtract(place, start) / spans for place in (wanted, now))
    along, across = moved @ way, abs(moved[0] * way[1] - moved[1] * way[0])
    return bool(along >= (1 - POINT_SLACK) * (way @ way) and across <= POINT_SIDEWAYS * (way @ way))
