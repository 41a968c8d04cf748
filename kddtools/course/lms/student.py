"""A student in an LMS's class list."""

from collections import Counter
from dataclasses import dataclass

from kddlib.homework.problem import canonical


@dataclass(eq=False)
class Student:
    #: The number that the LMS puts in the names of this student's files.
    number: str
    name: str
    row: list[str]
    #: Whatever names this student and no other, the most usual first: canonical, and as spelled.
    ids: dict[str, str]
    #: Why this student's grade in the LMS must be left alone, if it must.
    closed: str

    def called(self, id: str) -> str:
        return f"{self.name} ({self.ids[id]})"


def unique_ids(cells: list[list[str]]) -> list[dict[str, str]]:
    """Each student's cells as IDs, less any that two students share. An address gives its start."""
    listed = [
        {canonical(id): id.strip() for cell in row for id in (cell.split("@")[0], cell)}
        for row in cells
    ]
    counts = Counter(id for ids in listed for id in ids)
    return [{id: ids[id] for id in ids if id and counts[id] == 1} for ids in listed]
