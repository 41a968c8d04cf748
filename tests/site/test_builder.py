import json
import re
import shutil
import subprocess
import urllib.request

import nbformat
import pytest
from bs4 import BeautifulSoup

from kddlib.__main__ import lessons_folder
from kddtools.site import SiteError, folder, pages, parts, preview
from kddtools.site.command import main
from tests.browser.lab import missing
from tests.site.notebooks import code, text, write

HOMEWORK = sorted(lessons_folder().glob("homework/*.ipynb"))


def refusal(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([*map(str, arguments)])
    return str(stop.value)


def soup(site, address):
    return BeautifulSoup((site.folder / address).read_text(encoding="utf-8"), "html.parser")


def test_each_notebook_has_its_page_and_every_link_leads_somewhere(site):
    expected = {f"{path.stem}.html" for path in lessons_folder().glob("*.ipynb")}
    expected |= {f"homework/{path.stem}.html" for path in HOMEWORK}
    expected |= {"lecture.html", "own.html", "talk.html", "talk-page.html", "licences.txt"}
    assert expected <= {link["href"].removeprefix("./") for link in soup(site, "index.html")("a")}
    for page in site.folder.rglob("*.html"):
        html = soup(site, page)
        for link in (link["href"] for link in html.select("a[href]")):
            if not link.startswith(("http:", "https:", "#")):
                assert (page.parent / link.partition("#")[0]).is_file(), (page, link)


def test_the_build_has_no_remark_on_a_bundled_notebook(site):
    assert str(lessons_folder()) not in site.complaints


def test_formulas_are_set_as_in_jupyterlab(site):
    page = soup(site, "lecturers.html")
    formulas = [math.get_text().replace("\u2061", "") for math in page.select("#cell-uses math")]
    assert formulas == ["argminw", "a1+b1", "if\xa0c"]
    assert page.select("#cell-rows math")[-1].get_text() == "(7)"
    assert page.select_one("#cell-unknown math").get_text() == r"\nosuch"


def test_only_formulas_are_set_and_each_is_whole(site):
    cell = soup(site, "lecturers.html").select_one("#cell-habits")
    formulas = ["".join(math.get_text().split()) for math in cell("math")]
    assert formulas == ["x>0", "y", "ifz", "ab", "p=q"]
    assert cell.code.get_text().strip() == "echo $HOME $PATH"
    assert (cell.div["title"], cell.div.string) == ("$t$", "$5")
    assert not cell.style


def test_a_saved_progress_bar_shows_its_last_state(site):
    cells = json.loads(soup(site, "lecturers.html").select_one("#setup").string)["cells"]
    assert [cell["html"] for cell in cells if cell["id"] == "progress"] == ["<pre>2 of 2\n</pre>"]


def test_the_build_names_each_cell_that_a_page_shows_otherwise(site):
    named = re.findall(r"lecturers.ipynb, cell (\d+) .*?\): (.*)", site.complaints)
    remarks = {}
    for number, remark in named:
        remarks[int(number)] = remarks.get(int(number), "") + remark
    for words in ["nosuch", "gone.png is not beside the notebook", "script is left out"]:
        assert words in remarks[4]
    assert remarks[6] == "The page shows 'here' where the notebook has 'there'."
    assert "saved output" in remarks[7] and "sympy" in remarks[11]
    assert "interactive output is left out" in remarks[12]
    assert "only its imports run" in remarks[8]
    for words in ["no formula above", r"$\frac{1$ cannot be set", "notes.pdf", "Mermaid"]:
        assert words in remarks[16]
    assert not remarks.keys() & {1, 2, 3, 5, 13, 14}
    assert "It fails" not in "".join(remarks.values())


def test_the_site_holds_no_solution_or_path_of_the_builders_machine(site):
    for page in site.folder.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        assert "BEGIN SOLUTION" not in html
        assert str(site.folder.parent) not in html and str(lessons_folder()) not in html


def test_markdown_is_read_as_jupyter_reads_it(site):
    page = soup(site, "own.html")
    prose = page.select_one("#cell-prose")
    assert page.title.string == "My η notes"
    assert "It costs $5" in prose.get_text() and prose.code.string == "$a_1$"
    assert [math.get_text() for math in prose("math")] == ["η", "a1∗b1∗c", "∑ixi", "w=0"]
    assert [link["href"] for link in prose("a")] == [
        "./02_perceptron.html",
        "https://example.invalid/a.png",
    ]
    assert prose.img["src"].startswith("data:image/png")


def test_the_licences_cover_the_parts_and_the_data(site):
    licences = (site.folder / "licences.txt").read_text(encoding="utf-8")
    for words in [
        "Mozilla Public",
        "PYTHON SOFTWARE",
        "NumPy Developers",
        "Apache License",
        "Hakim",
    ]:
        assert words in licences
    assert "Open Font License" in licences and "De Cock" in licences
    assert "the kddlib authors" in licences


def test_masters_are_refused(tmp_path):
    masters = sorted(lessons_folder().glob("homework/source/*/*.ipynb"))
    assert masters
    for master in masters:
        assert "holds solutions" in refusal(master, "--out", tmp_path / "site")
    assert not (tmp_path / "site").exists()


def test_a_student_copy_with_an_answer_filled_in_is_refused(tmp_path):
    notebook = nbformat.read(HOMEWORK[0], as_version=4)
    answers = [cell for cell in notebook.cells if cell.metadata.get("nbgrader", {}).get("solution")]
    answers[1].source = "slope = 2"
    nbformat.write(notebook, tmp_path / "done.ipynb")
    assert "holds solutions" in refusal(tmp_path / "done.ipynb", "--out", tmp_path / "site")


def test_a_terms_copy_replaces_the_bundled_one(tmp_path):
    copy = shutil.copy(HOMEWORK[0], tmp_path / HOMEWORK[0].name)
    site = {page.address: page.path for page in pages.plan([copy], with_lessons=True)}
    assert site[f"homework/{copy.stem}.html"] == copy
    assert site[f"homework/{HOMEWORK[1].stem}.html"] == HOMEWORK[1]


def test_cells_without_ids_get_the_same_ones_in_every_build(tmp_path):
    path = write(tmp_path / "old.ipynb", code("a", "1"), code("b", "1"), text("c", "words"))
    old = json.loads(path.read_text()) | {"nbformat_minor": 2}
    for cell in old["cells"]:
        del cell["id"]
    path.write_text(json.dumps(old))
    first, second = ([c["id"] for c in pages.plan([path], False)[1].cells] for _ in range(2))
    assert first == second and len(set(first)) == 3


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"nbformat": 4}', "\udcff"])
def test_a_file_that_is_no_notebook_gets_a_sentence(tmp_path, content):
    (tmp_path / "bad.ipynb").write_text(content, errors="surrogateescape")
    assert "does not open" in refusal(tmp_path / "bad.ipynb", "--out", tmp_path / "site")


def test_two_notebooks_cannot_share_a_page(tmp_path):
    (tmp_path / "old").mkdir()
    paths = [write(home / "week.ipynb", code("a", "1")) for home in (tmp_path, tmp_path / "old")]
    assert "Two pages would be called week.html" in refusal(*paths, "--out", tmp_path / "site")


def test_without_npm_one_line_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    message = refusal("--out", tmp_path / "site")
    assert "npm" in message and "\n" not in message


def test_a_second_build_fetches_nothing(site, monkeypatch):
    monkeypatch.setattr(parts, "run", lambda *_: pytest.fail("It asked a registry."))
    assert (parts.fetch() / "node_modules/pyodide").is_dir()


def test_a_rebuild_removes_only_what_the_builder_wrote(tmp_path):
    folder.write(tmp_path, {"old.html": b"1", "changed.html": b"1", "index.html": b"1"})
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "changed.html").write_text("mine")
    folder.write(tmp_path, {"index.html": b"2"})
    left = {path.name: path.read_text() for path in tmp_path.glob("[!.]*")}
    assert left == {"CNAME": "mine", "changed.html": "mine", "index.html": "2"}


def test_someone_elses_file_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(SiteError, match="index.html"):
        folder.write(tmp_path, {"a.html": b"1", "index.html": b"1"})
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_preview_uses_loopback_and_names_a_busy_port(tmp_path):
    (tmp_path / "index.html").write_text("hello")
    with preview.running(tmp_path, 0) as server:
        assert server.server_address[0] == "127.0.0.1"
        with urllib.request.urlopen(f"http://127.0.0.1:{server.server_port}/") as reply:
            assert reply.read() == b"hello"
        with (
            pytest.raises(SiteError, match="--port"),
            preview.running(tmp_path, server.server_port),
        ):
            pass


def test_the_pages_workflow_passes_actionlint(request):
    if not shutil.which("actionlint"):
        missing("actionlint is not on PATH.")
    subprocess.run(["actionlint"], cwd=request.config.rootpath, check=True)
