"""What release finds in an instructor's questions, and what it does to the master."""

import re
import sys

import pytest

from kddlib.homework import Sheet
from kddlib.homework.bundled import DRILLS
from kddtools.course import CourseError, changes, own_questions, release
from kddtools.course.master import Master, sealed
from tests.course.classroom import REPOSITORY, Course

pytestmark = pytest.mark.usefixtures("without_hash_seeds")


def cell(body, name="q", points=None):
    head = f"@question\ndef {name}(draw):\n"
    return f"{head}    n = draw.integers(0, 9)\n    {body}\nhw.add({name}, points={points})"


class Draft:
    """A new sheet's master, as its instructor edits it."""

    def __init__(self, folder):
        self.course = Course(folder)
        self.course.run("new", "week")
        self.path = folder / "source" / "week" / "week.ipynb"

    @property
    def notebook(self):
        return self.course.master("week")

    def prepare(self, notebook):
        self.path.write_bytes(bytes(notebook))
        own_questions.prepare(Master(self.path))
        return Master(self.path)


@pytest.fixture
def draft(tmp_path):
    return Draft(tmp_path)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return Ask('', 1 / n)", r"ID s\d+, line 4 of its cell, in q: ZeroDivisionError"),
        ("return Ask('', np.log(n))", "must be finite numbers, not .-inf"),
        ("return Ask('', 'ten')", "in q: .*could not convert string to float: 'ten'"),
        ("return Ask('', draw.choice([1, 2]))", "options one by one"),
        ("return Ask('', draw.integers(0.1, 0.9))", "whole numbers, the lower first"),
        ("return Ask('', draw.quarters(5, 1))", "whole numbers, the lower first"),
        ("return Ask('', np.random.rand())", "different numbers each time"),
        ("return Ask('', STUDENT_ID)", "NameError.*sees only hw, np, kdd"),
        ("Ask('', n)", "must end with `return Ask"),
        ("return Ask('', abs)", "goes with inputs="),
        ("return Ask('', n, hints='Think.')", "as lists"),
        ("return Ask('', abs, {'No.': lambda: 1}, inputs=lambda d: [1])", "takes 0 positional"),
        (
            "return Ask('', lambda z: kdd.sigmoid(z), inputs=lambda d: [1])",
            "Your own answer to q fails its check.*kddlib's own code.*NumPy alone",
        ),
        ("return Ask('', lambda z: z.pop(), inputs=lambda d: [[1]])", "may_change"),
        (
            "return Ask('', lambda z: 1 / np.exp(z), inputs=lambda d: [999], may_overflow=False)",
            "fails its check.*infinite",
        ),
        ("return Ask('Give it to one decimal.', n / 7)", "Give decimals=1"),
        ("return Ask('Give it (1 d.p.).', n / 7)", "Give decimals=1"),
        ("return Ask('Give the nearest integer.', n / 7)", "Give decimals=0"),
        ("return Ask('Use 3 significant figures.', 12345.678)", "12300.*Give fraction=0.005"),
        ("return Ask('', 0.5 ** (45 + n))", "the check accepts 0"),
        ("return Ask('', lambda z: 0.1 * z - z / 10, inputs=lambda d: [3, 7])", "rounding error"),
        ("return Ask('', (0.1 * n - 0.1 * 3 + (0.1 * 3 - 0.3)) / 7)", "the check refuses 0"),
        ("return Ask('', 'c', choices={'a': 'No.', 'b': 'No.'})", "text of one of the choices"),
        ("return Ask('', 'a', choices=['a', 'b'])", "its reason"),
        ("return Ask('', n", "SyntaxError.*line 4"),
    ],
)
def test_a_faulty_question_stops_the_release_and_names_its_cause(draft, body, cause):
    draft.path.write_bytes(bytes(draft.notebook.set(first=cell(body))))
    with pytest.raises(SystemExit, match=cause):
        draft.course.run("release")
    assert not (draft.course.path / "week.ipynb").exists()


def test_a_mistake_that_gives_the_answer_is_counted(draft, capsys):
    value = cell("return Ask(str(n), n * n, {'Doubled.': 2 * n, 'Off.': -1})")
    wrong = "{'Same.': lambda z: z, 'Less.': lambda z: -z}"
    function = cell(f"return Ask('', lambda z: abs(z), {wrong}, inputs=lambda d: [1, 2])", "f")
    master = draft.prepare(draft.notebook.set(first=value).add("first", function))
    texts = [own_questions.sheet_of(master, id).ask("q").text for id in own_questions.IDS]
    found = re.findall(r'for (\d+) of them, "(\w+)', capsys.readouterr().out)
    assert {slip: int(count) for count, slip in found} == {
        "Doubled": texts.count("0") + texts.count("2"),
        "Same": 300,
    }


@pytest.mark.parametrize(
    "arguments",
    [
        "'', 0.5 ** (45 + n), within=0, fraction=0.01",
        "'', 0.3 ** (45 + n)",
        "'Use 3 significant figures.', 12345.678 * (n + 1), fraction=0.005",
        "'Give the nearest integer.', n + 1 / 7, decimals=0",
    ],
)
def test_the_advice_on_a_tolerance_works(draft, arguments):
    draft.prepare(draft.notebook.set(first=cell(f"return Ask({arguments})")))


@pytest.mark.parametrize(
    "arguments",
    [
        "(n + 1) / 1e5, within=0.001",
        "lambda p: p / 1e5, within=0.001, inputs=lambda d: [0.3, 0.4]",
        "lambda p: (p**40, 40 * np.log(p)), inputs=lambda d: [0.3, 0.4]",
    ],
)
def test_a_tolerance_so_wide_that_0_passes_is_reported(draft, capsys, arguments):
    draft.prepare(draft.notebook.set(first=cell(f"return Ask('', {arguments})")))
    assert "for 300 of them, 0 cannot be told from the answer" in capsys.readouterr().out


def test_a_question_drawn_from_a_set_stops_the_release_until_the_set_is_sorted(draft, monkeypatch):
    monkeypatch.setattr(own_questions, "HASH_SEEDS", [1, 2])
    body = "return Ask(draw.choice(*{'red', 'green', 'blue', 'black', 'white'}), n)"
    with pytest.raises(CourseError, match="in q, the ID s10.. gets a different question.*a set"):
        draft.prepare(draft.notebook.set(first=cell(body)))
    draft.prepare(draft.notebook.edit("first", "*{", "*sorted({").edit("first", "})", "}))"))


def test_a_choice_gets_its_cells_and_each_id_its_own_order(draft, capsys):
    body = "return Ask('Which?', 'x', choices={'x': 'Yes.', 'y': 'Not y.', 'z': 'Not z.'})"
    master = draft.prepare(draft.notebook.set(first=cell(body)))
    assert "One letter in quotes" in draft.notebook.source("q")
    letters = set()
    for student in own_questions.IDS[:20]:
        exec(draft.notebook.source("q"), space := {"hw": own_questions.sheet_of(master, student)})
        assert f"{space['q']}. x" in space["hw"].shown["q"][0]
        space["hw"].grade("q", space["q"])
        letters.add(space["q"])
    assert letters == {"A", "B", "C"}


def test_release_says_whose_numbers_a_rename_changes(draft, capsys, monkeypatch):
    source = """def sample(draw):
    return draw.integers(1, 10**6)
@question
def q(x):
    return Ask("Double it.", 2 * x)
hw.add(q, numbers=sample)"""
    draft.path.write_bytes(bytes(draft.notebook.set(first=source)))
    draft.course.run("release")
    draft.course.hand_in("ada", draft.course.blank("week"), "week")
    for old, new in [("Double it.", "Double this number."), ("2 * x", "x + x")]:
        master = draft.prepare(draft.notebook.edit("first", old, new))
        assert not list(changes.since_last_release(master))
    draft.path.write_bytes(bytes(draft.notebook.set(first=source.replace("sample", "table"))))
    # The notice comes before nbgrader's slow part.
    monkeypatch.setattr(release, "generate", lambda *_: sys.exit())
    with pytest.raises(SystemExit):
        release.release(draft.course.path, None, None)
    said = capsys.readouterr().out
    assert re.search("q: its numbers differ .* for 300 of 300 IDs.* they change for ada", said)


def test_a_question_that_is_never_added_is_reported(draft, capsys):
    draft.prepare(draft.notebook.add("first", cell("return Ask('', n)").rpartition("\n")[0]))
    assert re.findall(r"(\w+): is not asked", capsys.readouterr().out) == ["q"]


def test_cells_are_added_once_and_follow_the_points_and_the_name(draft):
    draft.prepare(draft.notebook.set(first=cell("return Ask(str(n), [n, 1])")))
    edited = draft.notebook.edit("q", "[..., ...]", "[..., ...]  # Mine.")
    # Copying a cell is the quickest way to another question, and its metadata comes along.
    copied = edited.cells[edited.at("first")]["metadata"]
    edited.add("setup", cell("return Ask(str(n), n)", "r"), metadata=copied)
    before = own_questions.sheet_of(Master(draft.path), "s1").ask("q").text
    master = draft.prepare(edited.edit("first", "points=None", "points=2.5"))
    assert [(q.title, q.points) for q in master.questions] == [("r", 1), ("q", 2.5)]
    assert "# Mine." in draft.notebook.source("q")
    assert len(names := [c.name for c in master.cells if c.name]) == len(set(names))
    assert own_questions.sheet_of(master, "s1").ask("q").text == before
    with pytest.raises(CourseError, match="no longer adds q. Delete"):
        draft.prepare(draft.notebook.set(first=cell("return Ask('', n)", "renamed")))


def test_a_copied_question_needs_a_new_name(draft):
    with pytest.raises(CourseError, match="Two cells add a question odds_ratio"):
        draft.prepare(draft.notebook.add("first", draft.notebook.source("first")))


def test_a_question_that_was_never_released_is_not_graded_without(draft):
    draft.course.hand_in("s1", draft.notebook, "week")
    with pytest.raises(SystemExit, match="Run `release` first"):
        draft.course.run("grade")


def test_a_students_names_and_a_questions_stay_apart(draft, capsys):
    source = cell("return Ask('', lambda z: twice(z), inputs=lambda d: [1, 2])")
    master = draft.prepare(draft.notebook.set(first=f"twice = lambda z: np.add(z, z)\n{source}"))
    space = {"hw": Sheet("week", "s1", "t"), "twice": None}
    exec(master.cells[draft.notebook.at("first")].source, space)
    assert space.keys() == {"hw", "twice", "__builtins__"} and space["twice"] is None
    space["hw"].check("q", lambda z: 2 * z)
    assert space["hw"].verdicts == {"q": "right"}


def test_grading_takes_the_masters_question_and_the_senders_id(draft, monkeypatch):
    master = draft.prepare(
        draft.notebook.set(first=cell("return Ask('', lambda z: z, inputs=lambda d: [1])"))
    )
    monkeypatch.setattr(Sheet, "_sender", ["s2"])
    hw = own_questions.sheet_of(master, "s2")
    exec(sealed(cell("return Ask('An older form, from a copy.', -1)")), {"hw": hw})
    hw.grade("q", abs)
    own_questions.sheet_of(master, "s1").grade("q", abs)


def test_a_bundled_master_takes_a_question_but_not_in_place_of_its_own(course):
    path = course.path / "source" / "01_linear_regression" / "01_linear_regression.ipynb"
    path.write_bytes(bytes(course.master().add("loss_test", cell("return Ask('', n)"), id="new")))
    own_questions.prepare(Master(path))
    assert Master(path).points == 21
    path.write_bytes(bytes(course.master().set(new=cell("return Ask('', n)", "loss"))))
    with pytest.raises(CourseError, match="has a question loss already"):
        own_questions.prepare(Master(path))
    course.run("new", "week")
    assert 'TERM = "spring-2027"' in course.master("week").source("setup")


def test_the_manuals_questions_can_be_released_and_it_names_every_drill(draft, capsys):
    manual = (REPOSITORY / "docs" / "homework.md").read_text("utf-8")
    notebook = draft.notebook
    for source in re.findall(r"```python\n(.*?)\n```", manual, re.DOTALL)[1:-1]:
        notebook.add("first", source)
    assert draft.prepare(notebook).points == 8
    assert "cannot be told" not in capsys.readouterr().out
    rows = (re.findall(r"`(\w+)`", row) for row in re.findall(r"(?m)^\| `\w+` \| `.*", manual))
    assert [f"{lesson}.{word}" for lesson, *words in rows for word in words] == [*DRILLS]
