"""The request protocol, values, links and saving, seen through real explorers."""

import gc
import json
import re
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import pytest

import kddlib as kdd
from kddlib.author import Slider, explorer, lines
from kddlib.live import stills
from tests.explore.hands import drag, edit, on_page, request, words


def test_only_what_changed_is_sent_and_no_value_is_echoed():
    descent = kdd.explore.descent()
    assert set(request(descent)["layers"]) == {"0", "1", "2"}
    reply = request(descent, {"step": 7, "eta": 0.02})
    assert set(reply["layers"]) == {"2"} and reply["values"] == {} and "controls" not in reply
    assert not request(descent)["layers"]
    assert len(request(descent, view="another")["layers"]) == 3


def test_controls_follow_the_data_until_the_user_sets_them():
    descent = kdd.explore.descent()
    request(descent)
    assert request(descent, {"data": "houses"})["values"] == {"standardise": True}
    assert request(descent, {"size": 50})["values"] == {"standardise": False, "data": "generated"}
    request(descent, {"standardise": True})
    for change in ({"seed": 3}, {"data": "worked example"}, {"noise": 1}):
        request(descent, change)
        assert descent.values["standardise"]


@pytest.mark.parametrize("typed", [7, "nonsense", None, [1]])
def test_a_refused_value_gets_a_sentence_and_the_one_in_use_comes_back(typed):
    descent = kdd.explore.descent()
    request(descent)
    reply = request(descent, {"eta": typed})
    assert "from 0.0001 to 2" in reply["notice"] and reply["values"] == {"eta": 0.04}


def test_a_step_at_the_end_stays_at_the_end():
    training = kdd.explore.training(step=0)
    request(training, {"step": request(training)["lastSteps"]["step"]})
    reply = request(training, {"order": 1})
    assert reply["values"]["step"] == reply["lastSteps"]["step"] > 5
    request(training, {"step": 5})
    assert request(training, {"order": 0}) and training.values["step"] == 5


def test_an_outdated_request_is_not_drawn_but_its_changes_count():
    descent = kdd.explore.descent()
    request(descent)
    assert request(descent, {"step": 7}, waited=5, skippable=True)["skipped"]
    assert "step 7:" in request(descent, waited=5)["formulas"]


def test_after_an_interrupt_only_a_new_move_enters_the_function_again():
    calls = []

    def endless(w, X, y):
        calls.append(1)
        raise KeyboardInterrupt

    descent = kdd.explore.descent(endless)
    assert len(request(descent)["error"].splitlines()) == 2
    assert request(descent, {"step": 4}, interrupts=0)["interrupted"] == 1
    assert request(descent, width=400, fresh=True)["interrupted"] and len(calls) == 1
    for step in (5, 6):
        request(descent, {"step": step}, interrupts=1)
    assert len(calls) == 2


def test_a_still_can_show_the_end_of_the_run_and_changes_nothing():
    training = kdd.explore.training(step=0)
    before, still = training.state(), training.still(620, finished=True)
    assert still["values"]["step"] == still["lastSteps"]["step"] > 0 and len(still["layers"]) == 3
    assert training.state() == before and training.still(620)["values"]["step"] == 0


def test_a_cell_names_the_controls_to_show_first():
    reply = request(kdd.explore.descent(show=["step", "eta"]))
    assert [each["name"] for each in reply["controls"] if not each["more"]] == ["step", "eta"]
    assert len(reply["controls"]) == 7 and reply["tools"]["more"]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"eta": 50}, "from 0.0001 to 2"),
        ({"eta": "0.1"}, "a number"),
        ({"eta": float("nan")}, "a number"),
        ({"step": -1}, "whole number"),
        ({"steps": 3}, "There are: eta, step"),
        ({"show": ["steps"]}, "the controls are: eta, step"),
        ({"data": "cars"}, "worked example"),
        ({"data": "houses", "size": 30}, "only for the generated"),
    ],
)
def test_a_bad_keyword_says_what_is_allowed(keywords, message):
    with pytest.raises(ValueError, match=message):
        kdd.explore.descent(**keywords)


@pytest.mark.parametrize("name", ["data", "seed", "show"])
def test_a_clash_of_names_is_an_error(name):
    with pytest.raises(ValueError, match=f"`{name}` is taken"):
        explorer(points=lines(), **{name: Slider(0, 9, 1)})(lambda scene, **values: None)


def test_the_documented_example_is_a_working_explorer():
    page = Path(__file__).parents[2] / "docs/explorers.md"
    (code,) = re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.S)
    names = {}
    exec(code, names)
    neighbours = names["neighbours"](k=5)
    assert "= 1.00" in words(drag(neighbours, (0.5, 0.5), (3, 2)))
    assert "= 0.00" in words(drag(neighbours, (3, 2), (-2, -1)))
    assert neighbours.values["probe"] == pytest.approx((-2, -1))


def test_a_state_restores_values_and_points_and_a_bad_one_changes_nothing():
    training = drag(kdd.explore.training(), 0, (-1, 0)).set(eta=0.37)
    state, copy = json.loads(json.dumps(training.state())), kdd.explore.training(order=4)
    copy.restore(state)
    assert copy.frame().formulas == training.frame().formulas
    for bad in [
        [],
        {"values": {"eta": 99}},
        {"points": [[1, 2, 3]]},
        {"points": ["x"]},
        {"points": 3},
    ]:
        with pytest.raises(ValueError, match=r"\w+ \w+.*\.$"):
            copy.restore(bad)
        assert copy.state() == state


@pytest.mark.parametrize(("kind", "mark"), [("svg", b"<svg"), ("PNG", b"PNG"), ("pdf", b"%PDF")])
def test_save(tmp_path, kind, mark):
    rotation, path = kdd.explore.rotation(), tmp_path / f"figure.{kind}"
    rotation.save(path)
    assert mark in path.read_bytes()[:400]
    with pytest.raises(ValueError, match="exists"):
        rotation.save(path)
    with pytest.raises(ValueError, match=r"\.svg, \.png or \.pdf"):
        rotation.save(tmp_path / "figure.doc")


def test_a_saved_figure_has_the_formula_and_the_edits_but_no_box(tmp_path, monkeypatch):
    def saved(name="figure.png"):
        rotation.save(tmp_path / name, overwrite=True)
        return (tmp_path / name).read_bytes()

    rotation = kdd.explore.rotation()
    before = saved()
    edit(rotation, ["grab", *on_page(rotation, (-1.8, 1.1)), 10], ["drop"])
    assert "Selected" in words(rotation) and saved() == before
    assert drag(rotation, 0, (-2, 2)) and saved() != before
    monkeypatch.setitem(__import__("matplotlib").rcParams, "svg.fonttype", "none")
    assert rotation.frame().formulas[0] in saved("figure.svg").decode()


def blocks(first, second, entered):
    """Whether `second` waits while `first`, on another thread, stays inside `entered`."""
    entered.inside, entered.release = threading.Event(), threading.Event()
    threads = [threading.Thread(target=work) for work in (first, second)]
    threads[0].start()
    assert entered.inside.wait(60)
    threads[1].start()
    threads[1].join(1.5)
    waited = threads[1].is_alive()
    entered.release.set()
    for thread in threads:
        thread.join()
    return waited


def pausing(function):
    """`function`, made to pause in its first call."""

    def paused(*arguments, **keywords):
        if not paused.inside.is_set():
            paused.inside.set()
            paused.release.wait()
        return function(*arguments, **keywords)

    return paused


def test_a_request_waits_for_a_cell_that_is_drawing():
    sigmoid = pausing(kdd.sigmoid)
    curve = kdd.explore.sigmoid_curve(sigmoid)
    assert blocks(curve.frame, lambda: request(curve, {"x": 1}), sigmoid)


def test_print_works_during_and_after_two_drawings_that_end_out_of_turn(capsys):
    stdout, threads = sys.stdout, {}
    for _ in "12":
        sigmoid = pausing(kdd.sigmoid)
        sigmoid.inside, sigmoid.release = threading.Event(), threading.Event()
        threads[sigmoid] = threading.Thread(target=kdd.explore.sigmoid_curve(sigmoid).frame)
        threads[sigmoid].start()
        assert sigmoid.inside.wait(60)
    print("during", flush=True)
    for sigmoid, thread in threads.items():
        sigmoid.release.set()
        thread.join()
    assert sys.stdout is stdout and capsys.readouterr().out == "during\n"


def test_one_thread_at_a_time_uses_matplotlib(monkeypatch):
    scene = kdd.explore.line().frame()
    stills.export(scene, "png", 20)
    monkeypatch.setattr(stills, "Figure", figure := pausing(stills.Figure))
    assert blocks(*[lambda: stills.export(scene, "png", 20)] * 2, figure)


def test_explorers_need_numpy_alone():
    code = """
import sys
for name in "ipywidgets anywidget IPython matplotlib PIL traitlets pandas scipy".split():
    sys.modules[name] = None
import kddlib as kdd, kddlib.homework
for name in set(kdd.explore.__all__) - {"own_data"}:
    explorer = getattr(kdd.explore, name)()
    frame = explorer.set(**dict(list(explorer.values.items())[:1])).frame()
    assert frame.description and not frame.error and explorer.opening()["narrow"]["layers"]
assert not {"kddlib.jupyter.widget", "kddtools"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_closed_explorer_keeps_only_its_points():
    best_line = drag(kdd.explore.best_line(), 0, (12, 0))
    session = weakref.ref(best_line.session)
    best_line.close()
    best_line.close()
    gc.collect()
    assert session() is None and best_line.data.X[0, 0] == pytest.approx(12)
    with pytest.raises(ValueError, match="closed"):
        best_line.set(noise=1)
