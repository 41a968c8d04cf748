"""Release and key, the manual's commands, and a course folder from 0.1.0."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from kddlib.homework import Sheet
from tests.course.classroom import (
    BUNDLED,
    LECTURE,
    LINEAR,
    REPOSITORY,
    Course,
    Notebook,
    canvas_roster,
    lines_about,
)


def contents(folder):
    return {path.relative_to(folder): Notebook(path).json for path in folder.rglob("*.ipynb")}


def test_the_bundled_copies_are_what_the_masters_give(tmp_path):
    course = Course.copy_of(BUNDLED, tmp_path / "course")
    assert course.run("release").startswith("For practice only")
    stale = "Run `python -m kddlib.homework release` in notebooks/homework."
    assert contents(course.path) == contents(BUNDLED), stale


def test_the_manuals_commands_under_windows_encoding(tmp_path):
    course = Course.copy_of(BUNDLED, tmp_path / "Łukasz")
    pages = [
        (REPOSITORY / "docs" / page).read_text("utf-8") for page in ("homework.md", "grading.md")
    ]
    commands = re.findall(r"```sh\npython -m (kddlib.homework .*)", "\n".join(pages))
    release, key, _, first, again = commands

    def run(command):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(REPOSITORY)}
        # Any file that is opened without a named encoding is an error.
        strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
        words = [sys.executable, *strict, "-m", *shlex.split(command.partition(">")[0])]
        return subprocess.check_output(words, cwd=course.path, env=environment).decode()

    answer, test = re.findall(r"```python\n(.*?)\n```", pages[0], re.DOTALL)
    role = {"schema_version": 3, "locked": False, "grade": False, "solution": False}
    roles = [{"grade_id": "more", "solution": True}, {"grade_id": "t", "grade": True, "points": 1}]
    master = course.master(LECTURE).add(
        "line_test", answer, metadata={"nbgrader": role | roles[0]}, id="more"
    )
    master.add("more", test, metadata={"nbgrader": role | roles[1]})
    (course.path / "source" / LECTURE / f"{LECTURE}.ipynb").write_bytes(bytes(master))
    assert run(release).startswith("Hand out:")
    copy = course.blank(LECTURE)
    assert "hand in this file" in "".join(copy.cells[-1]["source"])
    assert "practice" not in str(copy.json)

    worked = run(key)
    for problem in Sheet(LECTURE, "s1001", "spring-2027").problems:
        assert str(problem) in worked
    assert "ŷ at 20 is" in worked and worked.count("For s1001, term spring-2027") == 6

    notebook = course.solved("s1001", LECTURE).write("No bounds.")
    course.save_zip("submissions.zip", {"onełukasz_LATE_101_1_hw.ipynb": notebook})
    roster = [
        row[:5] + row[6:] for row in canvas_roster(("One, Łukasz", "101", "s1001", ""), points="21")
    ]
    course.save_table("roster.csv", roster)
    assert "late: One, Łukasz" in run(first)
    course.mark("s1001", 3, name=LECTURE)
    run(again)
    assert course.table("upload/grades.csv")[1][-1] == "21"


def test_a_course_folder_from_0_1_0_keeps_its_marks(tmp_path):
    # Release 0.1.0 released and graded this folder, and marks were then entered in its gradebook.
    with zipfile.ZipFile(Path(__file__).with_name("course-0.1.0.zip")) as archive:
        archive.extractall(tmp_path)
    course = Course(tmp_path)
    totals = course.table("grades.csv")
    assert course.scores() == {"S1001": 20, "s1002": 7}
    (tmp_path / "submitted" / "S1001").rename(tmp_path / "submitted" / "s1001")
    rewritten = Notebook(path := tmp_path / "submitted" / "s1002" / LINEAR / f"{LINEAR}.ipynb")
    path.write_bytes(bytes(rewritten.set(explanation="I have thought again.")))
    report = course.run("grade")
    assert course.table("grades.csv")[:2] == totals[:2]
    assert course.scores() == {"S1001": 20, "s1002": 6}
    assert "Your 1 was for the earlier answer" in lines_about("s1002", report)[-1]
    assert "Clear." in course.feedback("S1001")

    ours = course.table("grades.csv")
    subprocess.run([sys.executable, "-m", "nbgrader", "export"], cwd=tmp_path, check=True)
    assert course.table("grades.csv") == ours
    course.run("release", "--limit", 90)
    assert "may run for 90 seconds" in course.blank().source("terms-of-use")


def test_a_student_copy_from_0_1_0_runs_and_is_graded_by_todays_master(course, capsys):
    with zipfile.ZipFile(Path(__file__).with_name("course-0.1.0.zip")) as archive:
        saved = archive.read(f"submitted/S1001/{LINEAR}/{LINEAR}.ipynb")
    space = {}
    for cell in Notebook(course.hand_in("s1001", saved)).cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), space)
    assert capsys.readouterr().out.count(": right.") == 7
    assert not lines_about("s1001", course.run("grade"))
    assert course.scores() == {"s1001": 17}
    assert course.answers() == {"s1001": "Bedrooms stand in for size."}


def test_release_loses_no_work_and_spoils_no_answers(course):
    path = course.hand_in("s1001", course.blank().set(loss="loss = 30"))
    before = contents(course.path)
    with pytest.raises(SystemExit, match="would make the answers in submitted/ wrong"):
        course.run("release", "--term", "autumn")
    assert contents(course.path) == before
    shutil.copy(path, course.path)
    with pytest.raises(SystemExit, match="has edits that would be lost"):
        course.run("release")
    assert course.blank().source("loss") == "loss = 30"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["release", "--term", 'a"b'], "letters, digits and hyphens"),
        (["release", "--term", ""], "letters, digits and hyphens"),
        (["release", "--limit", "0"], "from 1 to 3600 seconds"),
        (["key", " "], "Give the ID"),
        (["grade"], "Nothing to grade"),
    ],
)
def test_a_bad_command_names_the_cause(course, arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        course.run(*arguments)


def test_what_is_missing_is_named(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    with pytest.raises(SystemExit, match="pip install nbgrader"):
        course.run("release")
    shutil.rmtree(course.path / "source")
    with pytest.raises(SystemExit, match="an installed kddlib has no masters"):
        course.run("key", "s1001")
