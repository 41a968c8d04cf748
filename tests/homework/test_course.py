import csv
import re
import shlex
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from kddlib.homework import Sheet
from kddlib.homework.__main__ import main
from kddlib.homework.course import grade as grade_course
from kddlib.homework.sheet import HOMEWORKS

LINEAR = "01_linear_regression"


@pytest.fixture
def course(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(folder.parents[1]))
    monkeypatch.chdir(shutil.copytree(folder, tmp_path / "my course"))
    return tmp_path / "my course"


def read(path):
    return nbformat.read(path, as_version=4)


def contents(folder):
    return {path.relative_to(folder): read(path) for path in folder.rglob("*.ipynb")}


def hand_in(course, sender, answers, name=LINEAR, template=None):
    notebook = read(template or course / f"{name}.ipynb")
    for cell in notebook.cells:
        cell.source = answers.get(cell.metadata.get("nbgrader", {}).get("grade_id"), cell.source)
    path = course / "submitted" / sender / name / f"{name}.ipynb"
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)
    return path


def scores(course, name=LINEAR):
    with (course / "grades.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == name]
    return {row["student_id"]: float(row["score"]) for row in rows}


def add_question(path, answer, test):
    notebook = read(path)
    for source, id, kind in [
        (answer, "prediction", {"solution": True, "grade": False, "locked": False}),
        (test, "prediction_test", {"solution": False, "grade": True, "locked": True, "points": 1}),
    ]:
        metadata = {"nbgrader": {"grade_id": id, "schema_version": 3, **kind}}
        notebook.cells.append(nbformat.v4.new_code_cell(source, metadata=metadata))
    nbformat.write(notebook, path)


def test_the_student_copies_are_what_the_masters_give(course, folder):
    main(["release"])
    stale = "Run `python -m kddlib.homework release` in notebooks/homework."
    assert contents(course) == contents(folder), stale


def test_round_trip_as_the_docs_describe_it(course, folder, solutions):
    page = (folder.parents[1] / "docs" / "homework.md").read_text(encoding="utf-8")
    commands = re.findall(r"```sh\n(?:python -m )?((?:kddlib.homework|nbgrader) .*)", page)
    release, key, grade, export, _ = commands

    def run(command):
        return subprocess.check_output([sys.executable, "-m", *shlex.split(command)], text=True)

    answer, test = re.findall(r"```python\n(.*?)\n```", page, re.DOTALL)
    add_question(course / "source" / LINEAR / f"{LINEAR}.ipynb", answer, test)
    run(release)

    worked = run(key)
    for name in HOMEWORKS:
        assert str(Sheet(name, "s1001", "spring-2027").problem) in worked
    assert "ŷ at 20 is" in worked
    w, b = re.search(r"1b. w = .* = (\S+)\n.* = (\S+)", worked).groups()

    right = solutions(LINEAR) | {"prediction": answer}
    as_typed = {"student_id": 'STUDENT_ID = " S1001 "', "explanation": "Bedrooms stand for size."}
    for name in HOMEWORKS:
        hand_in(course, "s1001", solutions(name) | {"prediction": answer} | as_typed, name)
    partly = {
        "student_id": 'STUDENT_ID = "s1002"',
        "terms": right["terms"],
        "line": f"line = [{w}, {b}]",
        "ridge_gradient": right["ridge_gradient"].replace("shrunk =", "np.log(0); shrunk ="),
        "descend": right["descend"].replace("w - eta", "w + eta"),
    }
    path = hand_in(course, "s1002", partly)
    notebook = read(path)
    copied = next(cell for cell in notebook.cells if cell.id == "terms")
    notebook.cells.insert(notebook.cells.index(copied), nbformat.from_dict(copied | {"id": "copy"}))
    nbformat.write(notebook, path)
    hand_in(course, "s1003", {})
    hand_in(course, "s1004", right)  # With s1001's ID and answers.
    path = hand_in(course, "s1005", {}, template=folder / f"{LINEAR}.ipynb")
    shutil.copy(path, path.with_name("final.ipynb"))

    notices = run(grade).splitlines()
    assert scores(course) == {"s1001": 18, "s1002": 6, "s1003": 0, "s1004": 8, "s1005": 0}
    assert [scores(course, name)["s1001"] for name in HOMEWORKS] == [18, 17, 17]
    expected = [
        "s1002.*the cell terms was copied",
        "s1004.*has the ID s1001 but came from s1004",
        "s1005.*term 'practice', but graded on those of 'spring-2027'",
        "s1005.*final.ipynb: not graded",
        *["s1001.*explanation counts 0 until you mark it"] * 3,
        "s1005.*prediction_test counts 0",
        "Wrote grades.csv",
    ]
    for pattern, notice in zip(expected, notices, strict=True):
        assert re.match(pattern, notice)

    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        book.find_grade("explanation", LINEAR, LINEAR, "s1001").manual_score = 3
        book.db.commit()
    run(export)
    assert scores(course)["s1001"] == 21


def test_a_broken_notebook_costs_no_one_else(course):
    path = hand_in(course, "s1000", {})
    path.write_bytes(path.read_bytes().replace(b'"schema_version": 3', b'"schema_version": 1'))
    hand_in(course, "s1001", {"student_id": 'STUDENT_ID = "s1001"', "loss": "loss = 30"})
    assert re.search("s1000.*not graded", "\n".join(grade_course(course)))
    assert scores(course)["s1001"] == 2


def test_release_loses_no_work_and_spoils_no_answers(course):
    path = hand_in(course, "s1001", {"loss": "loss = 30"})
    before = contents(course)
    with pytest.raises(SystemExit, match="would make the answers in submitted/ wrong"):
        main(["release", "--term", "autumn"])
    assert contents(course) == before
    shutil.copy(path, course)
    with pytest.raises(SystemExit, match="has edits that would be lost"):
        main(["release"])
    assert read(course / path.name) == read(path)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["release", "--term", 'a"b'], "letters, digits and hyphens"),
        (["release", "--term", ""], "letters, digits and hyphens"),
        (["key", " "], "Give the ID"),
        (["grade"], "Nothing to grade"),
    ],
)
def test_a_bad_command_names_the_cause(course, arguments, cause):
    with pytest.raises(SystemExit, match=cause):
        main(arguments)


def test_what_is_missing_is_named(course, monkeypatch):
    monkeypatch.setitem(sys.modules, "nbgrader", None)
    with pytest.raises(SystemExit, match="pip install nbgrader"):
        main(["release"])
    shutil.rmtree(course / "source")
    with pytest.raises(SystemExit, match="an installed kddlib has no masters"):
        main(["key", "s1001"])
