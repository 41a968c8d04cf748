"""Where grading disagrees with what a student saw, a person decides."""

import math
import shutil
import sys
import warnings

import pytest

from kddtools.course import copies
from kddtools.course.grading import INSTALLED, marking_files
from kddtools.course.marks.gradebook import Gradebook
from kddtools.course.master import find_masters, sealed
from kddtools.course.notebook import cells_in, read_cells
from kddtools.course.running.arrange import Arrangement
from kddtools.course.running.assess import assess
from kddtools.course.submissions import find_work
from tests.course.classroom import BUNDLED, LINEAR, Course, Notebook, canvas_roster, lines_about

CHECK_FAILS, DIFFERS = 'the check in the notebook said "right"', "the question in the notebook is"
SHEET = "week-5"
QUESTIONS = """def {table}(draw):
    np.log(0)  # A warning is no part of the question.
    return draw.integers(1, 900, 4)
@question
def total(x):
    return Ask("Add them.", x.sum())
hw.add(total, numbers={table}, points={points})
@question
def twice(draw):
    return Ask("Twice 2?", {twice}, {{"That is a sum of three.": {thrice}}}, hints={hints})
hw.add(twice, points=2)
@question
def square(draw):
    return Ask("{verb} {base}.", {base} ** 2)
hw.add(square, points=2)""".format
AS_HANDED_OUT = {
    "table": "sample",
    "points": 2,
    "twice": 6,
    "thrice": 4,
    "hints": ["Add."],
    "base": 25,
    "verb": "Square",
}


def test_a_check_that_said_right_and_now_fails_waits_for_a_person(course, monkeypatch):
    # The students' Python has a function that the grader's lacks.
    monkeypatch.setattr(math, "newer_sum", sum, raising=False)
    solved = course.solved
    newer = "import math\nmath.newer_sum([1])\n" + solved("s").source("loss")
    # This is right until it has been checked, and so wrong for the inputs that come after.
    fits_the_check = """right = descend
descend = lambda *case: (case[1], -1) if "descend" in hw.verdicts else right(*case)"""
    practice = Notebook(BUNDLED / f"{LINEAR}.ipynb")
    table = "x, y = hw.problem.table.X[:, 0], hw.problem.table.y"
    work = {
        "newer": solved("newer").set(loss=newer).run(),
        "unsaved": solved("unsaved").set(loss=newer),
        "wrong": solved("wrong").set(loss="loss = -1").run(),
        "unseen": solved("unseen").add("descend", fits_the_check).run(),
        "forged": solved("forged").run().set(loss="loss = -1"),
        "flawed": solved("flawed").set(loss="loss = -1").add("loss", table, outputs=[7, {}]),
        "practice": solved("practice", copy=practice).set(loss="loss = -1").run(),
    }
    assert "descend: right." in bytes(work["unseen"]).decode()
    for student, notebook in work.items():
        course.hand_in(student, notebook)
    roster = canvas_roster(*[(name, str(at), name, "") for at, name in enumerate(work, 101)])
    report = course.run("grade", "--roster", course.save_table("r.csv", roster), "--column", "77")
    assert course.uploaded() == ["15", "15", "13", "15"]
    assert "until there is a mark for 1c loss: newer (newer); forged (forged); practice" in report
    [line] = lines_about("newer", report)
    assert line.startswith(f"in doubt for 1c loss: {CHECK_FAILS}") and "newer_sum" in line
    assert lines_about("practice", report)[1].startswith(f"in doubt for 1c loss: {DIFFERS}")
    assert "15 of 20 so far" in course.feedback("newer")
    assert "newer_sum" not in course.feedback("newer")

    [sheet] = {*course.path.glob("marking/*/*")} - {*course.path.glob("marking/*/explanation.csv")}
    header, about, *rows = course.table(sheet)
    assert header[:6] == [
        "student",
        "answer",
        "student's check",
        "check in grading",
        "cause",
        "mark",
    ]
    assert [[row[0], *row[2:4]] for row in rows] == [
        ["forged", "right", "not right yet"],
        ["newer", "right", "not reached"],
        ["practice", "not right yet", "not right yet"],
    ]
    assert rows[1][1] == newer and "AttributeError" in rows[1][4]
    rows[0][5], rows[1][5:7] = "0", ["2", "Right on the site."]
    course.save_table(sheet, [header, about, *rows])
    report = course.run("grade")
    assert course.uploaded() == ["17", "15", "15", "13", "15", "15"]
    assert not lines_about("newer", report) and "Right on the site." in course.feedback("newer")


@pytest.mark.filterwarnings("default:divide by zero")
def test_a_master_that_changed_after_handing_out_costs_nothing_in_silence(tmp_path):
    course = Course(tmp_path)
    course.run("new", SHEET)
    course.save_master(course.master(SHEET).set(first=QUESTIONS(**AS_HANDED_OUT)), SHEET)
    assert course.run("release", "--term", "spring").count("divide by zero") == 1
    warnings.simplefilter("ignore", RuntimeWarning)

    def worked(student, twice):
        notebook = course.blank(SHEET).edit("student_id", '""', repr(student))
        names = {}
        for id in ("student_id", "setup", "first"):
            exec(notebook.source(id), names)
        total = f"total = {names['hw'].ask('total').answer}"
        notebook.set(total=total, twice=f"twice = {twice}", square="square = 1")
        # The old question runs again after the master's, from a copy that has lost its metadata.
        return notebook.add("twice", notebook.source("first"))

    def doubts(**changes):
        master = course.master(SHEET).set(first=QUESTIONS(**AS_HANDED_OUT | changes))
        course.save_master(master, SHEET)
        course.run("grade")
        header, *rows = course.table(f"marks/{SHEET}.csv")
        marks = {row[0]: row[1:4] for row in rows}
        blanks.append(marks.pop("blank"))
        return marks

    blanks = []

    course.hand_in("saved", worked("saved", 6).run(), SHEET)
    course.hand_in("unsaved", worked("unsaved", 6), SHEET)
    course.hand_in("sharp", worked("sharp", 4).run(), SHEET)
    course.hand_in("blank", course.blank(SHEET).set(student_id="STUDENT_ID = 'blank'").run(), SHEET)
    # Neither a new hint nor new points make another question.
    marks = doubts(hints=["Double it."], points=3)
    assert marks == {"saved": ["2", "2", "0"], "unsaved": ["2", "2", "0"], "sharp": ["2", "0", "0"]}
    marks = doubts(table="renamed", twice=4, thrice=6, base=2, verb="Now square")
    # Other words may be why an answer was left blank. Other numbers are not.
    assert blanks == [["0", "0", "0"], ["0", "0", ""]]
    assert marks == {"saved": ["", "", ""], "unsaved": ["", "", ""], "sharp": ["", "2", ""]}
    assert "That is a sum of three." in course.feedback("saved", SHEET)
    cause = course.table(f"marking/{SHEET}/square_test.csv")[-1][4]
    assert course.table(f"marking/{SHEET}/total_test.csv")[-1][1].startswith("total = ")
    assert "Square 25." in cause and "Now square 2." in cause

    # For one ID the question has no answer, and for another its cell fails.
    marks = doubts(twice="np.nan if hw.student == 'sharp' else 6 // int(hw.student != 'unsaved')")
    assert marks == {"saved": ["2", "2", "0"], "unsaved": ["2", "", ""], "sharp": ["2", "", "0"]}
    assert "cannot be checked with the numbers of this ID" in course.feedback("sharp", SHEET)


def test_a_rewritten_master_leaves_only_the_students_words_in_an_essay(course):
    path = course.path / f"{LINEAR}.ipynb"
    handed_out = shutil.copy(path, path.with_name("handed-out.ipynb"))
    prompt = Notebook(handed_out).source("cell-31")
    given = [
        cell if cell.name else cell._replace(source=f"# All new, in {cell.id}.")
        for cell in cells_in(handed_out)
        if cell.id not in (copies.NOTE, "cell-33")
    ]
    master = find_masters(course.path)[LINEAR]

    def essay(notebook):
        return Arrangement(master, given, read_cells(bytes(notebook))).answers["explanation"]

    for is_replaced in (False, True):
        if is_replaced:
            copies.keep_older_cells(master, given)
            # The instructor then tries the homework in the new copy.
            path.write_bytes(bytes(Notebook(handed_out).write("Size.")))
        assert essay(Notebook(handed_out)) == ""
        assert essay(Notebook(handed_out).write("Size.")) == "Size."
        inside = Notebook(handed_out).write("Size.").set(**{"cell-31": f"{prompt}\nAnd age."})
        assert essay(inside) == "And age.\n\nSize."


@pytest.mark.filterwarnings("ignore:divide by zero")
@pytest.mark.skipif(sys.gettrace() is not None, reason="A debugger is tracing already.")
def test_everyone_is_graded_again_for_the_code_that_gives_a_mark_and_for_no_other(course):
    notebook = course.solved("s1001").set(loss="loss = kdd.least_squares([1, 2], [1, 3]).w[0]")
    course.hand_in("s1001", notebook)
    masters = find_masters(course.path)
    given = (book := Gradebook(masters[LINEAR])).describe_master()
    book.db.close()
    records, _ = find_work(course.path, masters)
    called = set()
    sys.settrace(lambda frame, *_: called.add(frame.f_code.co_filename))
    try:
        assess(records[LINEAR]["s1001"], given, find_masters(course.path), None)
        course.master().add("setup", sealed(QUESTIONS(**AS_HANDED_OUT))).run()
    finally:
        sys.settrace(None)
    ours = {str(file) for folder in INSTALLED.glob("kdd*") for file in folder.rglob("*.py")}
    hashed = {str(file) for file in marking_files()}
    assert len(called & ours) > 12 and called & ours <= hashed
    for other in (
        "explore/*/*",
        "live/scene.py",
        "site/*",
        "lms/*",
        "marks/*",
        "drill.py",
        "lessons.py",
    ):
        assert not [file for file in marking_files() if file.match(other)]
