import re

import nbformat
import pytest

import kddlib as kdd
from kddlib.__main__ import bundled
from kddlib.live.explorer import Explorer
from kddtools.site.runtime.cell import execute
from kddtools.site.runtime.cue_stills import record_cues
from kddtools.site.runtime.experiments import is_done

HEADING_OR_CUE = re.compile(r"^#{1,3} |\]\((#(?:set|play|edit):[^)\s]*)\)", re.MULTILINE)
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def test_a_cue_starts_from_the_opening_whatever_was_done_before():
    figure = kdd.explore.line(w=0, b=10)
    opening = figure.data.y.tolist()
    assert figure.cue("#set:b=-2.5,point2=3;12").data.y[1] == 12
    assert (figure.values["w"], figure.values["b"]) == (0, -2.5)
    figure.cue("#set:w=1")
    assert (figure.values["w"], figure.values["b"], figure.data.y.tolist()) == (1, 10, opening)


def test_a_view_plays_a_cue_from_step_0_to_the_step_that_it_names():
    figure = kdd.explore.training(step=3)
    reply = figure.answer({"cue": "#play:data=AND,standardise=true,step=2", "play": True})
    assert (reply["values"]["step"], reply["playTo"]) == (0, 2)
    assert (reply["values"]["data"], reply["values"]["standardise"]) == ("AND", True)
    assert figure.cue("#play:").values["step"] == figure.session.last_steps()["step"] > 3


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        ("#set:slope=1", "no control `slope`"),
        ("#set:w=steep", "must be a number"),
        ("#set:w=nan", "must be a number"),
        ("#set:w", "has no value"),
        ("#set:point5=1;1", "no point 5"),
        ("#set:point0=1;1", "no point 0"),
        ("#set:point1=1", "written as 5.5;0"),
        ("#set:point1=1;inf", "finite"),
        ("#play:w=1", "no steps"),
        ("#go:w=1", "starts with"),
    ],
)
def test_a_refused_cue_says_why_and_changes_nothing(link, reason):
    figure = kdd.explore.line().cue("#set:b=3,point1=2;2")
    before = figure.state()
    with pytest.raises(ValueError, match=reason):
        figure.cue(link)
    assert figure.state() == before and figure.session.editor.history


@pytest.mark.parametrize(
    ("by_hand", "experiment", "done"),
    [
        ("#play:", "#play:gap=-1", False),
        ("#set:gap=-1", "#play:gap=-1", False),
        ("#play:gap=-0.5", "#play:gap=-1", False),
        ("#play:gap=-0.95,eta=0.3", "#play:gap=-1", True),
        ("#set:gap=-2", "#set:gap=-1", True),
        ("#set:gap=2", "#set:gap=-1", False),
        ("#set:step=2", "#set:step=1", True),
        ("#set:eta=0.013", "#set:eta=0.01", False),
        ("#set:data=AND", "#set:data=XOR", False),
        ("#set:data=XOR", "#set:data=XOR", True),
        ("#set:point1=-3.9;-3.1", "#set:point1=-4;-3", True),
        ("#set:point1=-4;3", "#set:point1=-4;-3", False),
        ("#set:point2=-4;-3", "#set:point1=-4;-3", False),
    ],
)
def test_only_the_named_experiment_counts(by_hand, experiment, done):
    figure = kdd.explore.training(step=0, eta=0.1, gap=0.5).cue(by_hand)
    figure.frame()
    assert is_done(figure.session, experiment) == done


HOUSES = {"data": "houses", "w": 50, "b": 0, "residuals": False}


@pytest.mark.parametrize(
    ("name", "options", "by_hand", "experiment", "done"),
    [
        ("dividing_line", {}, "#set:turn=40,move=0", "#set:turn=50,move=2", True),
        ("dividing_line", {}, "#set:turn=40,move=-10", "#set:turn=50,move=2", False),
        ("dividing_line", {}, "#set:turn=40,move=0", "#set:move=30", False),
        ("line", HOUSES, "#set:w=114", "#set:w=120", True),
        ("line", HOUSES, "#set:w=90", "#set:w=120", False),
        ("line", HOUSES, "#set:w=114", "#set:w=200", False),
        ("score", {}, "#set:w2=0.8,b=-6.2", "#set:w2=1,b=-7", False),
        ("neuron", {"layers": 2}, "#set:w2=-0.5", "#set:w2=-1", True),
        ("neuron", {"layers": 2}, "#set:w2=-0.25", "#set:w2=-1", False),
        ("neuron", {"layers": 2}, "#set:w2=-0.5", "#set:w2=-1,row=1", False),
    ],
)
def test_any_solution_of_a_figures_task_counts(name, options, by_hand, experiment, done):
    figure = getattr(kdd.explore, name)(**options).cue(by_hand)
    figure.frame()
    state = figure.state()
    assert [is_done(figure.session, experiment) for _ in range(2)] == [done, done]
    assert figure.state() == state


def test_the_recorded_differences_give_the_cues_whole_picture():
    figure = kdd.explore.line(w=0, b=10)
    opening, recorded = figure.opening(460), record_cues(figure, ["#set:w=1", "#set:q=1"], 460)
    assert list(recorded["refused"]) == ["#set:q=1"] and figure.values["w"] == 0
    changed = recorded["stills"]["#set:w=1"]["wide"]["layers"]
    layers = {layer: "".join(recorded["marks"][k] for k in changed[layer]) for layer in changed}
    assert 0 < len(layers) < len(opening["wide"]["layers"])
    whole = figure.cue("#set:w=1").still(620, room=460)
    assert opening["wide"]["layers"] | layers == whole["layers"] and whole["size"] == [620, 460]


@pytest.mark.parametrize("path", bundled(), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_cue_of_a_bundled_notebook_suits_its_figure(path):
    cells = nbformat.read(path, as_version=4).cells
    cells = [cell for cell in cells if "jupyter-only" not in cell.metadata.get("tags", [])]
    has_cues = any(any(HEADING_OR_CUE.findall(cell.source)) for cell in cells)
    names, under_headings = {}, [([], [])]
    for cell in cells if has_cues else []:
        if cell.cell_type == "code":
            shown = execute(cell.id, cell.source, names).shown
            under_headings[-1][1].extend(each for each in shown if isinstance(each, Explorer))
            continue
        for link in HEADING_OR_CUE.findall(FENCED.sub("", cell.source)):
            if link:
                under_headings[-1][0].append(link)
            else:
                under_headings.append(([], []))
    for links, figures in under_headings:
        for link in links:
            assert len(figures) == 1, link
            assert not figures[0].cue(link).frame().error, link
            assert not link.startswith("#edit:") or callable(names[link.removeprefix("#edit:")])
