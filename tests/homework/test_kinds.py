"""What each kind of answer accepts, when an instructor leaves everything at its default."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from kddlib.homework import Ask, question
from kddlib.homework.feedback import self_check
from kddlib.homework.problem import Draws
from kddlib.homework.verdicts import FaultyQuestion, NotAttempted, NotRight


def passes(ask, answer):
    try:
        ask.judge(answer, "q", grading=True)
    except NotRight:
        return False
    return True


def test_honest_rounding_is_right_by_default():
    random = np.random.default_rng(0)
    for _ in range(300):
        value = random.integers(1, 99) / random.integers(3, 99)
        assert passes(Ask("", value), f"{value:.2f}") and passes(Ask("", value), f"{value:.3f}")
        logs = np.log(random.uniform(0.05, 0.95, 4))
        assert passes(Ask("", logs.sum()), logs.round(3).sum())


def test_zero_and_half_of_a_small_answer_are_wrong_by_default():
    random = np.random.default_rng(0)
    likelihoods = random.uniform(0.2, 0.9, (50, 40)).prod(axis=1)
    for value in [0.002, 0.5**40, *likelihoods, *10 ** random.uniform(-6, 0, 200)]:
        assert passes(ask := Ask("", value), f"{value:.3g}")
        assert not any(passes(ask, value * factor) for factor in (0, 0.5, 2, -1))


@pytest.mark.parametrize("zero", [0, 0.1 * 3 - 0.3, 1.1 + 2.2 - 3.3])
def test_zero_is_right_where_the_answer_is_only_rounding_error(zero):
    assert passes(Ask("", zero), 0)


def test_a_function_with_tiny_results_must_still_get_them_right():
    def inputs(draw):
        return [draw.integers(20, 80, 40) / 100 for _ in range(3)]

    ask = Ask("", lambda p: np.prod(p), inputs=inputs)
    assert passes(ask, lambda p: np.exp(np.log(p).sum()))
    assert not passes(ask, lambda p: 0) and not passes(ask, lambda p: np.prod(p[1:]))


def test_decimals_asks_for_a_precision_and_holds_a_student_to_it():
    coarse, fine = (Ask("Give 2/7.", 2 / 7, decimals=decimals) for decimals in (1, 4))
    assert coarse.text == "Give 2/7. Round to 1 decimal place."
    assert Ask("Give 2/7.", 2 / 7, decimals=0).text == "Give 2/7. Round to a whole number."
    assert [passes(coarse, one) for one in (0.3, 0.29, 0.2)] == [True, True, False]
    assert [passes(fine, one) for one in (0.2857, 0.286, "2/7")] == [True, False, True]
    assert all(passes(Ask("", 0.125, decimals=2), half) for half in (0.12, 0.13))


@pytest.mark.parametrize("typed", ["-3/2", "–1.5", "−3 / 2", " -1.50 ", "3/-2"])
def test_a_typed_number_may_be_a_fraction_or_have_a_dash(typed):
    assert passes(Ask("", -1.5), typed)


@pytest.mark.parametrize("typed", ["1/0", "1/2/3", "/", "half"])
def test_other_text_is_not_a_number(typed):
    with pytest.raises(NotRight, match="is not a number"):
        Ask("", 0.5).judge(typed)


@pytest.mark.parametrize("given", [..., np.nan, 0, [1, 2]])
def test_a_check_whose_own_answer_is_nan_says_so(given):
    with pytest.raises(FaultyQuestion, match="tell your instructor"):
        Ask("", [1, np.nan]).judge(given)


@dataclass
class Holder:
    values: list


@pytest.mark.parametrize(
    ("argument", "inside"),
    [
        (np.array([1, np.nan]), lambda a: a),
        ([1, float("nan")], lambda a: a),
        ([[1, np.nan], [2]], lambda a: a[0]),
        ({"x": np.array([1, np.nan]), "name": "one"}, lambda a: a["x"]),
        (np.array([1, np.nan, None], dtype=object), lambda a: a),
        (pd.Series([1, np.nan]), lambda a: a.iloc),
        (Holder([1, np.nan]), lambda a: a.values),
        ([[1, np.nan], np.exp, lambda: 0, {"a", "b"}], lambda a: a[0]),
    ],
)
def test_any_kind_of_input_may_hold_a_nan_but_not_be_changed(argument, inside):
    def first(a):
        return inside(a)[0]

    def spoiling(a):
        inside(a)[1] = 5
        return first(a)

    ask = Ask("", first, inputs=lambda draw: [(argument,)])
    assert passes(ask, first)
    with pytest.raises(NotRight, match="changes the caller's a"):
        ask.judge(spoiling)


def colours(**options):
    reasons = {"red": "Red is right.", "green": "Not green.", "A": "Not a letter."}
    return question(lambda draw: Ask("Which?", "red", choices=reasons, **options))


def test_a_choice_takes_its_letter_and_gives_each_reason(capsys):
    ask = colours(shuffle=False)(Draws("any"))
    assert str(ask) == "Which?\nA. red\nB. green\nC. A"
    assert all(passes(ask, right) for right in ("A", " a ", "A.", "(a)", "red"))
    for answer in ("A", "B", "D", 1, ["A"]):
        self_check(ask, "q", answer)
    right, reason, wrong, *others = capsys.readouterr().out.splitlines()
    assert (right, reason, wrong) == ("q: right.", "Red is right.", "q: not right yet. Not green.")
    assert len(others) == 3 and all("one letter from A to C" in line for line in others)
    with pytest.raises(NotAttempted):
        ask.judge(...)


def test_the_order_of_options_is_kept_for_saved_answers():
    orders = ["".join(one[0] for one in colours()(Draws(str(n))).kind.reasons) for n in range(6)]
    assert orders == ["Arg", "Agr", "Agr", "grA", "grA", "Agr"]
