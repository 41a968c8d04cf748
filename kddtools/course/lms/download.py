"""File an LMS's bulk download into submitted/.

No name in the archive ever becomes a path: a file's place comes from the roster and the master.
"""

import re
import zipfile
import zlib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from kddlib.homework.problem import canonical
from kddtools.course import CourseError
from kddtools.course.files import digest, is_hidden, read_json, write, write_json
from kddtools.course.lms.moodle import FILE, Moodle
from kddtools.course.lms.roster import Roster, read_roster
from kddtools.course.lms.student import Student
from kddtools.course.master import Master, homeworks_of
from kddtools.course.notebook import LARGEST_MB, cells_if_any, setting
from kddtools.course.record import Record
from kddtools.course.submissions import Records, find_work, record_of

MOST_FILES = 10_000
LARGEST_ARCHIVE_MB = 1000
FOLDER_NAME = re.compile(r"\w[\w.@+-]{0,80}(?<!\.)")


class Entry(NamedTuple):
    path: str
    content: bytes
    #: Why it has no content, if it could not be unpacked.
    fault: str
    #: The homeworks that the file may be, and the ID in it, if it is a notebook that opens.
    homeworks: list[str]
    typed: str


def take_in(
    course: Path,
    masters: dict[str, Master],
    archive: Path | None,
    roster: Path | None,
    homework: str | None,
    column: str | None,
) -> tuple[Master, Roster, list[str]] | None:
    """File any download. Gives the homework to upload, its roster, and the files that are nobody's.

    These are kept, so that with no `roster` the last ones are given.
    """
    kept, choices = course / "records/roster.csv", course / "records/roster.json"
    last = read_json(choices, {"homework": None, "columns": {}})
    is_alone = roster and not archive
    if not roster:
        if archive or homework or column:
            raise CourseError("Add --roster with Canvas's gradebook or Moodle's grading worksheet.")
        roster, homework = kept, last["homework"]
        if homework not in masters:
            return None
    records, _ = find_work(course, masters)
    entries = _unpack(archive, masters) if archive else []
    likely = _usual_homework(entries) if archive else [*filter(records.get, masters)]
    name = homework or (likely[0] if len(likely) == 1 else "")
    if not (master := masters.get(name)):
        raise CourseError(f"Say which homework this is, with --homework: {', '.join(masters)}.")
    listed = read_roster(roster, master, column, last["columns"])
    if is_alone and isinstance(listed, Moodle):
        _refuse_another_worksheet(listed, name, records)
    unmatched = last["unmatched"] if last["homework"] == name else []
    if archive:
        unmatched = _file_away(entries, master, listed, records[name])
    title = listed.header[listed.column]
    columns = {other: one for other, one in last["columns"].items() if one != title}
    write(kept, roster.read_bytes())
    write_json(
        choices, {"homework": name, "columns": columns | {name: title}, "unmatched": unmatched}
    )
    return master, listed, unmatched


def _refuse_another_worksheet(sheet: Moodle, name: str, records: dict[str, Records]) -> None:
    """Moodle numbers the participants anew for each assignment, in its files' names too."""
    fits = {}
    for homework, theirs in records.items():
        if files := [one.file for one in theirs.values() if FILE.search(one.file)]:
            fits[homework] = 2 * sum(bool(sheet.sender(file)) for file in files) >= len(files)
    others = [homework for homework in fits if fits[homework]]
    if not fits.get(name, not others):
        advice = f"For {others[0]}, give --homework {others[0]}." if others else ""
        raise CourseError(
            f"This worksheet is for another assignment than {name}, as its participants' numbers "
            f"show. Download the worksheet of {name}, or give this one with its zip file. {advice}"
        )


def _unpack(path: Path, masters: dict[str, Master]) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, UnicodeDecodeError, NotImplementedError):
        raise CourseError(f"{path} is not a zip archive that opens. Download it again.") from None
    with archive:
        files = [
            info for info in archive.infolist() if not (info.is_dir() or is_hidden(info.filename))
        ]
        size = sum(info.file_size for info in files if info.file_size <= LARGEST_MB * 1e6)
        if len(files) > MOST_FILES or size > LARGEST_ARCHIVE_MB * 1e6:
            raise CourseError(
                f"{path} is past the limit of {MOST_FILES:,} files or "
                f"{LARGEST_ARCHIVE_MB:,} MB unpacked. Nothing was unpacked."
            )
        return [_entry(archive, info, masters) for info in files]


def _usual_homework(entries: list[Entry]) -> list[str]:
    """The homework that more than half of the notebooks are, if there is one."""
    votes = Counter(entry.homeworks[0] for entry in entries if len(entry.homeworks) == 1)
    return [name for name in votes if 2 * votes[name] > votes.total()]


def _file_away(entries: list[Entry], master: Master, roster: Roster, records: Records) -> list[str]:
    """Put each student's notebook in its place. Gives the files that match nobody."""
    sent: dict[Student | None, list[Entry]] = {}
    for entry in sorted(entries, key=lambda entry: _rank(entry, master)):
        sent.setdefault(roster.sender(entry.path), []).append(entry)
    if not any(sent):
        raise CourseError(
            "No file in the download matches a student in the roster. They must be for one "
            "assignment, and Canvas must not grade it anonymously."
        )
    folders = {canonical(path.name): path.name for path in master.course.glob("submitted/*/")}
    # A blind roster does not have the kind of ID that students type.
    listed = {id for student in roster.students for id in student.ids}
    fits = [entry.typed in listed for entry in entries if entry.typed]
    fits += [listed.issuperset(record.ids) for record in records.values() if record.ids]
    for student in filter(None, sent):
        *others, entry = sent[student]
        folder = _folder(student, entry.typed, folders, records)
        record = record_of(folder, master, records)
        record.file, record.ids = entry.path, [*student.ids]
        if entry.typed and 2 * sum(fits) < len(fits):
            record.ids = [*student.ids, entry.typed]
        # A file that was downloaded before may since have been mended by hand.
        if digest(entry.content) not in record.versions[-1:] or not record.paths:
            _replace(record, folder, entry, others)
        record.save()
    return [entry.path for entry in sent.get(None, [])]


def _entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo, masters: dict[str, Master]) -> Entry:
    path, content, fault = info.filename.replace("\\", "/"), b"", ""
    # Python reads a name as code page 437 unless the archive says that it is UTF-8.
    with suppress(UnicodeError):
        path = path.encode("cp437").decode()
    # Python cannot stop the other methods at the size that the archive declares.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        fault = "is packed by an unusual method"
    elif info.file_size > LARGEST_MB * 1e6:
        fault = f"is larger than {LARGEST_MB} MB"
    else:
        try:
            content = archive.open(info).read(info.file_size + 1)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
            fault = "is damaged or has a password"
    cells = cells_if_any(content)
    typed = canonical(setting(cells, "STUDENT_ID"))
    return Entry(path, content, fault, homeworks_of(cells, masters), typed)


def _rank(entry: Entry, master: Master) -> tuple[object, ...]:
    """Of a student's files, this homework's notebook counts, and of those the last one made."""
    # Canvas numbers attachments as they come, and a browser its downloads.
    numbers = [int(digits) for digits in re.findall("[0-9]{1,20}", entry.path)]
    return master.name in entry.homeworks, ".ipynb" in entry.path.casefold(), numbers


def _folder(student: Student, typed: str, folders: dict[str, str], records: Records) -> str:
    """The folder that the student already has, or else one named by an ID from the roster."""
    if existing := [id for id in student.ids if id in folders]:
        return folders[max(existing, key=lambda id: id in records and bool(records[id].paths))]
    return next(filter(FOLDER_NAME.fullmatch, [student.ids.get(typed, ""), *student.ids.values()]))


def _replace(record: Record, folder: str, entry: Entry, others: list[Entry]) -> None:
    notes = [f"{entry.path} was not unpacked: it {entry.fault}."] if entry.fault else []
    if others:
        notes.append(f"graded {entry.path}, and not {', '.join(one.path for one in others)}.")
    if digest(entry.content) in record.versions[:-1]:
        notes.append("this download has an earlier version than the last. Is it an old download?")
    record.notes, record.versions = notes, [*record.versions, digest(entry.content)]
    for old in record.notebooks:
        if (content := old.read_bytes()) != entry.content:
            kept = record.master.place("replaced", folder)
            write(kept.with_name(f"{digest(content)}{old.suffix}"), content)
        old.unlink()
    write(record.master.place("submitted", folder), entry.content)
