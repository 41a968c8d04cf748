import inspect
import math
import re
import sys
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import kddlib as kdd
from kddlib.homework import Sheet, WrongID
from kddlib.homework.feedback import NotRight
from kddlib.homework.question import Slip
from kddlib.homework.sheet import HOMEWORKS

LINEAR, PERCEPTRON, LOGISTIC = HOMEWORKS
ONES = "np.column_stack([X, np.ones(len(X))])"
FIRST = "np.column_stack([np.ones(len(X)), X])"
STEP = "eta * (y - (z > 0)) * x"
# Each wrong solution is the master's with one edit: question, slip, old text, new text.
WRONG = {
    LINEAR: [
        ("terms", "UNCENTRED", " - x.sum() ** 2 / n", ""),
        ("line", "NO_BIAS", "line = [w, b]", "line = [x @ y / (x @ x), 0]"),
        ("line", "SUM_FOR_MEAN", "np.mean(y - w", "np.sum(y - w"),
        ("loss", "MEAN_FOR_SUM", "np.sum(residuals", "np.mean(residuals"),
        ("loss", "NO_BIAS", "(w * x + b)", "w * x"),
        ("loss", "NOT_SQUARED", "residuals**2", "abs(residuals)"),
        ("ridge_gradient", "NO_PENALTY", " + 2 * penalty * shrunk", ""),
        ("ridge_gradient", "BIAS_PENALISED", "np.append(w[:-1], 0)", "w"),
        ("ridge_gradient", "NO_TWO", "2 * penalty", "penalty"),
        ("ridge_gradient", "SUM_FOR_MEAN", " / len(y) +", " +"),
        ("descend", "NO_BIAS", ONES, "X"),
        ("descend", "FLIPPED", "w - eta", "w + eta"),
        ("descend", "NO_TWO", "slope = 2 * ", "slope = "),
        ("descend", "SUM_FOR_MEAN", " / len(y)\n", "\n"),
        ("descend", "NEVER_STOPS", "break", "pass"),
        ("descend", "BIAS_FIRST", ONES, FIRST),
        ("descend", "OFF_BY_ONE", "return w, steps", "return w, steps + 1"),
        ("descend", "OFF_BY_ONE", "return w, steps", "return w, min(steps, max_steps - 1)"),
        ("descend", "OFF_BY_ONE", "break", "return w - eta * slope, steps + 1"),
        ("line", "BIAS_FIRST", "line = [w, b]", "line = [b, w]"),
    ],
    PERCEPTRON: [
        *[
            (question, *edit)
            for question in ("scores", "first_epoch", "second_epoch")
            for edit in [
                ("FLIPPED", f"+ {STEP}", f"- {STEP}"),
                ("ZERO_POSITIVE", "(z > 0)", "(z >= 0)"),
                ("ZERO_ONE_LABELS", STEP, "eta * y * x * ((z > 0) != y)"),
                ("NO_BIAS", "np.ones(4)", "np.zeros(4)"),
                ("FIXED_BIAS", STEP, f"{STEP} * [1, 1, 0]"),
                ("NO_ETA", STEP, "(y - (z > 0)) * x"),
            ]
        ],
        ("scores", "STALE_W", "z = w @ x", "z = hw.problem.w @ x"),
        ("margin_update", "FLIPPED", "(2 * y - 1)", "(1 - 2 * y)"),
        (
            "margin_update",
            "ZERO_POSITIVE",
            "> margin if y == 1 else z <=",
            ">= margin if y else z <",
        ),
        ("margin_update", "ZERO_ONE_LABELS", "(2 * y - 1)", "y"),
        ("margin_update", "NO_ETA", "eta * (2", "(2"),
        ("margin_update", "NO_MARGIN", "z > margin if y == 1 else z <= -margin", "(z > 0) == y"),
        ("margin_update", "POSITIVE_AT_MARGIN", "z > margin", "z >= margin"),
        ("margin_update", "NEGATIVE_AT_MARGIN", "z <= -margin", "z < -margin"),
        ("pocket", "BIAS_FIRST", ONES, FIRST),
        ("pocket", "EMPTY_POCKET", "w, np.sum((X @ w > 0) != y)", "w, np.inf"),
        ("pocket", "ONCE_PER_EPOCH", "    if errors < fewest", "if errors < fewest"),
        ("pocket", "FLIPPED", "+ eta * (label", "- eta * (label"),
        ("pocket", "ZERO_POSITIVE", "> 0)", ">= 0)"),
        ("pocket", "ZERO_ONE_LABELS", "(label - (w @ x > 0))", "label * (label != (w @ x > 0))"),
        ("pocket", "NO_BIAS", ONES, "X"),
        ("pocket", "FIXED_BIAS", "(w @ x > 0)) * x", "(w @ x > 0)) * np.append(x[:-1], 0)"),
        ("pocket", "NO_ETA", "eta * (label", "(label"),
        ("pocket", "LAST_NOT_BEST", "w = w + eta * (label", "w += eta * (label"),
        ("pocket", "LATEST_TIE", "errors < fewest", "errors <= fewest"),
        ("updates", "EPOCHS_FOR_UPDATES", ").updates", ").mistakes"),
        ("shifted_updates", "EPOCHS_FOR_UPDATES", "shifted.updates", "shifted.mistakes"),
    ],
    LOGISTIC: [
        ("probabilities", "MIRRORED", "np.exp(-X @ w)", "np.exp(X @ w)"),
        ("probabilities", "NO_BIAS", "np.ones(4)", "np.zeros(4)"),
        ("probabilities", "CHANCES", "np.exp(-X @ w)", "np.exp((1 - 2 * y) * (X @ w))"),
        ("log_likelihood", "NEGATED", "logs.sum()", "-logs.sum()"),
        ("climb", "NEGATED", "np.sum(y * z", "-np.sum(y * z"),
        ("maximum", "NEGATED", "np.sum(y * z", "-np.sum(y * z"),
        (
            "sigmoid",
            "INTEGERS",
            "return np.where(z > 0, 1, small) / (1 + small)",
            "p = np.zeros_like(z); p[...] = np.where(z > 0, 1, small) / (1 + small); return p",
        ),
        ("log_likelihood", "MEAN_FOR_SUM", "logs.sum()", "logs.mean()"),
        ("log_likelihood", "LOG_TEN", "np.log(", "np.log10("),
        ("log_likelihood", "NO_BIAS", "np.ones(4)", "np.zeros(4)"),
        ("log_likelihood", "NO_LOG", "logs.sum()", "np.exp(logs).prod()"),
        ("step", "FLIPPED", "w + hw", "w - hw"),
        ("step", "SUM_FOR_MEAN", "probabilities) / len(y)", "probabilities)"),
        ("step", "NO_BIAS", "np.ones(4)", "np.zeros(4)"),
        ("sigmoid", "MIRRORED", "z > 0", "z < 0"),
        ("sigmoid", "OVERFLOW", "np.where(z > 0, 1, small) / (1 + small)", "1 / (1 + np.exp(-z))"),
        ("weighted_gradient", "FLIPPED", "(y - sigmoid(X @ w))", "(sigmoid(X @ w) - y)"),
        ("weighted_gradient", "SUM_FOR_MEAN", "w))) / len(y)", "w)))"),
        ("weighted_gradient", "NO_WEIGHT", "counts * ", ""),
        ("climb", "MEAN_FOR_SUM", "np.sum(y * z", "np.mean(y * z"),
        ("climb", "LOG_TEN", "(0, z)))", "(0, z)) / np.log(10))"),
        ("climb", "NO_BIAS", ONES, "X"),
        ("climb", "FLIPPED", "w + eta * X.T", "w - eta * X.T"),
        ("climb", "SUM_FOR_MEAN", "sigmoid(z)) / len(y)", "sigmoid(z))"),
        ("climb", "OVERFLOW", "np.logaddexp(0, z)", "np.log(1 + np.exp(z))"),
        ("maximum", "MEAN_FOR_SUM", "np.sum(y * z", "np.mean(y * z"),
        ("maximum", "LOG_TEN", "(0, z)))", "(0, z)) / np.log(10))"),
        ("maximum", "NO_BIAS", ONES, "X"),
    ],
}


@pytest.fixture
def solve(solutions):
    """Run a master's answer cells, with one edit, as far as a question. Gives (hw, answer)."""

    def run(name, question, student="s1001", old="", new=""):
        space = {"np": np, "kdd": kdd, "hw": Sheet(name, student, "practice")}
        for cell, source in solutions(name).items():
            exec(source.replace(old, new), space)
            if cell == question:
                return space["hw"], space[question]

    return run


@pytest.fixture
def said(capsys):
    def check(hw, question, answer):
        capsys.readouterr()
        hw.check(question, answer)
        printed = capsys.readouterr()
        assert not printed.err
        return printed.out.removeprefix(f"{question}: ").strip()

    return check


@pytest.mark.parametrize(
    ("name", "question", "slip", "old", "new"),
    [(name, *wrong) for name in WRONG for wrong in WRONG[name]],
)
def test_a_wrong_solution_hears_its_mistake(solve, said, name, question, slip, old, new):
    hw, answer = solve(name, question, "s1001", old, new)
    hints = said(hw, question, answer).removeprefix("not right yet. ").split("\nOr else: ")
    assert Slip[slip].value in hints
    assert len(hints) <= 2
    with pytest.raises(NotRight):
        hw.grade(question, answer)


def test_every_named_mistake_has_a_wrong_solution(name):
    named = {(key, slip.name) for key, one in HOMEWORKS[name][1].items() for slip in one.slips}
    assert named == {(question, slip) for question, slip, *_ in WRONG[name]}


@pytest.mark.parametrize("student", ["s1002", "s1003", "s1004", "77"])
def test_the_masters_solve_any_students_problem(solutions, said, name, student):
    hw = Sheet(name, student, "another-term")
    space = {"np": np, "kdd": kdd, "hw": hw}
    exec("\n".join(solutions(name).values()), space)
    assert {said(hw, question, space[question]) for question in HOMEWORKS[name][1]} == {"right."}


@pytest.mark.parametrize(
    "line",
    [
        (2, 11),
        np.array([[2.0], [11.0]]),
        [np.float32(2), np.int64(11)],
        [np.array([2.0]), 11.0000001],
        [Fraction(68, 34), "11"],
        pd.Series({"w": 2, "b": 11}),
    ],
)
def test_a_right_answer_passes_in_any_form(said, line):
    assert said(Sheet(LINEAR, "s1001", "practice"), "line", line) == "right."


@pytest.mark.parametrize("question", ["probabilities", "log_likelihood", "step"])
def test_work_rounded_to_two_decimals_passes(solve, said, question):
    for student in range(20):
        edit = "1 / (1 + np.exp(-X @ w))", "np.round(1 / (1 + np.exp(-X @ w)), 2)"
        hw, answer = solve(LOGISTIC, question, student, *edit)
        assert said(hw, question, np.round(answer, 2)) == "right."


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        ([..., ...], "not attempted"),
        (None, "not attempted"),
        ([2, ...], "is not a number"),
        ("two", "is not a number"),
        (2, "w, then the bias b. That is 2 in all, not 1"),
        (np.array([]), "2 in all, not 0"),
        ([2.003, 11], "close"),
        ([np.nan, np.inf], "not a mistake that the check knows"),
    ],
)
def test_other_answers_get_a_sentence_and_no_points(said, answer, hint):
    hw = Sheet(LINEAR, "s1001", "practice")
    assert hint in (sentence := said(hw, "line", answer))
    assert "11" not in sentence
    with pytest.raises(NotRight):
        hw.grade("line", answer)


def stub(z):
    raise NotImplementedError


@pytest.mark.parametrize(
    ("function", "hint"),
    [
        (kdd.sigmoid, "kddlib's own"),
        (lambda z, borrowed=kdd.sigmoid: borrowed(z) + 0, "kddlib's own"),
        (lambda z: 0.5, r"For z=\S+\nyour function gave 0.5\.$"),
        (np.vectorize(lambda z: 1 / (1 + math.exp(-z))), "overflow"),
        (lambda z: z.nothing, r"AttributeError.*\nLine \d+: .*z.nothing"),
        (stub, "not attempted"),
        (0.5, "needs a function"),
    ],
)
def test_code_that_does_not_do_the_work_fails(said, function, hint):
    assert re.search(hint, said(Sheet(LOGISTIC, "s1001", "practice"), "sigmoid", function))
    assert sys.getprofile() is None


def test_remembering_the_self_checks_inputs_earns_nothing(solve, said):
    hw, sigmoid = solve(LOGISTIC, "sigmoid")
    seen = {}
    hw.check("sigmoid", lambda z: seen.setdefault(str(z), sigmoid(z)))
    assert said(hw, "sigmoid", lambda z: seen[str(z)]) == "right."
    with pytest.raises(NotRight, match="KeyError"):
        hw.grade("sigmoid", lambda z: seen[str(z)])


@pytest.mark.parametrize(
    ("name", "question", "place", "argument"),
    [
        (LINEAR, "ridge_gradient", 0, "w"),
        (LINEAR, "descend", 1, "y"),
        (PERCEPTRON, "margin_update", 1, "x"),
        (LOGISTIC, "weighted_gradient", 1, "X"),
    ],
)
def test_a_function_that_spoils_an_argument_fails(solve, said, name, question, place, argument):
    hw, right = solve(name, question)

    def spoiling(*arguments):
        result = right(*arguments)
        arguments[place][-1] = 0
        return result

    assert f"changes the caller's {argument}." in said(hw, question, spoiling)
    with pytest.raises(NotRight):
        hw.grade(question, spoiling)


def test_a_failure_names_the_arguments_and_keeps_the_shape(said):
    hw = Sheet(LINEAR, "s1001", "practice")
    *_, given, gave = said(hw, "descend", lambda *_: (np.ones(2) / 3, np.int64(7))).splitlines()
    assert re.fullmatch(r"For X=\[\[.*, y=\[.*, eta=0.05, tolerance=0.01, max_steps=150", given)
    assert gave == "your function gave ([0.3333, 0.3333], 7)."


def test_the_checks_name_arguments_as_the_notebook_does(solve, name):
    for key, question in HOMEWORKS[name][1].items():
        if question.inputs:
            written = inspect.signature(solve(name, key)[1]).parameters
            assert [*written, "slip"] == list(inspect.signature(question.solve).parameters)


@pytest.mark.parametrize(
    ("name", "question", "factors", "hint"),
    [
        (LINEAR, "largest_eta", [0.05, 0.9, 2], "Narrow the range"),
        (LINEAR, "halving_penalty", [0.5, 0.9, np.nan], "Compare the slope"),
        (LOGISTIC, "maximum", [1.001], "still rising"),
        (LOGISTIC, "steps_needed", [1.1], "Find the first step"),
    ],
)
def test_a_search_that_misses_hears_how_to_go_on(solve, said, name, question, factors, hint):
    hw, right = solve(name, question, "s1234")
    for factor in factors:
        assert hint in said(hw, question, factor * right)


def test_a_tenth_of_the_largest_eta_halves_the_slope(solve):
    hw, eta = solve(LINEAR, "largest_eta", "s1234")
    penalty, gradient = (
        solve(LINEAR, key, "s1234")[1] for key in ("halving_penalty", "ridge_gradient")
    )
    data, w = hw.problem.data, np.zeros(2)
    X = np.column_stack([data.X, np.ones(len(data))])
    for _ in range(20_000):
        w = w - eta / 10 * gradient(w, X, data.y, penalty)
    assert w[0] == pytest.approx(kdd.least_squares(data.X, data.y).w[0] / 2, rel=0.01)


def test_an_empty_pocket_is_named_when_errors_are_counted_only_after_updates(solutions, said):
    source = solutions(PERCEPTRON)["pocket"].replace("w, np.sum((X @ w > 0) != y)", "w, np.inf")
    skip = "if (w @ x > 0) == label: continue\n            w = w + eta"
    exec(source.replace("w = w + eta", skip), space := {"np": np})
    hw = Sheet(PERCEPTRON, "s1001", "practice")
    assert Slip.EMPTY_POCKET.value in said(hw, "pocket", space["pocket"])


def test_a_right_update_may_warn_and_change_w(solve, said):
    hw, right = solve(PERCEPTRON, "margin_update")

    def untidy(w, x, y, eta, margin):
        warnings.warn("careful", stacklevel=1)
        print(np.exp(1000.0), file=sys.stderr)
        w[:] = right(w, x, y, eta, margin)
        return list(w)

    assert said(hw, "margin_update", untidy) == "right."
    assert hw.ready("margin_update", untidy)
    assert hw.ready("margin_update", lambda w, *_: w)


def test_without_an_id_there_are_no_numbers_to_work_on(said, capsys):
    hw = Sheet(LINEAR, " ", "practice")
    hw.show()
    assert capsys.readouterr().out.startswith("Type your student ID")
    assert "Type your student ID" in said(hw, "loss", 30)


def test_grading_uses_the_id_of_whoever_handed_in(solve, tmp_path, monkeypatch):
    (place := tmp_path / "S1001" / LINEAR).mkdir(parents=True)
    monkeypatch.chdir(place)
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert Sheet(LINEAR, "", "practice").student == "s1001"
    hw, loss = solve(LINEAR, "loss", "s1002")
    with pytest.raises(WrongID, match="ID s1002 but came from s1001"):
        hw.grade("loss", loss)
