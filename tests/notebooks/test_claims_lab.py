"""Each number in the lab's text, from a run of its cells. nbval compares what the cells print."""

import contextlib
import io
import re
from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.compose import TransformedTargetRegressor
from sklearn.preprocessing import SplineTransformer

from tests.notebooks.lessons import LESSONS, ROOT, cells_of

CELLS = {cell.id: cell for cell in cells_of(ROOT / "notebooks/lab/lab.ipynb")}
PROSE = " ".join(cell.source for cell in CELLS.values() if cell.cell_type == "markdown")


def printed_by(source, names):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(source, names)
    return printed.getvalue()


@pytest.fixture(scope="module")
def lab():
    names = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plt, "show", plt.close)
        for cell in CELLS.values():
            if cell.cell_type == "code":
                printed_by(cell.source, names)
    return SimpleNamespace(**names)


def says(*phrases):
    assert [phrase for phrase in phrases if phrase not in PROSE] == []


def thousands(number):
    return f"{round(number, -3):,.0f}"


def rmse(lab, model, X, y):
    return lab.metrics.root_mean_squared_error(y, model.predict(X))


def test_the_table(lab):
    houses = lab.houses
    says(f"has {len(houses):,} rows", f"mean price is {houses.price.mean():,.0f} dollars")
    says(f"less than {houses.price.median():,.0f} dollars", *(f"`{name}`" for name in houses))
    says(f"{len(lab.X_train):,} houses to learn from, and {len(lab.X_test)} houses")
    says(f"about {1000 * 0.3048**2:.0f} square metres", "all nine attributes", "six numbers")
    assert lab.X.shape[1] == 9 and lab.prepared.shape[1] == 6 and houses.notna().all(axis=None)
    large = houses[houses.area > 4500]
    assert len(large) == 3 and large.price.max() < houses.price.quantile(0.7)
    sold = np.loadtxt(ROOT / "kddlib/data/sets/ames.csv", delimiter=",", skiprows=1)
    assert sold[:, 0].tolist() == houses.price.tolist()
    says(f"from {sold[:, -1].min():.0f} to {sold[:, -1].max():.0f}")


def test_linear_regression(lab):
    baseline, test = (rmse(lab, it, lab.X_test, lab.y_test) for it in (lab.baseline, lab.linear))
    training = rmse(lab, lab.linear, lab.X_train, lab.y_train)
    says(f"wrong by about {thousands(baseline)}", f"RMSE is about {thousands(test)}")
    says(f"training set it is about {thousands(training)}")
    assert round(test / baseline, 1) == 0.5
    weights = lab.compare(lab.descend(lab.A_train, lab.y_train.to_numpy(), 0.1, 5000), lab.linear)
    own = weights["your code"]
    assert (own - weights["scikit-learn"]).abs().max() < 0.01
    says(
        f"{thousands(own['area'])} dollars more",
        f"{thousands(-own['kind_two-family'])} dollars less",
    )
    says(f"about {round(lab.X_train.area.std(), -2):.0f} square feet")


def test_the_residual_plot(lab):
    y_hat = lab.linear.predict(lab.X_test)
    residuals = lab.y_test - y_hat
    low, high = residuals[y_hat < 100_000], residuals[y_hat > 300_000]
    middle = residuals[abs(y_hat - 200_000) < 50_000]
    assert low.median() > 0 > middle.median() and high.median() > 0
    assert high.abs().median() > 1.5 * middle.abs().median()
    far_below = lab.X_test[residuals < -150_000]
    assert len(far_below) == 2 and (far_below.area > 4500).all()


def test_the_classifiers(lab):
    baseline, perceptron, logistic = (
        model.score(lab.X_test, lab.class_test) for model in lab.models.values()
    )
    says(f"right for {baseline:.0%}", f"reaches {perceptron:.0%}, and")
    says(f"regression reaches {logistic:.0%}")
    assert not lab.models["baseline"].predict(lab.X_test).any()
    assert lab.compare(lab.w, lab.logistic).diff(axis=1).abs().max(axis=None) < 0.001
    (tn, fp), (fn, tp) = lab.metrics.confusion_matrix(lab.class_test, lab.predicted)
    says(f"the {tn + fp} test houses", f"gets {tn} of", f"other {fp} are the false positives")
    says(f"the {fn + tp} expensive", f"finds {tp} of", f"other {fn} are the false negatives")
    says(f"recall is about {tp / (tp + fn):.2f}", f"finds {tp / (tp + fn):.0%}")
    for name, way in [("recall", "rises"), ("precision", "falls")]:
        score = getattr(lab.metrics, f"{name}_score")
        before, after = (score(lab.class_test, lab.p > threshold) for threshold in (0.5, 0.2))
        says(f"{name} {way} from {before:.2f} to {after:.2f}")


def test_the_two_perceptrons_differ_only_at_a_score_of_zero(lab):
    runs = [lab.train(lab.A_train, lab.class_train, 1, epochs) for epochs in (17, 18, 19, 20)]
    accuracies = [np.mean((lab.A_test @ w > 0) == lab.class_test) for w in runs]
    says(f"between {min(accuracies):.0%} and {max(accuracies):.0%}")
    own, library = lab.compare(runs[-1], lab.perceptron).to_numpy().T
    assert (own * library > 0).all() and not np.allclose(own, library)
    signed = lab.A_train * (2 * lab.class_train - 1)[:, None]
    w = np.zeros(len(own))
    for row in np.tile(signed, (20, 1)):
        w += row * (w @ row <= 0)
    assert np.allclose(w, library) and lab.class_train[0] == 0
    infeasible = 2
    assert linprog(0 * w, -signed, -np.ones(len(signed)), bounds=(None, None)).status == infeasible


@pytest.mark.parametrize(
    ("turn", "right", "wrong"),
    [(1, ">=", ">"), (2, "np.sqrt", ""), (3, ', "district"', ""), (4, "32", "26")],
)
def test_each_check_takes_its_solution_and_refuses_a_slip(lab, turn, right, wrong):
    solution = re.search(r"(?s)```python\n(.*?)```", CELLS[f"lab-solution-{turn}"].source)[1]
    _, checking = CELLS[f"lab-answer-{turn}"].source.split("...\n")
    names = dict(vars(lab))
    assert printed_by(solution + checking, names) == "Right.\n"
    if turn == 3:
        says(f"to about {thousands(names['new_rmse'])} dollars")
    assert "Not right yet" in printed_by(solution.replace(right, wrong) + checking, names)


def test_the_open_problem_can_be_won(lab):
    says(f"score to beat is about {thousands(lab.cross_validated_rmse(lab.my_model))} dollars")
    curved = lab.my_model.set_params(prepare__standardscaler=SplineTransformer(), model__alpha=0.1)
    in_logs = TransformedTargetRegressor(curved, func=np.log, inverse_func=np.exp)
    assert lab.cross_validated_rmse(in_logs) < 30_000
    says("below 30,000 dollars")


def test_the_functions_are_those_of_the_lessons():
    lessons = "\n".join(cell.source for path in LESSONS for cell in cells_of(path))
    for name in ("lab-descend", "lab-train", "lab-ascend"):
        source = CELLS[name].source.replace("likelihood_gradient", "gradient")
        functions = [part for part in source.split("\n\n\n") if part.startswith("def ")]
        assert functions and [function for function in functions if function not in lessons] == []
