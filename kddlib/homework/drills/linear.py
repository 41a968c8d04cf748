"""Drills on linear regression."""

import numpy as np

from kddlib.data.dataset import Dataset
from kddlib.homework import linear
from kddlib.homework.problem import Draws, Problem
from kddlib.homework.question import Ask, question
from kddlib.homework.slips import Slip
from kddlib.homework.working import lines, products_added, shown, squares_added, term
from kddlib.models.linear import gradient


def draw_step(draws: Draws) -> Problem:
    while True:
        x, y = np.sort(draws.integers(1, 4, 3)), draws.integers(1, 12, 3)
        w = (draws.integers(1, 3), draws.integers(1, 4))
        problem = Problem(Dataset(x, y), Dataset(x, y), w, draws.choice(0.01, 0.02, 0.05))
        if len({*x}) == 3 and gradient(np.array(w), problem.X, y).all():
            return problem


@question
def step(problem: Problem) -> Ask:
    start, X, y, eta = np.array(problem.w), problem.X, problem.y, problem.eta
    (w, b), residuals, n = start, y - X @ start, len(y)
    slope = gradient(start, X, y)
    new = start - eta * slope
    wrongs = linear.WRONG_GRADIENTS.items()
    return Ask(
        "Take one step of gradient descent on the mean squared error (MSE) of the line "
        "ŷ = wx + b. What are w and b after the step?",
        new,
        {slip: start - eta * wrong(start, X, y) for slip, wrong in wrongs}
        | {
            Slip.FLIPPED: start + eta * slope,
            Slip.NO_ETA: start - slope,
            Slip.FIXED_BIAS: [new[0], b],
            "These look like the two derivatives. Use them to take the step.": slope,
        },
        [
            "First find the prediction ŷ and the residual y − ŷ of each tuple.",
            "The derivative of the MSE for w is −(2 / n) Σ(y − ŷ)x. For b it is −(2 / n) Σ(y − ŷ).",
            "Descent goes downhill. From w and from b, subtract η times its own derivative.",
        ],
        lines(
            linear.residuals_working(problem, w, b),
            "derivative for w = −(2 / n) · Σ(y − ŷ)x = "
            f"−(2 / {n}) · ({products_added(residuals, X[:, 0])}) = {shown(slope[0])}",
            "derivative for b = −(2 / n) · Σ(y − ŷ) = "
            f"−(2 / {n}) · {term(residuals.sum())} = {shown(slope[1])}",
            f"new w = w − η · derivative for w = {w} − {eta} · {term(slope[0])} = {shown(new[0])}",
            f"new b = b − η · derivative for b = {b} − {eta} · {term(slope[1])} = {shown(new[1])}",
        ),
        ["the new w", "the new b"],
    )


def draw_fitted(draws: Draws) -> Problem:
    """A table and its best line, which leaves enough unexplained for R² to be clearly below 1."""
    while True:
        x, y = np.sort(draws.integers(1, 6, 3)), draws.integers(1, 15, 3)
        if len({*x}) == 3 and len({*y}) > 1 and y.sum() % 3 == 0:
            w = linear.best(table := Dataset(x, y)).round(9)
            if not (2 * w % 1).any() and 0.3 < np.corrcoef(x, y)[0, 1] ** 2 < 0.95:
                return Problem(table, table, tuple((w + 0).tolist()))


@question
def r_squared(problem: Problem) -> Ask:
    y, (w, b) = problem.y, problem.w
    residuals, spread = y - problem.X @ problem.w, y - y.mean()
    loss, baseline = residuals @ residuals, spread @ spread
    return Ask(
        "Find R² for the line ŷ = wx + b on these tuples. Give two decimals.",
        1 - loss / baseline,
        {
            "This is the part that the line does not explain. Subtract it from 1.": loss / baseline,
            "The fraction seems to be upside down. The loss of the line goes on top.": (
                1 - baseline / loss
            ),
            "The baseline seems to predict 0. It should always predict the mean ȳ.": (
                1 - loss / (y @ y)
            ),
            "Only one of the two sums seems to be divided by n. Divide both, or neither.": (
                1 - loss / len(y) / baseline
            ),
            Slip.ABSOLUTE: 1 - abs(residuals).sum() / abs(spread).sum(),
        },
        [
            "R² compares the line with a baseline, which predicts the mean ȳ for every tuple.",
            "Find the loss Σ(y − ŷ)² of the line, and the loss Σ(y − ȳ)² of the baseline.",
            "R² = 1 − (the loss of the line) / (the loss of the baseline).",
        ],
        lines(
            linear.residuals_working(problem, w, b),
            f"L = Σ(y − ŷ)² = {squares_added(residuals)} = {shown(loss)}",
            linear.mean_working(y),
            f"baseline loss = Σ(y − ȳ)² = {squares_added(spread)} = {shown(baseline)}",
            f"R² = 1 − L / baseline loss = 1 − {shown(loss)} / {shown(baseline)} = "
            f"{shown(1 - loss / baseline)}",
        ),
        ["R²"],
        within=0.006,
    )


@question
def weight(draws: Draws) -> Ask:
    area, age, b = draws.integers(2, 5), -draws.integers(1, 3), 10 * draws.integers(3, 9)
    larger, older = 5 * draws.integers(2, 8), draws.integers(4, 15)
    change = area * larger + age * older
    return Ask(
        "A model predicts the price of a house in thousands of dollars, from its area in square "
        f"metres and its age in years: ŷ = {area} · area − {-age} · age + {b}. One house is "
        f"{larger} square metres larger and {older} years older than another house. How much "
        "higher is its predicted price? If it is lower, give a negative number.",
        change,
        {
            "Both predictions hold the same bias, so the bias is no part of their difference.": (
                change + b
            ),
            "The weight of age is negative. An older house gets a lower prediction.": (
                area * larger - age * older
            ),
            "The two houses differ in age too. Add the effect of that difference.": area * larger,
            "This is the effect of one square metre and one year. Use the whole differences.": (
                area + age
            ),
        },
        [
            "A weight says how much ŷ changes when its attribute grows by 1 and the others stay.",
            "Multiply each weight by the difference in its attribute. Then add the two results.",
        ],
        lines(
            "The bias is the same for both houses, so only the weights matter.",
            f"effect of area = {area} · {larger} = {area * larger}",
            f"effect of age = {term(age)} · {older} = {age * older}",
            f"difference = effect of area + effect of age = {area * larger} + {term(age * older)}"
            f" = {change}",
        ),
        ["the difference, in thousands of dollars"],
    )


@question
def learning_rate(draws: Draws) -> Ask:
    large = "The learning rate η is too large, so we should make it smaller."
    small = "The learning rate η is very small, so we should try a larger one."
    done = "Descent has reached the minimum, so we can stop."
    start = 10 * draws.integers(5, 9)
    answer, losses, what = draws.choice(
        (large, [start * 3**step for step in range(5)], "The MSE grows at every step."),
        (small, [start - step / 100 for step in range(5)], "The MSE falls by a tiny, even amount."),
        (done, [start, 9, 4.2, 4, 4, 4], "The MSE falls quickly, and then it stops changing."),
    )
    return Ask(
        "We fit a line by gradient descent. At the start and after each step, the mean squared "
        f"error (MSE) is {', '.join(map(shown, losses))}. What does this tell us?",
        answer,
        hints=["Does the MSE rise or fall? Are its changes getting larger, or smaller?"],
        choices={
            large: f"{what} When η is too large, each step jumps over the minimum and lands "
            "higher up, so the MSE grows.",
            small: f"{what} When η is very small, the MSE keeps falling by almost the same tiny "
            "amount, and descent needs very many steps.",
            done: f"{what} At the minimum the gradient is 0, so further steps no longer change "
            "the MSE.",
            "Descent is stuck in a local minimum, so we should start somewhere else.": (
                "The MSE of a line is shaped like a bowl. It has no local minimum to get stuck in."
            ),
        },
    )


@question
def units(draws: Draws) -> Ask:
    target, attribute, large, small, factor = draws.choice(
        ("the price of a taxi ride", "its distance", "kilometres", "metres", 1000),
        ("a person's weight", "their height", "metres", "centimetres", 100),
        ("the cost of a repair", "its duration", "hours", "minutes", 60),
    )
    divided = f"The slope is divided by {factor}, and the predictions stay the same."
    multiplied = f"The slope is multiplied by {factor}, and the predictions stay the same."
    old, new, answer, change = draws.choice(
        (large, small, divided, "larger"), (small, large, multiplied, "smaller")
    )
    why = (
        f"In {new}, every x is {factor} times {change}. The best line makes the same predictions "
        "as before, so w must change in the opposite direction to keep wx the same."
    )
    return Ask(
        f"A least-squares line predicts {target} from {attribute} in {old}. We measure "
        f"{attribute} in {new} instead, and fit the line again. What happens?",
        answer,
        hints=["Take one tuple. What happens to its x? What must w do, so that wx stays the same?"],
        choices={
            divided: why,
            multiplied: why,
            "The slope stays the same, and the predictions stay the same too.": (
                "The numbers x have changed. With the same slope, wx would change as well."
            ),
            "The slope stays the same, and the predictions become worse.": (
                "A change of units loses no information, so the new line is just as good."
            ),
        },
    )


@question
def one_hot(draws: Draws) -> Ask:
    target, attribute, values = draws.choice(
        ("income", "major", ["art", "biology", "law"]),
        ("rent", "district", ["north", "east", "south", "west"]),
        ("the price of a car", "colour", ["red", "blue", "white", "black", "green"]),
    )
    values = draws.shuffled(values)
    answer = f"Make one column for each {attribute}, which holds 1 or 0."
    return Ask(
        f"We want a linear model to predict {target}. One attribute is the {attribute}, with the "
        f"values {', '.join(values)}. What is the best way to turn this attribute into numbers?",
        answer,
        hints=["A weight is multiplied by its column. Do these values have an order, or a size?"],
        choices={
            answer: f"These are called one-hot columns. Each {attribute} gets a weight of its own, "
            "and the model assumes no order among the values.",
            f"Make one column, which numbers the values from 1 to {len(values)}.": (
                f"With one weight, the model would have to put {values[1]} exactly halfway between "
                f"{values[0]} and {values[2]}. The values have no such order."
            ),
            f"Make one column, which counts the tuples with the same {attribute}.": (
                "Two values that are equally common would get the same number, so the model could "
                "not tell them apart."
            ),
            "Number the values, and then standardise that column of numbers.": (
                "Standardising changes only the scale. The invented order would still be there."
            ),
        },
    )


@question
def overfitting(draws: Draws) -> Ask:
    simple, good, flexible = draws.integers(1, 2), draws.integers(3, 5), draws.integers(9, 12)
    training = [draws.integers(40, 60), draws.integers(15, 22), draws.integers(1, 5)]
    test = [training[0] + draws.integers(2, 9), draws.integers(24, 30), draws.integers(70, 99)]
    rows = zip((simple, good, flexible), training, test, strict=True)
    table = [f"{degree:>8}{seen / 10:>15}{new / 10:>11}" for degree, seen, new in rows]
    asked, degree = draws.choice(
        ("Which curve should we use to predict new tuples?", good),
        ("Which curve is overfitting?", flexible),
        ("Which curve is too simple for these data?", simple),
    )
    return Ask(
        lines(
            "  degree  training RMSE  test RMSE",
            *table,
            "We fitted three curves to the same training set. The table shows the error of each "
            f"curve on the training set and on a test set. {asked}",
        ),
        f"The curve of degree {degree}.",
        hints=["The test set shows how well a curve predicts tuples that it has never seen."],
        choices={
            f"The curve of degree {simple}.": "This curve has a large error on both sets. It is "
            "too simple to follow the pattern, which is called underfitting.",
            f"The curve of degree {good}.": "This curve has the lowest error on the test set, so "
            "we expect it to predict new tuples best.",
            f"The curve of degree {flexible}.": "This curve is best on the training set and worst "
            "on the test set. It has learned the noise, which is called overfitting.",
        },
    )
