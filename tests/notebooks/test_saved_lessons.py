import re
import shutil
import subprocess
import sys

import nbformat
import pytest

from kddlib.jupyter.output import WIDGET_VIEW
from tests.notebooks.lessons import LESSONS, ROOT


def explorer_cells(path):
    cells = nbformat.read(path, as_version=4).cells
    return [c for c in cells if c.source.startswith("kdd.explore") and "own_data" not in c.source]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_saved_with_one_described_picture_per_explorer_and_no_widgets(path):
    assert WIDGET_VIEW not in path.read_text("utf-8")
    assert "widgets" not in nbformat.read(path, as_version=4).metadata
    for cell in explorer_cells(path):
        (output,) = cell.outputs
        assert output.data["image/png"] and re.search(r'alt="[^"]{30}', output.data["text/html"])


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_explorer_has_a_prediction_before_it_and_a_folded_answer_after(path):
    cells = nbformat.read(path, as_version=4).cells
    for at in map(cells.index, explorer_cells(path)):
        assert "**Predict.**" in cells[at - 1].source
        assert cells[at + 1].source.startswith("<details>")


@pytest.mark.parametrize(
    "path", [*LESSONS, ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_somewhere(path):
    for target in re.findall(r"\]\((?!http)([\w./-]+\.\w+)[)#]", path.read_text("utf-8")):
        assert (path.parent / target).exists(), target


def test_the_documented_handout_has_every_picture(tmp_path):
    (command,) = re.findall(r"jupyter nbconvert .*", (ROOT / "docs/teaching.md").read_text("utf-8"))
    shutil.copy(LESSONS[1], tmp_path)
    subprocess.run([sys.executable, "-m", *command.split()[1:]], cwd=tmp_path, check=True)
    page = (tmp_path / LESSONS[1].with_suffix(".html").name).read_text("utf-8")
    assert len(re.findall(r'<img alt="[^"]{30}', page)) == len(explorer_cells(LESSONS[1]))
    assert "model_id" not in page


def test_the_design_pages_example_is_a_working_explorer():
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/design.md").read_text("utf-8"), re.S)
    names = {}
    exec(code, names)
    explorer = names["neighbours"](k=1)
    before = explorer.frame()
    assert not before.error and before.description and len(code.splitlines()) <= 45
    assert explorer.set(k=5).frame().layers != before.layers
