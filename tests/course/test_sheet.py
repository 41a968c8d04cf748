"""What a sheet does for the grader, and with an instructor's sealed cells."""

import pytest

from kddlib.homework import Sheet, WrongID
from kddlib.homework.advice import advice
from kddlib.homework.verdicts import NotRight
from kddtools.course.master import sealed

CLIP = """limit = {limit}
@question
def {name}(draw):
    top = {top}
    return Ask({text}, lambda z: min(z, top or limit), inputs=lambda d: [1, 5, 500])
hw.add({name})"""


def run(hw, name, limit="limit", top=None, text="'Clip z.'"):
    source = CLIP.format(name=name, limit=limit, top=top, text=text)
    exec(sealed(source, ", from_master=True"), {"hw": hw})


@pytest.fixture
def grading():
    Sheet.grade_for(["S1001"])
    yield
    Sheet.grade_for([])


def test_each_cell_of_questions_keeps_its_own_values_also_when_it_runs_again():
    hw = Sheet("week", "s1001", "spring")
    for name, limit in [("low", 2), ("same", "limit"), ("high", 9), ("same", "limit")]:
        run(hw, name, limit)
    assert {name: hw.ask(name).answer(100) for name in hw.own} == {"low": 2, "same": 2, "high": 9}


def test_a_mistyped_id_costs_only_the_questions_that_depend_on_it(grading):
    hw = Sheet("week", "s1010", "spring")
    run(hw, "shared", 3)
    run(hw, "drawn", top="draw.integers(6, 400)", text="f'Clip z at {top}.'")
    run(hw, "hidden", top="int(hw.student[-2:]) + 6")
    hw.grade("shared", lambda z: min(z, 3))
    with pytest.raises((NotRight, WrongID)):
        hw.grade("shared", abs)
    for name in ("drawn", "hidden"):
        with pytest.raises(WrongID, match="ID s1010 but came from s1001"):
            hw.grade(name, hw.ask(name).answer)


def test_only_the_grader_makes_a_grading_run(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert Sheet("week", "", "spring").student == ""


def test_the_solution_in_a_master_from_0_3_0_still_runs(grading):
    run(hw := Sheet("week", "", "spring"), "clip", 3)
    hw.grade("clip", hw._ask("clip").answer)
    assert hw.student == "s1001"


def test_a_choice_without_its_quotes_gets_advice():
    assert '"B"' in advice(NameError(name="B"), "units = B  # Your letter.")
    assert not advice(NameError(name="slope"), "units = B\nline = slope")
