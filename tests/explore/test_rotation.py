import numpy as np
import pytest

import kddlib as kdd
from kddlib.author import CHANGE, MODEL, Label, tint
from kddlib.live.marks import Shape
from tests.explore.hands import words


def random_states(count):
    rng = np.random.default_rng(0)
    yield {"eta": 2, "w1": -0.65, "w2": 1.65, "step": 2}
    yield {"eta": 2, "w1": 2.2, "w2": 0.9, "step": 0}
    for _ in range(count):
        w1, w2 = rng.uniform((-4, -3), (4, 4)).round(1)
        eta = 2 * rng.uniform(0.1, 1) ** 2
        yield {"eta": eta, "w1": w1, "w2": w2, "step": int(rng.integers(0, 5))}


@pytest.mark.parametrize("width", [840, 320])
def test_arrows_stay_in_view_and_no_label_is_hidden(width):
    explorer = kdd.explore.rotation()
    for state in random_states(50):
        scene = explorer.set(**state).session.draw(width)
        marks = [mark for layer in scene.layers for mark in layer]
        arrows = [
            m
            for m in marks
            if isinstance(m, Shape) and m[1:3] in [(MODEL, 4), (CHANGE, 5), (tint(CHANGE, 0.55), 5)]
        ]
        assert arrows
        for arrow in arrows:
            tip = np.frombuffer(arrow.vertices)[2:4] - arrow.clip[:2]
            assert (tip > 0).all() and (tip < arrow.clip[2:]).all(), state
        labels = [mark for mark in marks if isinstance(mark, Label) and mark.halo]
        texts = [label.text for label in labels]
        panels = len(scene.editable)
        assert texts.count("w") == (panels if explorer.values["step"] else 1)
        assert texts.count("x₁₀") == panels


def test_w_swings_along_the_update_while_the_words_stay():
    session = kdd.explore.rotation().session
    scenes = [session.draw(progress=progress) for progress in (0, 0.5, 1)]
    tips = []
    for scene in scenes:
        w = [m for m in scene.layers[2] if isinstance(m, Shape) and m[1:3] == (MODEL, 4)][-1]
        tips.append(scene.editable[1].from_page(np.frombuffer(w.vertices)[2:4]))
        assert scene.formulas == scenes[0].formulas and scene.notes == scenes[0].notes
    assert np.allclose(tips, [(2.2, 0.9), (1.84, 1.12), (1.48, 1.34)], atol=0.01)


def test_a_negative_tuple_is_subtracted():
    assert "on x₈:  w ← (2.20, 0.90) − 0.40 · (1.10, −1.50) = (1.76, 1.50)" in words(
        kdd.explore.rotation(first=8)
    )
