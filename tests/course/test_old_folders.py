"""Course folders that earlier releases made, graded and marked carry on with their marks."""

import subprocess
import sys
import zipfile
from pathlib import Path

from kddtools.course.master import find_masters
from tests.course.classroom import LINEAR, Course, Notebook, lines_about


def unpacked(release, folder):
    with zipfile.ZipFile(Path(__file__).with_name(f"course-{release}.zip")) as archive:
        archive.extractall(folder)
    return Course(folder)


def test_a_course_folder_from_0_3_0_keeps_its_marks(tmp_path):
    # The sheet has a new mark for s1002. s1003 waited, for syntax that needs Python 3.14.
    course = unpacked("0.3.0", tmp_path)
    before = course.scores(), course.scores("week-5")
    assert before == ({"s1001": 20, "s1002": 13, "s1003": 13}, {"s1001": 6, "s1002": 3})
    report = course.run("grade")
    assert course.scores("week-5") == before[1]
    assert "Clear." in course.feedback("s1001")
    if sys.version_info < (3, 14):
        assert course.scores() == before[0] | {"s1002": 14.5}
        assert course.uploaded() == ["20", "14.5"]
        assert "grading again" not in report and "no upload" not in report
        assert lines_about("s1003", report)[0].startswith("in doubt for 2a ridge_gradient")
    assert "hw._ask(" in course.master("week-5").source("clip")
    assert "Answer: a function" in course.run("key", "s1001", "week-5")


def test_a_course_folder_from_0_2_0_keeps_its_marks(tmp_path):
    # 1029 has a mark from Formgrader, and one put aside. The sheet has a new mark for s1003.
    course = unpacked("0.2.0", tmp_path)
    assert course.scores() == {"1029": 12.5, "s1001": 20, "s1003": 17}
    report = course.run("grade")
    assert course.scores() == {"1029": 12.5, "s1001": 20, "s1003": 19.5}
    assert course.uploaded() == ["20", "19.5"]
    assert "\nlate: Two, Student (001029)\n" in report
    [line] = lines_about("001029", report)
    assert "Your 1 was for the earlier answer" in line
    assert "Only the last sum is off." in course.feedback("1029")
    assert "Clear." in course.feedback("s1001")
    assert "Typed, and not yet taken in." in course.feedback("s1003")

    [first] = (tmp_path / "replaced" / "1029" / LINEAR).iterdir()
    course.hand_in("1029", first.read_bytes())
    course.run("grade", "submissions.zip", "--roster", "roster.csv")
    assert course.uploaded() == ["20", "13.5", "19.5"]
    assert "Say why." in course.feedback("1029")


def test_a_stricter_check_does_not_lower_an_old_mark_in_silence(tmp_path):
    course = unpacked("0.2.0", tmp_path)
    master = course.master()
    stricter = master.source("descend_test") + "\nassert hw.student != 's1001'"
    course.save_master(master.set(descend_test=stricter))
    [points] = [q.points for q in find_masters(tmp_path)[LINEAR].questions if "descend" in q.name]
    # The line must outlast the run that takes in the written marks.
    for report in (course.run("grade"), course.run("grade")):
        assert lines_about("s1001", report) == [
            f"grading again took the autograded points from 17 to {17 - points:g}."
        ]
        assert not lines_about("s1003", report)


def test_a_course_folder_from_0_1_0_keeps_its_marks(tmp_path):
    # Release 0.1.0 released and graded this folder, and marks were then entered in its gradebook.
    course = unpacked("0.1.0", tmp_path)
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
