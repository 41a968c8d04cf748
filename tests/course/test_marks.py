"""A mark comes only from the work now handed in, and every other cause of lost points is listed."""

import json
import os
import re
import sqlite3
from contextlib import closing

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbgrader.api import Gradebook

from kddlib.homework.slips import Slip
from tests.course.classroom import BUNDLED, LINEAR, Course, Notebook, lines_about

TESTS = [f"{name}_test" for name in ("terms", "line", "loss", "ridge_gradient", "descend")]
DOLLARS = "=It is $13,900 more, <script>alert(1)</script> then $29,100 less."
FOR_EVER = "\nwhile True: print('again')"


def copied(notebook, id, source):
    metadata = notebook.cells[notebook.at(id)]["metadata"]
    return notebook.add(id, source, metadata=metadata)


#: How each student treats a right notebook, the points that are due, and every line about them.
CLASS = {
    "right": (lambda nb: nb, 17, []),
    "wrong": (
        lambda nb: nb.edit("descend", "w - eta", "w + eta").edit("largest_eta", "= works", "= 9"),
        11,
        [],
    ),
    "notest": (lambda nb: nb.delete("terms_test"), 17, []),
    "notests": (lambda nb: nb.delete(*TESTS, "setup", "problem", "cell-9", "cell-33"), 17, []),
    "nometadata": (lambda nb: nb.strip(), 17, []),
    "noids": (lambda nb: nb.write("Size.").strip("id"), 17, []),
    "noid": (lambda nb: nb.delete("student_id"), 17, []),
    "scratch": (lambda nb: nb.add("setup", "%matplotlib inline\n1 / 0").add("cell-33", ""), 17, []),
    "noisy": (lambda nb: nb.edit("ridge_gradient", "shrunk =", "np.log(0); shrunk ="), 17, []),
    "inthetest": (lambda nb: nb.set(loss_test=nb.source("loss"), loss="loss = ..."), 17, []),
    "copy": (lambda nb: copied(nb, "loss", "loss = -1"), 15, ["1c loss: a given cell was copied"]),
    "nocheck": (lambda nb: nb.set(loss="loss = -1", loss_test="pass"), 15, []),
    "deleted": (lambda nb: nb.delete("loss"), 15, ["1c loss: the notebook has no cell for"]),
    "toolow": (
        lambda nb: nb.add("loss_test", nb.source("loss")).set(loss="loss = ..."),
        15,
        ["1c loss: the answer is set again below its check"],
    ),
    "typo": (
        lambda nb: nb.set(loss="loss = (3"),
        15,
        [r"^no points for 1c loss: the answer to 1c loss ended in an error \(SyntaxError\)"],
    ),
    "errorthenwrong": (
        lambda nb: nb.set(line="line = 1 / 0", loss="loss = -1").add("line_test", "int('x')"),
        13,
        [r"^no points for 1b line: the answer to 1b line ended in an error \(ZeroDivisionError\)"],
    ),
    "errorthenlack": (
        lambda nb: nb.set(line="slope = 1 / 0\nline = [slope, 0]", loss="loss = 2 * slope"),
        13,
        [r"^no points for 1b line, 1c loss: the answer to 1b line ended in an error \(ZeroDiv"],
    ),
    "twoerrors": (
        lambda nb: nb.set(line="line = [slop, 0]", loss="loss = 2 * slop"),
        13,
        [
            "1b line: the answer to 1b line .*NameError",
            "1c loss: the answer to 1c loss .*NameError",
        ],
    ),
    "badimport": (
        lambda nb: nb.add("line_test", "import maths").set(loss="loss = maths.e"),
        15,
        ["1c loss: a cell above the answer to 1c loss .*ModuleNotFound.* It begins 'import maths'"],
    ),
    "helper": (
        lambda nb: nb.edit("ridge_gradient", "np.append", "append"),
        13,
        [r"(?s)2a ridge_gradient: the function ended in an error \(NameError\).*'append'"],
    ),
    "classmate": (
        lambda nb: nb.set(student_id='STUDENT_ID = "right"'),
        8,
        ["1a terms, .*3b halving_penalty: the student ID .* It has the ID right"],
    ),
    "forks": (
        lambda nb: nb.add("setup", "import os; os.fork(); os.fork()").set(loss="loss = -1"),
        15,
        [],
    ),
    "crash": (
        lambda nb: nb.add("line_test", "import os; os.abort()"),
        17,
        ["a cell above the answer to 1c loss crashed Python, .* It begins 'import os"],
    ),
    "quits": (lambda nb: nb.add("line_test", "input()").add("setup", "exit()"), 17, []),
    "attop": (lambda nb: nb.add("cell-1", "At the top.", "markdown"), 17, []),
    "reworded": (lambda nb: nb.set(**{"cell-18": "An older wording."}), 17, []),
    "below": (lambda nb: nb.add("explanation", "In a new cell.", "markdown"), 17, []),
    "atend": (lambda nb: nb.add("cell-33", "# In a code cell."), 17, []),
    "inquestion": (
        lambda nb: nb.set(**{"cell-31": nb.source("cell-31") + "\nIn the question."}),
        17,
        [],
    ),
    "replaced": (lambda nb: nb.add("cell-31", "Anew.", "raw").delete("explanation"), 17, []),
    "dollars": (lambda nb: nb.write(DOLLARS), 17, []),
    "cutshort": (lambda nb: bytes(nb)[:900], 0, ["no points: the file is not a notebook that"]),
    "lesson": (lambda nb: b'{"cells": []}', 0, ["has none of this homework's cells"]),
}


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    course = Course.copy_of(released.path, tmp_path_factory.mktemp("class") / "course")
    for student, (treat, *_) in CLASS.items():
        course.hand_in(student, treat(course.solved(student)))
    practice = Notebook(BUNDLED / f"{LINEAR}.ipynb")
    course.hand_in("practice", course.solved("practice", copy=practice).set(terms="terms = [1, 2]"))
    course.hand_in("othersheet", course.blank("00_one_lecture"))
    course.report = course.run("grade")
    return course


@pytest.mark.parametrize("student", CLASS)
def test_each_student_gets_what_is_due_and_each_other_cause_is_listed(graded, student):
    _, points, patterns = CLASS[student]
    lines = lines_about(student, graded.report)
    assert graded.scores()[student] == points
    assert len(lines) == len(patterns), lines
    assert all(map(re.search, patterns, lines)), lines


def test_the_wrong_copy_is_named(graded):
    assert lines_about("practice", graded.report)[0].startswith("this is the practice copy")
    assert "another homework, 00_one_lecture" in lines_about("othersheet", graded.report)[0]


def test_a_written_answer_reaches_the_marker_wherever_it_was_written(graded):
    assert graded.answers() == {
        "atend": "# In a code cell.",
        "attop": "At the top.",
        "below": "In a new cell.",
        "dollars": f"'{DOLLARS}",
        "inquestion": "In the question.",
        "noids": "Size.",
        "replaced": "Anew.",
    }
    assert f"4 explanation: 7 to mark in marking/{LINEAR}/explanation.csv" in graded.report


def test_formgrader_shows_a_written_answer_as_it_was_typed(graded):
    path = graded.path / "autograded" / "dollars" / LINEAR / f"{LINEAR}.ipynb"
    nbformat.validate(notebook := nbformat.read(path, as_version=4))
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    # MathJax leaves a pre element alone.
    assert re.search(r"<pre[^>]*>=It is \$13,900 more, &lt;script&gt;[^<]*\$29,100 less", page)


def test_nbgrader_reads_the_same_marks(graded):
    with Gradebook(f"sqlite:///{graded.path / 'gradebook.db'}") as book:
        submissions = book.assignment_submissions(LINEAR)
        assert {one.student.id: one.score for one in submissions} == graded.scores()
        waiting = {one.student.id for one in submissions if one.needs_manual_grade}
        assert waiting == set(graded.answers())


def test_the_report_shows_what_the_class_met_most(graded):
    assert re.search(r"missed most, among 35 students:\n +12  1c loss\n", graded.report)
    assert re.search(r"blank most, among 35 students:\n +25  4 explanation\n\D", graded.report)
    assert f"    1  2b descend: {Slip.FLIPPED}" in graded.report
    header, *rows = graded.table(f"marks/{LINEAR}.csv")
    assert header[5] == "2b descend (4)"
    assert ["wrong", "2", "2", "2", "4", "0", "0", "1", "0", "11", "", "wrong"] in rows


def test_new_work_replaces_the_old_mark_and_only_that_is_graded_again(course, capsys):
    for student in ("s1001", "s1002", "s1003"):
        course.hand_in(student, course.solved(student).write("Size."))
    course.run("grade")
    course.mark("s1002", 3, "Good.")
    course.run("grade")
    assert course.scores() == {"s1001": 17, "s1002": 20, "s1003": 17}
    assert "graded 0 of 0" in capsys.readouterr().err

    broken = course.solved("s1001").edit("descend", "return w, steps", "return w, steps + 1")
    course.hand_in("s1001", broken.delete("descend_test"))
    course.hand_in("s1002", b"\xff\x00")
    report = course.run("grade")
    assert course.scores() == {"s1001": 13, "s1002": 0, "s1003": 17}
    assert "graded 2 of 2" in capsys.readouterr().err
    assert "not a notebook that opens" in lines_about("s1002", report)[0]

    course.hand_in("s1002", course.solved("s1002").write("Size."))
    assert not lines_about("s1002", course.run("grade"))
    assert course.scores()["s1002"] == 20
    assert "Good." in course.feedback("s1002")


def test_a_rewritten_answer_is_listed_for_marking_again(course):
    for student in ("s1001", "s1002"):
        course.hand_in(student, course.solved(student).write("Size."))
    course.run("grade")
    course.mark("s1001", 3, "Good.")
    course.mark("s1002", "2,5")
    stale = course.table(sheet := f"marking/{LINEAR}/explanation.csv")
    course.hand_in("s1001", course.solved("s1001").write("Something else."))
    course.hand_in("s1002", course.solved("s1002").write("Size.").set(loss="loss = -1"))
    [line] = lines_about("s1001", course.run("grade"))
    assert line.startswith("4 explanation has changed since it was marked. Your 3 was for the")
    assert course.scores() == {"s1001": 17, "s1002": 17.5}
    assert course.table(sheet)[2][:5] == ["s1001", "Something else.", "", "", "3"]
    assert "Good." not in course.feedback("s1001")

    # A spreadsheet that was left open saves its old rows again.
    course.save_table(sheet, stale)
    assert "s1001: not entered from" in course.run("grade")
    assert course.scores()["s1001"] == 17


def test_the_marking_sheet_and_formgrader_do_not_undo_each_other(course):
    course.hand_in("007", course.solved("7").write("Size."))
    course.run("grade")
    with Gradebook(f"sqlite:///{course.path / 'gradebook.db'}") as book:
        book.find_grade("explanation", LINEAR, LINEAR, "007").manual_score = 1
        book.db.commit()
    # As a spreadsheet saves it in Germany, with the ID turned into a number.
    rows = course.table(sheet := f"marking/{LINEAR}/explanation.csv")
    rows[2][0], rows[2][3] = "7", "- Say why; größer?"
    course.save_table(sheet, [["Part 4"], *rows, []], "utf-8-sig", delimiter=";")
    course.run("grade")
    course.run("grade")
    assert course.scores() == {"007": 18}
    assert ">- Say why; größer?<" in course.feedback("007")
    for bad in ("4", "good", "-1"):
        course.mark("007", bad)
        with pytest.raises(SystemExit, match="mark of 007 is .* from 0 to 3"):
            course.run("grade")
        assert course.table(sheet)[-1][2] == bad


def test_a_marking_sheet_may_be_sorted_and_added_to(course):
    for student in ("s1", "s2", "s3"):
        course.hand_in(student, course.solved(student).write(f"Size, says {student}."))
    course.run("grade")
    header, rubric, *rows = course.table(sheet := f"marking/{LINEAR}/explanation.csv")
    for mark, row in enumerate(rows, 1):
        row[2:4] = mark, f"Comment {mark}."
    rows[0][1] += " [Which size?]"
    rows = [[f"marker {row[0]}", *row, "", "=1+1"] for row in rows]
    average = ["", "average", "", "=AVERAGE(D2:D4)"]
    # Sorted as a whole, with the header among the rows.
    typed = [rows[2], average, ["by", *header], rows[1], ["", *rubric], rows[0]]
    course.save_table(sheet, typed, delimiter=";")
    course.hand_in("s2", course.solved("s2").write("Anew."))
    course.hand_in("s4", course.solved("s4").write("Late."))
    course.run("grade")
    assert course.scores() == {"s1": 18, "s2": 17, "s3": 20, "s4": 17}
    assert "Comment 3." in course.feedback("s3")
    assert [[*row[:6], *row[7:]] for row in course.table(sheet)] == [
        ["by", "student", "answer", "mark", "comment", "earlier mark", "", ""],
        ["marker s3", "s3", "Size, says s3.", "3", "Comment 3.", "", "", "=1+1"],
        [*average, "", "", "", ""],
        ["marker s2", "s2", "Anew.", "", "", "2", "", "=1+1"],
        ["", *rubric[:5], "", ""],
        ["marker s1", "s1", "Size, says s1. [Which size?]", "1", "Comment 1.", "", "", "=1+1"],
        ["", "s4", "Late.", "", "", "", "", ""],
    ]

    good = course.table(sheet)
    swapped = [[*row] for row in good]
    swapped[1][6], swapped[5][6] = good[5][6], good[1][6]
    for bad, cause in [
        (swapped, "in another student's"),
        ([*good, [*good[1][:3], "0", *good[1][4:]]], "code of s3 is in two rows"),
        (good[1:], "needs one each of the headings"),
    ]:
        course.save_table(sheet, bad)
        with pytest.raises(SystemExit, match=cause):
            course.run("grade")
        assert course.table(sheet) == bad
    good[6][3], good[6][6] = "2", ""
    course.save_table(sheet, good)
    assert "s4: not entered from" in course.run("grade")
    assert course.table(sheet)[:7] == good
    assert course.scores() == {"s1": 18, "s2": 17, "s3": 20, "s4": 17}


#: What a test of two points ends with, and what that earns.
ENDINGS = {
    "np.isclose([np.nan, np.nan], [1, 2]).sum()": 0,
    "np.isclose([1, 3], [1, 2]).sum()": 1,
    "np.isclose([1, 3], [1, 2])": 0,
    "np.isclose([1, 2], [1, 2])": 2,
    "np.isclose(1, 2)": 0,
    "False": 0,
    "True": 2,
    "np.float32(0.5)": 0.5,
    "np.array([1.5])": 1.5,
    "np.nan": 0,
    "-1": 0,
    "5000": 2,
    "assert True": 2,
}


def test_what_a_test_ends_with_decides_its_points(course):
    master = course.master()
    for at, ending in enumerate(ENDINGS):
        role = {"schema_version": 3, "locked": True, "grade": True, "solution": False, "points": 2}
        master.add("loss_test", ending, metadata={"nbgrader": role | {"grade_id": f"t{at}"}})
    course.save_master(master)
    course.hand_in("s1001", course.blank())
    course.run("grade")
    marks = dict(zip(*course.table(f"marks/{LINEAR}.csv"), strict=True))
    assert {ending: float(marks[f"t{at} (2)"]) for at, ending in enumerate(ENDINGS)} == ENDINGS


def test_a_gradebook_of_another_nbgrader_is_left_alone(course):
    with closing(sqlite3.connect(path := course.path / "gradebook.db")) as book, book:
        book.execute("UPDATE alembic_version SET version_num = 'later'")
    before = path.read_bytes()
    course.hand_in("s1001", course.blank())
    with pytest.raises(SystemExit, match="an nbgrader other than 0.9"):
        course.run("grade")
    assert path.read_bytes() == before


def test_a_slow_cell_is_listed_and_the_limit_can_be_raised(course, capsys):
    assert "each cell may run for 60 seconds" in course.blank().source("terms-of-use")
    slow = course.solved("s1001").edit("loss", "loss = ...", "import time; time.sleep(2.2)")
    course.hand_in("s1001", slow)
    course.hand_in("s1002", course.solved("s1002").add("halving_penalty_test", FOR_EVER))
    report = course.run("grade", "--limit", 2)
    assert course.scores() == {"s1001": 15, "s1002": 17}
    notice = "the answer to 1c loss ran past the time limit of 2 seconds, and was left out."
    assert lines_about("s1001", report) == [f"no points for 1c loss: {notice}"]
    assert notice[1:] in course.feedback("s1001")
    course.hand_in("s1002", course.solved("s1002"))
    course.run("grade", "--limit", 30)
    [line] = lines_about("s1001", course.run("grade"))
    assert line == "grading again took the autograded points from 15 to 17."
    assert course.scores() == {"s1001": 17, "s1002": 17}


def test_a_notebook_that_keeps_crashing_is_given_up(course):
    notebook = course.solved("s1001")
    for _ in range(6):
        notebook.add("loss_test", "import os; os._exit(1)")
    course.hand_in("s1001", notebook)
    assert "so the rest was not run" in lines_about("s1001", course.run("grade"))[-1]
    assert course.scores() == {"s1001": 6}


def test_one_student_may_have_two_folders_and_any_file_name(course):
    second = course.hand_in("s1001", course.solved("s1001"), file=f"{LINEAR} (1).ipynb")
    os.utime(second, (0, 0))
    old = course.hand_in("S1001", course.blank())
    course.hand_in("s1001", b'{"cells": []}', file="Untitled (7).ipynb")
    course.hand_in("s1002", course.solved("s1002"), name=".", file="final.ipynb.txt")
    course.hand_in("s1003", b"%PDF", name="essay", file="essay.pdf")
    old.with_name("timestamp.txt").write_text("2027-03-01 09:00:00.123456 UTC")
    second.with_name("timestamp.txt").write_text("2027-03-02 09:00:00.123456 UTC")
    report = course.run("grade")
    assert course.scores() == {"S1001": 17, "s1002": 17}
    assert course.table("grades.csv")[1][2] == "2027-03-02 09:00:00.000000"
    assert "only one counts" in lines_about("S1001", report)[0]
    assert "essay.pdf: not graded" in report

    (course.path / "submitted" / "s1002").rename(course.path / "submitted" / "S1002")
    (course.path / "submitted" / "s1001").rename(course.path / "withdrawn")
    old.unlink(missing_ok=True)
    assert "no work in submitted/" in lines_about("S1001", course.run("grade"))[0]
    assert course.scores() == {"s1002": 17}


def test_a_question_added_after_a_trial_run_keeps_the_marks_entered(course):
    course.hand_in("s1001", course.solved("s1001").write("Size."))
    course.run("grade")
    course.mark("s1001", 3)
    role = {"schema_version": 3, "locked": False, "grade": False, "solution": False}
    answer = {"nbgrader": role | {"grade_id": "half", "solution": True}}
    test = {"nbgrader": role | {"grade_id": "half_test", "grade": True, "points": 2}}
    master = course.master().delete("terms_test").edit("cell-31", "about 100", "roughly 100")
    master.add("cell-29", "half = 1", metadata=answer, id="half").add("half", "half", metadata=test)
    course.save_master(master)
    course.hand_in(
        "s1002", course.solved("s1002", copy=course.blank().add("cell-29", "", id="half"))
    )
    report = course.run("grade")
    assert course.scores() == {"s1001": 18, "s1002": 16}
    assert "no points for half: the notebook has no cell" in lines_about("s1001", report)[0]
    assert course.answers() == {"s1001": "Size."}

    course.save_master(master.delete("explanation"))
    with pytest.raises(SystemExit, match="explanation has left .* would be lost"):
        course.run("grade")


def test_feedback_holds_marks_mistakes_and_comments_and_nothing_from_the_notebook(course):
    leak = "SECRET"
    notebook = course.solved("s1001").write(leak).set(student_id=f"STUDENT_ID = '{leak}'")
    notebook.edit("ridge_gradient", "2 * penalty", "penalty").add("setup", f"print('{leak}')")
    notebook.set(descend=f"def descend(*case):\n    return '{leak}'")
    notebook.set(terms="from kddlib.homework.verdicts import NotRight\nfail = NotRight()\n")
    notebook.add("terms", f"fail.slips = ['{leak}']\ndef stop(*_): raise fail\nhw.grade = stop")
    notebook.add("terms_test", "del hw.grade")
    notebook.set(loss=f"raise type('{leak}', (Exception,), {{}})('{leak}')")
    course.hand_in("s1001", notebook)
    course.run("grade")
    assert "0 of 20 so far" in course.feedback("s1001")
    course.mark("s1001", 2, "<b>Why?</b>")
    course.run("grade")
    page = course.feedback("s1001")
    for wanted in ("<strong>2 of 20<", "A factor of 2", "&lt;b&gt;Why?"):
        assert wanted in page
    assert not re.search(rf"{leak}|hw\.grade|np\.|Rubric|13,900", page, re.IGNORECASE)
    record = json.loads((course.path / "records" / LINEAR / "students" / "s1001.json").read_bytes())
    assert leak in str(record["outcomes"]["loss_test"]["cause"])
