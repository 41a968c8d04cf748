"""The form that every lesson keeps to."""

import ast
import re
from collections import Counter
from itertools import pairwise, takewhile

import nbformat
import pytest

from kddlib.jupyter.output import WIDGET_VIEW
from tests.explore.hands import request, words
from tests.notebooks.lessons import (
    LECTURE,
    LESSONS,
    ROOT,
    cells_of,
    in_two,
    is_bridge,
    is_explorer,
    lesson,
)

ANSWER = re.compile(r"<summary>[A-C]\. (.*?)</summary>\n\n\*\*(Right|Not so)\.\*\* .{40}")
VERDICT = re.compile(r"converge|diverg|stable below|verdict|cycling|ends after|separated", re.I)
TERMS = {
    1: "tuple, row, attribute, feature, derivative, mean squared error, root mean squared error, "
    "R², dot product, one-hot, test set, overfitting",
    2: "dot product, decision boundary, linearly separable, accuracy, test set",
    3: "log-odds, confusion matrix, true positives, false positives, precision, recall",
}
each_lesson = pytest.mark.parametrize("number", [1, 2, 3])


def questions(number):
    """For each Predict, its answers as (text, whether it is the right one)."""
    return [
        [(text, mark == "Right") for text, mark in ANSWER.findall(cell.source)]
        for cell in lesson(number).cells
        if "**Predict.**" in cell.source
    ]


def figures_with_a_question(number):
    for cell, after in pairwise(lesson(number).cells):
        if is_explorer(cell) and "**Predict.**" in after.source:
            yield lesson(number).explorer(in_two(cell.source)[1])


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
def test_the_plain_matplotlib_cell_is_a_short_interact_for_jupyter_only(number):
    (cell,) = filter(is_bridge, lesson(number).cells)
    assert "interact" in cell.source and "kdd" not in cell.source
    assert len(cell.source.splitlines()) <= 16 and "jupyter-only" in cell.metadata.tags


@each_lesson
def test_a_picture_comes_first(number):
    opening = list(takewhile(lambda cell: not is_explorer(cell), lesson(number).cells))
    assert sum(len(cell.source.split()) for cell in opening) <= 100


@each_lesson
def test_each_question_follows_its_figure_and_has_one_right_answer(number):
    for before, cell in pairwise(lesson(number).cells):
        if "**Predict.**" in cell.source:
            assert cell.source.startswith("> **Predict.**"), cell.id
            assert cell.source.split("\n\n")[-1].startswith("> **Try it.**"), cell.id
            assert is_explorer(before) or "**Predict.**" in before.source, cell.id
        if "<summary>What it shows" in cell.source:
            assert cell.source.startswith("<details><summary>What it shows"), cell.id
            assert is_explorer(before) or "**Predict.**" in before.source, cell.id
    for answers in questions(number):
        assert len(answers) in (2, 3) and sum(right for _, right in answers) == 1


@each_lesson
def test_the_main_part_has_three_drills(number):
    sources = [cell.source for cell in lesson(number).cells]
    main, _ = "\n".join(sources).split("## Going further")
    assert main.count("kdd.practice(") >= 3


@pytest.mark.parametrize("number", TERMS)
def test_the_main_part_explains_the_standard_terms(number):
    main, _ = lesson(number).prose.split("## Going further")
    assert {*TERMS[number].split(", ")} <= {*re.findall(r"\*\*(.*?)\*\*", main)}


@each_lesson
def test_no_text_says_where_a_figure_stands(number):
    assert not re.findall(
        r"(?i)(picture|figure|plot|map) (below|above)|\. Below", lesson(number).prose
    )


@each_lesson
def test_each_experiment_is_a_cue(number):
    for line in re.findall(r"> \*\*Try it.*", lesson(number).prose):
        assert re.search(r"\]\(#(set|play|edit):", line), line


def test_the_usual_terms_and_one_way_to_write_the_log_likelihood():
    prose = lesson(3).prose
    formulas = " ".join(re.findall(r"\$+([^$]+)\$+", prose))
    assert not re.findall(r"(?i)\bchances?\b", prose) + re.findall(r"\bl\b", formulas)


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
def test_no_question_opens_on_a_run_or_its_verdict(number):
    for explorer in figures_with_a_question(number):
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
    # A decorator, such as `interact`, uses its function.
    definitions = [each for each in statements if isinstance(each, ast.FunctionDef)]
    functions = [each.name for each in definitions if not each.decorator_list]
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
    outside_examples = re.sub(r"(?ms)^```.*?^```", "", path.read_text("utf-8"))
    for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[)#]", outside_examples):
        assert (path.parent / target).exists(), target
