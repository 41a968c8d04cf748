"""From a made-up Canvas or Moodle download to the files that go back."""

import zipfile
from contextlib import nullcontext

import nbformat
import pytest

from kddtools.course.lms import download
from kddtools.course.lms.roster import read_roster
from kddtools.course.master import find_masters
from tests.course.classroom import (
    CANVAS_HEADER,
    LECTURE,
    LINEAR,
    MOODLE_HEADER,
    Course,
    canvas_roster,
    lines_about,
    moodle_row,
)

STUDENTS = [
    ("One, Student", "101", "s1001", ""),
    ("=Twö, Student", "102", "s1002", ""),
    ("Three, Student", "103", "s1003", "12.50"),
    ("Four, Student", "104", "s1004", "EX"),
    ("Five, Student", "105", "s1005", "9"),
]
ONE = f"onestudent_101_5001_{LINEAR}.ipynb"
TWO = f"twöstudent_LATE_102_5002_{LINEAR}-1.ipynb"


def packed(course):
    with zipfile.ZipFile(course.path / "upload" / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_from_canvas_and_back(course, capsys):
    files = {
        ONE: course.solved("s1001").write("Size."),
        "onestudent_101_5000_notes.pdf": b"%PDF",
        TWO: course.solved("1029").set(loss="loss = 1"),
        "fourstudent_104_5004_hw.ipynb": course.solved("s1001"),
        "fivestudent_105_5005_hw.ipynb": course.solved("s1005").write("Size."),
        "gonestudent_555_5006_hw.ipynb": course.solved("s1003"),
        f"__MACOSX/._{ONE}": b"\0",
    }
    roster = course.save_table("roster.csv", canvas_roster(*STUDENTS), "utf-8-sig")
    command = ["grade", course.save_zip("submissions.zip", files), "--roster", roster]
    report = course.run(*command)
    assert course.scores() == {"s1001": 17, "001029": 15, "001049": 8, "s1005": 17}
    assert course.table("upload/grades.csv") == [
        [*CANVAS_HEADER, "Homework 1 (77)"],
        ["'=Twö, Student", "102", "001029", "s1002", "A", "15"],
    ]
    for line in [
        "missing: Three, Student (001039)",
        "late: =Twö, Student (001029)",
        "unmatched, so not graded: gonestudent_555_5006_hw.ipynb",
        "left out of the upload, excused: Four, Student (001049)",
        "left out of the upload, until there is a mark for 4 explanation: One, Student (s1001); F",
        f"One, Student (s1001): graded {ONE}, and not onestudent_101_5000_notes.pdf.",
    ]:
        assert f"\n{line}" in report
    assert "Test" not in report and "MACOSX" not in report
    assert report.endswith("Homework 1 (77) are in upload/grades.csv\n")
    assert list(packed(course)) == [TWO]

    course.mark("s1001", 3, "Worth $3, or $4.")
    course.mark("s1005", 1)
    capsys.readouterr()
    report = course.run("grade")
    assert course.uploaded() == ["20", "15", "18"]
    assert "the upload replaces 9 with 18" in report and "until" not in report
    [cell] = nbformat.reads(packed(course)[ONE], as_version=4).cells
    assert cell.cell_type == "raw" and "Marker: Worth $3, or $4." in cell.source
    assert course.run(*command) == report
    assert capsys.readouterr().err.count("graded 0 of 0") == 2

    late = {"threestudent_LATE_103_5009_hw.ipynb": course.solved("s1003"), ONE: b"{"}
    course.run("grade", course.save_zip("late.zip", late), "--roster", roster)
    assert "graded 2 of 2" in capsys.readouterr().err
    assert course.uploaded() == ["0", "15", "17", "18"]
    [kept] = (course.path / "replaced" / "s1001" / LINEAR).iterdir()
    assert kept.read_bytes() == bytes(files[ONE])

    # A file that was mended by hand stays, though the download still has the broken one.
    course.hand_in("s1001", files[ONE])
    course.run("grade", "late.zip", "--roster", roster)
    assert course.scores()["s1001"] == 20


def test_from_moodle_and_back(course):
    rows = [
        moodle_row(7, "Student One", "s1001", most="100.00", text="=1+1"),
        moodle_row(
            8, "Student Łate", "s1002", "Submitted for grading - 2 hours late", most="100.00"
        ),
        moodle_row(9, "Student Three", "s1003", "No submission", "55.00", most="100.00"),
        moodle_row(10, "Студент П'ятий", "0042", "Draft (not submitted)", most="100.00"),
    ]
    files = {
        "Student One_7_assignsubmission_file/hw.ipynb": course.solved("s1001"),
        "Student Łate_8_assignsubmission_file_hw.ipynb": course.solved("s1002.mail").delete("loss"),
        # As it reads in an archive that does not say that its names are UTF-8.
        "Студент Пятий_10_assignsubmission_file/a.ipynb".encode().decode("cp437"): course.blank(),
        "Team B_9_assignsubmission_file_/hw.ipynb": course.solved("s1003"),
    }
    roster = course.save_table("worksheet.csv", [MOODLE_HEADER, *rows], "utf-8-sig")
    report = course.run("grade", course.save_zip("all.zip", files), "--roster", roster)
    rows[0][5], rows[1][5], rows[3][5] = "85", "75", "0"
    without_online_text = [row[:9] + row[10:] for row in [MOODLE_HEADER, *rows[:2], rows[3]]]
    assert course.table("upload/grades.csv") == without_online_text
    for line in ("missing: Student Three", "late: Student Łate", "not graded: Team B", "scaled"):
        assert line in report
    assert report.count("late:") == 1
    assert "\na draft that was not submitted, but graded: Студент П'ятий (0042)\n" in report
    assert packed(course) == {
        "student_7_assignsubmission_file_feedback.html": course.feedback("s1001"),
        "student_8_assignsubmission_file_feedback.html": course.feedback("s1002.mail"),
        "student_10_assignsubmission_file_feedback.html": course.feedback("0042"),
    }


def test_each_worksheet_stays_with_its_homework_and_late_marks_are_not_forgotten(course):
    for name, number in [(LINEAR, 7), (LECTURE, 31)]:
        course.save_table(f"{name}.csv", [MOODLE_HEADER, moodle_row(number, "Student One", "s1")])
        work = course.solved("s1", name).write("Size.")
        course.save_zip(
            f"{name}.zip", {f"Student One_{number}_assignsubmission_file/a.ipynb": work}
        )
    course.run("grade", f"{LINEAR}.zip", "--roster", f"{LINEAR}.csv")
    with pytest.raises(SystemExit, match=f"for another assignment than {LINEAR}"):
        course.run("grade", "--roster", f"{LECTURE}.csv")
    assert "no upload" not in course.run("grade", f"{LECTURE}.zip", "--roster", f"{LECTURE}.csv")

    course.mark("s1", 0)
    command = f'grade --homework "{LINEAR}" --roster FILE'
    assert command in course.run("grade") and command in course.run("grade")
    with pytest.raises(SystemExit, match=f"give --homework {LECTURE}"):
        course.run("grade", "--homework", LINEAR, "--roster", f"{LECTURE}.csv")
    course.run("grade", "--homework", LINEAR, "--roster", f"{LINEAR}.csv")
    assert [(row[0], row[5]) for row in course.table("upload/grades.csv")[1:]] == [
        ("Participant 7", "17")
    ]
    assert "no upload" not in course.run(
        "grade", "--homework", LECTURE, "--roster", f"{LECTURE}.csv"
    )


def test_a_blind_german_worksheet(course):
    header = ["ID", "Status", "Bewertung", "Bestwertung", "Zuletzt geändert (Bewertung)"]
    rows = [[f"Teilnehmer/in{number}", "Abgegeben", "", "10,00", "-"] for number in (7, 8)]
    roster = course.save_table("blatt.csv", [["Blatt 1"], [], header, *rows], delimiter=";")
    files = {f"Teilnehmerin_{n}_assignsubmission_file/a.ipynb": course.solved("s1") for n in (7, 8)}
    report = course.run("grade", course.save_zip("all.zip", files), "--roster", roster)
    assert course.table("upload/grades.csv")[1] == [
        "Teilnehmer/in7",
        "Abgegeben",
        "8.5",
        "10,00",
        "-",
    ]
    assert "ID s1, and have their points: Teilnehmer/in7 (moodle7); Teilnehmer/in8" in report


def test_a_typed_id_must_be_the_senders_own_in_a_late_download_too(course):
    roster = course.save_table("roster.csv", canvas_roster(*STUDENTS))
    for name, typed in [(ONE, "s1001"), (TWO, "s1020")]:
        archive = course.save_zip("all.zip", {name: course.solved(typed)})
        course.run("grade", archive, "--roster", roster)
    assert course.scores() == {"s1001": 17, "001029": 8}


def test_work_filed_by_hand_goes_into_the_upload_too(course):
    course.hand_in("S1001", course.solved("s1001"))
    course.hand_in("visitor", b"")
    roster = course.save_table(
        "roster.csv", canvas_roster(*STUDENTS, points="10,00"), delimiter=";"
    )
    report = course.run("grade", "--roster", roster, "--column", "Homework 1")
    assert course.table("upload/grades.csv")[1:] == [
        ["One, Student", "101", "001019", "s1001", "A", "8.5"]
    ]
    assert "not in the roster: visitor" in report


@pytest.fixture
def read(released, tmp_path):
    def read(rows, column=None, homework=LINEAR, columns=None, **dialect):
        path = tmp_path / Course(tmp_path).save_table("roster.csv", rows, **dialect)
        return read_roster(path, find_masters(released.path)[homework], column, columns or {})

    return read


@pytest.mark.parametrize(
    ("file", "sender"),
    [
        ("studentone_101_5001_hw.ipynb", "101"),
        ("submissions/teama_LATE_101_5001_01_linear_regression.ipynb", "101"),
        ("studentone_101_text.html", "101"),
        ("onestudent_101_102_01_linear_regression.ipynb", "101"),
        ("team_102_101_5001_hw.ipynb", None),
        ("gone_555_101_01_linear_regression.ipynb", None),
        ("anon_101_5001_hw.ipynb", None),
        ("onestudent.ipynb", None),
    ],
)
def test_canvas_matches_by_id_and_guesses_nothing(read, file, sender):
    found = read(canvas_roster(*STUDENTS)).sender(file)
    assert (found and found.number) == sender


@pytest.mark.parametrize(
    ("folder", "sender"),
    [
        ("Student O'Ñe_7", "7"),
        ("OÑe Student_7", "7"),
        ("Student O├æe_7", "7"),
        ("Team A-Student OÑe_7", "7"),
        ("Participant_7", "7"),
        ("Team A_7", None),
        ("Student OÑe_8", None),
    ],
)
def test_moodle_matches_by_number_where_the_name_agrees(read, folder, sender):
    roster = read([MOODLE_HEADER, moodle_row(7, "Student O'Ñe", "s1001")])
    found = roster.sender(f"{folder}_assignsubmission_file/hw.ipynb")
    assert (found and found.number) == sender


@pytest.mark.parametrize(
    ("name", "folder", "matches"),
    [
        ("Студент П'ятий", "Студент Пятий", True),
        ("Студент П’ятий", "П’ятий Студент", True),
        ("Φοιτητής Δ'Ένα", "Φοιτητής ΔΈνα", True),
        ("学生\u3000一", "学生 一", True),
        ("Студент П'ятий", "Участник", True),
        ("Студент П'ятий", "Команда Б", False),
    ],
)
def test_moodle_matches_a_name_in_any_script(read, name, folder, matches):
    roster = read([MOODLE_HEADER, ["Участник 7", *moodle_row(7, name, "s1001")[1:]]])
    assert bool(roster.sender(f"{folder}_7_assignsubmission_file/hw.ipynb")) == matches


@pytest.mark.parametrize("separator", ",;\t")
def test_a_worksheet_keeps_its_cells_whatever_its_separator(read, separator):
    rows = [MOODLE_HEADER, moodle_row(7, " Student One", "007", text='a, b, c; "d",\r\ne, f')]
    roster = read(rows, delimiter=separator)
    assert roster.upload({roster.students[0]: ""}) == rows


def with_columns(*titles):
    """A roster with these assignments. All have a grade in one whose title ends in a star."""
    return [
        [*CANVAS_HEADER, *(f"{title.strip('*')} ({at})" for at, title in enumerate(titles, 70))],
        ["Points Possible", "", "", "", "", *["20"] * len(titles)],
        ["One, Student", "101", "", "s1", "A", *("5" * title.count("*") for title in titles)],
    ]


@pytest.mark.parametrize(
    ("titles", "filled", "chosen"),
    [
        (["Homework 1"], {}, "Homework 1"),
        (["Problem set"], {}, "Problem set"),
        (["Quiz 1", "HW 01"], {}, "HW 01"),
        (["Homework 10*", "Linear Regression"], {}, "Linear Regression"),
        (["Homework 1*", "Homework 2"], {LINEAR: "Homework 1 (70)"}, "Homework 1"),
        (["Homework 0*", "Homework 1"], {LECTURE: "Homework 0 (70)"}, "Homework 1"),
        (["Homework 0", "Homework 1"], {LECTURE: "Homework 0 (70)"}, None),
        (["Homework 1", LINEAR], {}, LINEAR),
        (["Homework 1*"], {}, None),
        (["Homework 2"], {}, None),
        (["One lecture"], {}, None),
        (["Homework 1"], {LECTURE: "Homework 1 (70)"}, None),
        (["Homework 1", "Homework 2"], {}, None),
        (["Homework 1", "Homework 2"], {LECTURE: "Homework 1 (70)"}, None),
        (["Homework 1"], {LECTURE: "Homework 1 (70)", LINEAR: "Homework 1 (70)"}, None),
        (["Quiz", "Sheet A"], {}, None),
        (["HW1*", "Homework 10"], {}, None),
    ],
)
def test_canvas_asks_for_the_column_unless_it_is_plain(read, titles, filled, chosen):
    rows = with_columns(*titles)
    if chosen:
        assert rows[0][read(rows, columns=filled).column].startswith(f"{chosen} (")
    else:
        with pytest.raises(ValueError, match=r"--column TITLE. The roster has: .* \(70\)"):
            read(rows, columns=filled)
    for column in ("70", titles[0].strip("*").upper()):
        assert read(rows, column, columns=filled).column == 5


@pytest.mark.parametrize("name", ["week-1", "Week 1"])
@pytest.mark.parametrize(
    ("title", "is_chosen"), [("Week 1: odds", True), ("Week 12", False), ("Week 1.5", False)]
)
def test_a_number_in_a_sheets_name_is_matched_whole(tmp_path, name, title, is_chosen):
    course = Course(tmp_path)
    course.run("new", name)
    master = find_masters(tmp_path)[name]
    master.points = 20
    path = tmp_path / course.save_table("roster.csv", with_columns("Quiz*", title))
    with nullcontext() if is_chosen else pytest.raises(ValueError, match="--column TITLE"):
        assert read_roster(path, master, None, {}).column == 6


def test_work_that_is_taken_away_is_listed_under_the_rosters_name(course):
    course.save_table("roster.csv", with_columns("Homework 1"))
    course.hand_in("s2", course.blank())
    taken_away = course.hand_in("s1", course.blank())
    course.run("grade", "--roster", "roster.csv")
    taken_away.unlink()
    assert "One, Student (s1): is in the gradebook, but has no work" in course.run("grade")


def test_a_second_homework_does_not_take_the_first_ones_column(course):
    course.save_table("roster.csv", with_columns("Homework 1"))
    course.save_zip("first.zip", {ONE: course.solved("s1", LECTURE)})
    course.save_zip("second.zip", {ONE: course.blank()})
    course.run("grade", "first.zip", "--roster", "roster.csv")
    first = course.table("upload/grades.csv")
    for titles in (["Homework 1"], ["Homework 1", "Homework 2"]):
        course.save_table("roster.csv", with_columns(*titles))
        with pytest.raises(SystemExit, match="--column"):
            course.run("grade", "second.zip", "--roster", "roster.csv")
    assert course.table("upload/grades.csv") == first
    course.run("grade", "second.zip", "--roster", "roster.csv", "--column", "Homework 2")
    for archive, column in [("first.zip", "Homework 1 (70)"), ("second.zip", "Homework 2 (71)")]:
        course.run("grade", archive, "--roster", "roster.csv")
        assert course.table("upload/grades.csv")[0][-1] == column


def test_an_archive_writes_only_into_the_course_and_a_bad_entry_costs_only_itself(course):
    hostile = [*STUDENTS[:3], ("Six, Student", "106", "../../out", "")]
    rows = [[*row[:2], "", *row[3:]] for row in canvas_roster(*hostile)]
    rows[0][2] = "SIS User ID"
    files = {
        f"../../{ONE}": course.solved("s1001"),
        "/outside.ipynb": b"{}",
        "..\\..\\outside.txt": b"",
        "sixstudent_106_1_hw.ipynb": course.solved("../../out"),
        TWO: b" " * 50_000_001,
    }
    archive, roster = course.save_zip("all.zip", files), course.save_table("roster.csv", rows)
    report = course.run("grade", archive, "--roster", roster)
    assert list(course.path.parent.iterdir()) == [course.path]
    assert course.scores() == {"s1001": 17, "106": 17, "s1002": 0}
    assert "was not unpacked: it is larger than 50 MB" in lines_about("s1002", report)[0]
    assert report.count("unmatched") == 2


def test_an_archive_past_the_limit_is_refused_whole(course, monkeypatch):
    monkeypatch.setattr(download, "LARGEST_ARCHIVE_MB", 1)
    archive = course.save_zip("all.zip", {ONE: b" " * 600_000, TWO: b" " * 600_000})
    roster = course.save_table("roster.csv", canvas_roster(*STUDENTS))
    with pytest.raises(SystemExit, match="1 MB unpacked. Nothing was unpacked"):
        course.run("grade", archive, "--roster", roster)
    assert not (course.path / "submitted").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("all.zip", "Add --roster"),
        ("none.zip --roster roster.csv", "No such file.*none.zip"),
        ("roster.csv --roster roster.csv", "not a zip archive"),
        ("all.zip --roster names.csv", "neither Canvas's"),
        ("all.zip --roster latin.csv", "Save it as CSV UTF-8"),
        ("all.zip --roster scale.csv", "not a scale"),
        ("all.zip --roster moodle.csv", "No file in the download matches"),
        ("essays.zip --roster roster.csv", "Say which homework this is"),
    ],
)
def test_a_bad_download_or_roster_names_the_cause(course, command, cause):
    course.save_zip("all.zip", {ONE: course.blank()})
    course.save_zip("essays.zip", {ONE: b"%PDF"})
    course.save_table("roster.csv", canvas_roster(*STUDENTS))
    course.save_table("latin.csv", canvas_roster(*STUDENTS), "cp1252")
    course.save_table("names.csv", [["name", "login"], ["Student One", "s1001"]])
    course.save_table("moodle.csv", [MOODLE_HEADER, moodle_row(101, "Student One", "s1001")])
    course.save_table("scale.csv", [MOODLE_HEADER, moodle_row(7, "A", "s1", most="Fail\nPass")])
    with pytest.raises(SystemExit, match=cause):
        course.run("grade", *command.split())
    assert not (course.path / "submitted").exists()
