"""Exam papers and their keys."""

import re

import numpy as np
import pytest
from bs4 import BeautifulSoup

from kddlib.homework.bundled import DRILLS, version
from kddlib.homework.sheet import HOMEWORKS, Sheet
from kddtools.course import own_questions
from kddtools.course.exams.paper import letter_of
from kddtools.course.key import answer_key
from tests.browser.lab import CHROMIUM, chromium, missing
from tests.course.classroom import REPOSITORY
from tests.course.exams import AWKWARD, course_with_own_questions, set_questions


@pytest.fixture
def course(tmp_path, without_hash_seeds):
    return course_with_own_questions(tmp_path)


def page(course, name):
    return BeautifulSoup((course.path / f"{name}.html").read_text("utf-8"), "html.parser")


def numbers(tags):
    return [float(tag.text.replace("−", "-")) for tag in tags]


@pytest.fixture
def browser():
    """For one test only: a process can run one Playwright, and other folders start their own."""
    if not CHROMIUM:
        missing("Chromium is not on PATH. Install it, or set CHROMIUM to its path.")
    with chromium() as browser:
        yield browser


def test_each_key_solves_its_own_paper_and_the_paper_gives_nothing_away(course):
    course.run("exam", "linear.line", "linear.loss=4", "--versions", 3, "--out", "exam")
    tables = set()
    for letter in "ABC":
        paper, key = page(course, f"exam/paper-{letter}"), page(course, f"exam/key-{letter}")
        _, x, y = np.reshape(numbers(paper.section.select("td")), (-1, 3)).T
        tables.add((*x, *y))
        w, b = np.polyfit(x, y, 1)
        assert numbers(key.section.select(".answer b")) == pytest.approx([w, b])
        assert f"{b:.0f}, {w:.0f}" in key.section.select_one(".mistakes").text.replace("−", "-")
        assert paper.section.table == key.section.table and paper.section.p == key.section.p
        assert "Working" in key.text and not re.search("Working|numerator|Answer", str(paper))
        assert all(words in paper.text for words in [f"Version {letter}", "Name:", "6 points"])
    assert len(tables) == 3


def test_the_seed_alone_decides_a_questions_numbers(course):
    def first_question(*arguments):
        printed = course.run("exam", "linear.line", *arguments, "--out", "exam")
        assert ("--seed" in printed) != ("--seed" in arguments)
        return str(page(course, "exam/paper-A").section)

    assert first_question() == first_question("week.few", "--versions", 2, "--title", "Resit")
    assert first_question() != first_question("--seed", "plum") == first_question("--seed", "plum")
    assert "also holds paper-B.html" in course.run("exam", "linear.line", "--out", "exam")


def test_own_questions_keep_their_text_points_and_shared_numbers(course):
    course.run("exam", "week", "--title", AWKWARD, "--out", "exam")
    paper, key = page(course, "exam/paper-A"), page(course, "exam/key-A")
    assert paper.h1.text == AWKWARD and paper.body.text.count(AWKWARD) == 4
    assert not key.select("u, img, script") and "1 < 2 & <i>so</i> ~ #on" in key.text
    assert "14.5 points in all" in paper.text
    _, pick, _, tiny, double, shared, third = key.select("section")
    assert [part.text for part in third.select("b, td")] == ["0.67", "0.33", "One. Or: Two."]
    letter = pick.select_one(".answer b").text
    assert f"{letter}. {AWKWARD}" in paper.select("section")[1].text
    assert numbers(tiny.select(".answer b")) == [
        int(re.search(r"Divide (\d+)", tiny.text)[1]) / 1e6
    ]
    assert "return 2 * x" in double.text and "double(3) gives 6" in double.text
    assert [cell.text for cell in double.select("td")] == ["9", "That is the square."]
    assert f"The height is {shared.select_one('.answer b').text}." in paper.text
    assert "def double(x):" in paper.text and "2 * x" not in paper.text


def test_a_question_that_is_homework_too_has_a_smaller_table_here():
    sheets = [Sheet(name, "s1001", "spring") for name in HOMEWORKS]
    smallest = min(len(problem.y) for sheet in sheets for problem in sheet.problems)
    graded = {name for sheet in sheets for name in sheet.questions}
    shared = [question for question in DRILLS.values() if question.__name__ in graded]
    sizes = [len(re.findall(r"^ +\d+  ", version(one, "any").text, re.M)) for one in shared]
    assert min(sizes) > 0 and max(sizes) < smallest


def test_a_question_with_few_forms_avoids_those_of_the_students(course):
    course.hand_in("s7", course.master("week"), "week")
    homework = re.search(r"few: (Halve \d.)", answer_key(course.path, "s7", "week"))[1]
    printed = course.run("exam", "few", "--versions", 4, "--out", "exam")
    asked = {page(course, f"exam/paper-{letter}").section.p.text for letter in "ABCD"}
    assert len(asked) == 3 and homework not in asked
    assert "3 versions, because it has no more" in printed and "got 4 different" in printed
    for student in range(20):
        course.hand_in(f"t{student}", course.master("week"), "week")
    with pytest.raises(SystemExit, match="Every version of week.few was some student's homework"):
        course.run("exam", "few", "--out", "exam")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["linear.lime"], r"(?s)no question linear.lime.*linear.line.*week.awkward"),
        (["linear.line", "linear.line=2"], "named twice"),
        (["linear.line=nan"], "points must be a number above 0"),
        (["linear.line", "--versions", "0"], "1 to 200 versions"),
        (["linear.line"], "key-A.html was not written by this command"),
    ],
)
def test_a_bad_command_names_the_cause_and_writes_nothing(course, arguments, cause):
    (course.path / "key-A.html").write_text("Mine")
    with pytest.raises(SystemExit, match=cause):
        course.run("exam", *arguments, "--out", ".")
    assert [path.read_text() for path in course.path.glob("*.html")] == ["Mine"]


@pytest.mark.parametrize("command", [["exam"], ["quiz", "--for", "moodle"]])
@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ('"Give 2 / 7 to one decimal.", 2 / 7, within=0.001', "Give decimals=1 to Ask"),
        ('"What is the slope?", np.nan', "must be finite numbers"),
    ],
)
def test_a_question_that_nobody_could_get_right_is_refused(course, command, asked, cause):
    source = f"@question\ndef unfair(draw):\n    return Ask({asked})\nhw.add(unfair)"
    set_questions(course, source)
    with pytest.raises(SystemExit, match=f"week.unfair cannot be used.*{cause}"):
        course.run(*command, "unfair", "--out", "written")
    assert not list(course.path.glob("written*"))


@pytest.mark.parametrize("command", [["exam"], ["quiz", "--for", "moodle"]])
@pytest.mark.parametrize(
    ("drawn", "cause"),
    [
        ("np.random.randint(10**6)", "Take all numbers from `draw`"),
        ("draw.choice(*{'red', 'green', 'blue', 'black', 'white'})", "The usual cause is a set"),
    ],
)
def test_a_question_that_would_differ_in_a_second_run_is_refused(
    course, monkeypatch, command, drawn, cause
):
    monkeypatch.setattr(own_questions, "HASH_SEEDS", [1, 2])
    source = f"@question\ndef loose(draw):\n    return Ask(str({drawn}), 1)\nhw.add(loose)"
    set_questions(course, source)
    with pytest.raises(SystemExit, match=f"in loose.*{cause}"):
        course.run(*command, "loose", "--out", "written")
    assert not list(course.path.glob("written*"))


def test_a_function_on_paper_may_use_what_a_check_forbids(course, monkeypatch):
    monkeypatch.setattr(own_questions, "HASH_SEEDS", [1])
    asked = "'Write squash.', lambda z: kdd.sigmoid(z), inputs=lambda draw: [1, 2]"
    source = f"@question\ndef squash(draw):\n    return Ask({asked})\nhw.add(squash)"
    set_questions(course, source)
    course.run("exam", "squash", "--out", "exam")
    assert "Write squash." in page(course, "exam/paper-A").text


def test_versions_go_on_after_z():
    assert [letter_of(number) for number in (0, 25, 26, 52)] == ["A", "Z", "AA", "BA"]


def test_every_bundled_question_fits_on_one_sheet_of_a4_or_letter(course, browser):
    course.run("exam", *DRILLS, "--out", "exam")
    # Inside the margins, A4 is the narrower and Letter is the shorter.
    width, height = (round((mm - 36) / 25.4 * 96) for mm in (210, 279))
    with browser.new_context(viewport={"width": width, "height": height}) as context:
        sheet = context.new_page()
        sheet.emulate_media(media="print")
        for name in "paper-A", "key-A":
            sheet.goto((course.path / f"exam/{name}.html").as_uri())
            heights = [each.bounding_box()["height"] for each in sheet.locator("section").all()]
            assert len(heights) == len(DRILLS) and max(heights) < height
            assert sheet.evaluate("document.documentElement.scrollWidth") <= width


def test_a_students_key_puts_each_question_before_its_answer(course):
    key = answer_key(course.path, "s7", "week")
    halved, half = re.search(r"few: Halve (\d).\n    Answer: ([\d.]+)", key).groups()
    assert float(half) == int(halved) / 2
    assert key.count("Halve") == key.count("The height is") == key.count("Good luck.") == 1
    assert key.endswith("Answer: 0.67")
    letter = re.search(r"pick: Which.*\nA. .*\nB. .*\n    Answer: (\w)", key)[1]
    assert f"{letter}. {AWKWARD}" in key


def test_the_manual_lists_the_bundled_questions():
    manual = (REPOSITORY / "docs/exams.md").read_text("utf-8")
    assert set(re.findall(r"`((?:linear|perceptron|logistic)\.\w+)`", manual)) >= DRILLS.keys()
