"""What an ID gives. Saved homework depends on the pinned values: never update them."""

import contextlib
import hashlib
import json

import numpy as np
import pytest

import kddlib as kdd
from kddlib.homework import Sheet
from kddlib.homework.verdicts import NotRight

PINNED_NUMBERS = {
    "00_one_lecture": "1c0956e7695810fb2b141228",
    "01_linear_regression": "452d045ddb2179f7cba02167",
    "02_perceptron": "a5690c480ee44ddb95aff9af",
    "03_logistic_regression": "5557c0f6e3871cdc1083158f",
}
PINNED_ANSWERS = {
    "00_one_lecture": {
        "predictions": [29, 17, 11, 8, 5],
        "terms": [29, -80, 40],
        "line": [-2, 51],
        "scores": [-2, 5, 0, 1.5],
        "first_epoch": [0.5, 0, 0.5],
        "probabilities": [0.622, 0.731, 0.269, 0.818],
        "log_likelihood": [-4.302],
    },
    "01_linear_regression": {
        "terms": [21, 68, 34],
        "line": [2, 11],
        "loss": 30,
        "largest_eta": 0.011,
        "halving_penalty": 29.5,
    },
    "02_perceptron": {
        "scores": [-6, 3, 0, 0],
        "first_epoch": [1, 0.5, 1.5],
        "second_epoch": [0, 0, 2],
        "updates": [4, 4, 4],
        "shifted_updates": 235,
    },
    "03_logistic_regression": {
        "probabilities": [0.731, 0.182, 0.881, 0.5],
        "log_likelihood": -5.835,
        "step": [0.422, 0.764, 0.463],
        "maximum": -20.43,
        "steps_needed": 120,
    },
}
PINNED_FUNCTIONS = {
    "00_one_lecture": ["squared_error", "update", "sigmoid"],
    "01_linear_regression": ["ridge_gradient", "descend"],
    "02_perceptron": ["margin_update", "pocket"],
    "03_logistic_regression": ["sigmoid", "weighted_gradient", "climb"],
}
CLASS = [f"s{number}" for number in range(1001, 1201)]


def numbers(name, student, term="practice"):
    parts = []
    for one in Sheet(name, student, term).problems:
        parts += [one.table.X, one.table.y, one.data.X, one.data.y, one.w, one.eta or 1.0]
    return json.dumps([np.asarray(part).tolist() for part in parts])


def test_an_id_and_a_term_give_the_numbers_they_always_gave(name):
    students = [*CLASS[:30], "0042", "Ünal.Ö@example.edu"]
    text = "".join(numbers(name, id, term) for id in students for term in ("practice", "Fall-27"))
    assert hashlib.sha256(text.encode()).hexdigest()[:24] == PINNED_NUMBERS[name]


def test_saved_notebooks_keep_their_questions_and_answers(name, capsys):
    hw = Sheet(name, "s1001", "practice")
    for question, answer in PINNED_ANSWERS[name].items():
        hw.check(question, answer)
        assert capsys.readouterr().out == f"{question}: right.\n"
    assert not any(hw.ready(question, lambda *_: None) for question in PINNED_FUNCTIONS[name])


def test_each_student_and_each_term_has_its_own_problem(name):
    terms = ("practice", "spring")
    problems = {str(Sheet(name, id, term).problem) for id in CLASS[:60] for term in terms}
    assert len(problems) == 120


@pytest.mark.parametrize(
    ("typed", "listed"),
    [(" S1001\t", "s1001"), ("s 1001\u200b\xa0", "s1001"), ("Ｓ1001", "s1001"), (42, "00042")],
)
def test_case_and_padding_do_not_matter(name, typed, listed):
    assert numbers(name, typed, " Practice ") == numbers(name, listed)


def test_the_fit_by_hand_has_whole_numbers():
    for student in CLASS:
        table = Sheet("01_linear_regression", student, "practice").problem.table
        answers = [*np.polyfit(table.X[:, 0], table.y, 1), table.y.mean(), table.X.mean()]
        assert answers == pytest.approx(np.round(answers))
        assert table.y.min() > 0


@pytest.mark.parametrize(
    ("name", "fit"),
    [
        ("02_perceptron", lambda X, y: kdd.perceptron(X + 5, y, epochs=5000)),
        ("03_logistic_regression", kdd.logistic_regression),
    ],
)
def test_every_experiment_has_an_answer(name, fit):
    for student in CLASS:
        data = Sheet(name, student, "practice").problem.data
        assert set(data.y) == {0, 1}
        assert fit(data.X, data.y).status == "converged"


def test_the_shift_at_least_triples_the_updates():
    for student in [*CLASS, "s1234"]:
        data = Sheet("02_perceptron", student, "practice").problem.data
        near, far = (kdd.perceptron(data.X + by, data.y, epochs=5000) for by in (0, 5))
        assert len(far.updates) >= 3 * len(near.updates)


def test_on_the_lecture_sheet_every_id_tells_every_mistake_from_the_right_answer():
    for student in CLASS[:100]:
        hw = Sheet("00_one_lecture", student, "practice")
        for key in PINNED_ANSWERS["00_one_lecture"]:
            hw.grade(key, np.round(hw.ask(key).answer, 3))
            for slip, mistake in hw.ask(key).mistakes.items():
                with pytest.raises(NotRight) as verdict:
                    hw.grade(key, np.round(mistake, 3))
                assert slip in verdict.value.slips


def test_in_homework_3_a_bias_that_never_moves_passes_only_where_it_should_not_move():
    passed = []
    for student in CLASS[:150]:
        hw = Sheet("03_logistic_regression", student, "practice")
        table, w, eta = hw.problem.table, np.array(hw.problem.w), hw.problem.eta
        X = np.column_stack([table.X, np.ones(4)])
        right = w + eta * (table.y - kdd.sigmoid(X @ w).round(3)) @ X / 4
        hw.grade("step", right.round(3))
        with contextlib.suppress(NotRight):
            hw.grade("step", [*right[:2].round(3), w[2]])
            passed.append(abs(right[2] - w[2]))
    assert passed == [0] * 4


def test_bad_arguments_name_the_cause():
    with pytest.raises(ValueError, match="text in quotes"):
        Sheet("02_perceptron", ..., "practice")
    with pytest.raises(
        ValueError, match="No question 'lose' in 01_linear_regression, which has terms"
    ):
        Sheet("01_linear_regression", "s1001", "practice").check("lose", 1)
