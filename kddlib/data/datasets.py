"""The lessons' data: real sets bundled in `sets/`, small invented tables, and generators."""

import csv
from functools import cache
from pathlib import Path

import numpy as np

from kddlib.data.dataset import Dataset, Range
from kddlib.models.inputs import Array, DataError

SQUARE_METRES_PER_SQUARE_FOOT = 0.3048**2


@cache
def _read(name: str) -> Array:
    with (Path(__file__).with_name("sets") / f"{name}.csv").open(encoding="utf-8") as file:
        return np.array(list(csv.reader(file))[1:], dtype=float)


def houses(metric: bool = False) -> Dataset:
    """Price from living area, for 2,930 house sales in Ames, Iowa."""
    sales = _read("ames")
    area = sales[:, 1] * (SQUARE_METRES_PER_SQUARE_FOOT if metric else 1)
    name = f"living area (square {'metres' if metric else 'feet'})"
    return Dataset(area, sales[:, 0], [name], "price ($)", "Ames house sales")


def houses_in_detail() -> Dataset:
    """The same sales with twelve attributes, living area first."""
    names = [
        "living area (square feet)",
        "year built",
        "basement area (square feet)",
        "garage area (square feet)",
        "year remodelled",
        "bedrooms",
        "rooms",
        "lot area (square feet)",
        "deck area (square feet)",
        "porch area (square feet)",
        "month sold",
        "year sold",
    ]
    sales = _read("ames")
    return Dataset(sales[:, 1:], sales[:, 0], names, "price ($)", "Ames house sales")


def wages() -> Dataset:
    """Hourly wage from education, experience and where they live, for 3,010 US men in 1976."""
    men = _read("wages")
    names = ["education (years)", "experience (years)", "lives in a city (0/1)"]
    return Dataset(men[:, 1:], men[:, 0], names, "wage (cents per hour)", "Wages in 1976")


def anscombe(number: int) -> Dataset:
    """Set 1, 2, 3 or 4 of the quartet that Francis Anscombe constructed."""
    if number not in (1, 2, 3, 4):
        raise DataError(f"Anscombe's sets are numbered 1 to 4, not {number!r}.")
    quartet = _read("anscombe")
    x, y = quartet[quartet[:, 0] == number, 1:].T
    return Dataset(x, y, name=f"Anscombe {number}", invented=True, view=((2, 20), (2, 14)))


def penguins(separable: bool = True) -> Dataset:
    """Gentoo against the rest, which a line separates; or else Chinstrap against Adelie.

    The rows come shuffled, in the same order every time.
    """
    birds = _read("penguins")
    birds = birds[np.random.RandomState(0).permutation(len(birds))]
    gentoo, chinstrap, _, depth, flipper = birds.T
    if separable:
        X, names = np.column_stack([depth, flipper]), ["bill depth (mm)", "flipper length (mm)"]
        return Dataset(X, gentoo, names, "species", "Palmer penguins", ("other", "Gentoo"))
    X, names = birds[gentoo == 0, 2:4], ["bill length (mm)", "bill depth (mm)"]
    y = chinstrap[gentoo == 0]
    return Dataset(X, y, names, "species", "Palmer penguins", ("Adelie", "Chinstrap"))


def challenger() -> Dataset:
    """Whether an O-ring failed, from launch temperature, on 23 shuttle flights."""
    x, y = _read("challenger").T
    return Dataset(
        x,
        y,
        ["launch temperature (°F)"],
        "O-ring failure",
        "Flights before Challenger",
        ("no failure", "failure"),
        view=((28, 86), (0, 1)),
    )


def _plants(age: Array, height: Array, name: str, view: tuple[Range, Range]) -> Dataset:
    return Dataset(age, height, ["age (weeks)"], "height (cm)", name, invented=True, view=view)


def _customers(X: Array, y: Array, name: str, view: tuple[Range, Range]) -> Dataset:
    names = ["income (0 is average)", "hours online (0 is average)"]
    classes = "does not buy", "buys"
    return Dataset(X, y, names, "buys a computer", name, classes, invented=True, view=view)


def worked_example() -> Dataset:
    """Four plants whose least-squares line is ŷ = 2x + 3."""
    x, y = np.array([[1, 3, 5, 7], [4, 10, 14, 16]])
    return _plants(x, y, "Four plants", view=((0, 9), (-4.5, 24.5)))


def ten_points() -> Dataset:
    """The points x₁ … x₁₀ of the rotation figure. The first five are positive."""
    positive = [(-1.8, 1.1), (1.4, 1.7), (3.2, 1.1), (2.1, -0.4), (0.8, 3.5)]
    negative = [(-1.2, -0.6), (0, -2), (1.1, -1.5), (-2, -2), (-2.8, -0.6)]
    X, y = np.array(positive + negative), np.repeat([1.0, 0.0], 5)
    return _customers(X, y, "Ten points", view=((-3.4, 3.8), (-2.5, 4.1)))


def computers() -> Dataset:
    """Who buys a computer, from income and hours online."""
    buys = [(4.5, 3.5), (6, 2.5), (3, 5), (5.5, 5), (7, 4), (2, 6)]
    does_not = [(1, 1.5), (2.5, 1), (2, 3), (4, 1.5), (1, 4), (5.5, 0.5)]
    return Dataset(
        np.array(buys + does_not),
        np.repeat([1.0, 0.0], 6),
        ["income ($10,000)", "hours online a day"],
        "buys a computer",
        "Customers",
        ("does not buy", "buys"),
        invented=True,
        view=((-1, 8), (-1, 7)),
    )


def gate(name: str) -> Dataset:
    """The truth table of "AND" or "XOR"."""
    outputs = {"AND": [0, 0, 0, 1], "XOR": [0, 1, 1, 0]}
    if name not in outputs:
        raise DataError(f"The gates are AND and XOR, not {name!r}.")
    X, y = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]), np.array(outputs[name])
    return Dataset(X, y, ["input A", "input B"], name=name, invented=True, view=((-1, 2), (-1, 2)))


def _draws(size: int, seed: int) -> Array:
    """Four columns of numbers in (0, 1). A larger size adds rows and keeps the earlier ones."""
    # RandomState's stream is frozen, so a seed means the same data in every NumPy version.
    return np.random.RandomState(seed).random_sample((size, 4))


def noisy_line(size: int = 20, noise: float = 2.0, seed: int = 0) -> Dataset:
    """Points around y = 2x + 3. `noise` is the standard deviation of their scatter."""
    draws = _draws(size, seed)
    x = 8 * draws[:, 0]
    # A sum of three draws is bell-shaped, but never lands outside the view.
    y = 2 * x + 3 + noise * (2 * draws[:, 1:].sum(axis=1) - 3)
    return _plants(x, y, "Plants", view=((-1, 14), (-12, 36)))


def two_groups(size: int = 30, gap: float = 0.5, seed: int = 0) -> Dataset:
    """Two classes with an empty strip of width `gap` between them. Below 0 they overlap."""
    along, depth, *_ = _draws(size, seed).T
    y = np.resize([1.0, 0.0], size)
    across = (2 * y - 1) * (gap / 2 + 3 * depth**1.5)
    X = np.outer(across, [12, 5]) / 13 + np.outer(5.4 * (along - 0.5), [-5, 12]) / 13 + [0.8, 0.4]
    return _customers(X, y, "Two groups", view=((-4.1, 5.7), (-3.8, 4.6)))


def two_clusters() -> Dataset:
    """Two classes close together in one corner, with room to drag a point far away."""
    positive = [(3, 0.5), (1.8, 1.8), (0.5, 3.1), (3.6, 2), (2, 3.6), (3.6, 3.6)]
    negative = [(2.2, -0.4), (0.9, 0.8), (-0.5, 2.2), (0.9, -0.7), (-0.7, 0.8), (-0.6, -0.6)]
    X, y = np.array(positive + negative), np.repeat([1.0, 0.0], 6)
    return _customers(X, y, "Two clusters", view=((-1.5, 11), (-1.5, 11)))


def study_hours() -> Dataset:
    """Who passes an exam, from hours of study."""
    return Dataset(
        np.array([0.5, 1.5, 2.5, 3, 4, 4.5, 5.5, 6, 7, 7.5, 8.5, 9.5]),
        np.array([0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1]),
        ["hours of study"],
        "passes",
        "Exam results",
        ("fails", "passes"),
        invented=True,
        view=((-0.5, 10.5), (0, 1)),
    )
