"""What the instructor reads after grading: the tables of marks, and the lines that need a look."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from kddtools.course.files import as_text, write, write_table
from kddtools.course.marks.feedback import feedback
from kddtools.course.master import Master
from kddtools.course.record import Record

MOST_SHOWN = 5
#: The columns of `nbgrader export`.
EXPORT = (
    "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
    "raw_score,late_submission_penalty,score,max_score"
)


def write_totals(course: Path, records: list[Record]) -> None:
    rows: list[Sequence[object]] = [EXPORT.split(",")]
    for one in records:
        scores = [one.points, one.points - one.total, one.total, one.master.points]
        rows.append([*map(as_text, one.about), *map(float, scores)])
    write_table(course / "grades.csv", rows)


def write_all(master: Master, records: list[Record]) -> Iterator[str]:
    """Write one homework's table of marks and its feedback, and yield its lines of the report."""
    outcomes = [one for record in records for one in record.outcomes.values() if not one.waiting]
    short = [one for one in outcomes if one.points < one.most and one.verdict != "not graded"]
    missed = Counter(one.title for one in short if not one.is_blank)
    blank = Counter(one.title for one in short if one.is_blank)
    slips = Counter(f"{one.title}: {slip}" for one in outcomes for slip in one.slips)
    tallies = {"Questions missed": missed, "Mistakes made": slips, "Questions left blank": blank}
    for heading, counts in tallies.items():
        if counts:
            yield f"{heading} most, among {len(records)} students:"
            yield from (f"{count:5}  {text}" for text, count in counts.most_common(MOST_SHOWN))
    titles = [f"{question.title} ({question.points:g})" for question in master.questions]
    rows = [["student", *titles, f"total ({master.points:g})", "notices", "name"]]
    for record in records:
        page = master.place("feedback", record.student).with_suffix(".html")
        write(page, feedback(record, page.name))
        notices = [
            f"{text} {detail.strip()[:300]}".strip() for text, detail in record.all_notices()
        ]
        yield from (f"{record.name}: {notice}" for notice in notices)
        marks = ["" if one.waiting else f"{one.points:g}" for one in record.outcomes.values()]
        cells = [record.student, *marks, f"{record.total:g}", " ".join(notices), record.name]
        rows.append([*map(as_text, cells)])
    write_table(master.course / "marks" / f"{master.name}.csv", rows, for_people=True)
