"""New, release and key, and the manual's commands."""

import ast
import os
import re
import shlex
import shutil
import subprocess
import sys

import numpy as np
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
)


def contents(folder):
    return {path.relative_to(folder): Notebook(path).json for path in folder.rglob("*.ipynb")}


def test_the_bundled_copies_are_what_the_masters_give(tmp_path):
    course = Course.copy_of(BUNDLED, tmp_path / "course")
    assert course.run("release").startswith("For practice only")
    stale = "Run `python -m kddlib.homework release` in notebooks/homework."
    assert contents(course.path) == contents(BUNDLED), stale


def test_the_manuals_commands_under_windows_encoding(tmp_path):
    course = Course(tmp_path / "Łukasz")
    course.path.mkdir()
    pages = [
        (REPOSITORY / "docs" / page).read_text("utf-8") for page in ("homework.md", "grading.md")
    ]
    commands = re.findall(r"```sh\npython -m (kddlib.homework .*)", "\n".join(pages))
    release, key, new, _, first, again, _ = commands

    def run(command):
        environment = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONPATH": str(REPOSITORY)}
        # Any file that is opened without a named encoding is an error.
        strict = ["-X", "warn_default_encoding", "-W", "error::EncodingWarning"]
        words = [sys.executable, *strict, "-m", *shlex.split(command.partition(">")[0])]
        return subprocess.check_output(words, cwd=course.path, env=environment).decode()

    name = new.split()[-1]
    assert f"{name}.ipynb" in run(new)
    value, function, shared, *_ = re.findall(r"```python\n(.*?)\n```", pages[0], re.DOTALL)
    master = course.master(name)
    assert master.source("first") == value
    path = course.path / "source" / name / f"{name}.ipynb"
    path.write_bytes(bytes(master.add("first", shared).add("first", function)))
    assert run(release).endswith(f"Hand out: {name}.ipynb\n")
    copy = course.blank(name)
    assert "hand in this file" in "".join(copy.cells[-1]["source"])
    assert not re.search("practice|np.exp|e to the power|_ask|np.maximum", str(copy.json))

    worked = run(key.replace(LECTURE, name))
    weight = float(re.search(r"the weight (0\.\d+)", worked)[1])
    assert f"    e^{weight} = {np.exp(weight):.3f}" in worked

    x = np.array(ast.literal_eval(re.search(r"x = (\[.*\])", worked)[1]))
    notebook = copy.set(
        student_id='STUDENT_ID = "s1001"',
        odds_ratio=f"odds_ratio = {weight}",
        relu="def relu(z):\n    return z * (z > 0)",
        mean=f"mean = {x.mean()}",
        ends=f"ends = [{x.min()}, {x.max()}]",
    )
    course.save_zip("submissions.zip", {"onełukasz_LATE_101_1_hw.ipynb": notebook})
    roster = [
        row[:5] + row[6:] for row in canvas_roster(("One, Łukasz", "101", "s1001", ""), points="7")
    ]
    roster[0][5] = "Week 5 (77)"
    course.save_table("roster.csv", roster)
    assert "late: One, Łukasz" in run(first)
    assert course.table("upload/grades.csv")[1][-1] == "5"
    assert "That is what it adds to the score." in course.feedback("s1001", name)

    # The instructor changes the answer, and the student's copy still holds the old question.
    path.write_bytes(bytes(course.master(name).edit("first", "answer=np.exp(w)", "answer=w")))
    run(again)
    assert course.table("upload/grades.csv")[1][-1] == "7"


def test_the_key_has_each_table_and_its_working(course):
    worked = course.run("key", "s1001", LECTURE)
    hw = Sheet(LECTURE, "s1001", "spring-2027")
    assert all(str(problem) in worked for problem in hw.problems)
    assert re.findall(r"^(\d[a-d]) ", worked, re.MULTILINE) == [
        *["1a", "1b", "1c", "1d", "2a", "2b", "2c", "3a", "3b", "3c"]
    ]
    assert all(line in worked for line in hw._ask("line").working.splitlines())
    assert LINEAR not in worked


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
        (["key", "s1001", "week-9"], "no sheet week-9. Choose from 00_one_lecture"),
        (["new", "../up"], "letters, digits and hyphens"),
        (["new", LINEAR], "already"),
        (["new", "02_perceptron"], "already"),
        (["grade"], "Nothing to grade"),
    ],
)
def test_a_bad_command_names_the_cause(course, arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        course.run(*arguments)


def test_what_is_missing_is_named(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    with pytest.raises(SystemExit, match="needs nbgrader.*pip install -c"):
        course.run("release")
    shutil.rmtree(course.path / "source")
    with pytest.raises(SystemExit, match="an installed kddlib has no masters"):
        course.run("key", "s1001")
