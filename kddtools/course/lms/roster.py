"""A class list from either LMS."""

from pathlib import Path

from kddtools.course import CourseError
from kddtools.course.files import read_table
from kddtools.course.lms.canvas import Canvas
from kddtools.course.lms.moodle import Moodle, worksheet
from kddtools.course.master import Master

#: Each has its students, the column for the marks and the most that it allows. It knows whose a
#: downloaded file is, what the LMS says of it, and what the LMS wants back.
Roster = Canvas | Moodle


def read_roster(path: Path, master: Master, column: str | None, columns: dict[str, str]) -> Roster:
    """`columns` has the column that each homework filled before."""
    if table := read_table(path, {"id", "section"}.issubset):
        return Canvas(table, master, column, columns)
    if table := worksheet(path):
        return Moodle(table)
    raise CourseError(
        f"{path} is neither Canvas's gradebook export nor Moodle's grading worksheet."
    )
