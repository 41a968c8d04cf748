"""The form that every lesson keeps to."""

import ast
import re
from collections import Counter

import nbformat
import pytest

from kddlib.jupyter.output import WIDGET_VIEW
from tests.explore.hands import request, words
from tests.notebooks.lessons import LECTURE, LESSONS, ROOT, cells_of, is_bridge, is_explorer, lesson

ANSWER = re.compile(r"<summary>[A-C]\. (.*?)</summary>\n\n\*\*(Right|Not so)\.\*\* .{40}")
VERDICT = re.compile(r"converge|diverg|stable below|verdict|cycling|ends after|separated", re.I)
each_lesson = pytest.mark.parametrize("number", [1, 2, 3])


def questions(number):
    """For each Predict, its answers as (text, whether it is the right one)."""
    return [
        [(text, mark == "Right") for text, mark in ANSWER.findall(cell.source)]
        for cell in lesson(number).cells
        if "**Predict.**" in cell.source
    ]


def explorers(number):
    cells = filter(is_explorer, lesson(number).cells)
    return [lesson(number).explorer(cell.source) for cell in cells]


@pytest.mark.parametrize("path", [*LESSONS, LECTURE], ids=lambda path: path.stem)
def test_saved_with_one_described_picture_per_explorer_and_no_widgets(path):
    assert WIDGET_VIEW not in path.read_text("utf-8")
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    for cell in cells_of(path):
        if is_explorer(cell) or cell.source.startswith("figure = "):
            (output,) = cell.outputs
            assert output.data["image/png"]
            assert re.search(r'alt="[^"]{30}', output.data["text/html"])


@each_lesson
def test_the_plain_matplotlib_cell_is_saved_with_one_picture(number):
    (cell,) = filter(is_bridge, lesson(number).cells)
    (output,) = cell.outputs
    assert output.data["image/png"] and "kdd" not in cell.source


@each_lesson
def test_each_explorer_follows_a_question_with_one_right_answer(number):
    cells = lesson(number).cells
    for before, cell in zip(cells, cells[1:], strict=False):
        assert is_explorer(cell) == ("**Predict.**" in before.source), cell.id
    for answers in questions(number):
        assert len(answers) in (2, 3) and sum(right for _, right in answers) == 1


@each_lesson
def test_neither_place_nor_length_gives_the_right_answer_away(number):
    places, longest, shortest = Counter(), 0, 0
    for answers in questions(number):
        places[place := [right for _, right in answers].index(True)] += 1
        others = [len(text) for text, _ in answers]
        length = others.pop(place)
        longest, shortest = longest + (length > max(others)), shortest + (length < min(others))
    assert len(places) == 3
    assert max(*places.values(), longest, shortest) <= places.total() / 2


@each_lesson
def test_no_figure_opens_on_a_run_or_its_verdict(number):
    for explorer in explorers(number):
        if "step" in explorer.values:
            assert explorer.values["step"] == 0
            assert not VERDICT.search(words(explorer) + str(request(explorer))), explorer


@each_lesson
def test_one_explorer_shows_eta_the_steps_and_the_datas_sliders_at_once(number):
    shown = re.findall(r"show=(\[.*?\])", " ".join(cell.source for cell in lesson(number).cells))
    assert any({"eta", "step", "size", "seed"} <= set(ast.literal_eval(each)) for each in shown)


@pytest.mark.parametrize("path", [*LESSONS, LECTURE], ids=lambda path: path.stem)
def test_every_function_is_used_and_no_cell_takes_anothers_name(path):
    trees = [ast.parse(cell.source) for cell in cells_of(path) if cell.cell_type == "code"]
    statements = [statement for tree in trees for statement in tree.body]
    functions = [each.name for each in statements if isinstance(each, ast.FunctionDef)]
    targets = [each.targets[0] for each in statements if isinstance(each, ast.Assign)]
    assert set(functions) <= set(names_in(trees))
    repeated = {name for name, n in Counter(functions + names_in(targets)).items() if n > 1}
    # Every slide calls its figure `figure`, and no function reads it.
    assert repeated == ({"figure"} if path == LECTURE else set())


def names_in(trees):
    return [node.id for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Name)]


@each_lesson
def test_the_notation_comes_last(number):
    assert lesson(number).cells[-1].source.startswith("## Notation")


@pytest.mark.parametrize(
    "path",
    [*LESSONS, LECTURE, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))],
    ids=lambda path: path.name,
)
def test_links_lead_somewhere(path):
    for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[)#]", path.read_text("utf-8")):
        assert (path.parent / target).exists(), target
