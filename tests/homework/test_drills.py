"""The lessons' drills and functions, as Python answers them."""

import re

import numpy as np
import pytest

import kddlib as kdd
from kddlib.homework import Ask, Sheet, question
from kddlib.homework.bundled import DRILLS
from kddlib.homework.sheet import HOMEWORKS
from kddlib.homework.slips import Slip


def read(text):
    """X with its ones, y, w and η, as a student reads them from the question."""
    table = np.array([line.split() for line in text.splitlines()[1:] if line[0] == " "], float)
    sentence = next(line for line in text.splitlines() if line[0] != " ")
    numbers = [float(number) for number in re.findall(r"-?[\d.]*\d", sentence)]
    X = np.column_stack([table[:, 1:-1], np.ones(len(table))])
    return X, table[:, -1], np.array(numbers[: X.shape[1]]), numbers[-1:]


def visits(X, y, w, eta):
    scores = []
    for x, label in zip(X, y, strict=True):
        scores.append(w @ x)
        w = w + eta * x * (label - (scores[-1] > 0))
    return scores, w


def p(X, w):
    return 1 / (1 + np.exp(-X @ w))


ON_PAPER = {
    "linear.predictions": lambda X, y, w, eta: X @ w,
    "linear.loss": lambda X, y, w, eta: sum((y - X @ w) ** 2),
    "linear.line": lambda X, y, w, eta: np.polyfit(X[:, 0], y, 1).round(),
    "perceptron.update": lambda *given: visits(*given)[1],
    "perceptron.scores": lambda *given: visits(*given)[0],
    "perceptron.epoch": lambda *given: visits(*given)[1],
    "logistic.probabilities": lambda X, y, w, eta: p(X, w),
    "logistic.log_likelihood": lambda X, y, w, eta: sum(np.log(abs(1 - y - p(X, w)))),
    "logistic.step": lambda X, y, w, eta: w + eta * ((y - p(X, w)) @ X / len(y)),
}


def check(drill, answer):
    return drill.answer({"typed": [f"{number:.3f}" for number in np.ravel(answer)]})


@pytest.mark.parametrize("name", ON_PAPER)
def test_the_shown_numbers_give_the_answer_and_are_no_homeworks(name):
    fewest = min(len(one.table) for sheet in HOMEWORKS for one in Sheet(sheet, 1, "t").problems)
    drill, texts = kdd.practice(name), set()
    for word in range(15):
        drill.restore(str(word))
        shown = drill.opening()
        given = read(shown["text"])
        answer = np.ravel(ON_PAPER[name](*given))
        assert len(given[0]) < fewest
        assert shown["boxes"] == len(shown["labels"]) == len(answer)
        assert check(drill, answer) == {"verdict": "Right.", "right": True}
        assert not check(drill, answer + 0.1)["right"]
        worked = np.array(re.findall(r"-?[\d.]*\d", shown["working"]), float)
        assert all(abs(worked - number).min() < 0.001 for number in answer)
        texts.add(shown["text"])
    assert len(texts) > 12


def test_a_mistake_is_named_and_any_other_wrong_answer_calls_for_a_hint():
    drill = kdd.practice("linear.loss")
    loss = ON_PAPER["linear.loss"](*read(drill.words()))
    named, other = check(drill, loss / 3), check(drill, loss + 0.5)
    assert (named["verdict"], named["hint"]) == (f"Not right yet. {Slip.MEAN_FOR_SUM}", False)
    assert other["hint"]
    assert "is not a number" in drill.answer({"typed": ["one"]})["verdict"]


def test_the_first_numbers_are_fixed_and_new_ones_can_be_restored():
    drill, again = kdd.practice("logistic.step"), kdd.practice("logistic.step")
    assert drill.answer({}) == again.opening() != drill.answer({"new": True})
    again.restore(drill.state())
    assert again.opening() == drill.opening()


def test_no_two_drills_open_on_the_same_table():
    assert len({str(read(kdd.practice(name).words())[0]) for name in ON_PAPER}) == len(ON_PAPER)


def test_an_own_question_with_two_forms_always_changes_and_takes_a_pasted_minus():
    @question
    def opposite(draw):
        n = draw.choice(1, 2)
        return Ask(str(n), -n)

    drill = kdd.practice(opposite)
    for _ in range(3):
        before = drill.words()
        assert drill.answer({"new": True})["text"] != before
        assert drill.answer({"typed": [f"−{drill.words()}"]})["right"]


@pytest.mark.parametrize(
    ("typed", "right", "counts"),
    [
        (["3/2", "–2"], True, None),
        (["1.5", "−4/2"], True, None),
        (["2/3", "-2"], False, True),
        (["3/0", "-2"], False, False),
        (["1.5x", "-2"], False, False),
        (["1.5", ""], False, False),
    ],
)
def test_a_box_takes_fractions_and_dashes_and_a_typo_is_no_attempt(typed, right, counts):
    reply = kdd.practice(lambda draw: Ask("Give both.", [1.5, -2])).answer({"typed": typed})
    assert (reply["right"], reply.get("counts")) == (right, counts)


def test_a_choice_gives_the_reason_of_the_option_that_was_chosen():
    reasons = {"Up.": "It rises.", "Down.": "It does not fall.", "Nowhere.": "It does move."}
    drill = kdd.practice(question(lambda draw: Ask("Where?", "Up.", choices=reasons)))
    for _ in range(3):
        shown = drill.answer({"new": True})
        assert shown["boxes"] == 0 and {*shown["options"].values()} == {*reasons}
        for letter, text in shown["options"].items():
            reply = drill.answer({"typed": [letter]})
            assert reply["right"] == (text == "Up.") and reasons[text] in reply["verdict"]
            assert (f"answer is {letter}." in shown["working"]) == reply["right"]


def test_mixed_practice_asks_the_missed_then_the_untried_of_every_lesson_then_the_rest():
    tries = {
        "logistic.step": [True, False],
        "perceptron.epoch": [False, False],
        "linear.loss": [False, True],
        "an own question": [False],
    }
    attempts = [{"name": name, "right": right} for name in tries for right in tries[name]]
    mix, asked = kdd.practice(), []
    for _ in DRILLS:
        shown = mix.answer({"new": True, "moveOn": bool(asked), "attempts": attempts})
        asked.append(shown["topic"])
        attempts.append({"name": shown["topic"], "right": True})
        assert shown["word"] != "first"
    untried = DRILLS.keys() - tries.keys()
    assert asked[:2] == ["perceptron.epoch", "logistic.step"]
    assert {*asked[2:-1]} == untried and asked[-1] in tries
    assert len({name.partition(".")[0] for name in asked[:3]}) == 3


def test_mixed_practice_keeps_its_question_for_new_numbers_and_can_be_restored():
    mix, again = kdd.practice(), kdd.practice()
    first = mix.answer({"new": True, "topic": "logistic.step"})
    second = mix.answer({"new": True})
    assert first["topic"] == second["topic"] == "logistic.step" and first["text"] != second["text"]
    again.restore(mix.state())
    assert again.opening() == second


def test_what_cannot_be_a_drill_says_so():
    with pytest.raises(ValueError, match="Choose from linear.predictions"):
        kdd.practice("loss")
    with pytest.raises(ValueError, match="A drill takes numbers"):
        kdd.practice(lambda draw: Ask("Write abs.", abs, inputs=lambda draw: [1]))


STEP = "lambda w, x, y, eta: w + eta * (y - (w @ x > 0)) * x"


@pytest.mark.parametrize(
    ("name", "source", "told"),
    [
        ("absolute_error", "lambda y, y_hat: sum(abs(y - y_hat))", ": right."),
        ("absolute_error", "lambda y, y_hat: abs(sum(y - y_hat))", "cancel"),
        ("absolute_error", "lambda y, y_hat: abs(y - y_hat).mean()", "a mean"),
        ("absolute_error", "lambda y, y_hat: sum((y - y_hat) ** 2)", "Hint 1 of 2"),
        ("unit_update", f"{STEP} / (x @ x) ** 0.5", ": right."),
        ("unit_update", STEP, "Divide the step"),
        ("unit_update", f"{STEP} / (x @ x)", "its root"),
        ("unit_update", f"{STEP} / (x @ x) ** 0.5".replace(">", ">="), "exactly 0"),
        ("decide", "lambda p, threshold: p > threshold", ": right."),
        ("decide", "lambda p, threshold: 1 * (p >= threshold)", "exactly at"),
        ("decide", "lambda p, threshold: p > 0.5", "0.5"),
        ("decide", "lambda p, threshold: p < threshold", "swapped"),
        ("decide", "lambda p, threshold: 1 if p > threshold else 0", "np.where"),
        ("decide", "lambda p, threshold: ...", "not attempted yet"),
    ],
)
def test_a_lessons_function_is_checked_and_opens_its_figure_once_written(
    capsys, name, source, told
):
    assert kdd.check(name, eval(source)) is ("..." not in source)
    assert told in capsys.readouterr().out
