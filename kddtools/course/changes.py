"""Whose numbers a master would change, if it were handed out in place of the last copy."""

from collections.abc import Iterator
from contextlib import chdir
from typing import Any

from kddtools.course.master import Master
from kddtools.course.notebook import NUMBER, Cell, cells_in, setting
from kddtools.course.own_questions import IDS, sealed_cells, sheet_name
from kddtools.site.runtime.outline import Outline, agree, outline


def since_last_release(master: Master) -> Iterator[str]:
    """A line for each question that has other numbers now than in the copy in the course folder."""
    released = cells_in(master.copy)
    # A new term is meant to change everyone's numbers.
    if not sealed_cells(released) or setting(released, "TERM") != master.term:
        return
    handed_in = sorted(
        path.parent.name for path in master.course.glob(f"submitted/*/{master.name}")
    )
    students = [*IDS, *handed_in]
    try:
        before, now = (_outline(master, cells, students) for cells in (released, master.cells))
    except Exception as error:
        yield f"The numbers could not be compared with those of the last release: {error!r}"
        return
    for name in [name for name in now[IDS[0]] if name in before[IDS[0]]]:
        changed = {one for one in students if _differ(before[one][name], now[one][name])}
        if changed:
            yield _notice(name, len(changed & {*IDS}), [one for one in handed_in if one in changed])


def _outline(master: Master, cells: list[Cell], students: list[str]) -> Outline:
    with chdir(master.path.parent):
        return outline(sheet_name(cells, master.name), master.term, sealed_cells(cells), students)


def _differ(before: Any, now: Any) -> bool:
    """Mended wording alone is no change of numbers, and neither is a mended answer alone."""
    (old_text, old_answer), (text, answer) = before, now
    if NUMBER.findall(old_text) != NUMBER.findall(text):
        return True
    return old_text != text and not agree(old_answer, answer)


def _notice(name: str, count: int, handed_in: list[str]) -> str:
    named = f" Of those who have handed in, they change for {', '.join(handed_in)}."
    return (
        f"{name}: its numbers differ from the last release for {count} of {len(IDS)} IDs."
        f"{named if handed_in else ''} If students have the earlier copy, undo the change and "
        "release again. The numbers depend on the `draw` calls, and on the names of the sheet, "
        "the question and its `numbers` function."
    )
