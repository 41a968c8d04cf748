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


def test_each_link_to_a_heading_finds_it():
    def outside_examples(page):
        return re.sub(r"(?ms)^ *```.*?^ *```|`[^`\n]*\]\([^`\n]*`", "", page.read_text("utf-8"))

    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", outside_examples(page))
        return {re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings}

    lost = [
        (page.name, target, anchor)
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
        for target, anchor in re.findall(r"\]\(([\w./-]*\.md|)#([\w-]+)\)", outside_examples(page))
        if anchor not in anchors(page.parent / target if target else page)
    ]
    assert not lost
