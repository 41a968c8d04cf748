"""The marks of the linear-regression explorers, against mathematics that is written out here."""

import numpy as np
import pytest

import kddlib as kdd
from kddlib.author import BEST, CHANGE, GHOST, MODEL, POINT, Layer, tint
from kddlib.explore.kit.gradients import NEXT
from tests.explore.geometry import panels
from tests.explore.hands import STRICT, drag, request

pytestmark = STRICT
explore = kdd.explore
x, y = np.array([[1, 3, 5, 7], [4, 10, 14, 16]])


def squares(w, b):
    return ((y - w * x - b) ** 2).sum()


def slopes(w, b):
    return (
        np.array([squares(w + 1, b) - squares(w - 1, b), squares(w, b + 1) - squares(w, b - 1)]) / 2
    )


def follows(plot, stroke, curve):
    """Whether a stroke of some length lies on the graph of `curve`."""
    across = stroke[:, 0]
    on_curve = np.column_stack([across, curve(across)])
    return np.ptp(across) > 30 * plot.pixel[0] and plot.near(stroke, on_curve, 1)


def shows_line(plot, w, b, colour=MODEL):
    return follows(plot, plot.lines(colour)[0], lambda at: w * at + b)


def shows_residuals(plot, w, b, colour=CHANGE):
    ends = [[(at, w * at + b), (at, true)] for at, true in zip(x, y, strict=True)]
    return plot.near(plot.lines(colour), ends)


def test_line_draws_each_residual_as_the_side_of_a_square():
    (plot,) = panels(explore.line(w=1, b=5))
    assert shows_line(plot, 1, 5) and plot.near(plot.markers("dot", POINT), np.column_stack([x, y]))
    for corners, at, true in zip(plot.areas(), x, y, strict=True):
        assert plot.near(corners[[0, 3]], [(at, at + 5), (at, true)])
        wide, tall = np.ptp(corners, axis=0) / plot.pixel
        assert wide == pytest.approx(tall, abs=0.3)


def test_line_draws_no_squares_for_another_loss():
    (plot,) = panels(explore.line(lambda y, y_hat: np.abs(y - y_hat).sum(), w=1, b=5))
    assert not plot.areas() and shows_residuals(plot, 1, 5, tint(CHANGE, 0.7))


def test_every_house_is_in_the_picture():
    houses = explore.line(data="houses", w=120, b=0, residuals=False)
    (plot,) = panels(houses)
    assert plot.near(plot.markers("dot", POINT), np.column_stack([houses.data.X, houses.data.y]))
    assert shows_line(plot, 120, 0) and len(plot.lines()) == 1


def test_best_line_follows_a_drag_and_keeps_the_old_line_dashed():
    explorer = explore.best_line(data=kdd.datasets.worked_example())
    plot, rest = panels(drag(explorer, 3, (7, 10)))
    moved = np.array([4, 10, 14, 10])
    w, b = np.polyfit(x, moved, 1)
    assert shows_line(plot, w, b) and shows_line(plot, 2, 3, GHOST)
    assert rest.near(rest.markers("dot"), np.column_stack([x, moved - w * x - b]))


def test_best_line_with_features_is_their_curve():
    explorer = explore.best_line(features=lambda x: [x, x**2], data="Anscombe 2")
    plot, _ = panels(explorer)
    curve = np.poly1d(np.polyfit(explorer.data.X[:, 0], explorer.data.y, 2))
    assert follows(plot, plot.lines(MODEL)[0], curve)


def test_parabola_with_its_tangent_its_trail_and_its_next_step():
    plot, bowl = panels(explore.parabola(start=0.5, eta=0.01, step=2))
    path = [0.5]
    for _ in range(3):
        path.append(path[-1] - 0.01 * slopes(path[-1], 3)[0])
    on_curve = [(w, squares(w, 3)) for w in path]
    (w, height), after = on_curve[2], path[3]
    assert follows(bowl, bowl.lines(POINT)[0], np.vectorize(lambda w: squares(w, 3)))
    assert follows(bowl, bowl.lines(CHANGE)[0], lambda at: height + slopes(w, 3)[0] * (at - w))
    assert bowl.near(bowl.lines(GHOST), [on_curve[:3]])
    assert bowl.near(bowl.markers("dot", MODEL), [(w, height)])
    assert bowl.near(bowl.arrows(MODEL), [[(w, height), (after, height)]])
    assert bowl.near(bowl.markers("ring", BEST), [(2, 4)])
    assert shows_line(plot, w, 3) and shows_residuals(plot, w, 3)


def test_two_slopes_add_up_to_an_arrow_that_points_downhill():
    plot, ground = panels(explore.two_slopes(w=3, b=1))
    ((tail, tip),) = ground.arrows(CHANGE)
    downhill = -slopes(3, 1) / np.hypot(*slopes(3, 1))
    assert ground.near([tail, tip], [(3, 1), (3, 1) + downhill * np.hypot(*tip - tail)])
    assert ground.near(ground.lines(NEXT), [[tail, (tip[0], 1), tip]])
    assert ground.pixel[0] == pytest.approx(ground.pixel[1])
    assert shows_line(plot, 3, 1) and shows_residuals(plot, 3, 1)


@pytest.mark.parametrize("step", [0, 5])
def test_descents_path_its_next_step_and_its_line(step):
    plot, ground = panels(explore.descent(eta=0.03, step=step))
    path = [np.zeros(2)]
    for _ in range(step + 1):
        path.append(path[-1] - 0.03 * slopes(*path[-1]) / 4)
    assert ground.near(ground.lines(CHANGE), [path[:-1]])
    assert ground.near(ground.arrows(NEXT), [path[-2:]])
    assert ground.near(ground.markers("dot", MODEL), [path[-2]])
    assert ground.near(ground.markers("ring", BEST), [(2, 3)])
    assert shows_line(plot, *path[-2]) and shows_line(plot, 2, 3, BEST)


def test_a_phone_shows_the_points_and_the_residuals_unless_told_otherwise():
    for with_line, counts in [(True, [2, 2]), (None, [1, 2]), (False, [1, 1])]:
        descent = explore.descent(with_line=with_line)
        assert [len(panels(descent, width)) for width in (360, 620)] == counts
    plot, _ = panels(explore.descent(), 360)
    assert plot.near(plot.markers("dot", POINT), np.column_stack([x, y]))
    assert len(panels(explore.best_line(), 360)) == 2


@pytest.mark.parametrize(("turn", "tilt"), [(40, 20), (150, 60), (0, 90), (-90, 90), (40, 90)])
@pytest.mark.parametrize("width", [360, 620])
def test_each_name_stands_at_the_axis_along_which_its_attribute_grows(turn, tilt, width):
    # The second row differs from the first in `a` alone, and the third in `c` alone.
    data = kdd.Dataset([(0, 0), (1, 0), (0, 1), (1, 1)], [0, 0, 0, 1], ["a", "c"])
    (plot,) = panels(explore.plane(data=data, turn=turn, tilt=tilt), width)
    dots = plot.markers("dot")[np.random.RandomState(0).permutation(4).argsort()]
    arrows = plot.arrows(GHOST)[:2]
    for name, grown in [("a", dots[1]), ("c", dots[2])]:
        distances = np.hypot(*((arrows.mean(axis=1) - plot.texts()[name]) / plot.pixel).T)
        tail, tip = arrows[distances.argmin()]
        assert plot.near(tip - tail, grown - dots[0])


def test_the_planes_formula_gives_each_attribute_its_own_weight():
    data = kdd.Dataset([(0, 0), (1, 0), (0, 1), (1, 1)], [1, 3, 8, 10], ["a", "c"])
    assert explore.plane(data=data).frame().formulas == ["ŷ = 2.00 · a + 7.00 · c + 1.00"]
    assert explore.plane(data=data, fit_to="c").frame().formulas == ["ŷ = 7.00 · c + 2.00"]


@pytest.mark.parametrize(("turn", "tilt"), [(45, 35), (100, 45), (0, 10)])
def test_the_bowl_is_as_high_as_the_loss_and_holds_its_dot(turn, tilt):
    heights, places = [], [(1, 3), (3, 5), (2.5, 1)]
    for w, b in places:
        (plot,) = panels(explore.bowl(w=w, b=b, turn=turn, tilt=tilt))
        ((foot, dot),), (bottom,) = plot.lines(CHANGE), plot.markers("ring", BEST)
        assert plot.near(plot.markers("dot"), [dot]) and plot.fill_at(dot)
        assert f"L = {squares(w, b):.2f}" in plot.texts()
        heights.append((dot[1] - foot[1]) / (squares(w, b) - 4))
        # The foot is as far along each axis from the bottom as its weight is from the best.
        along = np.linalg.solve(np.diff(plot.arrows(GHOST)[:2], axis=1)[:, 0].T, foot - bottom)
        assert np.sign(along.round(2)).tolist() == np.sign([w - 2, b - 3]).tolist()
    assert heights == pytest.approx([heights[0]] * 3, rel=0.03)


def test_from_above_the_bowl_is_the_map_of_two_slopes():
    bowl, flat = explore.bowl(w=1, b=3, tilt=90), explore.two_slopes(w=1, b=3)
    (above,), (ground,) = panels(bowl, 360), panels(flat, 360)
    assert above.near(above.areas(), ground.areas(), 1.5)
    assert above.near(above.markers("dot"), [(1, 3)])
    nearly, wholly = (bowl.set(tilt=tilt).frame().layers[Layer.SHADE] for tilt in (89, 90))
    nearly, wholly = (
        [np.frombuffer(shape.vertices) for shape in layer if shape.fill]
        for layer in (nearly, wholly)
    )
    assert np.abs(np.subtract(nearly, wholly)).mean() < 40


@pytest.mark.parametrize(
    ("name", "control"), [("two_slopes", "w"), ("bowl", "w"), ("descent", "eta"), ("hill", "eta")]
)
def test_a_slider_does_not_send_the_shading_again(name, control):
    explorer = getattr(explore, name)()
    assert len(request(explorer)["layers"][str(Layer.SHADE.value)]) > 2000
    assert [*request(explorer, {control: 1.5})["layers"]] == [str(Layer.MOVING.value)]


def test_each_contour_has_one_loss_and_standardising_makes_it_a_circle():
    contours = panels(explore.descent())[1].areas()
    heights = [np.sqrt([squares(w, b) - 4 for w, b in contour]) for contour in contours]
    assert len(heights) == 9 and all(np.ptp(each) < 0.05 for each in heights)
    plot, ground = panels(explore.descent(standardise=True, eta=0.5, step=1))
    for contour in ground.areas():
        assert np.ptp(np.hypot(*(contour - (2 * x.std(), 11)).T)) < ground.pixel[0]
    assert shows_line(plot, 2, 3)


def test_the_contours_of_a_students_loss_are_level():
    def loss(y, y_hat):
        return np.abs(y - y_hat).sum()

    ends = np.vstack(panels(explore.descent(loss=loss))[1].areas())
    heights = np.array([loss(y, w * x + b) for w, b in ends])
    # The levels are the losses at these shares of the way from the best line to w = b = 0.
    levels = [loss(y, (1 - share) * (2 * x + 3)) for share in (0.125, 0.25, 0.45, 0.7, 1, 1.4, 2)]
    misses = np.abs(heights[:, None] / levels - 1)
    assert misses.min(axis=1).max() < 0.06 and len(set(misses.argmin(axis=1))) == 7


@pytest.mark.parametrize(("turn", "tilt"), [(0, 0), (-90, 0), (40, 20), (150, 60), (0, 90)])
@pytest.mark.parametrize("used", [[0, 1], [1]])
def test_the_plane_its_points_and_their_residuals_from_any_side(turn, tilt, used):
    table = np.random.default_rng(0).uniform(-0.8, 0.8, (12, 3))
    table[:2] = [(-1, -1, -1), (1, 1, 1)]
    data = kdd.Dataset(table[:, :2] * (3, 50) + 7, 10 * table[:, 2] + 20)
    (plot,) = panels(
        explore.plane(data=data, turn=turn, tilt=tilt, fit_to=["x2", "both"][len(used) - 1])
    )
    w = np.linalg.lstsq(np.column_stack([table[:, used], np.ones(12)]), table[:, 2])[0]

    def seen(floor, height=None):
        height = floor[:, used] @ w[:-1] + w[-1] if height is None else height
        turned, up = floor @ [1, 1j] * np.exp(1j * np.radians(turn)), np.radians(tilt)
        return np.column_stack([turned.real, turned.imag * np.sin(up) + 0.85 * height * np.cos(up)])

    points, feet = seen(table[:, :2], table[:, 2]), seen(table[:, :2])
    order = [np.hypot(*(points - dot).T).argmin() for dot in plot.markers("dot")]
    assert sorted(order) == [*range(12)] and plot.near(plot.markers("dot"), points[order])
    assert plot.near(plot.lines(CHANGE), np.stack([points, feet], axis=1)[order])
    assert plot.near(plot.areas(), [seen(np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)]))])
    # Each axis points the way that its attribute grows.
    growth = seen(2 * np.eye(3)[:, :2], 2 * np.eye(3)[:, 2])
    assert plot.near(np.diff(plot.arrows(GHOST), axis=1)[:, 0], growth[np.hypot(*growth.T) > 0.1])


def test_overfitting_draws_its_curve_both_sets_and_their_errors():
    explorer = explore.overfitting(degree=4)
    plot, errors = panels(explorer)
    points = np.column_stack([explorer.data.X, explorer.data.y])
    curves = [np.poly1d(np.polyfit(*points[::2].T, degree)) for degree in (1, 2, 3, 4)]
    assert follows(plot, plot.lines(MODEL)[0], curves[-1])
    for rows, marker, colour in [(points[::2], "dot", POINT), (points[1::2], "square", CHANGE)]:
        assert plot.near(plot.markers(marker, colour), rows)
        typical = [np.mean((curve(rows[:, 0]) - rows[:, 1]) ** 2) ** 0.5 for curve in curves]
        assert errors.near(errors.lines(colour), [[*enumerate(typical, 1)]])


def test_held_out_draws_the_typical_miss_on_each_set():
    (plot,) = panels(explore.held_out(rows=40, attributes=3, seed=1))
    sales = kdd.datasets.houses_in_detail()
    order = np.random.RandomState(0).permutation(2930)[np.random.RandomState(1).permutation(2930)]
    X, price = np.column_stack([np.ones(2930), sales.X])[order], sales.y[order]
    misses = [X[:, :k] @ np.linalg.lstsq(X[:40, :k], price[:40])[0] - price for k in (2, 3, 4)]
    for rows, colour in [(slice(40), POINT), (slice(40, None), CHANGE)]:
        typical = [np.mean(miss[rows] ** 2) ** 0.5 for miss in misses]
        assert plot.near(plot.lines(colour), [[*enumerate(typical, 1)]])
    (training,), (unseen,) = (plot.texts(colour).items() for colour in (POINT, CHANGE))
    assert (training[0], unseen[0]) == ("training set", "test set")
