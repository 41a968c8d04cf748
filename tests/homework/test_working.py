"""Every line of working is calculated from what the question shows, and must be true."""

import re

import numpy as np
import pytest

from kddlib.homework import Sheet
from kddlib.homework.bundled import DRILLS, version
from kddlib.homework.kinds import NumberAnswer
from kddlib.homework.sheet import HOMEWORKS
from tests.homework.arithmetic import SHOWN, evaluate

WITH_NUMBERS = [
    name for name, one in DRILLS.items() if isinstance(version(one, "").kind, NumberAnswer)
]
#: These come from running a program, so their working is a sentence with no equation.
COUNTED = {"updates", "shifted_updates", "maximum", "steps_needed"}


def stated(text):
    """The names and the rows that a student reads in a question."""
    table = [re.split(r" {2,}", line.strip()) for line in text.splitlines() if line[0] == " "]
    names = {
        name: np.array(eval(value), float)
        for name, value in re.findall(r"\b([wbη]) = (\(.*?\)|-?[\d.]*\d)", text)
    }
    if "true class" in text:
        counts = map(int, table[1][1:] + table[2][1:])
        return dict(zip(["TP", "FN", "FP", "TN"], counts, strict=True)), []
    rows = [
        {"x": x[0] if len(x) == 1 else np.array([*x, 1]), "y": y}
        for _, *x, y in np.array(table[1:], float)
    ]
    if "accuracy" in text:
        names["right predictions"] = sum((names["w"] @ row["x"] > 0) == row["y"] for row in rows)
    return names, rows


def assert_leads_to_the_answer(ask, names, rows):
    results = np.array(evaluate(ask.working, names, rows))
    for value in ask.kind.values:
        assert np.isclose(results, value, **SHOWN).any(), ask.working


@pytest.mark.parametrize("name", WITH_NUMBERS)
def test_a_drills_working_is_true_and_leads_to_its_answer(name):
    for word in range(20):
        ask = version(DRILLS[name], str(word))
        assert_leads_to_the_answer(ask, *stated(ask.text))


@pytest.mark.parametrize("student", ["s1001", "s1002", "s1003"])
def test_a_sheets_working_is_true_and_leads_to_its_answer(name, student):
    hw = Sheet(name, student, "practice")
    for problem, questions in zip(hw.problems, HOMEWORKS[name].values(), strict=True):
        for key in {one.__name__ for one in questions} - COUNTED:
            if not isinstance(hw.ask(key).kind, NumberAnswer):
                continue
            names, rows = stated(str(problem))
            if key in ("line", "loss"):
                best = np.polyfit(problem.X[:, 0], problem.y, 1)
                names = dict(zip("wb", best, strict=True))
            elif key == "second_epoch":
                names["w"] = hw.ask("first_epoch").answer
            elif key in ("largest_eta", "halving_penalty"):
                X = np.column_stack([problem.data.X, np.ones(20)])
                names = {"largest eigenvalue": np.linalg.eigvalsh(X.T @ X).max()}
                rows = [{"x": x} for x in X[:, 0]]
            assert_leads_to_the_answer(hw.ask(key), names, rows)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("perceptron.epoch", "w + ηx", "w − ηx"),
        ("perceptron.epoch", "w − ηx", "w + ηx"),
        ("perceptron.epoch", "is right", "is wrong"),
        ("perceptron.accuracy", "ŷ = 1", "ŷ = 0"),
        ("logistic.step", "Tuple 1: (y − p)", "Tuple 1: (p − y)"),
        ("logistic.step", "Σ(y − p)", "Σ(p − y)"),
        ("logistic.log_likelihood", "ln(1 − p)", "ln p"),
        ("logistic.confusion", "TP / (TP + FP)", "TP / (TP + FN)"),
        ("linear.loss", "so y − ŷ", "so ŷ − y"),
        ("linear.step", "w − η", "w + η"),
        ("linear.line", "Σx² − (Σx)²", "(Σx)² − Σx²"),
    ],
)
def test_a_misprint_in_a_formula_is_caught(name, right, wrong):
    asks = (version(DRILLS[name], str(word)) for word in range(20))
    ask = next(ask for ask in asks if right in ask.working)
    with pytest.raises(AssertionError):
        evaluate(ask.working.replace(right, wrong), *stated(ask.text))
