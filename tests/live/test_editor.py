import numpy as np
import pytest
from numpy.testing import assert_allclose

import kddlib as kdd
from tests.explore.hands import drag, edit, on_page, words


@pytest.fixture
def explorer():
    return kdd.explore.rotation()


def test_a_whole_drag_is_one_undo(explorer):
    original = explorer.data
    moves = [["move", *on_page(explorer, (x, 2))] for x in (-2, -3)]
    edit(explorer, ["grab", *on_page(explorer, (-1.8, 1.1)), 10], *moves, ["drop"])
    assert_allclose(explorer.data.X[0], (-3, 2))
    edit(explorer, ["undo"])
    assert explorer.data is original


def test_a_click_selects_without_moving_and_a_miss_deselects(explorer):
    original = explorer.data
    edit(explorer, ["grab", *on_page(explorer, (-1.7, 1.1)), 10], ["drop"])
    assert "Selected: point 1" in words(explorer)
    drag(explorer, (-3, 3), (0, 0))
    assert explorer.data is original and "Selected" not in words(explorer)


def test_a_point_cannot_be_dragged_out_of_reach(explorer):
    drag(explorer, 0, (-99, 99))
    panel = explorer.frame().editable[0]
    assert_allclose(panel.inside(explorer.data.X[0]), explorer.data.X[0])


def test_add_flip_remove_and_a_reset_that_can_be_undone(explorer):
    edit(explorer, ["add", *on_page(explorer, (-3, -2)), 8])
    assert_allclose([*explorer.data.X[-1], explorer.data.y[-1]], (-3, -2, 0))
    edit(explorer, ["flip"], ["next", 1], ["next", 1], ["remove"])
    assert explorer.data.y.tolist() == [1] * 4 + [0] * 5 + [1]
    edit(explorer, ["reset"])
    assert explorer.data.y.tolist() == [1] * 5 + [0] * 5
    edit(explorer, ["undo"])
    assert explorer.data.y[-1] == 1


def test_remove_without_a_selection_says_what_to_do(explorer):
    assert "Select a point first" in edit(explorer, ["remove"])["notice"]


def test_the_tip_of_w_moves_its_sliders(explorer):
    drag(explorer, (2.2, 0.9), (-1, 2.5))
    assert (explorer.values["w1"], explorer.values["w2"]) == (-1, 2.5)
    assert set(edit(explorer, ["undo"])["values"]) >= {"w1", "w2"}
    assert (explorer.values["w1"], explorer.values["w2"]) == (2.2, 0.9)


def test_over_one_attribute_the_height_is_the_class():
    explorer = drag(kdd.explore.likelihood(), 0, (2, 0.8))
    assert explorer.data.y[0] == 1
    edit(explorer, ["nudge", 0, -5])
    assert explorer.data.y[0] == 0


def test_edits_wait_for_their_data_set():
    explorer = drag(kdd.explore.best_line(), 0, (12, 0))
    edited = np.array(explorer.data.X)
    assert explorer.set(seed=1).set(data="Anscombe 2").data.name == "Anscombe 2"
    assert (edited == explorer.set(seed=0).data.X).all()


@pytest.mark.parametrize(
    ("explore", "keywords", "row"),
    [
        (kdd.explore.score, {}, 0),
        (kdd.explore.best_line, {}, 0),
        (kdd.explore.best_line, {"boxed": 6}, 5),
        (kdd.explore.best_line, {"boxed": 99}, 0),
    ],
)
def test_remove_takes_the_point_that_is_boxed(explore, keywords, row):
    explorer = explore(**keywords)
    before = explorer.data.X
    edit(explorer, ["remove"])
    assert (np.delete(before, row, axis=0) == explorer.data.X).all()


def test_a_double_click_on_a_point_adds_no_twin(explorer):
    edit(explorer, ["add", *on_page(explorer, (-1.75, 1.1)), 8])
    assert len(explorer.data) == 10


@pytest.mark.parametrize(("panel", "tip"), [(0, (1.48, 1.34)), (1, (0.76, 1.78))])
def test_the_tip_of_w_takes_a_drag_in_either_panel(explorer, panel, tip):
    original = explorer.set(step=2).data
    drag(explorer, tip, np.add(tip, (0.5, -1)), panel)
    assert_allclose((explorer.values["w1"], explorer.values["w2"]), (1.98, 0.34), atol=0.03)
    assert explorer.data is original and explorer.values["step"] == 1


def test_the_tip_of_w_in_the_score_explorer_turns_the_boundary():
    explorer = kdd.explore.score()
    tip = explorer.frame().grips[0].at
    drag(explorer, tip, tip + (0, 1.5))
    assert (explorer.values["w1"], explorer.values["w2"]) == (1, 1) and len(explorer.data) == 12
    edit(explorer, ["reset"])
    assert explorer.values == {"w1": 1, "w2": -0.5, "b": -1.7}
