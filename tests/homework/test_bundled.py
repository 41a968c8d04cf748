"""The drills' answers, worked out again from their text alone."""

import re
from collections import Counter

import numpy as np
import pytest

from kddlib.homework.bundled import DRILLS, version
from kddlib.homework.kinds import ChoiceAnswer
from kddlib.homework.verdicts import NotRight
from tests.homework.test_working import WITH_NUMBERS, stated


def versions(name, count=30):
    return [version(DRILLS[name], str(word)) for word in range(count)]


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d[\d.]*\d|-?\d", text)]


@pytest.mark.parametrize("name", WITH_NUMBERS)
def test_each_named_mistake_is_refused_and_hears_its_name(name):
    heard, named = set(), set()
    for ask in versions(name):
        ask.judge(ask.kind.values.round(3))
        named |= {*ask.mistakes}
        for slip in ask.mistakes.keys() - ask.hidden_mistakes():
            with pytest.raises(NotRight) as verdict:
                ask.judge(np.round(ask.mistakes[slip], 3))
            assert slip in verdict.value.slips
            heard.add(slip)
    assert heard == named != set()


def test_a_step_of_descent_follows_the_measured_slope_and_lowers_the_error():
    for ask in versions("linear.step"):
        names, rows = stated(ask.text)

        def error(w, b, rows=rows):
            return np.mean([(row["y"] - w * row["x"] - b) ** 2 for row in rows])

        start = np.array([names["w"], names["b"]])
        slope = [(error(*start + nudge) - error(*start - nudge)) / 2 for nudge in np.eye(2)]
        ask.judge(start - names["η"] * np.array(slope))
        assert error(*ask.answer) < error(*start)


def test_r_squared_is_the_squared_correlation():
    for ask in versions("linear.r_squared", 10):
        x, y = zip(*(row.values() for row in stated(ask.text)[1]), strict=True)
        ask.judge(round(np.corrcoef(x, y)[0, 1] ** 2, 2))


def test_a_weights_effect_is_the_difference_of_two_predictions():
    for ask in versions("linear.weight"):
        per_metre, per_year, _, larger, older = numbers(ask.text)
        ask.judge(per_metre * (80 + larger) - per_year * older - per_metre * 80)


def test_the_odds_ratio_is_a_ratio_of_odds():
    for ask in versions("logistic.odds_ratio"):
        w, more = numbers(ask.text)
        p = 1 / (1 + np.exp(-w * np.array([1, 1 + more])))
        before, after = p / (1 - p)
        ask.judge(round(after / before, 2))


@pytest.mark.parametrize("name", ["perceptron.update", "perceptron.scores", "perceptron.epoch"])
@pytest.mark.parametrize("updates", [True, False])
def test_neither_always_nor_never_updating_is_always_right(name, updates):
    refused = 0
    for ask in versions(name):
        names, rows = stated(ask.text)
        w, scores = names["w"], []
        for row in rows:
            scores.append(w @ row["x"])
            w = w + updates * names["η"] * (2 * row["y"] - 1) * row["x"]
        refused += bool(ask.kind.misses(scores if "scores" in name else w, ask.answer))
    assert 6 <= refused <= 24 if name.endswith("update") else refused == 30


#: For each question with choices: what its text holds, and what the right option then holds.
IDEAS = {
    "linear.learning_rate": {r"\d{4}\. W": "too large", r"\.99": "very small", "4, 4": "reached"},
    "linear.units": {
        "in kilometres. We|in hours. We|height in metres. We": "divided",
        "in kilometres instead|in hours instead|height in metres instead": "multiplied",
    },
    "linear.one_hot": {"": "for each"},
    "linear.overfitting": {
        "too simple": r"degree [12]\.",
        "should we use": r"degree [345]\.",
        "is overfitting": r"degree (9|1\d)",
    },
    "perceptron.direction": {
        "y = 1.*z = [-0]": "adds",
        "y = 0.*z = [1-9]": "subtracts",
        "y = 1.*z = [1-9]|y = 0.*z = [-0]": "leaves",
    },
    "perceptron.separable": {
        "no mistake": "are linearly",
        "stop it": "cannot",
        "exactly": "are not",
    },
    "logistic.logs": {"": "too small"},
    "logistic.separated": {"except": "settles", r"passed\.": "without limit"},
    "logistic.threshold": {
        r"to 0\.[123]": "fewer false negatives, and more",
        r"to 0\.[789]": "more false negatives",
    },
    "logistic.which_model": {"how many": "Linear", "likely|chance": "Logistic", "sort": "percep"},
}


@pytest.mark.parametrize("name", [name for name in DRILLS if name not in WITH_NUMBERS])
def test_one_option_is_right_in_any_place_and_each_other_gives_its_reason(name):
    asks, forms = versions(name, 60), set()
    for ask in asks:
        assert isinstance(ask.kind, ChoiceAnswer)
        [form] = [form for form in IDEAS[name] if re.search(form, ask.text)]
        assert re.search(IDEAS[name][form], ask.answer), ask
        forms.add(form)
        for letter, option in re.findall(r"(?m)^([A-D])\. (.*)", str(ask)):
            if option == ask.answer:
                ask.judge(letter)
                continue
            with pytest.raises(NotRight) as verdict:
                ask.judge(letter)
            assert str(verdict.value) == ask.kind.reasons[option]
    assert forms == IDEAS[name].keys()
    places = Counter(ask.solution for ask in asks)
    assert len(places) == len(asks[0].kind.options) and max(places.values()) <= 30
