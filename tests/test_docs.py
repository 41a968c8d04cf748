import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_teaching_pages_cells_can_be_run_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (ROOT / "docs/teaching.md").read_text("utf-8"), {}
    first, second = re.findall(r"```python\n(.*?)```", page, re.S)[:2]
    for cell in (first, second, second):
        exec(cell, names)
    assert (tmp_path / "rotation.svg").exists() and names["figure"].values["eta"] == 1
