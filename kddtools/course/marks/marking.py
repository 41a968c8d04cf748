"""The marking sheets: one for each question that is written or in doubt, with a row per answer."""

import re
from collections.abc import Iterator

from kddlib.homework.problem import canonical
from kddtools.course import CourseError
from kddtools.course.files import FORMULA, as_text, digest, number, read_table, write_table
from kddtools.course.master import GradedItem, Master
from kddtools.course.record import Notice, Outcome, Record

COLUMNS = ["student", "answer", "mark", "comment", "earlier mark", "code"]
#: The sheet of an autograded question has these as well, after the answer.
EVIDENCE = ["student's check", "check in grading", "cause"]
NEEDED = ["student", "mark", "comment", "code"]
IN_DOUBT = "Each of these answers is in doubt. Read its cause, and enter the points that it earns."
#: The code of a sheet's first question starts with this cell, which would hide the answer.
ID_CELL = re.compile(r"\Afrom kddlib import homework\s+STUDENT_ID *=.*\n(#.*\n)*")
#: A row's cells by their headings. Those in the marker's own columns go by their places.
Row = dict[str | int, str]


class MarkingSheet:
    """A row's code says which answer it shows, and what its mark and comment were when written.

    So only what the marker changed is taken over, and never for an answer that they did not see.
    The sheet is edited in place: its order, and the marker's own rows and columns, stay.
    """

    def __init__(self, master: Master, question: GradedItem) -> None:
        self._question = question
        self._place = f"marking/{master.name}/{question.name}.csv"
        self._path = master.course / self._place
        self._as_read = self._content()
        columns = [*COLUMNS[:2], *EVIDENCE, *COLUMNS[2:]] if question.cell.is_test else COLUMNS
        table = read_table(self._path, _is_header) if self._as_read else [columns]
        if not table:
            raise CourseError(f"{self._place} needs one each of the headings {', '.join(NEEDED)}.")
        headings = [cell.strip().casefold() for cell in table[0]]
        keys = [
            name if name in columns and name not in headings[:at] else at
            for at, name in enumerate(headings)
        ]
        self._rows: list[Row] = [dict(zip(keys, row, strict=True)) for row in table]
        self._header = self._rows.pop(0) | {name: name for name in columns}
        self._row_of: dict[str, Row] = {}

    def read(self, records: list[Record]) -> Iterator[str]:
        """Enter the sheet's new marks and comments, and name the rows that cannot be entered."""
        question, students = self._question, {canonical(one.student) for one in records}
        answers = {self._code(one): one for one in records if question.name in one.outcomes}
        for row in self._rows:
            code, *written = row["code"].strip().split("-")
            if (record := answers.get(code)) is None:
                if code or (row["mark"].strip() and canonical(row["student"]) in students):
                    yield (
                        f"{row['student']}: not entered from {self._place}, as the row's code is "
                        f"not for the answer now handed in: {row['mark']} {row['comment']}"
                    )
                continue
            is_anothers = canonical(row["student"]) in students - {canonical(record.student)}
            if is_anothers or record.student in self._row_of:
                raise CourseError(
                    f"{self._place}: the code of {record.name} is in two rows, or in another "
                    "student's. Keep one row for each code, and sort all the columns together."
                )
            self._row_of[record.student] = row
            mark, comment = number(row["mark"]), _plain(row["comment"])
            new_mark, new_comment = (one not in written for one in _entry_codes(mark, comment))
            # A mark above the points that is not new has come from Formgrader, which allows it.
            fits = mark is not None and (0 <= mark <= question.points or not new_mark)
            if row["mark"].strip() and not fits:
                raise CourseError(
                    f"{self._place}: the mark of {record.name} is {row['mark']!r}. "
                    f"Give a number from 0 to {question.points:g}, and grade again."
                )
            outcome = record.outcomes[question.name]
            if new_mark:
                outcome.mark = mark
            if new_comment:
                outcome.comment = comment

    def write(self, records: list[Record]) -> Iterator[str]:
        if self._content() != self._as_read:
            yield f"{self._place} was saved during this run. Grade again to take it in."
            return
        question, rows = self._question, self._rows
        outcomes = [record.outcomes[question.name] for record in records]
        if question.cell.is_test and not self._as_read and not any(one.doubt for one in outcomes):
            return
        about = f"{question.title}, out of {question.points:g}"
        if not (top := next((row for row in rows if row["student"] == about), {})):
            rows.insert(0, top)
        rubric = re.sub(r"(?s).*BEGIN SOLUTION\n|\n#* *END SOLUTION.*", "", question.cell.source)
        top |= {"student": about, "answer": IN_DOUBT if question.cell.is_test else as_text(rubric)}
        for record, outcome in zip(records, outcomes, strict=True):
            comment, code = _plain(outcome.comment), self._code(record)
            row = self._row_of.get(record.student, {})
            marks = _shown(outcome.mark), comment, _shown(outcome.earlier)
            if not row and (outcome.waiting or any(marks)):
                rows.append(row)
            # Notes that the marker made within an answer stay as long as the answer does.
            answer = code in row.get("code", "") and row.get("answer")
            answer = answer or ID_CELL.sub("", outcome.answer)
            cells = [
                record.student,
                answer,
                *marks,
                "-".join([code, *_entry_codes(outcome.mark, comment)]),
            ]
            row.update(zip(COLUMNS, map(as_text, cells), strict=True))
            if question.cell.is_test:
                row.update(zip(EVIDENCE, map(as_text, _evidence(outcome)), strict=True))
        table = [[row.get(key, "") for key in self._header] for row in [self._header, *rows]]
        write_table(self._path, table, for_people=True)
        if waiting := sum(outcome.waiting for outcome in outcomes):
            yield f"{question.title}: {waiting} to mark in {self._place}"

    def _content(self) -> bytes:
        return self._path.read_bytes() if self._path.exists() else b""

    def _code(self, record: Record) -> str:
        # Each code starts with a letter, so that a spreadsheet leaves it as it is.
        return f"a{digest(record.student, record.outcomes[self._question.name].answer)[:10]}"


def _evidence(outcome: Outcome) -> list[str]:
    if not (doubt := outcome.doubt):
        return ["", outcome.verdict, "This is not in doubt now. A mark here still counts."]
    cause = [Notice(doubt.reason).as_sentence, outcome.cause_in_full, doubt.detail]
    return [doubt.seen, doubt.graded, "\n".join(filter(None, cause))]


def _is_header(cells: list[str]) -> bool:
    return all(cells.count(name) == 1 for name in NEEDED)


def _entry_codes(mark: float | None, comment: str) -> list[str]:
    return [f"m{digest(_shown(mark))[:6]}", f"c{digest(comment)[:6]}"]


def _shown(mark: float | None) -> str:
    return "" if mark is None else f"{mark:g}"


def _plain(comment: str) -> str:
    comment = comment.replace("\r\n", "\n").strip()
    return comment[1:] if comment.startswith("'") and FORMULA.match(comment[1:]) else comment
