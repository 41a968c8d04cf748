"""Every explorer's text can be read, in any state and at any size."""

import os

import numpy as np
import pytest

import kddlib as kdd
from kddlib.author import Axis, Label, Labeller, Layer, Menu, Slider, Steps, lines
from tests.explore.hands import NAMES
from tests.explore.lettering import ON_A_MARK, faults

#: A width and the height that its host offers: phones, beside a text, on a slide, and in Jupyter.
SIZES = [(320, 0), (360, 0), (520, 0), (620, 0), (620, 470), (620, 520), (900, 0)]
#: States of each explorer. Set the variable for a longer search.
STATES = int(os.environ.get("KDD_LABEL_STATES", 12))


def random_value(explorer, name, rng):
    match explorer.session.controls[name]:
        case Slider(log=True) as slider:
            return rng.choice(slider.described()["stops"]).item()
        case Slider() as slider:
            return slider.nearest(rng.uniform(slider.low, slider.high))
        case Steps():
            explorer.frame()
            return int(explorer.session.last_steps()[name] * rng.random() ** 2 + 0.5)
        case Menu(options=options):
            return options[rng.integers(len(options))]
    return bool(rng.integers(2))


def random_states(name, count, **keywords):
    """Each state moves about half of the controls away from their opening values."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        explorer = getattr(kdd.explore, name)(**keywords)
        # The data decides the other controls' ranges, and they decide the length of a run.
        controls = explorer.session.controls
        of_data = explorer.session.source.controls
        for key in sorted(controls, key=lambda k: (k not in of_data, k != "data", k == "step")):
            is_knob = key in of_data and key != "data"
            applies = not is_knob or explorer.session.values.get("data", "generated") == "generated"
            if applies and key in explorer.session.controls and rng.random() < 0.5:
                explorer.set(**{key: random_value(explorer, key, rng)})
        yield explorer


def random_pictures(name, count):
    for number, explorer in enumerate(random_states(name, count)):
        width, room = SIZES[number % len(SIZES)]
        yield (name, explorer.session.picked, width, room), explorer.session.draw(width, room=room)


@pytest.mark.parametrize("name", NAMES)
def test_an_opening_picture_has_no_fault(name):
    session = getattr(kdd.explore, name)().session
    for width, room in SIZES:
        assert not [*faults(session.draw(width, room=room))], (width, room)


def test_text_is_whole_and_by_its_owner_and_seldom_on_a_mark():
    pictures = [picture for name in NAMES for picture in random_pictures(name, STATES)]
    found = [(state, [*faults(scene)]) for state, scene in pictures]
    assert not [(state, each) for state, all in found for each in all if ON_A_MARK not in each]
    crowded = [(state, all) for state, all in found if all]
    assert len(crowded) <= 0.02 * len(pictures), crowded


def sketch(draw):
    """An explorer of the picture that `draw(panel, x)` makes on axes from 0 to 10."""

    @kdd.author.explorer(points=lines(), x=Slider(0, 10, 5.0, 0.1))
    def figure(scene, x):
        draw(scene.panel(scene.boxes(1)[0], Axis(0, 10), Axis(0, 10)), x)

    return figure()


def written(scene):
    assert not scene.error, scene.error
    marks = [mark for layer in scene.layers for mark in layer]
    return {m.text: np.array([m.x, m.y]) for m in marks if isinstance(m, Label) and m.halo}


@pytest.mark.parametrize(
    "ask",
    [
        lambda panel: panel.label((5, 5), "name"),
        lambda panel: panel.label((5, 5), "name", layer=Layer.STILL),
        lambda panel: panel.label_corner("top left", "name"),
        lambda panel: panel.label_line([(-9, -9), (20, 20)], "name"),
        lambda panel: panel.label_area([(0, 0), (10, 0), (10, 10)], "name"),
        lambda panel: panel.label_area([(10, 10), (10, 0), (0, 0)], "name"),
        lambda panel: panel.text((5, 5), "name"),
        lambda panel: Labeller(panel, []).put((5, 5), "name"),
    ],
)
def test_a_label_gives_way_to_a_mark_that_is_drawn_after_it(ask):
    alone = sketch(lambda panel, _: ask(panel)).frame()
    at = alone.panels[0].from_page(written(alone)["name"] - (0, 5))
    crowded = sketch(lambda panel, _: (ask(panel), panel.markers(at))).frame()
    assert "name" in written(crowded) and not [*faults(crowded)]


def test_a_fixed_text_stays_and_the_check_sees_two_of_them_collide():
    def draw(panel, _):
        panel.text((5, 5), "one", fixed=True)
        panel.text((5, 5), "two", fixed=True)

    assert [*faults(sketch(draw).frame())] == ["'one' is on 'two'"]


def test_what_is_not_in_the_picture_gets_no_label():
    def draw(panel, _):
        panel.label((np.nan, 1), "point")
        panel.label_line([(11, 0), (11, 10)], "line")
        panel.label_area([(0, 0), (0.1, 0), (0, 0.1)], "area")

    assert not written(sketch(draw).frame())


def test_a_label_holds_still_while_a_mark_trembles_beside_it():
    def draw(panel, x):
        panel.label((5, 5), "name")
        panel.markers((x, 5))

    figure, places = sketch(draw), []
    for x in [7, 5.3] * 5:
        places.append(tuple(written(figure.set(x=x).session.draw(hurried=True))["name"]))
    assert places[0] != places[1] and len(set(places[1:])) == 1
    # A picture that no hand is moving depends on the state alone.
    assert tuple(written(figure.set(x=7).frame())["name"]) == places[0]
