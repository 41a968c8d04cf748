"""A lecturer's own course: its front page, failures and remarks, from one loaded builder."""

import hashlib
from contextlib import closing

import pytest
from bs4 import BeautifulSoup

from kddtools.site import SiteError
from kddtools.site.command import Publisher
from tests.site.course import option, predict, tagged, write_course
from tests.site.notebooks import code, text, write


@pytest.fixture(scope="module")
def publisher(tmp_path_factory):
    home = tmp_path_factory.mktemp("course")
    files = [*write_course(home), write(home / "draft.ipynb", text("title", "# Draft"))]
    with closing(Publisher(files, home / "site", with_lessons=False)) as publisher:
        publisher.publish()
        yield publisher


@pytest.fixture
def draft(publisher, capsys):
    """Save these cells as a notebook and publish again. Gives the build's remarks."""

    def draft(*cells):
        write(publisher.out.parent / "draft.ipynb", *cells)
        capsys.readouterr()
        publisher.publish()
        return capsys.readouterr().err

    return draft


def page(publisher, address):
    return BeautifulSoup((publisher.out / address).read_text(encoding="utf-8"), "html.parser")


def test_index_gives_the_course_its_name_and_its_order(publisher):
    front, order = page(publisher, "index.html"), ["b.html", "lab.html", "a%20one.html"]
    assert [link["href"] for link in front.select(".card h3 a")][:3] == order
    assert front.select_one("#start")["href"] == "b.html"
    for address, following in [("b.html", "./lab.html"), ("lab.html", "./a%20one.html")]:
        html = page(publisher, address)
        assert html.select_one(".home").string == "Mining <b> & data"
        assert html.select_one("[rel=next]")["href"] == following


def test_a_card_takes_its_words_time_and_picture_from_the_notebook(publisher):
    first, _, second, _ = page(publisher, "index.html").select(".card")
    assert first.p.string == "The first week."
    assert first.select_one(".facts").get_text().strip() == "About 25 minutes"
    assert "probability" in first.svg.get_text() and "price" not in first.svg.get_text()
    assert not second.svg and not second.select_one(".facts").get_text().strip()


def test_a_lab_shows_its_saved_outputs_and_says_once_how_to_run_it(publisher, draft):
    lab = page(publisher, "lab.html")
    cell = lab.select_one("#cell-plot")
    assert cell.code.get_text() == "import pandas\ncost = '$1 <b> $2'"
    assert cell.img["alt"] == 'A "rising" <line>'
    assert lab.main.get_text().count("Run All Cells") == 1
    assert (publisher.out / lab.select_one("[download]")["href"]).is_file()
    title = tagged(text("title", "# Lab"), "run-in-jupyter")
    assert draft(title, code("ran", "import pandas", execution_count=1)) == ""
    assert "has not been run" in draft(title, code("new", "import pandas"))


def files_of(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("open('gone.csv')", "name it after the notebook"),
        ("import kddlib as kdd\nkdd.explore.line(loss=lambda y, y_hat: gone)", "NameError"),
    ],
)
def test_a_failing_cell_is_named_and_leaves_the_earlier_site_whole(publisher, draft, source, cause):
    earlier = files_of(publisher.out)
    with pytest.raises(SiteError, match=rf"(?s)draft.ipynb, cell 2 .*It fails.*{cause}"):
        draft(text("title", "# New"), code("fails", source))
    assert files_of(publisher.out) == earlier


def test_a_cell_may_fail_on_purpose(publisher, draft):
    assert draft(tagged(code("meant", "1 / 0"), "raises-exception")) == ""
    assert "ZeroDivisionError" in page(publisher, "draft.html").select_one("#setup").string


def test_a_homework_may_fail_only_for_want_of_its_answers(draft):
    stub = "def f():\n    raise NotImplementedError()\nx = f()"
    checksum = hashlib.md5(f"{stub}codeFalseTrueFalseanswer".encode()).hexdigest()
    answer, test = code("answer", stub), code("test", "assert False")
    answer.metadata["nbgrader"] = {"solution": True, "grade_id": "answer", "checksum": checksum}
    test.metadata["nbgrader"] = {"grade": True, "grade_id": "test"}
    assert draft(answer, test, code("calls", "f()"), code("uses", "print(x)")) == ""
    for cells in [(answer, code("given", "1 / 0")), (code("given", "print(x)"), answer)]:
        with pytest.raises(SiteError, match="It fails"):
            draft(*cells)


@pytest.mark.parametrize(
    ("source", "remark"),
    [
        (predict("Q?", right="**Correct.**"), "'A. Up.', which starts with 'Correct.'"),
        (predict("Q?", wrong="**No.**"), "'B. Down.', which starts with 'No.'"),
        (predict("Q?", right="**Right**."), "which starts with 'Right'"),
        (predict("Q?", right="Yes.", wrong="No."), "'A. Up.'"),
        (predict("Q?").replace("</summary>\n\n", "</summary>\n"), "after an empty line"),
        (predict("Q?", right="**Not so.**"), "no option that starts with **Right.**"),
        (predict("Q?").replace("Predict", "Guess"), "belongs to no Predict"),
        (predict("Q?") + option("What it shows", "**Bold.**") + option("Hint", "Look."), None),
        ("> **Predict.** Write down a number.\n\n" + option("Answer", "Three."), None),
    ],
)
def test_a_malformed_predict_is_named(draft, source, remark):
    remarks = draft(text("question", source))
    assert "draft.ipynb, cell 1" in remarks and remark in remarks if remark else remarks == ""
