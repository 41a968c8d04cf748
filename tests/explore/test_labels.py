"""Every explorer's text can be read, in any state and at any size."""

import os

import numpy as np
import pytest

import kddlib as kdd
from kddlib.author import Menu, Slider, Steps
from tests.explore.hands import NAMES
from tests.explore.lettering import ON_A_MARK, faults

#: A width and the height that its host offers: phones, beside a text, on a slide, and in Jupyter.
SIZES = [(320, 0), (360, 0), (520, 0), (620, 0), (620, 520), (900, 0)]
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
