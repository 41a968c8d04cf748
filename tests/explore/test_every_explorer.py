import re

import numpy as np
import pytest

import kddlib as kdd
from kddlib.author import Label, Layer, Menu, Switch, text_width
from tests.explore.hands import NAMES, STRICT, drag, edit, ends, request, words

pytestmark = STRICT
OPTIONAL = {"training": {"keep_best": False}, "ascent": {"penalty": 0}, "rotation": {"first": 1}}
EDITABLE = [name for name in NAMES if name not in ("bowl", "held_out", "overfitting", "plane")]
LINES = {"line", "two_slopes", "bowl", "best_line", "parabola", "descent", "overfitting"}
ONE_ATTRIBUTE = LINES | {"sign_of_line", "sigmoid_curve", "likelihood", "hill"}
REGRESSION = LINES | {"held_out", "plane"}
STILL = str(Layer.STILL.value)


def make(name, **state):
    return getattr(kdd.explore, name)(**OPTIONAL.get(name, {}) | state)


def _own(explorer):
    """The values of the controls that do not choose the data."""
    of_data = explorer.session.source.controls
    return {key: value for key, value in explorer.values.items() if key not in of_data}


def assert_sound(explorer, width=840):
    reply = request(explorer, fresh=True, width=width)
    assert not reply["error"] and reply["description"] and "<path" in str(reply["layers"])
    assert not re.search(r"\b(nan|inf)\b", str(reply))
    for mark in (mark for layer in explorer.session.draw(width).layers for mark in layer):
        if isinstance(mark, Label):
            assert mark.size >= (14 if mark.halo and width >= 440 else 12), mark
        if isinstance(mark, Label) and mark.align == "center" and not mark.upright:
            half = text_width(mark.text, mark.size) / 2
            assert half - 3 < mark.x < width + 3 - half, mark


def ticks(explorer):
    return [(panel.x, panel.y) for panel in explorer.frame().editable]


@pytest.mark.parametrize("name", NAMES)
def test_every_control_goes_to_both_ends_and_changes_the_picture(name):
    for key, control in make(name).session.controls.items():
        explorer, pictures, axes = make(name), [], []
        if name == "two_rates":
            # From w = 0 the lesson's point is that η changes nothing in the picture.
            explorer.set(start="a guess")
        if name == "hill":
            explorer.set(step=5)
        for value in ends(explorer, key):
            assert_sound(explorer.set(**{key: value}))
            assert_sound(explorer, width=300)
            pictures.append(explorer.frame().layers)
            axes.append(ticks(explorer))
        # Visiting x₁₀ first, which is right, leads to the same update as visiting x₁.
        assert pictures[0] != pictures[-1] or key == "first", key
        if not isinstance(control, Menu | Switch):
            assert axes[0] == axes[-1], key


@pytest.mark.parametrize("name", NAMES)
def test_random_mixes_of_ends(name):
    rng, explorer = np.random.default_rng(0), make(name)
    for _ in range(12):
        for key in rng.permutation(list(explorer.values)):
            values = ends(explorer, key)
            explorer.set(**{str(key): values[rng.integers(len(values))]})
        assert_sound(explorer)


def suitable(name, n=40, scale=1.0, offset=0.0, **names):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(n, 1 if name in ONE_ATTRIBUTE else 2))
    y = X.sum(axis=1) + rng.normal(size=n)
    return kdd.Dataset(X * scale + offset, y if name in REGRESSION else np.sign(y), **names)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-7, 0), (1e13, 0), (3600, 1.7e9)])
def test_takes_data_in_any_units(name, scale, offset):
    explorer = make(name, data=suitable(name, scale=scale, offset=offset))
    for key in explorer.values:
        for value in ends(explorer, key):
            assert_sound(explorer.set(**{key: value}))


@pytest.mark.parametrize("name", EDITABLE)
def test_many_rows_are_sampled_and_fitted_once_in_full(name):
    data = suitable(name, n=5000)
    explorer = make(name, data=data)
    assert len(explorer.data) == 400
    assert re.search("a random 400 rows.*On all 5,000 rows", words(explorer))
    if name in REGRESSION:
        assert repr(kdd.least_squares(data.X, data.y)) in words(explorer)


def test_a_rare_class_stays_in_the_sample():
    data = kdd.Dataset(np.random.default_rng(0).normal(size=(9000, 2)), np.arange(9000) == 17)
    assert make("ascent", data=data).data.y.sum() == 1


@pytest.mark.parametrize("name", EDITABLE)
def test_unsuitable_data_is_refused_with_the_reason(name):
    with pytest.raises(ValueError, match="but the data has 3: education"):
        make(name, data=kdd.datasets.wages())
    with pytest.raises(ValueError, match=r"kdd\.load"):
        make(name, data="houses.csv")
    if name not in REGRESSION:
        with pytest.raises(ValueError, match="needs two classes"):
            make(name, data=kdd.Dataset(suitable(name).X, np.arange(40)))


@pytest.mark.parametrize("name", EDITABLE)
def test_removing_every_point_leaves_a_sentence_and_reset_brings_them_back(name):
    explorer = make(name)
    original = explorer.data
    while len(explorer.data):
        edit(explorer, ["next", 1], ["next", 1], ["remove"])
        assert_sound(explorer)
        if len(explorer.data) < 2 - (name == "parabola"):
            assert explorer.frame().notes
    edit(explorer, ["add"])
    assert len(explorer.data) == 1
    edit(explorer, ["reset"])
    assert explorer.data is original


@pytest.mark.parametrize("name", EDITABLE)
@pytest.mark.parametrize("fault", ["x", "y", "xy"])
def test_constant_x_or_one_class_gets_a_sentence(name, fault):
    data = suitable(name)
    X, y = (0 * part + 1 if key in fault else part for key, part in [("x", data.X), ("y", data.y)])
    explorer = make(name, data=kdd.Dataset(X, y))
    assert_sound(explorer)
    # With b held, one weight can be fitted to a constant x.
    if name != "parabola" and (fault != "y" or name not in REGRESSION):
        assert explorer.frame().notes


@pytest.mark.parametrize("name", ["score", "rotation"])
def test_zero_weights_get_a_sentence(name):
    assert "no boundary" in words(make(name, w1=0, w2=0))


@pytest.mark.parametrize("name", EDITABLE)
def test_a_drag_moves_the_model_but_not_the_axes_or_the_bundled_set(name):
    explorer = make(name)
    explorer.set(**{"step": 3} if name == "hill" else {})
    before, axes, said = explorer.data.X.copy(), ticks(explorer), explorer.frame()
    drag(explorer, 0, explorer.frame().editable[0].centre - (2.5 if name == "threshold" else 0.7))
    assert (before != explorer.data.X).any(axis=1).tolist() == [True] + [False] * (len(before) - 1)
    assert ticks(explorer) == axes
    if name == "three_models":
        assert not explorer.frame().description.endswith(said.description)
    elif name == "dividing_line":
        assert explorer.frame().notes != said.notes
    else:
        # Two models are set by hand, so only their pictures depend on the points.
        assert (explorer.frame().formulas == said.formulas) == (name in ("sigmoid_curve", "neuron"))
    afresh = make(name, data=explorer.data, **_own(explorer))
    assert explorer.frame().formulas == afresh.frame().formulas or name == "parabola"
    assert explorer.frame().layers[Layer.STILL] != make(name).frame().layers[Layer.STILL]
    assert (before == make(name).data.X).all()


def test_a_columns_name_stays_text(tmp_path):
    name = "<b>cost</b> $x^2$"
    explorer = make("best_line", data=suitable("best_line", x_names=[name], y_name="价格 $\\bad{$"))
    svg = request(explorer, fresh=True)["layers"][STILL]
    assert "&lt;b&gt;cost&lt;/b&gt; $x^2$" in svg and "<b>" not in svg
    # Read as mathematics, the second name would be a syntax error.
    explorer.save(tmp_path / "a.png")
