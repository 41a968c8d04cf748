"""Moodle: its grading worksheet, the names in its bulk download, and its import."""

import re
import unicodedata
from pathlib import Path

from kddtools.course import CourseError
from kddtools.course.files import FORMULA, Table, number, read_table
from kddtools.course.lms.student import Student, unique_ids

STATUS = ("status", "estado", "statut")
#: What a status may say of the work, in English, German, Spanish or French.
REMARKS = {
    "late": r"(?i)\blate\b|spät|tarde|después|retard",
    "a draft that was not submitted, but graded": "(?i)draft|entwurf|borrador|brouillon",
    "reopened and not submitted again, but graded": "(?i)reopened|geöffnet|reabiert|r.?ouvert",
}
FILE = re.compile(r"([^/]*?)_([0-9]+)_assignsubmission_")
PARTICIPANT = re.compile(r"(\D+?) *([0-9]+)")


def worksheet(path: Path) -> Table:
    """The header and the participants, without any title. Empty if this is another table."""
    # Headings are in the instructor's language, and the worksheet has at least five.
    table = read_table(path, lambda cells: sum(map(bool, cells)) >= 5)
    rows = [row for row in table[1:] if any(row[1:])]
    fits = rows and all(PARTICIPANT.fullmatch(row[0].strip()) for row in rows)
    return [table[0], *rows] if fits else []


class Moodle:
    def __init__(self, table: Table) -> None:
        self.header, *rows = table
        headings = [cell.strip().casefold() for cell in self.header]
        self.column = _grade_column(list(zip(*rows, strict=True)))
        self.most = number(rows[0][self.column + 1])
        self._status = next(
            (headings.index(word) for word in STATUS if word in headings), self.column
        )
        identities = [[cell for cell in row[2 : self._status] if " " not in cell] for row in rows]
        self.students = []
        for row, ids in zip(rows, unique_ids(identities), strict=True):
            participant = PARTICIPANT.findall(row[0])[0][1]
            ids[f"moodle{participant}"] = f"moodle{participant}"
            name = row[1] if self._status > 1 else row[0]
            locked = ("grade can be changed", "No") in zip(headings, row, strict=True)
            self.students.append(Student(participant, name, row, ids, "locked" if locked else ""))

    def sender(self, path: str) -> Student | None:
        # A team's folder has the team's number, which may also be some participant's.
        found = FILE.search(path)
        for student in self.students:
            if found and found[2] == student.number and _may_name(found[1], student):
                return student
        return None

    def remarks(self, student: Student, path: str) -> list[str]:
        return [
            say for say, words in REMARKS.items() if re.search(words, student.row[self._status])
        ]

    def upload(self, marks: dict[Student, str]) -> Table:
        at = self.column
        rows = [[*one.row[:at], marks[one], *one.row[at + 1 :]] for one in marks]
        # A student's text may look like a formula. Moodle needs no such column, and changes
        # nothing for one that is absent.
        columns = zip(self.header, *rows, strict=True)
        kept = [column for column in columns if not any(map(FORMULA.match, column))]
        return [list(row) for row in zip(*kept, strict=True)]

    def feedback_name(self, student: Student, path: str) -> str:
        return f"student_{student.number}_assignsubmission_file_feedback.html"


def _grade_column(columns: list[tuple[str, ...]]) -> int:
    """Grade holds numbers or nothing, and the column after it the same number in every row."""
    for at in reversed(range(1, len(columns) - 1)):
        grades, maxima = columns[at], columns[at + 1]
        numeric = all(number(cell) is not None for cell in grades if cell.strip())
        if numeric and len(set(maxima)) == 1 and number(maxima[0]):
            return at
    raise CourseError("The worksheet has no numeric maximum grade. Grade in points, not a scale.")


def _may_name(name: str, student: Student) -> bool:
    """Whether this is the student's name, give or take a word, or Moodle's word for anyone."""
    # Moodle drops punctuation from a name, and an archive may garble all but its plain letters.
    for lost in (r"\W", "[^a-z]"):
        theirs, listed, anyone = (_words(one, lost) for one in (name, student.name, student.row[0]))
        if theirs and (theirs <= listed or theirs == anyone or (listed and listed <= theirs)):
            return True
    return name == student.name


def _words(name: str, lost: str) -> set[str]:
    words = re.split(r"[\s_-]", unicodedata.normalize("NFC", name).lower())
    return {re.sub(rf"{lost}|\d", "", word) for word in words} - {""}
