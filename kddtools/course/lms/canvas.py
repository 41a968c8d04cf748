"""Canvas: its gradebook export, the names in its bulk download, and its import."""

import re
from posixpath import basename

from kddlib.homework.problem import canonical
from kddtools.course import CourseError
from kddtools.course.files import Table, as_text, number
from kddtools.course.lms.student import Student, unique_ids
from kddtools.course.master import Master

SCHOOL_IDS = ("sis user id", "sis login id", "integration id")
CLOSED = {"EX": "excused", "N/A": "not assigned this work"}
ASSIGNMENT = re.compile(r"(.*?) *\((\d+)\)")
HOMEWORK = re.compile(r"(?i)homework|\bhw")
#: No place within a number, so that "Week 12" does not have the words of week-1.
WHOLE = r"(?!(?<=\d)\.?\d)"
#: A user's ID is followed by an attachment's, or by the end of a typed or linked entry.
USER = re.compile(r"_([0-9]+)(?=_[0-9]+_|_text\.html$|_link\.html$)")


class Canvas:
    def __init__(
        self, table: Table, master: Master, column: str | None, columns: dict[str, str]
    ) -> None:
        self.header = table[0]
        headings = [cell.strip().casefold() for cell in self.header]
        self._id, self._section = headings.index("id"), headings.index("section")
        rows = [
            row
            for row in table
            if row[self._id].strip().isdecimal() and self._name(row) != "Student, Test"
        ]
        points = (row for row in table if row[0].strip().casefold() == "points possible")
        possible = next(points, [""] * len(headings))
        self.column = _choose([self.header, possible, *rows], master, column, columns)
        self.most = number(possible[self.column])
        school = [headings.index(name) for name in SCHOOL_IDS if name in headings]
        ids = unique_ids([[row[at] for at in school] for row in rows])
        taken = {id for each in ids for id in each}
        self.students = []
        for row, own in zip(rows, ids, strict=True):
            user = canonical(row[self._id])
            own |= {id: id for id in (user, f"canvas{user}") if id not in taken}
            closed = CLOSED.get(row[self.column].strip().upper(), "")
            self.students.append(Student(user, self._name(row), row, own, closed))

    def sender(self, path: str) -> Student | None:
        # A name may hold digits, as in team_2, and so may the file's own name.
        name, listed = basename(path), {one.number: one for one in self.students}
        readings = [(name[: found.start()], listed.get(found[1])) for found in USER.finditer(name)]
        for start, student in readings:
            if student and _letters(start.removesuffix("_LATE")) == _letters(student.name):
                return student
        if not readings or re.match("(LATE_)?anon_", name) or any(s for _, s in readings[1:]):
            return None
        return readings[0][1]

    def remarks(self, student: Student, path: str) -> list[str]:
        return ["late"] if f"_LATE_{student.number}_" in path else []

    def upload(self, marks: dict[Student, str]) -> Table:
        rows = [[*self.header[: self._section + 1], self.header[self.column]]]
        for student, mark in marks.items():
            # Canvas goes by the IDs, so guarding a name that looks like a formula does no harm.
            names, ids = student.row[: self._id], student.row[self._id : self._section + 1]
            rows.append([*map(as_text, names), *ids, mark])
        return rows

    def feedback_name(self, student: Student, path: str) -> str:
        # Canvas shows the file under the name of the one that was handed in.
        return basename(path)

    def _name(self, row: list[str]) -> str:
        return ", ".join(cell.strip() for cell in row[: self._id])


def _choose(table: Table, master: Master, wanted: str | None, columns: dict[str, str]) -> int:
    """The column that is asked for, or else the one that can be no other homework's."""
    name = master.name
    taken = [title for other, title in columns.items() if other != name]
    # Release 0.2.0 could give one column to two homeworks.
    if not wanted and columns.get(name) not in taken:
        wanted = columns.get(name)
    titles = [found for found in map(ASSIGNMENT.fullmatch, table[0]) if found]
    fits = [
        one for one in titles if canonical(wanted or name) in map(canonical, one.group(0, 1, 2))
    ]
    if not (wanted or fits):
        is_sole, in_doubt = len(titles) == 1, False
        for title in titles:
            _, points, *grades = (number(row[table[0].index(title[0])]) for row in table)
            # A column that most students have a grade in may be some earlier "Homework 1".
            is_empty = 2 * grades.count(None) >= len(grades)
            if is_empty and (is_sole or _has_words(title[1], name) or HOMEWORK.search(title[1])):
                fits.append(title)
                in_doubt = title[0] in taken or not (is_sole or points == master.points)
        if in_doubt or not all(_may_be(title[1], master, is_sole) for title in fits):
            fits = []
    if len(fits) != 1:
        raise CourseError(
            f"Say which Canvas assignment is {name}, with --roster FILE --column TITLE. "
            f"The roster has: {'; '.join(title[0] for title in titles) or 'none'}."
        )
    return table[0].index(fits[0][0])


def _may_be(title: str, master: Master, is_sole: bool) -> bool:
    """Whether a title has this homework's words or number. A sole one need only have no other's."""
    if named := [
        one.name for one in master.course.glob("source/*/") if _has_words(title, one.name)
    ]:
        return named == [master.name]
    ours, theirs = (re.findall(r"[1-9]\d*(?:\.\d+)?", text) for text in (master.name, title))
    return ours[0] == theirs[0] if ours and theirs else is_sole


def _has_words(title: str, homework: str) -> bool:
    """Whether a title has the words of a homework's name, as "Linear regression" does."""
    words = re.escape(canonical(re.sub(r"^\d+_|[_-]", "", homework)))
    return bool(re.search(f"{WHOLE}{words}{WHOLE}", canonical(re.sub("[_-]", "", title))))


def _letters(name: str) -> list[str]:
    return sorted(filter(str.isalnum, name.casefold()))
