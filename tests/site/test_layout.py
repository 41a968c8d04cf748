import nbformat

from kddlib.__main__ import lessons_folder
from kddtools.site.layout import sections
from kddtools.site.pages import Page
from tests.site.notebooks import code, text

PREDICT = (
    "<blockquote><p><strong>Predict.</strong> Which?</p></blockquote>"
    "<details><summary>A.</summary><p><strong>Not so.</strong></p></details>"
    "<details><summary>B.</summary><p><strong>Right.</strong></p></details>"
)
SHOWS = "<details><summary>What it shows</summary><p>This.</p></details>"


def arranged(kind, **sources):
    """Text is given as HTML, and code that names kdd shows an explorer."""
    cells = [(text if it[0] == "<" else code)(name, it) for name, it in sources.items()]
    page = Page("a.html", kind, lessons_folder(), nbformat.v4.new_notebook(cells=cells))
    for cell in page.cells:
        if cell["type"] == "text":
            cell["html"] = cell["source"]
        elif "kdd." in cell["source"]:
            cell |= {"has_figure": True, "outputs": [{"kind": "explorer"}]}
    parts = [[" ".join(c["id"] for c in part) for part in vars(s).values()] for s in sections(page)]
    return parts, {cell["id"]: cell for cell in page.cells}


def test_a_question_stays_with_its_figure_whether_it_comes_before_or_after():
    parts, cells = arranged(
        "lesson",
        title="<h1>A lesson</h1>",
        imports="import numpy as np\n\nimport kddlib as kdd",
        first="kdd.explore.line()",
        after=PREDICT + SHOWS,
        shows=SHOWS,
        before="<p>Next.</p>" + PREDICT,
        second="def rule(): ...\nkdd.explore.rotation(rule)",
        remark="<p>So.</p>",
        summary="<h2>Summary</h2>",
    )
    assert parts == [
        ["title", "first after", "shows"],
        ["before", "second", "remark"],
        ["summary", "", ""],
        ["imports", "", ""],
    ]
    assert [cells[name]["fold"] for name in ("imports", "first", "second")] == [
        "Imports, which run before the other cells",
        "Code",
        "",
    ]
    question, _, rest = cells["after"]["html"].partition("</div>")
    assert 'class="wrong"' in question and 'class="right"' in question and rest == SHOWS


def test_each_masters_closing_words_name_the_pages_button():
    for path in lessons_folder().glob("homework/source/*/*.ipynb"):
        closing = nbformat.read(path, as_version=4).cells[-1].source
        _, cells = arranged("homework", closing=f"<p>{closing}</p>")
        assert "Download" in cells["closing"]["html"] and "kernel" not in cells["closing"]["html"]
