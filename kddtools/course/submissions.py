"""Whose work is in submitted/, with what records/ has kept of it."""

from pathlib import Path

from kddlib.homework.problem import canonical
from kddtools.course.files import files_in, read_json
from kddtools.course.master import Master, homeworks_of
from kddtools.course.notebook import cells_if_any
from kddtools.course.record import Outcome, Record

#: One homework's records, by canonical ID. Work that was taken away leaves one with no paths.
Records = dict[str, Record]


def find_work(course: Path, masters: dict[str, Master]) -> tuple[dict[str, Records], list[str]]:
    """The records of each homework, and a line on each file that belongs to none."""
    records, strays = {name: _kept(master) for name, master in masters.items()}, []
    for path in files_in(course / "submitted"):
        if path.name == "timestamp.txt":
            continue
        _, folder, *below = (place := path.relative_to(course)).parts
        named = [name for name in masters if canonical(name) in map(canonical, below[:1])]
        named = named or homeworks_of(cells_if_any(path.read_bytes()), masters)
        if canonical(folder) and below and len(named) == 1:
            record = record_of(folder, masters[named[0]], records[named[0]])
            record.paths = [*record.paths, path]
        else:
            strays.append(f"{place}: not graded. Put it in submitted/ID/NAME/.")
    return records, strays


def record_of(student: str, master: Master, records: Records) -> Record:
    new = Record(master, student, master.records / "students" / f"{student}.json", student)
    return records.setdefault(canonical(student), new)


def _kept(master: Master) -> Records:
    # Release 0.2.0 kept what the LMS said in one file for the class.
    receipts, records = read_json(master.records / "receipts.json", {}), {}
    for path in sorted(master.records.glob("students/*.json")):
        kept = receipts.get(canonical(path.stem), {}) | read_json(path)
        kept["outcomes"] = {
            q.name: Outcome(**one)
            for q in master.questions
            if (one := kept["outcomes"].get(q.name))
        }
        records[canonical(path.stem)] = Record(master, path.stem, path, path.stem, **kept)
    return records
