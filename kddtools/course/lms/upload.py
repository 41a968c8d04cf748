"""Write upload/, and say who is not in it."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from kddlib.homework.problem import canonical
from kddtools.course.files import number, read_table, write, write_table
from kddtools.course.lms.roster import Roster
from kddtools.course.marks.feedback import feedback
from kddtools.course.master import Master
from kddtools.course.record import Record


def name_students(roster: Roster, records: list[Record]) -> None:
    """Give each record its student's name, and its ID as the roster spells it."""
    names = {id: one.called(id) for one in roster.students for id in one.ids}
    for record in records:
        record.name = names.get(canonical(record.student), record.student)


def note_as_sent(master: Master, only_at_first: bool = False) -> None:
    """Keep the table of marks as it now is, to tell later which marks have reached no upload."""
    marks, sent = _tables(master)
    if not (only_at_first and sent.exists()):
        write(sent, marks.read_bytes() if marks.exists() else b"")


def unsent(master: Master) -> Iterator[str]:
    """A line on a homework that upload/ is not for, if marks have changed since its own upload."""
    now, sent = map(_finished, _tables(master))
    if count := len(now.items() - sent.items()):
        yield (
            f"{master.name}: the new marks of {_students(count)} are in no upload. Download its "
            "roster again, and run: "
            f'python -m kddlib.homework grade --homework "{master.name}" --roster FILE'
        )


def _students(count: int) -> str:
    return "1 student" if count == 1 else f"{count} students"


def _tables(master: Master) -> tuple[Path, Path]:
    return master.course / "marks" / f"{master.name}.csv", master.records / "uploaded.csv"


def _finished(path: Path) -> dict[str, str]:
    """The total of each student in a table of marks who waits for none."""
    table = read_table(path, lambda cells: cells[:1] == ["student"]) if path.exists() else []
    if not table:
        return {}
    total = max(at for at, heading in enumerate(table[0]) if heading.startswith("total ("))
    return {row[0]: row[total] for row in table[1:] if all(row[:total])}


def send_out(
    master: Master, roster: Roster, unmatched: list[str], records: list[Record]
) -> Iterator[str]:
    lms, most = type(roster).__name__, roster.most or master.points
    yield f"== {master.name}, for {lms} =="
    by_id = {canonical(record.student): record for record in records}
    marks, packed = {}, io.BytesIO()
    #: Whom each remark is about, and who typed each ID that the roster lacks.
    listed, typed = defaultdict(list), defaultdict(list)
    with zipfile.ZipFile(packed, "w") as archive:
        for student in roster.students:
            own = [by_id.pop(id) for id in student.ids if id in by_id]
            if not own:
                name = student.called(next(iter(student.ids)))
                listed[f"missing, {student.closed}" if student.closed else "missing"].append(name)
                continue
            record, reason = own[0], student.closed
            for remark in roster.remarks(student, record.file):
                listed[remark].append(record.name)
            for id in {*record.ids} - {*student.ids}:
                typed[id].append(record.name)
            mark = round(record.total * most / (master.points or 1), 2)
            if len(own) > 1:
                reason = f"until one folder is left of {' and '.join(one.student for one in own)}"
            elif record.waiting and not reason:
                reason = f"until there is a mark for {' and '.join(record.waiting)}"
            elif mark > most and lms == "Moodle":
                reason = "as Moodle refuses a grade above its maximum"
            if reason:
                listed[f"left out of the upload, {reason}"].append(record.name)
                continue
            if (there := number(student.row[roster.column])) not in (None, mark):
                yield f"{record.name}: the upload replaces {there:g} with {mark:g}."
            marks[student] = f"{mark:g}"
            if name := roster.feedback_name(student, record.file):
                archive.writestr(name, feedback(record, name))
    write(master.course / "upload/feedback.zip", packed.getvalue())
    write_table(master.course / "upload/grades.csv", roster.upload(marks))
    note_as_sent(master)

    listed["left out of the upload, not in the roster"] = [one.name for one in by_id.values()]
    if typed:
        yield "The roster lacks most of the IDs that students typed, so each was taken as typed."
    for id, who in typed.items():
        if len(who) > 1:
            listed[f"all typed the ID {id}, and have their points"] += who
    yield from (f"{what}: {'; '.join(who)}" for what, who in sorted(listed.items()) if who)
    yield from (f"unmatched, so not graded: {path}" for path in unmatched)
    if most != master.points:
        yield f"Marks are scaled from {master.points:g} to {lms}'s {most:g} points."
    column = f"{lms}'s column {roster.header[roster.column]}"
    if marks:
        yield "Upload the marks first, and upload/feedback.zip after them."
        yield f"The marks of {_students(len(marks))} for {column} are in upload/grades.csv"
    else:
        yield f"There is nothing to upload yet. The marks for {column} will be in upload/grades.csv"
