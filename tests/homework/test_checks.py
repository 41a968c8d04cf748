import inspect
import math
import re
import subprocess
import sys
import warnings
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import kddlib as kdd
from kddlib.homework import Sheet, WrongID
from kddlib.homework.sheet import HOMEWORKS
from kddlib.homework.slips import Slip
from kddlib.homework.verdicts import NotRight
from tests.homework.sigmoids import CHECKS, IS_SAFE

LECTURE, LINEAR, PERCEPTRON, LOGISTIC = HOMEWORKS


@pytest.mark.parametrize("student", ["s1002", "s1003", "s1004", "77"])
def test_the_masters_solve_any_students_problem(solutions, said, name, questions, student):
    hw = Sheet(name, student, "another-term")
    space = {"np": np, "kdd": kdd, "hw": hw}
    exec("\n".join(solutions(name).values()), space)
    assert {said(hw, question, space[question]) for question in questions} == {"right."}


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
        ([2, ...], "unfinished. Fill in the bias b. The rest is right."),
        ([3, ...], "unfinished. Fill in the bias b. Look again at the slope w."),
        ([2, 12], "Look again at the bias b.\nHint"),
        ([5, 7], "Look again at the slope w and the bias b."),
        ([2, ..., ...], "should be 2, not 3"),
        ((2, 0, 11, 0), "Write a decimal with a point"),
        ("two", "is not a number"),
        (2, "the slope w and the bias b. The count of numbers should be 2, not 1"),
        (np.array([]), "should be 2, not 0"),
        ([2.003, 11], "close"),
        ([np.nan, np.inf], "Hint 1 of 4: The slope"),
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
        (lambda z: 0.5, r"For z=\S+\nyour function gave 0.5\.\nHint"),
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
    given, gave, where, *_ = said(
        hw, "descend", lambda *_: (np.array([1, 0.001]) / 3, np.int64(7))
    ).splitlines()
    assert re.fullmatch(
        r"not right yet. For X=\[\[.*, y=\[.*, eta=0.05, tolerance=0.01, max_steps=150", given
    )
    assert gave == "your function gave ([0.333, 0.000333], 7)."
    assert where == "Look again at entries 1, 2 and 3."


def test_the_checks_name_arguments_as_the_notebook_does(solve, name, questions):
    for key, question in questions.items():
        if question.is_function:
            written = inspect.signature(solve(name, key)[1]).parameters
            assert [*written] == list(inspect.signature(question.answer).parameters)[: len(written)]


@pytest.mark.parametrize(
    ("name", "question", "factors", "hint"),
    [
        (LINEAR, "largest_eta", [0.05, 0.9, 2], "Multiply η by 10"),
        (LINEAR, "halving_penalty", [0.5, 0.9, np.nan], "Compare the slope"),
        (LOGISTIC, "maximum", [1.001], "still rising"),
        (LOGISTIC, "steps_needed", [1.1], "Find the first step"),
    ],
)
def test_a_search_that_misses_hears_how_to_go_on(solve, said, name, question, factors, hint):
    hw, right = solve(name, question, "s1234")
    told = [said(hw, question, factor * right) for factor in factors]
    assert hint in told[0]
    assert all("Hint" in sentence for sentence in told)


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


def test_a_partly_filled_list_is_unfinished(said):
    hw = Sheet(LINEAR, "s1001", "practice")
    told = "unfinished. Fill in the numerator and the denominator. The rest is right."
    assert said(hw, "terms", [21, ..., ...]) == told


@pytest.mark.parametrize(
    "wrong", [lambda z: 2 / (1 + np.exp(-z)), lambda z: 1 / (2 + np.exp(-z)), np.exp]
)
def test_overflow_is_not_blamed_for_a_wrong_formula(said, wrong):
    assert Slip.OVERFLOW not in said(Sheet(LOGISTIC, "s1001", "practice"), "sigmoid", wrong)


@pytest.mark.parametrize(
    ("name", "question", "explorer", "reshape"),
    [
        (LINEAR, "ridge_gradient", "descent", lambda g: g[:, None]),
        (PERCEPTRON, "margin_update", "training", list),
        (LOGISTIC, "weighted_gradient", "ascent", lambda g: g[None]),
        (LOGISTIC, "sigmoid", "sigmoid_curve", lambda p: np.reshape(p, (-1, 1))),
        (LECTURE, "squared_error", "line", np.atleast_1d),
        (LECTURE, "update", "rotation", lambda w: w[:, None]),
        (LECTURE, "sigmoid", "sigmoid_curve", np.atleast_1d),
    ],
)
def test_the_explorer_draws_what_its_check_accepts(
    solve, said, master, name, question, explorer, reshape
):
    hw, right = solve(name, question)
    space = {"np": np, "kdd": kdd, "hw": hw, question: lambda *case: reshape(right(*case))}
    assert said(hw, question, space[question]) == "right."
    [cell] = [cell for cell in master(name).cells if f"explore.{explorer}(" in cell.source]
    shown = []
    exec(cell.source, space | {"display": shown.append})
    assert not shown[0].frame().error
    shown[0].close()


def test_a_result_that_no_explorer_takes_is_sent_back_but_keeps_its_points(solve, said):
    hw, right = solve(LINEAR, "ridge_gradient")

    def ragged(*case):
        return right(*case)[:-1], right(*case)[-1]

    assert "Join them into one array" in said(hw, "ridge_gradient", ragged)
    hw.grade("ridge_gradient", ragged)


def test_without_an_id_there_are_no_numbers_to_work_on(said, capsys):
    hw = Sheet(LINEAR, " ", "practice")
    hw.show()
    assert capsys.readouterr().out.startswith("Type your student ID")
    assert "Type your student ID" in said(hw, "loss", 30)


def test_grading_uses_the_id_of_whoever_handed_in(solve, monkeypatch):
    monkeypatch.setattr(Sheet, "_sender", ["s1001"])
    assert Sheet(LINEAR, "", "practice").student == "s1001"
    hw, loss = solve(LINEAR, "loss", "s1002")
    with pytest.raises(WrongID, match="ID s1002 but came from s1001"):
        hw.grade("loss", loss)


def test_each_new_unexplained_answer_gets_the_next_hint(said):
    def hints(hw, biases):
        told = [said(hw, "line", [5, bias]) for bias in biases]
        return [int(hint) for hint in re.findall(r"Hint (\d) of 4", "".join(told))]

    hw, another = (Sheet(LINEAR, "s1001", "practice") for _ in range(2))
    assert hints(hw, [3, 4, 4, 5, 6, 7]) == [1, 2, 2, 3, 4, 1]
    assert hints(another, [8]) == [1]
    assert hw.verdicts == {"line": "not right yet"}


@pytest.mark.parametrize(
    "function",
    [
        lambda z: (1 + np.tanh(z / 2)) / 2,
        lambda z: 1 / (1 + np.exp(-np.clip(z, -500, 500))),
        np.errstate(all="ignore")(lambda z: np.exp(-np.logaddexp(0, -z))),
        np.vectorize(lambda z: math.exp(min(z, 0)) / (1 + math.exp(-abs(z)))),
    ],
)
def test_any_sigmoid_that_is_exact_and_never_overflows_is_right(function):
    before = np.geterr()
    Sheet(LOGISTIC, "s1001", "practice").grade("sigmoid", function)
    assert np.geterr() == before


def test_slips_that_end_a_cell_are_named_under_its_error():
    cells = ["import kddlib.homework", "STUDENT_ID = ab12", "STUDENT_ID = 012", "[−2]", "other"]
    code = f"""
from IPython import InteractiveShell
for cell in {cells}:
    InteractiveShell.instance().run_cell(cell)
    print("END")
"""
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code]).decode()
    told = [re.findall("between quotes|was pasted", part) for part in printed.split("END")]
    assert told == [[], ["between quotes"], ["between quotes"], ["was pasted"], [], []]


def test_an_overflow_is_seen_however_it_is_written(capsys):
    exec(CHECKS, {"hw": Sheet(LOGISTIC, "s1001", "practice")})
    assert capsys.readouterr().out.splitlines() == [
        "sigmoid: right." if is_safe else f"sigmoid: not right yet. {Slip.OVERFLOW}"
        for is_safe in IS_SAFE.values()
    ]
    assert isinstance(np.exp, np.ufunc)
