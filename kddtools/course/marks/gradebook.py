"""nbgrader's gradebook.db, which holds every mark, so that Formgrader and its export still work.

nbgrader makes the file and describes each master in it. Marks are read and written here in SQL,
because importing nbgrader takes longer than grading a late submission, and because its API cannot
add a question once there are submissions. So only the tables of one version are accepted.
"""

import json
import sqlite3
from typing import Any

from kddlib.homework.problem import canonical
from kddtools.course import CourseError
from kddtools.course.files import read_json, write_json
from kddtools.course.master import Master
from kddtools.course.notebook import Cell, read_cells
from kddtools.course.record import Record
from kddtools.course.release import generate

#: The revision of the tables that nbgrader 0.9 has.
REVISION = "e43177bfe90b"
NEW_ID = "lower(hex(randomblob(16)))"
ASSIGNMENT = "(SELECT id FROM assignment WHERE name = :homework)"
NOTEBOOK = f"(SELECT id FROM notebook WHERE assignment_id = {ASSIGNMENT})"
CELLS = f"base_cell WHERE notebook_id = {NOTEBOOK}"
MARKED = f"SELECT student_id FROM submitted_assignment WHERE assignment_id = {ASSIGNMENT}"
SUBMISSION = f"""(SELECT id FROM submitted_assignment
    WHERE assignment_id = {ASSIGNMENT} AND student_id = :student)"""
WORK = f"(SELECT id FROM submitted_notebook WHERE assignment_id = {SUBMISSION})"
#: Picks the student's row of `grade` or `comment` for a cell.
AT_CELL = f"notebook_id = {WORK} AND cell_id IN (SELECT id FROM base_cell WHERE name = :cell)"
#: The cells that the master calls for: one of each kind that a cell's metadata, in :roles, has.
WANTED = """(SELECT cell.key AS name, kind.value AS type
    FROM json_each(:roles) cell, json_each('{"grade": "GradeCell", "solution": "SolutionCell",
        "task": "TaskCell", "locked": null}') kind
    WHERE json_extract(cell.value, '$.' || kind.key))"""
GONE = f"""(SELECT id FROM {CELLS} AND NOT EXISTS (SELECT 1 FROM {WANTED} w
    WHERE w.name = base_cell.name AND w.type = base_cell.type))"""
MARKED_BUT_GONE = f"""SELECT name FROM base_cell WHERE id IN {GONE} AND id IN (
    SELECT cell_id FROM grade WHERE manual_score IS NOT NULL
    UNION SELECT cell_id FROM comment WHERE manual_comment != '')"""
#: nbgrader will not add or remove cells once there are submissions. It fills in their true values.
MATCH_CELLS = f"""
    DELETE FROM grade WHERE cell_id IN {GONE};
    DELETE FROM comment WHERE cell_id IN {GONE};
    DELETE FROM grade_cells WHERE id IN {GONE};
    DELETE FROM solution_cells WHERE id IN {GONE};
    DELETE FROM task_cells WHERE id IN {GONE};
    DELETE FROM base_cell WHERE id IN {GONE};
    DELETE FROM source_cell WHERE notebook_id = {NOTEBOOK};
    INSERT OR IGNORE INTO source_cell (id, name, notebook_id, cell_type, locked)
        SELECT {NEW_ID}, name, {NOTEBOOK}, 'code', 0 FROM {WANTED};
    INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type)
        SELECT {NEW_ID}, name, {NOTEBOOK}, type FROM {WANTED} WHERE type IS NOT NULL;
    INSERT OR IGNORE INTO grade_cells SELECT id, 0, 'code' FROM {CELLS} AND type = 'GradeCell';
    INSERT OR IGNORE INTO task_cells SELECT id, 0, 'code' FROM {CELLS} AND type = 'TaskCell';
    INSERT OR IGNORE INTO solution_cells SELECT id FROM {CELLS} AND type = 'SolutionCell'"""


class Gradebook:
    """One homework's pages of the gradebook. Changes last once `db.commit()` is called."""

    def __init__(self, master: Master) -> None:
        self.master = master
        self.db = sqlite3.connect(master.course / "gradebook.db", timeout=30)

    def describe_master(self) -> list[Cell]:
        """Bring the gradebook up to date with the master. Gives the cells that students got."""
        master, stamp = self.master, self.master.records / "master.json"
        released = master.course / "release" / master.name / master.path.name
        is_there = self._has_master()
        if not (is_there and released.exists() and read_json(stamp) == master.digest):
            if not all(cell.name for cell in master.declarations.values()):
                raise CourseError(f"{master.path} has a new question. Run `release` first.")
            if is_there:
                roles = json.dumps({cell.name: cell.role for cell in master.cells})
                if marked := self._run(MARKED_BUT_GONE, roles=roles):
                    raise CourseError(
                        f"The cell {marked[0][0]} has left {master.path.name}, and the marks or "
                        "comments entered for it would be lost. Put it back, and clear them before "
                        "you remove it."
                    )
                self._run(MATCH_CELLS, roles=roles)
                self.db.commit()
            generate(master.course, master.name, "release", "--force")
            write_json(stamp, master.digest)
        return read_cells(released.read_bytes())

    def students(self) -> list[str]:
        """Those who have marks for this homework."""
        return [student for (student,) in self._run(MARKED)] if self._has_master() else []

    def enrol(self, records: list[Record]) -> None:
        """Give each student a row for every question, and read them, with the ID as it is here."""
        marked = self.students()
        known = f"SELECT id FROM student ORDER BY id IN ({MARKED})"
        spelling = {canonical(student): student for (student,) in self._run(known)}
        for record in records:
            if record.student not in marked:
                record.student = spelling.get(canonical(record.student), record.student)
            # `nbgrader collect` leaves the time of handing in beside the work.
            stamps = [path.read_bytes() for path in record.path.parent.glob("timestamp.txt")]
            script = f"""
                INSERT OR IGNORE INTO student (id) VALUES (:student);
                INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id)
                    VALUES ({NEW_ID}, {ASSIGNMENT}, :student);
                UPDATE submitted_assignment SET timestamp =
                    coalesce(strftime('%Y-%m-%d %H:%M:%f000', substr(:time, 1, 19)), timestamp)
                    WHERE id = {SUBMISSION};
                INSERT OR IGNORE INTO submitted_notebook (id, assignment_id, notebook_id, flagged)
                    VALUES ({NEW_ID}, {SUBMISSION}, {NOTEBOOK}, 0);
                INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
                    SELECT {NEW_ID}, {WORK}, id, 0 FROM {CELLS} AND type != 'SolutionCell';
                INSERT OR IGNORE INTO comment (id, notebook_id, cell_id)
                    SELECT {NEW_ID}, {WORK}, id FROM {CELLS} AND type != 'GradeCell'"""
            self._run(script, student=record.student, time=b"".join(stamps))
            self.read(record)

    def read(self, record: Record) -> None:
        """Fill in what people have entered for this student."""
        query = f"""SELECT coalesce(late_submission_penalty, 0), a.name, coalesce(duedate, ''),
                coalesce(timestamp, ''), student_id, coalesce(last_name, ''),
                coalesce(first_name, ''), coalesce(email, '')
            FROM submitted_notebook n JOIN submitted_assignment s ON s.id = n.assignment_id
            JOIN assignment a ON a.id = s.assignment_id JOIN student ON student.id = s.student_id
            WHERE n.id = {WORK}"""
        [(record.penalty, *record.about)] = self._run(query, student=record.student)
        query = f"""SELECT name, manual_comment FROM comment JOIN base_cell c ON c.id = cell_id
            WHERE comment.notebook_id = {WORK} AND manual_comment != ''"""
        comments = dict(self._run(query, student=record.student))
        for question in self.master.questions:
            comment = comments.pop(question.answer, "")
            if outcome := record.outcomes.get(question.name):
                query = f"SELECT manual_score, extra_credit FROM grade WHERE {AT_CELL}"
                [(outcome.mark, outcome.extra)] = self._run(
                    query, student=record.student, cell=question.name
                )
                outcome.comment = comment
        record.remarks = sorted(comments.values())

    def autograded(self, record: Record) -> float | None:
        """The points that the student's tests earned, or None before the first grading."""
        query = f"SELECT round(sum(auto_score), 6) FROM grade WHERE notebook_id = {WORK}"
        points: float | None = self._run(query, student=record.student)[0][0]
        return points

    def write(self, record: Record) -> None:
        """Put in what each answer earned. The record must have been read just before."""
        script = f"""
            UPDATE grade SET auto_score = :score, manual_score = :mark, extra_credit = :extra,
                needs_manual_grade = coalesce(:score, :mark) IS NULL WHERE {AT_CELL};
            UPDATE comment SET manual_comment = nullif(:comment, '')
                WHERE {AT_CELL.replace(":cell", ":beside")}"""
        for q in self.master.questions:
            if outcome := record.outcomes.get(q.name):
                self._run(
                    script, student=record.student, cell=q.name, beside=q.answer, **vars(outcome)
                )

    def _run(self, script: str, **values: Any) -> list[Any]:
        """Run each statement, and give the rows of the last."""
        values["homework"] = self.master.name
        return [self.db.execute(query, values).fetchall() for query in script.split(";")][-1]

    def _has_master(self) -> bool:
        if not self._run("SELECT 1 FROM sqlite_master"):
            return False
        if not self._run(f"SELECT 1 FROM alembic_version WHERE version_num = '{REVISION}'"):
            raise CourseError(
                "gradebook.db has the tables of an nbgrader other than 0.9, so it was left alone. "
                'Run python -m pip install "nbgrader>=0.9.5,<0.10", and go back to the gradebook '
                "from before its upgrade, or remove it if it has no marks."
            )
        return bool(self._run(f"SELECT 1 WHERE {NOTEBOOK} IS NOT NULL"))
