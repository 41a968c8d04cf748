"""A session's state as plain values, for a link or for starting again where it was."""

from typing import Any

import numpy as np

from kddlib.live.editor import MOST_ROWS
from kddlib.live.live import Message
from kddlib.live.points import table_of
from kddlib.live.session import Session


def state_of(session: Session) -> Message:
    """The values that were set, and any edited points. An unmoved point is its row number."""
    state: Message = {"values": dict(session.picked)}
    editor = session.editor
    if editor.data is not editor.chosen.drawn:
        unmoved = {tuple(row): k for k, row in enumerate(table_of(editor.chosen.drawn).tolist())}
        state["points"] = [unmoved.get(tuple(row), row) for row in table_of(editor.data).tolist()]
    return state


def restore(session: Session, state: Any) -> None:
    """Take a whole state, or raise ValueError and keep the old one."""
    if not isinstance(state, dict) or not isinstance(state.get("values", {}), dict):
        raise ValueError("These are not an explorer's values.")
    before = state_of(session)
    session.start_over(state.get("values", {}))
    try:
        if "points" in state:
            session.editor.replace_rows(validated_rows(state["points"], session))
    except ValueError:
        restore(session, before)
        raise


def validated_rows(points: Any, session: Session) -> Any:
    chosen = session.editor.chosen
    known = table_of(chosen.drawn)
    try:
        listed = [known[row] if isinstance(row, int) else row for row in points[: MOST_ROWS + 1]]
        rows = np.array(listed, dtype=float).reshape(len(listed), known.shape[1])
    except (TypeError, ValueError, LookupError, OverflowError):
        raise ValueError("The points are not rows of numbers that suit this picture.") from None
    if len(rows) > MOST_ROWS or not (np.abs(rows) < 1e100).all():
        raise ValueError(f"A picture holds at most {MOST_ROWS:,} points, each of finite numbers.")
    if chosen.classifies and not np.isin(rows[:, -1], (0, 1)).all():
        raise ValueError("A point's class must be 0 or 1.")
    return rows
