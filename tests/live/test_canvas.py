"""The request protocol, prepared states and saving, seen through real explorers."""

import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import kddlib as kdd
from kddlib.live.frame import Layer
from tests.explore.hands import drag, request, words


def test_only_changed_layers_are_sent():
    explorer = kdd.explore.descent()
    assert set(request(explorer, fresh=True)["layers"]) == set(Layer)
    assert set(request(explorer, {"step": 7})["layers"]) == {Layer.MOVING}
    assert not request(explorer)["layers"]


def test_a_value_from_the_browser_is_never_echoed():
    explorer = kdd.explore.descent()
    assert request(explorer, {"step": 7, "eta": 3})["adjust"] == {}


def test_other_controls_follow_the_data():
    explorer = kdd.explore.descent()
    assert request(explorer, {"data": 2})["adjust"] == {"standardise": {"value": True}}
    assert request(explorer, {"size": 50})["adjust"] == {
        "standardise": {"value": False},
        "data": {"index": 1},
    }


def test_a_step_at_the_end_stays_at_the_end():
    explorer = kdd.explore.training()
    step = request(explorer, {"order": 1})["adjust"]["step"]
    assert step["value"] == step["max"] > 5
    request(explorer, {"step": 5})
    assert request(explorer, {"order": 0})["adjust"]["step"]["value"] == 5


def test_a_stale_request_is_not_drawn_but_its_changes_count():
    explorer = kdd.explore.descent()
    request(explorer)
    assert request(explorer, {"step": 7}, waited=5, alone=False)["skipped"]
    assert "step 7:" in request(explorer, waited=5, alone=False, keep=True)["formulas"]


def test_an_interrupt_also_drops_the_requests_behind_it():
    def interrupted(w, X, y):
        raise KeyboardInterrupt

    explorer = kdd.explore.descent(interrupted, step=0)
    assert "Interrupted" in request(explorer, {"step": 3})["error"]
    assert request(explorer, {"step": 4}, alone=False, keep=True)["skipped"]
    assert not request(explorer, {"step": 0})["error"]


def test_prepared_state_is_exact():
    explorer = kdd.explore.rotation(eta=0.437, step=2)
    assert (explorer.controls["eta"].value, explorer.controls["step"].value) == (0.437, 2)
    assert "update 2" in words(explorer) and "0.437 ·" in words(explorer)
    assert "standardised" not in words(kdd.explore.descent(data="houses", standardise=False))


@pytest.mark.parametrize(
    ("state", "message"),
    [
        ({"eta": 50}, "from 0.0001 to 2"),
        ({"eta": "0.1"}, "a number"),
        ({"step": -1}, "whole number"),
        ({"steps": 3}, "There are: eta, step"),
        ({"data": "cars"}, "worked example"),
        ({"data": "houses", "size": 30}, "only for the generated"),
    ],
)
def test_a_bad_keyword_says_what_is_allowed(state, message):
    with pytest.raises(ValueError, match=message):
        kdd.explore.descent(**state)


@pytest.mark.parametrize(("kind", "mark"), [("svg", b"<svg"), ("PNG", b"PNG"), ("pdf", b"%PDF")])
def test_save(tmp_path, kind, mark):
    explorer, path = kdd.explore.rotation(), tmp_path / f"figure.{kind}"
    explorer.save(path)
    assert mark in path.read_bytes()[:400]
    with pytest.raises(ValueError, match="exists"):
        explorer.save(path)
    with pytest.raises(ValueError, match=r"\.svg, \.png or \.pdf"):
        explorer.save(tmp_path / "figure.doc")


def test_save_shows_the_current_picture(tmp_path):
    explorer, path = kdd.explore.best_line(), tmp_path / "line.png"
    explorer.save(path)
    before = path.read_bytes()
    drag(explorer, 0, (12, 0)).save(path, overwrite=True)
    assert path.read_bytes() != before


def test_threads_can_draw_and_save_at_once(tmp_path):
    explorer = kdd.explore.descent()

    def work(k):
        return explorer.save(tmp_path / f"{k}.png") if k % 4 == 0 else words(explorer.set(step=k))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(24)))
    assert len(list(tmp_path.iterdir())) == 6


def test_imports_run_one_way():
    code = """
import sys, kddlib, kddlib.homework
assert not {"matplotlib", "ipywidgets"} & set(sys.modules)
kddlib.explore.descent()
assert not {"matplotlib.pyplot", "pandas", "scipy", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_closed_explorer_keeps_only_its_points():
    explorer = drag(kdd.explore.best_line(), 0, (12, 0))
    control = weakref.ref(explorer.controls["noise"])
    explorer.close()
    explorer.close()
    gc.collect()
    assert control() is None and explorer.data.X[0, 0] == pytest.approx(12)
    with pytest.raises(ValueError, match="closed"):
        explorer.set(noise=1)
