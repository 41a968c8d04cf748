import json
import re
from urllib.parse import quote

import nbformat
import openpyxl
import pytest
from playwright.sync_api import expect

from kddlib.__main__ import lessons_folder
from kddlib.live.explorer import Explorer
from kddlib.site.runtime.cell import Run
from tests.site.notebooks import FLIPPED, RULE

LESSONS = [f"{path.stem}.html" for path in sorted(lessons_folder().glob("*.ipynb"))]
ENDLESS = "def update(w, x, y, eta):\n    while w[0] > 0.1:\n        pass\n    return w"
WATCH_SHIFTS = """window.shifted = 0;
new PerformanceObserver((list) => list.getEntries().forEach((shift) => (shifted += shift.value)))
  .observe({ type: "layout-shift", buffered: true })"""
TOPS = "[...document.querySelectorAll('.cell')].map((cell) => cell.offsetTop)"


def without_python(page):
    page.context.route("**/python/*.bin*", lambda route: route.abort())


def assert_same_numbers(page, path):
    """Run the notebook with this machine's Python and NumPy, and compare each explorer's words."""
    names, compared = {}, 0
    for cell in nbformat.read(path, as_version=4).cells:
        shown = page.locator(f"#cell-{cell.id}")
        if cell.cell_type != "code" or not shown.count() or shown.get_by_text("page lacks").count():
            continue
        run = Run("cell", cell.source, names, {})
        run.execute()
        assert run.error is None
        if printed := "".join(output for output in run.outputs.shown if isinstance(output, str)):
            assert "".join(shown.locator(".outputs > pre").all_text_contents()) == printed
        for figure in (output for output in run.outputs.shown if isinstance(output, Explorer)):
            scene = figure.frame()
            expect(shown.locator(".kdd-formulas")).to_have_text("\n".join(scene.formulas))
            expect(shown.locator(".kdd-notes")).to_have_text(" ".join(scene.notes))
            compared += 1
    assert compared > 3


def test_every_explorer_opens_on_the_same_numbers_as_in_jupyter(visit, site):
    assert_same_numbers(visit("every.html").ready().page, site.home / "every.ipynb")


def test_an_edit_runs_and_the_cells_and_figures_below_follow(visit):
    own = visit("own.html").ready()
    expect(own.outputs("use")).to_have_text("[2. 2.]")
    expect(own.outputs("file")).to_have_text("7,16")
    own.number("turn", "η").fill("0.7")
    own.page.keyboard.press("Enter")
    expect(own.formulas("turn")).to_contain_text("0.7")
    before = own.formulas("turn").text_content()
    own.run("rule", FLIPPED)
    expect(own.outputs("use")).to_have_text("[-2. -2.]")
    expect(own.formulas("turn")).not_to_have_text(before)
    expect(own.number("turn", "η")).to_have_value("0.7")
    own.run("rate", "rate = 1.5")
    expect(own.number("rated", "η")).to_have_value("1.5")

    own.saved_as_run("rate = 1.5")
    own.write("file", "'typed, but not run'")
    own.page.reload()
    expect(own.ready().outputs("use")).to_have_text("[-2. -2.]")
    expect(own.editor("file")).to_have_value("'typed, but not run'")
    expect(own.cell("file")).to_contain_text("not run yet")

    own.press("Reset", "rule")
    expect(own.outputs("use")).to_have_text("[2. 2.]")
    own.press("Undo reset", "rule")
    expect(own.editor("rule")).to_have_value(FLIPPED)


def test_errors_show_their_line_and_absent_packages_say_so(visit):
    own = visit("own.html").ready()
    expect(own.outputs("plot")).to_contain_text("needs matplotlib")
    expect(own.outputs("plot").locator("img")).to_be_visible()
    own.run("rule", RULE.replace("y_hat) * x", "y_hat) * z"))
    expect(own.outputs("use")).to_contain_text("line 3 of another cell")
    expect(own.cell("turn").locator(".kdd-error")).to_contain_text("line 3 of its cell:  return w")
    own.run("use", "print('<b>first</b>')\n1 / 0")
    expect(own.outputs("use")).to_contain_text("<b>first</b>")
    expect(own.outputs("use")).to_contain_text("line 2:  1 / 0")
    expect(own.cell("use").locator(".wrong")).to_have_text("1 / 0")
    own.run("use", "x = 1\ny = (")
    expect(own.outputs("use")).to_contain_text(re.compile(r"SyntaxError.*\s*line 2"))
    own.run("use", "np.array([200_000]) ** 2, np.bincount(np.array([1, 1]))")
    expect(own.outputs("use")).to_have_text("(array([40000000000], dtype=int64), array([0, 2]))")
    # Neither is among the modules that a page starts with.
    own.run("use", "import numpy.polynomial as p, calendar\np.Polynomial([1, 2])(calendar.JUNE)")
    expect(own.outputs("use")).to_contain_text("13.0")


def test_an_endless_loop_can_be_stopped_and_does_not_trap_a_reload(visit):
    own = visit("own.html").ready()
    own.run("rate", "rate = 1.5")
    own.saved_as_run("rate = 1.5")
    own.number("turn", "η").fill("0.7")
    own.page.keyboard.press("Enter")
    # This one loops only when the figure calls it.
    own.run("rule", ENDLESS)
    own.press("Stop")
    own.ready().run("file", "6 * 7")
    expect(own.outputs("file")).to_have_text("42")
    expect(own.editor("rule")).to_have_value(ENDLESS)
    expect(own.number("turn", "η")).to_have_value("0.7")
    expect(own.number("rated", "η")).to_have_value("1.5")

    own.run("rule", ENDLESS)
    expect(own.page.get_by_role("button", name="Stop")).to_be_visible()
    own.page.reload()
    own.ready().run("file", "7 * 8")
    expect(own.outputs("file")).to_have_text("56")
    expect(own.editor("rule")).to_have_value(ENDLESS)


def test_tabs_and_courses_keep_each_others_work(visit, site):
    first = visit("own.html", before=without_python)
    second = visit("own.html", beside=first)
    other_course = visit(f"{site.host}/other/term/own.html", beside=first)
    first.write("rule", "# from the first tab")
    second.write("rate", "# from the second tab")
    other_course.write("rule", "# from another course")
    expect(second.editor("rule")).to_have_value("# from the first tab")
    # A tab that slept through another's edit.
    deaf = "addEventListener('storage', (event) => event.stopImmediatePropagation())"
    asleep = visit("own.html", beside=first, before=lambda page: page.add_init_script(deaf))
    first.write("rate", "# unheard")
    expect(second.editor("rate")).to_have_value("# unheard")
    asleep.write("rate", "# written over it")
    first.page.reload()
    texts = first.page.locator("textarea").evaluate_all("all => all.map((area) => area.value)")
    assert {"# from the first tab", "# unheard", "# written over it"} <= set(texts)
    assert "# from another course" not in texts


def test_edits_survive_a_rebuild_that_renames_changes_and_drops_cells(visit, site):
    own = visit("own.html", before=without_python)
    for name in ("rule", "rate", "file"):
        own.write(name, f"# my {name}")
    html = (site.folder / "own.html").read_text(encoding="utf-8")
    for old, new in [("rule", "renamed"), ("file", "other")]:
        html = html.replace(f'"id":"{old}"', f'"id":"{new}"').replace(f"cell-{old}", f"cell-{new}")
    html = html.replace("rate = 0.4", "rate = 0.5").replace("prices.csv", "other.csv")
    own.page.route("**/own.html", lambda route: route.fulfill(body=html, content_type="text/html"))
    own.page.reload()
    expect(own.editor("renamed")).to_have_value("# my rule")
    expect(own.editor("rate")).to_have_value("# my rate")
    expect(own.cell("rate")).to_contain_text("has changed since")
    expect(own.page.locator(".spare textarea")).to_have_value("# my file")


def test_the_page_says_when_it_cannot_save(visit):
    own = visit("own.html", before=without_python)
    own.page.evaluate("""for (let size = 2 ** 22, k = 0; size >= 1; ) {
      try { localStorage.setItem(k++, "x".repeat(size)) } catch { size /= 2 } }""")
    expect(own.page.locator("#notice")).to_contain_text("could not start")
    own.write("rule", FLIPPED)
    expect(own.page.locator("#notice")).to_contain_text("cannot save")


def test_links_and_frames_restore_controls_and_points(visit, site):
    own = visit("own.html", permissions=["clipboard-read", "clipboard-write"]).ready()
    own.number("turn", "η").fill("0.7")
    own.page.keyboard.press("Enter")
    picture = own.cell("turn").locator(".kdd-picture")
    own.drag_a_point("turn")
    expect(picture).to_have_attribute("aria-label", re.compile("Selected: point"))
    own.page.wait_for_timeout(300)
    copied = []
    for label in ("Copy link", "Copy <iframe>"):
        own.press(label, "turn")
        expect(own.cell("turn").get_by_label("Text to copy")).to_be_visible()
        copied.append(own.page.evaluate("navigator.clipboard.readText()"))
    link, frame = copied
    assert "points" in link and "def" not in link and "def" not in frame

    friend = visit(link).ready()
    expect(friend.number("turn", "η")).to_have_value("0.7")
    expect(friend.formulas("turn")).to_have_text(own.formulas("turn").text_content())
    expect(friend.cell("turn").locator("figure")).to_be_in_viewport()
    friend.press("Copy link", "turn")
    expect(friend.cell("turn").get_by_label("Text to copy")).to_have_value(link)
    for state, words in [
        (json.dumps({"values": {"eta": "import os"}}), "must be"),
        (json.dumps({"points": [[1, "a"]]}), "not rows of numbers"),
        ("0", "not an explorer's values"),
        ('{"values', "cut short"),
    ]:
        friend.page.goto(f"{site.url}own.html#figure=turn/0&state={quote(state)}")
        expect(friend.cell("turn").locator("figure .remark")).to_contain_text(words)
    friend.page.goto(f"{site.url}own.html#figure=gone/0")
    expect(friend.page.locator("#notice")).to_contain_text("figure that the page lacks")

    course = visit(f"{site.url}licences.txt").page
    course.route("**/lms", lambda route: route.fulfill(body=frame, content_type="text/html"))
    course.goto(f"{site.host}/lms")
    inside = course.frame_locator("iframe")
    expect(inside.locator("figure:visible")).to_have_count(1)
    expect(inside.locator(".chosen").get_by_label("η, as a number")).to_have_value("0.7")


def test_the_file_chooser_reads_csv_and_xlsx_and_sends_nothing(visit, tmp_path):
    rows = [("area", "price"), (1, 4), (3, 10), (5, 14), (7, 16)]
    (tmp_path / "a.csv").write_bytes("área;price\n1;4\n3;10\n5;14\n7;16\n".encode("cp1252"))
    book = openpyxl.Workbook()
    for row in [("floor", "rent"), *rows[1:]]:
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    own, methods = visit("own.html").ready(), set()
    own.page.context.on("request", lambda request: methods.add(request.method))
    chooser = own.cell("chooser")
    for name, x, y in [("a.csv", "área", "price"), ("b.xlsx", "floor", "rent")]:
        chooser.locator("[type=file]").set_input_files(tmp_path / name)
        expect(chooser.get_by_role("columnheader", name=y)).to_be_visible()
        for label, column in [("x", x), ("y", y)]:
            chooser.get_by_role("combobox", name=label, exact=True).select_option(column)
        expect(chooser.locator("svg", has_text=y).first).to_be_visible()
    assert methods <= {"GET"}


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_comes_alive_on_a_phone_without_jumping(visit, lesson):
    held = []

    def hold_python(page):
        page.add_init_script(WATCH_SHIFTS)
        page.context.route("**/worker.js*", lambda route: held.append(route))

    phone = visit(lesson, size=(390, 800), before=hold_python)
    page = phone.page
    expect(page.locator("figure svg").first).to_be_visible()
    expect(page.locator("#progress")).to_be_visible()
    page.wait_for_timeout(300)
    tops = page.evaluate(TOPS)
    held[0].continue_()
    phone.ready()
    assert page.evaluate("shifted") < 0.02
    assert page.evaluate(TOPS) == pytest.approx(tops, abs=2)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert not page.locator(".error, .kdd-error:not(:empty):visible").count()
    assert_same_numbers(page, lessons_folder() / lesson.replace(".html", ".ipynb"))
    with page.expect_download() as download:
        phone.press("Download")
    nbformat.validate(nbformat.read(download.value.path(), as_version=4))


@pytest.mark.parametrize(("address", "scheme"), [(LESSONS[1], "light"), ("index.html", "dark")])
def test_axe_finds_nothing_on_a_whole_page(visit, axe, address, scheme):
    page = visit(address, color_scheme=scheme).ready().page
    page.add_script_tag(path=axe)
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    assert [
        (rule["id"], [node["html"][:150] for node in rule["nodes"][:3]]) for rule in found
    ] == []


def test_the_handout_is_one_file_that_needs_no_network(visit, site, tmp_path):
    saved = tmp_path / "handout.html"
    saved.write_bytes((site.folder / LESSONS[1]).read_bytes())
    handout = visit(saved.as_uri(), offline=True)
    page = handout.page
    expect(page.locator("figure svg").first).to_be_visible()
    expect(page.locator(".katex-html").first).to_be_visible()
    assert page.evaluate("async () => (await document.fonts.load('italic 1em KaTeX_Math')).length")
    page.wait_for_timeout(1200)
    expect(page.get_by_text(re.compile("run this cell|waiting for", re.I))).to_have_count(0)
    assert [url for url in handout.requests if not url.startswith("data:")] == [saved.as_uri()]
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("details").count() == page.locator("details[open]").count() > 0
