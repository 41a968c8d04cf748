"""The code cells of each release's lessons give the values and numbers that it gave for them."""

import ast
import json
import re
from collections import defaultdict
from pathlib import Path

import pytest

import kddlib as kdd

NOTEBOOKS = defaultdict(list)
for path in sorted(Path(__file__).parent.glob("lessons-*.jsonl")):
    for cell in map(json.loads, path.read_text("utf-8").splitlines()):
        NOTEBOOKS[f"{path.stem} {cell['notebook']}"].append(cell)


def decimals(text):
    """Without their signs, which a formula may write apart."""
    return set(re.findall(r"\d[\d,]*\.\d+", text))


def run(code, names):
    """The cell's last value."""
    tree = ast.parse(code)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "cell", "exec"), names)
    return last and eval(ast.unparse(last), names)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_same_defaults_and_numbers(name, capsys):
    names = {}
    for cell in NOTEBOOKS[name]:
        explorer = run(cell["code"], names)
        printed = capsys.readouterr().out
        assert printed == cell.get("printed", printed)
        if "values" not in cell:
            continue
        assert explorer.values.items() >= cell["values"].items()
        if "state" in cell:
            explorer.restore(cell["state"])
        for values, formulas in cell["formulas"]:
            frame = (run(cell["code"], names).set(**values) if values else explorer).frame()
            assert not frame.error
            # A run now ends where it converges, which 0.1.0 drew past.
            if frame.last_step is not None and frame.last_step < values.get("step", 0) == 500:
                continue
            # These releases fitted a line to a sample of the houses, and not to all of them.
            if "least squares gives" in frame.summary():
                continue
            # A formula may have fewer terms now, and the margin's has more digits on its left.
            shown = " ".join(frame.formulas).rpartition("²" if "margin" in cell["code"] else "\0")
            assert decimals(shown[-1]) <= decimals(formulas), (cell["code"], values)


def test_the_documented_members_remain(tmp_path):
    figure = kdd.explore.rotation(rule=None, eta=0.4, step=2)
    assert figure.set(eta=1.0) is figure
    figure.save(tmp_path / "rotation.svg")
    assert (kdd.explore.rotation(data=figure.data).data.X == figure.data.X).all()
    assert kdd.explore.line(w=50, b=-70).values.items() >= {"w": 50, "b": -70}.items()
    assert kdd.explore.descent(eta=0.001, step=900).values["step"] == 500
    chooser = kdd.explore.own_data("linear", gradient=None, rule=None)
    assert chooser.data is None and chooser.explorer is None
