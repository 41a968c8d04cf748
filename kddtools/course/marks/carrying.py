"""Carry what a person entered over to a new grading, for the answers that are still the same."""

from contextlib import suppress
from typing import Any

from kddtools.course.notebook import Cell, Unreadable, read_cells
from kddtools.course.record import Record
from kddtools.course.running.arrange import Arrangement

NOTHING: dict[str, Any] = {"mark": None, "extra": None, "comment": ""}


def marked_on(record: Record, given: list[Cell]) -> dict[str, dict[str, Any]]:
    """The answers that the marks in the gradebook were entered for, if they may have changed."""
    if not record.work:
        # With no record, the marker saw the notebook that nbgrader's own autograde left.
        with suppress(FileNotFoundError, Unreadable):
            seen = read_cells(record.master.place("autograded", record.student).read_bytes())
            answers = Arrangement(record.master, given, seen).answers
            return {name: {"answer": text} for name, text in answers.items()}
    changed = record.outcomes if record.work != record.digest else {}
    return {name: {"answer": one.answer, "score": one.score} for name, one in changed.items()}


def carry_over(record: Record, before: dict[str, dict[str, Any]]) -> None:
    """Put aside what was entered for each answer that is not as it was `before`."""
    for name, outcome in record.outcomes.items():
        now = {"question": name, "answer": outcome.answer, "score": outcome.score}
        if (then := now | before.get(name, {})) != now:
            if (entry := {field: getattr(outcome, field) for field in NOTHING}) != NOTHING:
                record.earlier = [*record.earlier, then | {"entry": entry}]
            # An answer that comes back, say after a corrupt file, gets its mark back.
            same = [kept for kept in record.earlier if kept | now == kept]
            record.earlier = [kept for kept in record.earlier if kept not in same]
            vars(outcome).update(same[-1]["entry"] if same else NOTHING)
        for kept in record.earlier:
            if kept["question"] == name:
                outcome.earlier = kept["entry"]["mark"]
