"""Quiz files, read back by other people's readers and marked as the LMS would mark them.

moodle-xml-parser reads embedded answers and options, but not a question with one number.
qti2latex reads items and groups, but not the bounds of a number. Those two are read from the XML.
"""

import html
import zipfile
from xml.etree import ElementTree

import pytest
import qti2latex
from bs4 import BeautifulSoup
from moodle_xml_parser.parser import parse_file

from kddlib.homework.bundled import DRILLS
from kddlib.homework.kinds import ChoiceAnswer
from kddlib.homework.values import flat
from kddlib.homework.verdicts import NotRight
from kddtools.course.exams import quiz
from tests.course.exams import AWKWARD, course_with_own_questions, set_questions


@pytest.fixture
def course(tmp_path, without_hash_seeds):
    return course_with_own_questions(tmp_path)


@pytest.fixture
def export(course, monkeypatch):
    """Run the command. Gives the file, and each version that it holds by its name."""

    def export(lms, *names):
        writer, asks = quiz.FORMATS[lms], {}
        file_of, path = writer.file_of, course.path / f"quiz{writer.SUFFIX}"

        def watched(chosen, title):
            asks.update({(q.name, n): ask for q in chosen for n, ask in enumerate(q.versions, 1)})
            return file_of(chosen, title)

        monkeypatch.setattr(writer, "file_of", watched)
        course.run("quiz", *names, "--for", lms, "--versions", 3, "--title", AWKWARD, "--out", path)
        return path, asks

    return export


def words(markup):
    return BeautifulSoup(markup or "", "html.parser").text


def is_right(ask, answer):
    try:
        ask.judge(answer)
    except NotRight:
        return False
    return True


def assert_marks_agree(ask, boxes):
    """Each box is a function from a number to its mark, out of 100, and its feedback."""
    right = ask.kind.values
    assert len(boxes) == right.size
    for at, box in enumerate(boxes):
        for off in 0, 0.99, -0.99, 1.01, -1.01, 50:
            given = right.copy()
            given[at] += off * ask.kind.tolerances[at]
            assert box(given[at])[0] == 100 * is_right(ask, given)
    for slip, wrong in ask.mistakes.items():
        for at in ask.kind.misses(wrong, right):
            mark, feedback = boxes[at](flat(wrong)[at])
            assert mark == 0 and slip in feedback


def moodle_box(rows):
    def box(given):
        fits = (row[2:] for row in rows if abs(given - float(row[0])) <= float(row[1]))
        return next(fits, (0, ""))

    return box


def test_moodle_marks_every_bundled_question_as_kddlib_does(export):
    path, asks = export("moodle", *DRILLS)
    read = {one.name: one for kind in parse_file(path).values() for one in kind}
    items = {one.findtext("name/text"): one for one in ElementTree.parse(path).getroot()}
    assert len(ElementTree.parse(path).findall("*/category")) == len(DRILLS)
    for (name, number), ask in asks.items():
        item = items[title := f"{name}, version {number}"]
        assert ask.working.splitlines()[-1].split()[-1] in words(
            item.findtext("generalfeedback/text")
        )
        if isinstance(ask.kind, ChoiceAnswer):
            marks = {words(one.answer): one.score_fraction for one in read[title].options}
            assert marks == {text: 100 * is_right(ask, text) for text in ask.kind.reasons}
        elif item.get("type") == "cloze":
            rows = [
                [(*one.answer.split(":"), one.score, words(one.feedback)) for one in gap.options]
                for gap in read[title].gaps
            ]
            assert_marks_agree(ask, [*map(moodle_box, rows)])
        else:
            rows = [
                (one.findtext("text"), one.findtext("tolerance"), int(one.get("fraction")))
                + (words(one.findtext("feedback/text")),)
                for one in item.iter("answer")
            ]
            assert_marks_agree(ask, [moodle_box(rows)])


def canvas_groups(path):
    with zipfile.ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        root = ElementTree.fromstring(package.read(manifest.find(".//{*}file").get("href")))
    return root.findall(".//{*}section/{*}section")


def feedback_of(item, name):
    return words(item.findtext(f"{{*}}itemfeedback[@ident='{name}']//{{*}}mattext"))


def canvas_box(item):
    [low], [high] = (item.findall(f".//{{*}}{bound}") for bound in ("vargte", "varlte"))
    assert len(qti2latex.get_correct_idents(item)) == 1
    wrong = 0, feedback_of(item, "general_incorrect_fb")
    return lambda given: (100, "") if float(low.text) <= given <= float(high.text) else wrong


def test_canvas_marks_every_bundled_question_as_kddlib_does(export):
    path, asks = export("canvas", *DRILLS)
    parts = {}
    for group in canvas_groups(path):
        picked, points, items = qti2latex.get_group(group)
        assert (picked, points) == (1, 1)
        for number, item in enumerate(items, 1):
            parts.setdefault((group.get("title").split(",")[0], number), []).append(item)
    assert parts.keys() == asks.keys()
    for key, items in parts.items():
        ask = asks[key]
        for item in items:
            assert ask.text.split()[-1] in words(qti2latex.get_item_stem(item))
            assert ask.working.split()[-1] in feedback_of(item, "general_fb")
        if isinstance(ask.kind, ChoiceAnswer):
            right = qti2latex.get_correct_idents(items[0])
            for ident, option in qti2latex.get_choices(items[0]):
                assert feedback_of(items[0], f"{ident}_fb") == ask.kind.reasons[words(option)]
            [scored] = items[0].findall(".//{*}respcondition[@continue='No']//{*}varequal")
            assert scored.text in right
            assert is_right(ask, words(dict(qti2latex.get_choices(items[0]))[scored.text]))
        else:
            assert_marks_agree(ask, [*map(canvas_box, items)])


def test_an_instructors_text_stays_text_in_moodle(export):
    path, _ = export("moodle", "awkward", "pick")
    category, cloze, *_, pick = ElementTree.parse(path).getroot()
    assert category.findtext("*/text").endswith(f"{AWKWARD.replace('/', '//')}/week.awkward")
    text = cloze.findtext("questiontext/text")
    assert AWKWARD in words(text) and text.count("{") == text.count("}") == 2
    assert words(cloze.findtext("generalfeedback/text")) == AWKWARD
    # Moodle cuts the box at each ~, and decodes its feedback once before it shows it as HTML.
    _, wrong = text[text.index("{") : text.index("}")].split("~")
    feedback = html.unescape(wrong.partition("#")[2]).replace(r"\#", "#")
    assert words(feedback) == "1 < 2 & <i>so</i> ~ #on"
    options = {words(one[0].text): words(one[1][0].text) for one in pick.iter("answer")}
    assert options == {AWKWARD: "<u>Yes</u>", "No": AWKWARD}


def test_an_instructors_text_and_points_are_kept_in_canvas(export):
    path, asks = export("canvas", "awkward", "pick", "shared")
    groups = canvas_groups(path)
    points = [float(group.findtext(".//{*}points_per_item")) for group in groups]
    assert points == [1.25, 1.25, 2.5, 1]
    first, second, pick, shared = (group.find("{*}item") for group in groups)
    assert all(AWKWARD in words(qti2latex.get_item_stem(item)) for item in (first, second, pick))
    assert "give only {0}" in words(qti2latex.get_item_stem(second))
    assert feedback_of(first, "general_fb") == AWKWARD
    assert {words(text) for _, text in qti2latex.get_choices(pick)} == {AWKWARD, "No"}
    assert_marks_agree(asks["week.awkward", 1], [canvas_box(first), canvas_box(second)])
    assert canvas_box(shared)(asks["week.shared", 1].answer)[0] == 100


@pytest.mark.parametrize(("lms", "unfit"), [("moodle", ["double"]), ("canvas", ["tiny", "double"])])
def test_each_question_that_a_format_cannot_hold_is_named(course, lms, unfit):
    with pytest.raises(SystemExit, match="Nothing was written") as refusal:
        course.run("quiz", "linear.line", "tiny", "double", "--for", lms, "--out", "quiz")
    named = [line.split(":")[0] for line in str(refusal.value).splitlines()[1:-1]]
    assert named == [f"  week.{name}" for name in unfit]
    assert not (course.path / "quiz").exists()


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (
            'Ask("?", 1, {"Near.": 1.05}, within=0.1, strict=True)',
            'strict, and the mistake "Near."',
        ),
        ('Ask(f"Give {n} ones.", [1] * n)', "different counts of numbers"),
    ],
)
def test_a_question_that_would_be_marked_differently_is_refused(course, ask, cause):
    cell = f"@question\ndef odd(draw):\n    n = draw.integers(1, 3)\n    return {ask}\nhw.add(odd)"
    set_questions(course, cell)
    with pytest.raises(SystemExit, match=cause):
        course.run("quiz", "odd", "--for", "canvas", "--out", "quiz.zip")


def test_a_file_that_is_no_quiz_is_not_replaced(course):
    with pytest.raises(SystemExit, match="exists, and is no quiz"):
        course.run("quiz", "linear.line", "--for", "moodle", "--out", "source/week/week.ipynb")


def test_the_report_says_which_questions_canvas_divides(course):
    names = ["logistic.confusion", "linear.loss", "--out", course.path / "quiz"]
    assert course.run("quiz", *names, "--for", "canvas").count("so Canvas shows 3 questions") == 1
    (course.path / "quiz").unlink()
    assert "Canvas" not in course.run("quiz", *names, "--for", "moodle")
