"""The grade command: take in what is new, grade what has changed, and write every report."""

import os
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from typing import Any

import kddlib
from kddtools.course import CourseError
from kddtools.course.files import digest, write
from kddtools.course.lms import download, upload
from kddtools.course.marks import carrying, formgrader, reports
from kddtools.course.marks.gradebook import Gradebook
from kddtools.course.marks.marking import MarkingSheet
from kddtools.course.master import Master
from kddtools.course.record import Notice, Record
from kddtools.course.release import require, with_time_limit
from kddtools.course.running.assess import assess
from kddtools.course.running.probe import why_not_confined
from kddtools.course.submissions import find_work, record_of

# A container may be allowed fewer cores than its machine has.
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
INSTALLED = Path(kddlib.__path__[0]).parent
#: A change to one of these files may change a mark, so everyone is then graded again.
MARKING_CODE = [
    "kddlib/__init__.py",
    "kddlib/homework/**/*.py",
    # This parses an instructor's questions.
    "kddlib/live/student.py",
    # An answer or an instructor's question may fit a model, or read a table.
    "kddlib/models/*.py",
    "kddlib/data/**/*.py",
    "kddlib/data/sets/*.csv",
    "kddtools/course/running/*.py",
    "kddtools/course/copies.py",
    "kddtools/course/files.py",
    "kddtools/course/master.py",
    "kddtools/course/notebook.py",
    "kddtools/course/record.py",
]
#: These serve the lessons or the command line, or only advise a student.
NOT_MARKING = ["drill.py", "lessons.py", "advice.py", "__main__.py"]


def grade(course: Path, limit: int | None, **delivery: Any) -> str:
    """Grade what is in submitted/, after filing any download there. Gives the report."""
    masters = with_time_limit(course, limit)
    require("nbgrader", *(["landlockpy", "seccompy"] if sys.platform == "linux" else []))
    uploading = download.take_in(course, masters, **delivery)
    found, lines = find_work(course, masters)
    work = {name: [one for _, one in sorted(found[name].items()) if one.paths] for name in masters}
    if not (everyone := [record for records in work.values() for record in records]):
        advice = "Give a download and --roster, or put each notebook in submitted/ID/NAME/."
        raise CourseError(_as_text([*lines, f"Nothing to grade. {advice}"]))
    if uploading:
        master, roster, unmatched = uploading
        upload.name_students(roster, [one for each in found.values() for one in each.values()])
    for name, records in work.items():
        # A folder from before 0.4.0 does not say what was uploaded, so its marks are taken as sent.
        upload.note_as_sent(masters[name], only_at_first=True)
        with closing((book := Gradebook(masters[name])).db):
            section = [*_grade_homework(book, records, masters)] if records else []
            for student in {*book.students()} - {record.student for record in records}:
                called = record_of(student, masters[name], found[name]).name
                section.append(f"{called}: is in the gradebook, but has no work in submitted/.")
        if section:
            lines += ["", f"== {name} ==", *section]
    reports.write_totals(course, everyone)
    lines += ["", "Wrote report.txt, feedback/, marks/ and grades.csv."]
    if uploading:
        others = [masters[name] for name in work if work[name] and name != master.name]
        lines += [line for other in others for line in upload.unsent(other)]
        lines += ["", *upload.send_out(master, roster, unmatched, work[master.name])]
    write(course / "report.txt", (report := _as_text(lines)) + "\n")
    return report


def marking_files() -> list[Path]:
    files = [file for pattern in MARKING_CODE for file in sorted(INSTALLED.glob(pattern))]
    return [file for file in files if not any(map(file.match, NOT_MARKING))]


def _grade_homework(
    book: Gradebook, records: list[Record], masters: dict[str, Master]
) -> Iterator[str]:
    """Bring `records` up to date, write their files, and yield the report's lines."""
    master, given = book.master, book.describe_master()
    book.enrol(records)
    sheets = [MarkingSheet(master, q) for q in master.questions]
    # Marks typed into a sheet are for the answers as they were, so they go in first.
    for sheet in sheets:
        yield from sheet.read(records)
    # This also gives the scores again to a gradebook that was lost, or put back from a backup.
    for record in records:
        book.write(record)
    book.db.commit()
    versions = sys.version, version("numpy"), version("ipython")
    grader = digest(master.digest, versions, [file.read_bytes() for file in marking_files()])
    changed = [record for record in records if not record.is_current(grader)]
    before = {record.student: carrying.marked_on(record, given) for record in changed}
    workers = min(CORES, 8)
    with ThreadPoolExecutor(workers) as pool:
        # Every worker tries, so that they start their launchers side by side.
        reasons = pool.map(why_not_confined, [master.course] * min(workers, len(changed)))
        if warning := max(reasons, default=""):
            print(warning, file=sys.stderr)
            yield warning
        kept_from = None if warning else master.course
        _show_progress(master.name, 0, len(changed))
        graded = pool.map(lambda one: assess(one, given, masters, kept_from), changed)
        for at, runs in enumerate(graded):
            record = changed[at]
            # Someone may have used Formgrader meanwhile.
            book.read(record)
            carrying.carry_over(record, before[record.student])
            earned = book.autograded(record)
            book.write(record)
            book.db.commit()
            # A new master or a new kddlib may change a mark that was uploaded long ago.
            now = book.autograded(record) or 0
            if earned not in (None, now) and record.work in ("", record.digest):
                change = f"grading again took the autograded points from {earned:g} to {now:g}."
                record.notices = [*record.notices, Notice("", change)]
            record.work, record.grader = record.digest, grader
            record.save()
            formgrader.write_graded(record, runs, given)
            _show_progress(master.name, at + 1, len(changed))
    yield from reports.write_all(master, records)
    for sheet in sheets:
        yield from sheet.write(records)


def _show_progress(homework: str, done: int, total: int) -> None:
    # On a terminal, each line takes the place of the last.
    end = "\r" if sys.stderr.isatty() and done < total else "\n"
    if end == "\r" or done % 10 == 0 or done == total:
        print(f"{homework}: graded {done} of {total} new or changed", end=end, file=sys.stderr)


def _as_text(lines: list[str]) -> str:
    """The lines, with no break or control code within one, which a student's words may hold."""
    plain = ["".join(c if c.isprintable() else " " for c in line) for line in lines]
    return "\n".join(plain).strip()
