import json
import re
import subprocess
import sys
from textwrap import dedent
from urllib.parse import parse_qsl, quote

import nbformat
import openpyxl
import pytest
from playwright.sync_api import expect

from kddlib.__main__ import lessons_folder
from kddlib.live.explorer import Explorer
from kddlib.live.scene import BESIDE_TEXT
from kddtools.site.runtime.cell import execute
from tests.site.absent import CELLS
from tests.site.notebooks import FLIPPED, RULE
from tests.site.visitor import NEXT_REFRESH, SAVED, with_saved_records, without_python

LESSONS = [f"{path.stem}.html" for path in sorted(lessons_folder().glob("*.ipynb"))]
ENDLESS = "def update(w, x, y, eta):\n    while w[0] > 0.1:\n        pass\n    return w"
INTEGERS = """\
 import numpy as np
 a = np.array([55, 70, 90])
 k = a // 60
 print(repr((a**5, np.arange(91)[90] ** 5, np.full(1, 90) ** 5)))
 print(np.bincount(k), np.repeat(a, k), np.take(a, k), np.delete(a, k), a[k])
 print(np.split(a, k)[3], np.sum([90]) ** 5, np.prod([90] * 5), np.dot([10**5], [10**5]))
 print((a / 1).astype(int) ** 5, np.where(a > 60, 90, 0) ** 5, np.cumprod([90] * 5))
 r = np.random
 r.seed(0)
 print(r.randint(50, 99, 3) ** 6, r.choice([70, 90], 2) ** 6, r.permutation(70)[:3] ** 9)
 print(np.ones(1, int) * 90**4 * 90, np.sum(a > 0) * 10**9, np.array([3e9], dtype=int))
 print(np.array(a, np.int32) ** 5, np.asarray(a.astype("int32")) ** 5, np.zeros(1, "i4").nbytes)"""
WATCH_SHIFTS = """window.shifted = 0;
new PerformanceObserver((list) => list.getEntries().forEach((shift) => (shifted += shift.value)))
  .observe({ type: "layout-shift", buffered: true })"""
SET_ANIMATIONS_TO = """(seconds) => {
  for (const animation of document.getAnimations()) {
    animation.pause();
    animation.currentTime = 1000 * seconds;
  }
}"""
WORDS_WHILE_WAITING = "getComputedStyle(document.getElementById('status'), '::after').content"
TEXT_SIZE = "(field) => parseFloat(getComputedStyle(field).fontSize)"
DRAWN_TO_WIDTH = """(figure) => {
  const svg = figure.querySelector(".kdd-live").shadowRoot.querySelector(".kdd-picture svg");
  const zoom = getComputedStyle(figure).getPropertyValue("--kdd-zoom");
  return Math.abs(svg.viewBox.baseVal.width * zoom - svg.getBoundingClientRect().width) < 2;
}"""
SCROLL_TO_BOTTOM = "it => scrollBy(0, Math.max(0, it.getBoundingClientRect().bottom - innerHeight))"
TOPS = "[...document.querySelectorAll('.cell')].map((cell) => cell.offsetTop)"


def hold_python(page, held):
    page.add_init_script(WATCH_SHIFTS)
    page.context.route("**/python/*worker.js", lambda route: held.append(route))


def release_python(page, held):
    expect(page.locator("#progress")).to_be_visible()
    held[0].continue_()


def assert_same_numbers(page, path):
    """Run the notebook with this machine's Python and NumPy, and compare each explorer's words."""
    names, compared = {}, 0
    for cell in nbformat.read(path, as_version=4).cells:
        shown = page.locator(f"#cell-{cell.id}")
        if cell.cell_type != "code" or not shown.count() or shown.get_by_text("page lacks").count():
            continue
        run = execute("cell", cell.source, names)
        assert run.error is None
        if printed := "".join(output for output in run.shown if isinstance(output, str)):
            assert "".join(shown.locator(".outputs > pre").all_text_contents()) == printed
        for figure in (output for output in run.shown if isinstance(output, Explorer)):
            scene = figure.session.draw(min(page.viewport_size["width"] - 32, BESIDE_TEXT))
            expect(shown.locator(".kdd-formulas")).to_have_text("\n".join(scene.formulas))
            expect(shown.locator(".kdd-notes")).to_have_text(" ".join(scene.notes))
            compared += 1
    assert compared > 3


def assert_pictures_are_in_view(page):
    """The first one on the first screen, and each Predict's together with its question."""
    page.wait_for_function(DRAWN_TO_WIDTH, arg=page.locator("figure").first.element_handle())
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(".kdd-picture").first).to_be_in_viewport(ratio=0.95)
    assert page.locator(".predict").count() > 3
    for predict in page.locator(".predict").all():
        figure = predict.locator("xpath=ancestor::section").locator("figure").first
        figure.scroll_into_view_if_needed()
        page.wait_for_function(DRAWN_TO_WIDTH, arg=figure.element_handle())
        picture = figure.locator(".kdd-picture")
        predict.evaluate("predict => predict.scrollIntoView({ block: 'end' })")
        # Beside a short text, the picture ends lower than the question.
        picture.evaluate(SCROLL_TO_BOTTOM)
        expect(picture).to_be_in_viewport(ratio=0.99)
        expect(predict).to_be_in_viewport(ratio=0.99)
        above, below = figure.bounding_box(), predict.bounding_box()
        is_beside = above["x"] > below["x"] + below["width"]
        assert is_beside or above["y"] + above["height"] <= below["y"] + 1, predict.inner_text()


def assert_links_of_the_last_release_open(visit, site, lesson):
    for link in (link for link in SAVED["links"] if link.startswith(lesson)):
        parts = dict(parse_qsl(link.partition("#")[2]))
        visit.page.goto(site.url + link)
        cell = visit.cell(parts["figure"].partition("/")[0])
        expect(cell.locator("figure")).to_be_in_viewport()
        expect(cell.locator("figure > .remark")).to_be_empty()
        again = dict(parse_qsl(visit.share("Copy link", cell).partition("#")[2]))
        assert json.loads(again["state"]) == json.loads(parts["state"])


def test_every_explorer_opens_on_the_same_numbers_as_in_jupyter(visit, site):
    assert_same_numbers(visit("every.html").ready().page, site.home / "every.ipynb")


def test_an_edit_runs_and_the_cells_and_figures_below_follow(visit):
    own = visit("own.html").ready()
    expect(own.outputs("use")).to_have_text("[2. 2.]")
    expect(own.outputs("file")).to_have_text("7,16")
    own.type_number("turn", "η", "0.7")
    expect(own.formulas("turn")).to_contain_text("0.7")
    before = own.formulas("turn").text_content()
    own.run("rule", FLIPPED)
    expect(own.outputs("use")).to_have_text("[-2. -2.]")
    expect(own.formulas("turn")).not_to_have_text(before)
    expect(own.number("turn", "η")).to_have_value("0.7")
    own.type_number("rated", "η", "0.9")
    own.run("rate", "rate = 1.5")
    own.cell("rated").scroll_into_view_if_needed()
    expect(own.number("rated", "η")).to_have_value("1.5")

    # A figure keeps to the cells above it.
    flipped = own.formulas("turn").text_content()
    own.run("file", "update = None")
    own.settled().type_number("turn", "η", "0.4")
    own.type_number("turn", "η", "0.7")
    expect(own.formulas("turn")).to_have_text(flipped)

    own.write("file", "'typed, but not run'")
    expect(own.cell("file")).to_contain_text("not run yet")
    own.page.reload()
    expect(own.ready().outputs("use")).to_have_text("[-2. -2.]")
    expect(own.outputs("file")).to_have_text("'typed, but not run'")
    own.press("Reset", "rule")
    expect(own.outputs("use")).to_have_text("[2. 2.]")
    own.press("Undo reset", "rule")
    expect(own.outputs("use")).to_have_text("[-2. -2.]")

    own.drag_a_point("turn")
    own.type_number("turn", "η", "0.6")
    expect(own.formulas("turn")).to_contain_text("0.6")
    link = own.share("Copy link", "turn")
    for slip in (RULE.replace("def update", "def udpate"), RULE + ")"):
        own.run("rule", slip)
        expect(own.cell("turn").locator("figure")).to_contain_text("'update' is not defined")
        expect(own.formulas("turn")).to_be_hidden()
        own.run("rule", RULE)
        expect(own.formulas("turn")).to_be_visible()
        expect(own.number("turn", "η")).to_be_enabled()
        assert own.settled().share("Copy link", "turn") == link and "points" in link


def test_a_cell_that_needs_an_absent_package_shows_its_saved_output(visit, site):
    absent = visit("absent.html").ready()
    absent.press("Run", "table")
    absent.settled()
    for number, (name, (_, printed, package)) in enumerate(CELLS.items(), 1):
        shown = absent.outputs(name)
        assert (f"absent.ipynb, cell {number} " in site.complaints) == bool(package)
        if package:
            expect(shown).to_contain_text(f"needs {package}")
        expect(shown.locator(".saved" if package else "pre")).to_have_text(
            [printed] if printed or shown.locator(".saved").count() else []
        )
    absent.run("largest", "print(X.min())")
    expect(absent.outputs("largest")).to_contain_text("'X' is not defined")


def test_errors_show_their_line_and_numbers_are_jupyters(visit):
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
    own.run("use", "import maths\nprint('went on')")
    expect(own.outputs("use")).to_contain_text("No module named 'maths'")
    expect(own.outputs("use").locator("pre")).to_have_count(1)
    own.run("use", INTEGERS)
    in_jupyter = subprocess.check_output([sys.executable, "-c", dedent(INTEGERS)], text=True)
    expect(own.outputs("use")).to_have_text(in_jupyter)
    # Neither is among the modules that a page starts with.
    own.run("use", "import numpy.polynomial as p, calendar\np.Polynomial([1, 2])(calendar.JUNE)")
    expect(own.outputs("use")).to_contain_text("13.0")


def test_an_endless_loop_can_be_stopped_and_does_not_trap_a_reload(visit):
    own = visit("own.html").ready()
    notice = own.page.locator("#notice")
    own.run("rate", "rate = 1.5")
    own.settled().type_number("turn", "η", "0.7")
    expect(own.formulas("turn")).to_contain_text("0.7")
    own.run("rule", ENDLESS)
    own.press("Stop")
    expect(notice).to_contain_text("Stopped")
    expect(own.cell("turn").locator("figure")).to_contain_text("not defined", timeout=60_000)
    expect(own.editor("rule")).to_have_value(ENDLESS)
    own.run("rule", RULE)
    expect(notice).to_be_hidden()
    expect(own.settled().number("turn", "η")).to_be_enabled()
    expect(own.number("turn", "η")).to_have_value("0.7")

    own.run("rule", ENDLESS)
    expect(own.page.get_by_role("button", name="Stop")).to_be_visible()
    own.page.reload()
    own.run("file", "rate * 2")
    expect(own.outputs("file")).to_have_text("3.0", timeout=60_000)
    expect(own.cell("rule")).to_contain_text("left out")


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
    texts = first.texts()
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


@pytest.mark.thorough
def test_links_and_frames_restore_controls_and_points(visit, site):
    own = visit("own.html", permissions=["clipboard-read", "clipboard-write"]).ready()
    own.type_number("turn", "η", "0.7")
    picture = own.cell("turn").locator(".kdd-picture")
    own.drag_a_point("turn")
    expect(picture).to_have_attribute("aria-label", re.compile("Selected: point"))
    link, frame = (own.share(label, "turn") for label in ("Copy link", "Copy <iframe>"))
    assert own.page.evaluate("navigator.clipboard.readText()") == frame
    assert "points" in link and "def" not in link and "def" not in frame

    held = []
    friend = visit(link, before=lambda page: hold_python(page, held))
    remark = friend.cell("turn").locator("figure > .remark")
    expect(remark).to_contain_text("once Python has loaded")
    expect(remark).to_be_in_viewport()
    release_python(friend.page, held)
    expect(friend.ready().number("turn", "η")).to_have_value("0.7")
    expect(friend.formulas("turn")).to_have_text(own.formulas("turn").text_content())
    expect(remark).to_be_empty()
    assert friend.share("Copy link", "turn") == link
    friend.write("rule", FLIPPED)
    expect(remark).to_contain_text("your own saved edits")
    for state, words in [
        (json.dumps({"values": {"eta": "import os"}}), "must be"),
        (json.dumps({"points": [[1, "a"]]}), "not rows of numbers"),
        ("0", "not an explorer's values"),
        ('{"values', "cut short"),
    ]:
        friend.page.goto(f"{site.url}own.html#figure=turn/0&state={quote(state)}")
        expect(remark).to_contain_text(words)
    friend.page.goto(f"{site.url}own.html#figure=gone/0")
    expect(friend.page.locator("#notice")).to_contain_text("figure that the page lacks")

    course = visit(f"{site.url}licences.txt", size=(390, 760)).page
    # As low as release 0.2.0 could make it.
    frame = re.sub(r'height="\d+"', 'height="380"', frame)
    course.route("**/lms", lambda route: route.fulfill(body=frame, content_type="text/html"))
    course.goto(f"{site.host}/lms")
    inside = course.frame_locator("iframe")
    expect(inside.locator("figure:visible")).to_have_count(1)
    expect(inside.locator(".chosen").get_by_label("η, as a number")).to_have_value(
        "0.7", timeout=60_000
    )
    expect(inside.locator(".chosen")).to_be_in_viewport(ratio=1)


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
    own.run("rate", "rate = 0.5")
    own.run("file", "kdd.load('b.xlsx', x='floor', y='rent').y")
    expect(own.settled().outputs("file")).to_contain_text("16")
    expect(chooser.locator("svg", has_text="rent").first).to_be_visible()
    assert methods <= {"GET"}


@pytest.mark.parametrize("lesson", LESSONS)
@pytest.mark.thorough
def test_a_lesson_comes_alive_on_a_phone_without_jumping(visit, site, lesson):
    held = []
    phone = visit(
        lesson, size=(390, 760), has_touch=True, before=lambda page: hold_python(page, held)
    )
    page = phone.page
    expect(page.locator("figure svg").first).to_be_visible()
    expect(page.locator("#progress")).to_be_visible()
    expect(page.locator("body.drawn")).to_be_attached()
    tops = page.evaluate(TOPS)
    release_python(page, held)
    phone.ready()
    assert page.evaluate("shifted") < 0.02
    assert page.evaluate(TOPS) == pytest.approx(tops, abs=2)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert not page.locator(".error, .kdd-error:not(:empty):visible").count()
    assert_same_numbers(page, lessons_folder() / lesson.replace(".html", ".ipynb"))
    nbformat.validate(nbformat.read(phone.download().path(), as_version=4))
    fields = page.locator("textarea, select, input[type=text]")
    assert min(fields.evaluate_all(f"all => all.map({TEXT_SIZE})")) >= 16
    for size in [(390, 760), (1280, 720)]:
        page.set_viewport_size({"width": size[0], "height": size[1]})
        assert_pictures_are_in_view(page)
    assert_links_of_the_last_release_open(phone, site, lesson)


def test_a_page_that_arrives_slowly_does_not_jump_and_a_stalled_one_shows_its_text(visit, site):
    page, held = visit("licences.txt", size=(390, 760), has_touch=True).page, []
    hold_python(page, [])
    whole = (site.folder / LESSONS[0]).read_text(encoding="utf-8")
    # The browser has the text, and cannot read on to the pictures until `rest.js` has come.
    slow = whole.replace("</main>", '</main><script src="rest.js"></script>')
    page.route("**/*.html", lambda route: route.fulfill(body=slow, content_type="text/html"))
    page.route("**/rest.js", lambda route: held.append(route))

    def wait_for_the_rest(seconds):
        with page.expect_request("**/rest.js"):
            page.goto(site.url + LESSONS[0], wait_until="commit")
        expect(page.locator("script[src]")).to_be_attached()
        page.evaluate(SET_ANIMATIONS_TO, seconds)
        page.evaluate(NEXT_REFRESH)

    wait_for_the_rest(8)
    assert "Loading" in page.evaluate(WORDS_WHILE_WAITING)
    held.pop().fulfill(body="", content_type="text/javascript")
    expect(page.locator(".drawn figure svg").first).to_be_visible()
    page.evaluate(NEXT_REFRESH)
    assert page.evaluate("shifted") < 0.02
    wait_for_the_rest(11)
    expect(page.locator("h1")).to_be_visible()


def test_a_predict_is_chosen_then_tried_and_only_then_explained(visit):
    lesson = visit(LESSONS[1], before=with_saved_records)
    page, scene = lesson.page, lesson.page.locator("section:has(#cell-l2-13)")
    assert "2 * eta" in lesson.editor("l2-11").input_value()
    assert "return [x1, x2, x1 * x2]" in "".join(lesson.texts())
    lesson.press("Reset", "l2-11")
    expect(lesson.editor("l2-13")).to_be_hidden()
    predict = scene.locator(".predict").first
    wrong, right = predict.locator(".wrong").first, predict.locator(".right")
    wrong.locator("summary").focus()
    page.keyboard.press("Enter")
    right.locator("summary").click(force=True)
    page.reload()
    expect(wrong).to_contain_class("picked")
    expect(predict.locator("details[open]")).to_have_count(0)

    lesson.ready().cell("l2-13").get_by_role("button", name="Play").click()
    expect(wrong.get_by_text("Not so.")).to_be_visible(timeout=20_000)
    mark = "summary => getComputedStyle(summary, '::before').content[1]"
    assert [each.locator("summary").evaluate(mark) for each in (wrong, right)] == ["✗", "✓"]
    for other in scene.locator(".predict").all()[1:]:
        other.locator("summary").first.click()
        other.get_by_role("button", name="Show why").click()
    expect(scene.locator("details[open]", has_text="What it shows")).to_be_visible()

    without_python(page)
    page.reload()
    expect(wrong.get_by_text("Not so.")).to_be_visible()
    first = page.locator(".predict").first
    first.locator(".right summary").click()
    first.get_by_role("button", name="Show why").click()
    expect(first.get_by_text("Right.", exact=True)).to_be_visible()
    page.once("dialog", lambda question: question.accept())
    lesson.press("Start over")
    expect(page.locator(".picked, .edited")).to_have_count(0)


def test_a_drill_keeps_its_numbers_and_its_hints_when_a_cell_runs(visit):
    own = visit("own.html").ready()
    own.run("file", 'kdd.practice("linear.loss")')
    drill = own.cell("file").locator(".kdd-practice .kdd-all")
    expect(drill.get_by_role("button", name="Hint")).to_be_enabled()
    for label in ("New numbers", "Hint"):
        before = drill.text_content()
        own.press(label, "file")
        expect(drill).not_to_have_text(before)
    drill.locator("input").first.fill("12")
    before = drill.text_content()
    own.run("rule", FLIPPED)
    own.settled()
    expect(drill).to_have_text(before)
    expect(drill.locator("input").first).to_have_value("12")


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
    expect(page.locator("mjx-container svg").first).to_be_visible()
    page.wait_for_timeout(1200)
    expect(page.get_by_text(re.compile("run this cell|waiting for", re.I))).to_have_count(0)
    assert [url for url in handout.requests if not url.startswith("data:")] == [saved.as_uri()]
    unplayed = handout.formulas("l2-13").text_content()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(handout.formulas("l2-13")).to_contain_text("(0.76, 1.78)")
    assert not page.locator("details:not([open], .fold)").count()
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(handout.formulas("l2-13")).to_have_text(unplayed)
