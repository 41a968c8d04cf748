"""Where the perceptron's explorers put their marks, against the mathematics."""

import numpy as np
import pytest
from pytest import approx

import kddlib as kdd
from kddlib.author import BEST, CHANGE, GHOST, GUIDE, MODEL, NEGATIVE, PAPER, POSITIVE, tint
from kddlib.explore.kit.boundaries import POSITIVE_SIDE
from tests.explore.geometry import panels

explore = kdd.explore
GUESS = np.array([-33 / 32, 25 / 32, 33 / 64])


def states(X, y, w, eta, epochs=20):
    """The start, then the weights after each update. X has no dummy, and w may have no bias."""
    X, found = np.column_stack([X, np.ones(len(X))])[:, : len(w)], [np.array(w, float)]
    for x, label in [*zip(X, y, strict=True)] * epochs:
        if miss := label - (found[-1] @ x > 0):
            found.append(found[-1] + eta * miss * x)
    return found


def score(w, at):
    return np.asarray(at) @ w[:2] + sum(w[2:])


def is_boundary(plot, lines, w):
    """Whether one of the lines has a score of 0 all along, and crosses the panel."""
    pixel = np.abs(w[:2]) @ plot.pixel
    return any(
        np.abs(score(w, line)).max() < 0.2 * pixel and np.ptp(line / plot.pixel, axis=0).max() > 50
        for line in lines
    )


def assert_shaded(plot, z):
    """The shade lies where the function `z` is clearly above 0, and not where it is below."""
    low, high = (plot.x.low, plot.y.low), (plot.x.high, plot.y.high)
    around = 4 * plot.pixel * [(1, 1), (1, -1), (-1, 1), (-1, -1)]
    for at in np.random.default_rng(0).uniform(low, high, (40, 2)):
        if len(sides := set(z(at + around) > 0)) == 1:
            assert (plot.fill_at(at) == POSITIVE_SIDE) == sides.pop(), at


def assert_classifies(plot, X, y, w):
    assert plot.near(plot.markers("plus", POSITIVE)[: int(y.sum())], X[y == 1])
    assert plot.near(plot.markers("minus", NEGATIVE)[: int((1 - y).sum())], X[y == 0])
    assert is_boundary(plot, plot.lines(MODEL), w)
    assert_shaded(plot, lambda at: score(w, at))


def assert_ringed(plot, at):
    rings = plot.markers("ring", CHANGE)
    assert plot.near(rings, at) if len(at) else not len(rings)


def wrong(X, y, w):
    return X[(score(w, X) > 0) != y]


def test_sign_of_line():
    explorer = explore.sign_of_line()
    (plot,), x, y = panels(explorer), explorer.data.X[:, 0], explorer.data.y
    slope, height = np.polyfit(x, 2 * y - 1, 1)
    (line,) = plot.lines(MODEL, dashed=False)
    assert dict(plot.y.ticks) == {0: "−1", 0.5: "0", 1: "+1"}
    assert plot.near(line, [(at, (slope * at + height + 1) / 2) for at, _ in line])
    at, w = np.column_stack([x, y]), np.array([slope, 0, height])
    assert_classifies(plot, at, y, w)
    assert_ringed(plot, wrong(at, y, w))


@pytest.mark.parametrize("w", [(1, -0.5, -1.7), (-1, 1.5, -1), (1, 1, -7)])
def test_score(w):
    explorer, w = explore.score(w1=w[0], w2=w[1], b=w[2]), np.array(w)
    (plot,), X, y = panels(explorer), explorer.data.X, explorer.data.y
    assert_classifies(plot, X, y, w)
    assert_ringed(plot, wrong(X, y, w))
    ((tail, tip),) = plot.arrows(MODEL)
    assert plot.near(tip - tail, w[:2]) and score(w, tail) == approx(0, abs=0.02)
    assert plot.pixel[0] == approx(plot.pixel[1])


@pytest.mark.parametrize("width", [900, 560, 360])
@pytest.mark.parametrize(("first", "eta", "step"), [(1, 0.4, 1), (1, 0.4, 2), (8, 1, 1)])
def test_rotation(width, first, eta, step):
    explorer = explore.rotation(first=first, eta=eta, step=step)
    *current, updated = panels(explorer, width)
    X, y, row = explorer.data.X, explorer.data.y, first - 1
    before, after = states(np.roll(X, -row, 0), np.roll(y, -row), (2.2, 0.9), eta)[step - 1 :][:2]
    for plot, w in [(updated, after), *[(each, before) for each in current]]:
        assert_classifies(plot, X, y, w)
        assert_ringed(plot, wrong(X, y, w))
        assert plot.near(plot.arrows(MODEL), [[(0, 0), w]])
        assert plot.pixel[0] == approx(plot.pixel[1])
        rays = plot.lines(CHANGE, dashed=True)
        assert len(rays) == len(wrong(X, y, w))
        assert all(plot.near(ray, [(0, 0), x]) for ray, x in zip(rays, wrong(X, y, w), strict=True))
    assert len(current) == (width == 900)
    assert updated.near(updated.arrows(GHOST), [[(0, 0), before]])
    assert updated.near(updated.arrows(CHANGE), [[before, after]])
    assert is_boundary(updated, updated.lines(GUIDE, dashed=True), before)
    assert updated.near(updated.markers("ring", MODEL), [X[row]])


@pytest.mark.parametrize(("first", "name"), [(1, "+ηx₁"), (8, "−ηx₈")])
def test_the_update_is_long_on_a_slide_and_its_name_is_nearer_to_it_than_to_any_point(first, name):
    explorer = explore.rotation(first=first)
    (plot,) = panels(explorer, 520)
    ((tail, tip),), at = plot.arrows(CHANGE), plot.texts(CHANGE)[name]
    assert np.hypot(*(tip - tail) / plot.pixel) > 36
    assert np.hypot(*(at - (tail + tip) / 2)) < np.hypot(*(at - explorer.data.X).T).min()


@pytest.mark.parametrize("eta", [0.1, 0.4, 1.5])
def test_before_any_update_eta_shows_but_the_new_w_does_not(eta):
    (plot,) = panels(explore.rotation(eta=eta, step=0, spoilers=False), 560)
    assert plot.near(plot.arrows(), [[(0, 0), (2.2, 0.9)], [(0, 0), (-1.8 * eta, 1.1 * eta)]])
    explorer = explore.training(eta=eta, step=0, spoilers=False)
    (plot,), data = panels(explorer), explorer.data
    assert is_boundary(plot, plot.lines(dashed=True), states(data.X, data.y, GUESS, eta)[1])


@pytest.mark.parametrize("step", [1, 6, 15])
def test_training(step):
    explorer = explore.training(step=step)
    (plot,), X, y = panels(explorer), explorer.data.X, explorer.data.y
    before, after = states(X, y, GUESS, 0.1)[step - 1 : step + 1]
    assert_classifies(plot, X, y, after)
    assert_ringed(plot, wrong(X, y, after))
    assert is_boundary(plot, plot.lines(GHOST, dashed=True), before)
    change = after - before
    assert plot.near(plot.markers("ring", MODEL), [change[:2] / change[2]])


@pytest.mark.parametrize("data", ["generated", "penguins: Gentoo"])
@pytest.mark.parametrize("step", [0, 3])
def test_from_zero_eta_stretches_the_arrow_and_leaves_the_boundary(data, step):
    explorer = explore.training(data=data, start="w = 0", step=step)
    (short,), (long,) = (panels(explorer.set(eta=eta)) for eta in (0.3, 0.6))
    assert short.near(long.lines()[-1], short.lines()[-1])
    arrow, doubled, edge = (
        np.diff(ends, axis=0)[0] / short.pixel
        for ends in (short.arrows()[-1], long.arrows()[-1], short.lines()[-1])
    )
    assert doubled == approx(2 * arrow, abs=0.4) and np.hypot(*arrow) > 10
    assert arrow @ edge / np.hypot(*edge) == approx(0, abs=0.2)
    assert not step or short.fill_at(short.arrows()[-1][1]) == POSITIVE_SIDE


def test_from_zero_eta_shows_with_features_too():
    explorer = explore.training(features=lambda a, b: [a, b, a * b], data="XOR", start="w = 0")
    X, y = np.c_[explorer.data.X, explorer.data.X.prod(axis=1)], explorer.data.y
    for eta in (1, 4):
        length = np.linalg.norm(states(X, y, np.zeros(4), eta)[-1][:3])
        assert f"w: length {length:.2f}" in panels(explorer.set(eta=eta))[0].texts(MODEL)


def test_real_data_and_held_out_rows_are_drawn_in_their_own_units():
    seen, unseen = kdd.datasets.penguins().split()
    (plot,) = panels(explore.training(data=seen, held_out=unseen))
    mean, spread = seen.X.mean(axis=0), seen.X.std(axis=0)
    *w, b = states((seen.X - mean) / spread, seen.y, GUESS, 0.1)[-1]
    w = np.append(w / spread, b - w @ (mean / spread))
    assert_classifies(plot, seen.X, seen.y, w)
    assert_ringed(plot, wrong(unseen.X, unseen.y, w))
    assert plot.near(plot.markers("plus", PAPER), unseen.X[unseen.y == 1])
    assert plot.near(plot.markers("minus", PAPER), unseen.X[unseen.y == 0])


def test_features_bend_the_boundary():
    def features(a, b):
        return [a, b, a * b]

    explorer = explore.training(features=features, data="XOR", eta=1)
    (plot,), data = panels(explorer), explorer.data
    w = states(np.transpose(features(*data.X.T)), data.y, [*GUESS[:2], 0, GUESS[2]], 1)[-1]

    def z(at):
        return w[:3] @ features(*at.T) + w[3]

    assert_shaded(plot, z)
    assert np.abs(z(np.vstack(plot.lines(MODEL)))).max() < 0.02


def test_the_best_weights_so_far():
    explorer = explore.training(gap=-1, keep_best=True)
    (plot,), X, y = panels(explorer), explorer.data.X, explorer.data.y
    best = min(states(X, y, GUESS, 0.1), key=lambda w: len(wrong(X, y, w)))
    assert is_boundary(plot, plot.lines(BEST), best)


@pytest.mark.parametrize(("start", "w"), [("a guess", GUESS), ("w = 0", (0, 0, 0))])
def test_two_rates(start, w):
    explorer = explore.two_rates(start=start)
    (plot,), X, y = panels(explorer), explorer.data.X, explorer.data.y
    for eta, colour in [(0.1, MODEL), (1, BEST)]:
        last = states(X, y, w, eta, epochs=10)[-1]
        assert is_boundary(plot, plot.lines(colour), last)
        ((tail, tip),) = plot.arrows(colour)
        assert plot.near(tip - tail, plot.y.span / 7 * last[:2])


def test_margin():
    explorer = explore.margin()
    (plot,), X, y = panels(explorer), explorer.data.X, explorer.data.y
    assert is_boundary(plot, plot.lines(MODEL), states(X, y, (0, 0, 0), 1)[-1])
    signed = np.column_stack([X, np.ones(len(X))]) * (2 * y - 1)[:, None]
    mix = pytest.importorskip("scipy.optimize").nnls(np.c_[signed, 0 * y + 1].T, [0, 0, 0, 1])[0]
    # Scaled so that the nearest tuples score ±1.
    w = mix @ signed / (signed @ (mix @ signed)).min()
    assert is_boundary(plot, plot.lines(BEST), w)
    foot = -w[2] * w[:2] / (w[:2] @ w[:2])
    for z in (-1.1, -0.9, 0, 0.9, 1.1):
        in_band = plot.fill_at(foot + z * w[:2] / (w[:2] @ w[:2])) == tint(BEST, 0.2)
        assert in_band == (abs(z) < 1)


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize("w", [(1, 1, -0.5), (1, -1, -0.5), (-1, 2, 0.25)])
def test_neuron(layers, w):
    def inputs(at):
        total = at.sum(axis=1)
        return 1.0 * np.column_stack([total > 0.5, total > 1.5]) if layers == 2 else at

    explorer = explore.neuron(layers=layers, w1=w[0], w2=w[1], b=w[2])
    X, y, w = explorer.data.X, explorer.data.y, np.array(w)
    y_hat = score(w, inputs(X)) > 0
    for row in range(4):
        sheet, plot = panels(explorer.set(row=row + 1))
        nodes, lit = sheet.markers("ring"), sheet.markers("dot", tint(POSITIVE, 0.3)).tolist()
        values = [*X[row], *inputs(X)[row][: 2 * (layers - 1)], y_hat[row]]
        assert [node in lit for node in nodes.tolist()] == values
        assert plot.near(plot.markers("square"), [X[row]])
    assert_shaded(plot, lambda at: score(w, inputs(at)))
    assert_ringed(plot, X[y_hat != y])
    assert len(sheet.lines()) == 4 * layers - 2
    negative = [(source, nodes[-1]) for source in nodes[-3:-1][w[:2] < 0]]
    # A wire stops at the rims of its nodes.
    assert not negative or sheet.near(sheet.lines(NEGATIVE), negative, pixels=20.5)


@pytest.mark.parametrize("width", [358, 900])
@pytest.mark.parametrize("w", [(1, -0.5, -1.7), (1, 1, -7), (-1, 0.1, 2), (0.05, 1, -3)])
def test_each_side_is_named_by_its_class(w, width):
    (plot,) = panels(explore.score(w1=w[0], w2=w[1], b=w[2]), width)
    assert " ".join(plot.texts(POSITIVE)) == "predict “buys”"
    assert all(score(np.array(w), at) > 0 for at in plot.texts(POSITIVE).values())
    for at in plot.texts(NEGATIVE).values():
        assert score(np.array(w), at) < 0


def test_the_dividing_line_has_only_the_points_the_line_and_its_sides():
    explorer = explore.dividing_line()
    (plot,), frame = panels(explorer), explorer.frame()
    assert not len(plot.arrows()) and not frame.formulas and frame.boxed is None
    assert set(plot.texts()) == {"predict “buys”", "predict “does not buy”"}
    assert frame.notes == [
        "The line puts 5 of the 12 customers on the wrong side. They are circled."
    ]
    assert len(plot.markers("ring")) == 5
    solved = explorer.set(turn=50, move=2).frame()
    assert "all 12 customers on the correct side" in solved.summary()


def test_the_dividing_line_stays_in_the_picture_at_the_ends_of_its_sliders():
    explorer = explore.dividing_line()
    turn, move = (explorer.session.controls[name] for name in ("turn", "move"))
    for degrees in range(turn.low, turn.high + 1, 15):
        for distance in (move.low, move.high):
            (plot,) = panels(explorer.set(turn=degrees, move=distance))
            (line,) = plot.lines(MODEL)
            assert np.ptp(line / plot.pixel, axis=0).max() > 50


@pytest.mark.parametrize("figure", [explore.neuron, explore.score])
def test_a_truth_table_of_your_own_keeps_its_numbers(figure):
    table = kdd.Dataset([(0, 0), (0, 1), (1, 0), (1, 1)], [0, 1, 1, 1])
    explorer = figure(data=table, w1=1, w2=1, b=-0.5)
    assert (explorer.data.X == table.X).all()
    assert "0 of 4 tuples wrong" in explorer.frame().summary()


def covers(plot, text, line):
    """Whether the middle of a label, as wide as its letters, has this line running through it."""
    apart = np.abs(np.linspace(*line, 500) - plot.texts()[text]) / plot.pixel
    return (apart < (4 * len(text), 7)).all(axis=1).any()


@pytest.mark.parametrize("width", [358, 900])
@pytest.mark.parametrize("eta", [0.01, 0.03, 0.1, 0.3, 1])
def test_the_next_boundarys_label_is_not_on_the_present_one(eta, width):
    (plot, *_) = panels(explore.training(eta=eta, step=0), width)
    assert not covers(plot, "next", plot.lines(MODEL)[0])


@pytest.mark.parametrize("width", [358, 900])
@pytest.mark.parametrize("gap", [0.1, 0.5, 1, 2])
def test_neither_of_margins_labels_is_on_the_others_line(gap, width):
    (plot,) = panels(explore.margin(gap=gap), width)
    (widest,) = plot.texts(BEST)
    assert not covers(plot, widest, plot.lines(MODEL)[0])
    assert not covers(plot, "perceptron", plot.lines(BEST)[0])


@pytest.mark.parametrize("width", [358, 560, 640, 900])
@pytest.mark.parametrize("eta", [0.4, 1])
def test_the_next_changes_label_is_not_on_the_boundary_or_its_arrow(eta, width):
    (plot, *_) = panels(explore.rotation(eta=eta, first=8, step=0), width)
    assert not covers(plot, "ηx₈", plot.lines(MODEL)[0])
    assert not covers(plot, "ηx₈", plot.arrows(tint(CHANGE, 0.55))[0])
