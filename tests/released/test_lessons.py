"""The code cells of the 0.1.0 lessons give the values and numbers that 0.1.0 gave for them."""

import json
import re
from itertools import groupby
from pathlib import Path

import pytest

import kddlib as kdd

LINES = Path(__file__).with_name("lessons-0.1.0.jsonl").read_text("utf-8").splitlines()
NOTEBOOKS = {
    name: list(cells) for name, cells in groupby(map(json.loads, LINES), lambda c: c["notebook"])
}


def numbers(text):
    return re.findall(r"−?\d[\d,]*\.?\d*", text)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_same_defaults_and_numbers(name):
    names = {}
    for cell in NOTEBOOKS[name]:
        if "values" not in cell:
            exec(cell["code"], names)
            continue
        explorer = eval(cell["code"], names)
        frame = explorer.frame()
        assert explorer.values == cell["values"]
        assert numbers(" ".join([*frame.notes, frame.description])) == numbers(cell["opening"])
        # The margin's formula now has more digits in its first two numbers.
        skipped = 2 * ("margin" in cell["code"])
        for values, formulas in cell["formulas"]:
            frame = eval(cell["code"], names).set(**values).frame()
            assert numbers(" ".join(frame.formulas))[skipped:] == numbers(formulas)[skipped:]


def test_the_documented_members_remain(tmp_path):
    figure = kdd.explore.rotation(rule=None, eta=0.4, step=2)
    assert figure.set(eta=1.0) is figure
    figure.save(tmp_path / "rotation.svg")
    assert (kdd.explore.rotation(data=figure.data).data.X == figure.data.X).all()
    assert kdd.explore.line(w=50, b=-70).values == {"w": 50, "b": -70}
    assert kdd.explore.descent(step=900).values["step"] == 500
    chooser = kdd.explore.own_data("linear", gradient=None, rule=None)
    assert chooser.data is None and chooser.explorer is None
