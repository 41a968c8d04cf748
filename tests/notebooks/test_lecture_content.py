"""The lecture's plan, and what its slides and notes say about each experiment."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import kddlib as kdd
from kddlib.live.svg import svg
from tests.explore.hands import ends, number, words
from tests.notebooks.lessons import LECTURE, ROOT, cells_of

TIMING = re.compile(r"\*\*([\d.]+) min, until (\d+):(\d\d)\.\*\* .{80}")
OPTION = re.compile(r"<summary>(\w)\. .*\n\n\*\*(Right|Not so)\.")
LONGEST_PLAY_SECONDS = 8


def role(cell):
    return cell.metadata.slideshow.slide_type


def read_slides():
    slides = {}
    for cell in cells_of(LECTURE):
        if role(cell) == "slide":
            cells = slides[cell.id] = []
        cells.append(cell)
    return slides


SLIDES = read_slides()


def says(name, *phrases):
    text = " ".join(cell.source for cell in SLIDES[name]).replace("-", "−")
    return all(phrase.replace("-", "−") in text for phrase in phrases)


def presses(name):
    """The slide's figure as it opens, then after each experiment has played to its end."""
    names = {"kdd": kdd}
    for cell in SLIDES[name]:
        if cell.cell_type != "code":
            continue
        played = []
        if "figure" in names:
            names["figure"].play = lambda to=10**6, played=played: played.append(to)
        exec(cell.source, names)
        if figure := names.get("figure"):
            for to in played:
                first, last = figure.values["step"], min(to, ends(figure, "step")[1])
                seconds = (last - first) / figure.session.controls["step"].per_second
                assert 0 <= seconds < LONGEST_PLAY_SECONDS
                figure.set(step=last)
            yield figure


def seen(name):
    return [words(figure) for figure in presses(name)]


def read(name, before):
    return [number(figure, before) for figure in presses(name)]


def timings():
    clock = 0
    for cells in SLIDES.values():
        (notes,) = [cell.source for cell in cells if role(cell) == "notes"]
        minutes, *until = map(float, TIMING.match(notes).groups())
        clock += minutes
        yield SimpleNamespace(minutes=minutes, clock=clock, until=until[0] + until[1] / 60)


def test_every_slide_has_notes_and_the_timings_add_up_to_fifty_minutes():
    assert all(slide.until == slide.clock for slide in timings())
    assert sum(slide.minutes for slide in timings()) == 50


def test_the_documented_plan_is_the_decks():
    page, slides = (ROOT / "docs/lecture.md").read_text("utf-8"), list(timings())
    rows = re.findall(r"^\| (\d+)(?: to (\d+))? \| ([\d.]+) \|", page, re.M)
    covered = []
    for first, last, minutes in rows:
        part = range(int(first) - 1, int(last or first))
        assert sum(slides[k].minutes for k in part) == float(minutes)
        covered += part
    assert covered == list(range(len(slides)))


@pytest.mark.parametrize("name", SLIDES)
def test_a_question_has_a_picture_and_each_press_changes_it(name):
    shown = " ".join(cell.source for cell in SLIDES[name] if role(cell) != "notes")
    assert ("?" in shown or "Predict." in shown) == ("figure = " in shown)
    pictures = [svg(sum(figure.frame().layers, []), 1, 1) for figure in presses(name)]
    assert len(set(pictures)) == len(pictures)
    assert not pictures or next(presses(name)).values.get("step", 0) == 0


def test_six_votes_have_three_options_and_three_minutes_each():
    right = []
    for name, time in zip(SLIDES, timings(), strict=True):
        if says(name, "**Predict.**"):
            options = OPTION.findall(" ".join(cell.source for cell in SLIDES[name]))
            assert [letter for letter, _ in options] == ["A", "B", "C"]
            [letter] = [letter for letter, verdict in options if verdict == "Right"]
            assert time.minutes >= 3 and says(name, "**Vote**")
            right.append(letter)
    assert sorted(right) == [*"AABBCC"]


@pytest.mark.parametrize("name", [name for name in SLIDES if says(name, "**Predict.**")])
def test_a_vote_asks_a_whole_question(name):
    [vote] = [cell.source for cell in SLIDES[name] if "**Predict.**" in cell.source]
    assert vote.splitlines()[0].endswith("?")


def test_linear_regression():
    houses = kdd.datasets.houses()
    fit = kdd.least_squares(houses.X, houses.y)
    assert says("model", f"about {fit.w[0]:.0f} ", f"b={fit.b:.0f}", f"{len(houses):,} sales")
    assert says("squares", "from {:.0f} to {:.0f}".format(*read("squares", "L = ")))
    assert read("squares", "L = ")[-1] == 4 and "−1.00, 1.00, 1.00, −1.00" in seen("squares")[-1]
    feet, metres = read("units", "ŷ = ")
    assert metres / feet == pytest.approx(10.76, abs=0.01) and says("units", "10.76 square")
    assert says("units", f"is {feet:.1f} dollars", f"becomes {metres:,.0f} dollars")
    assert feet == pytest.approx(fit.w[0], abs=0.01) and len(set(read("units", "so ŷ = "))) == 1


def test_the_worked_example():
    plants = next(presses("squares")).data
    x, y, fit = plants.X[:, 0], plants.y, kdd.least_squares(plants.X, plants.y)
    assert says("formula", f"= {x @ (y - y.mean()):g}$", f"{x @ x:g} - {x.sum():g}^2 / 4 = 20")
    assert says("formula", ", ".join(f"{each:g}" for each in y - y.mean()))
    assert says("general", f"3 \\cdot 1 = {np.dot((2, 3), (4, 1))}$")
    mse = np.mean((y - fit.w[0] * x - fit.b) ** 2)
    assert says("formula", f"20 = {fit.w[0]:g}$", f"b = {fit.b:g}$", f"L / n = {mse:g}$")
    assert says("formula", ", ".join(f"{each:g}" for each in y - fit.w[0] * x))


def test_the_plane():
    alone, _, both = seen("plane")
    assert "1.91 · experience" in alone and "25.14 · experience" in both
    assert says("plane", "1.9 cents", "25.1 cents", f"{len(kdd.datasets.wages()):,}")
    assert np.corrcoef(next(presses("plane")).data.X.T)[0, 1] < -0.5


def test_descent():
    opening, slow, fast = seen("downhill")
    assert "(−168.00) = 1.34" in opening and says("downhill", "−168, so w goes from 1 to 1.34")
    assert "Converged" not in slow and "Diverging" in fast
    _, slow, fast, standardised = seen("descent")
    assert "Not converged yet" in slow and "Diverging" in fast and "Converged" in standardised
    assert says("descent", f"limit of {2 / np.linalg.eigvalsh([[42, 8], [8, 2]])[-1]:.4f}")
    assert says("descent", f"needs {next(presses('descent')).set(step=999).values['step']} steps")


def test_the_perceptrons_score():
    first, turned = seen("sign")
    assert "5 of the 12" in first and says("sign", "five customers") and "all 12" in turned
    opening, _, last = seen("boundary")
    assert "1.00 · 4.50 − 0.50 · 3.50 − 1.70 = 1.05" in opening
    assert says("perceptron", "= 1.05") and "0 of 12 tuples wrong" in last


def test_the_perceptrons_updates():
    _, first, second = seen("rotation")
    assert "x₁ itself is still wrong" in first and "still wrong" not in second
    assert "22° to 42°. It corrected x₈" in first and "to 67°" in second
    assert "No mistake is left" in second
    assert says("rotation", "from 22° to 42°", "to 67°")
    assert "from 22° to 65°" in seen("subtraction")[1] and says("subtraction", "from 22° to 65°")
    assert "converged" in seen("training")[1] and "cycling" in seen("xor")[1]
    assert read("neuron", "The model gets ") == [1, 1, 0]


def test_the_sigmoid_and_the_likelihood():
    assert says("logistic", *(f"({z}) = {kdd.sigmoid(z):.2g}" for z in (0, 0.1, 4)))
    assert says("logistic", f"$p = 0.75$ gives the odds {0.75 / (1 - 0.75):g},")
    assert read("sigmoid", r"σ\(z\) = ") == [0.73, 0.88] and says("sigmoid", "0.73", "0.88")
    p = kdd.sigmoid(0.5 * np.array([3, 4, 7]) - 2.5)
    assert says("chances", *(f"| {each:.2f} |" for each in p), f"{(1 - p[0]) * p[1] * p[2]:.2f}")
    assert np.sign(np.diff(read("likelihood", "ℓ = "))).tolist() == [1, -1]
    assert np.prod(np.full(2000, 0.4)) == 0


def test_the_climbs():
    assert 0 <= read("hill", "its maximum is ")[-1] - read("hill", "ℓ / n is ")[-1] < 0.005
    assert "Converged" in seen("challenger")[-1]
    flights = kdd.datasets.challenger()
    cold, warm = kdd.logistic_regression(flights.X, flights.y).probability([31, 70])
    assert cold > 0.99 and says("challenger", f"{warm:.2f} at 70", f"than {flights.X.min():.0f} °F")
    assert says("challenger", f"were {len(flights)} earlier", f"(−{(32 - 31) / 1.8:.0f} °C)")
    assert flights.y[flights.X[:, 0] < 65].tolist() == [1] * 4
