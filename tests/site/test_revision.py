"""A course under --serve: a student's progress through it, and a lecturer's saves."""

import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

import kddlib as kdd
from kddlib.__main__ import lessons_folder
from kddlib.homework.bundled import DRILLS
from kddtools.site.tasks import TOPICS
from tests.site.course import retold, write_course
from tests.site.notebooks import code, text, write
from tests.site.serving import served

SLOW = {"timeout": 60_000}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Takes the place of the whole site, for `visit`."""
    home = tmp_path_factory.mktemp("served")
    (home / "words.txt").write_text("old words")
    notes = write(home / "notes.ipynb", code("read", "print(open('words.txt').read())"))
    files = [*write_course(home), notes, home / "words.txt"]
    with served(
        *files, lessons_folder() / "revision/revision.ipynb", "--out", home / "site"
    ) as url:
        yield SimpleNamespace(home=home, url=url)


def test_every_drill_has_a_topic():
    assert TOPICS.keys() == DRILLS.keys()


def test_what_was_missed_comes_back_and_the_front_page_says_where_to_carry_on(visit, axe):
    front = visit("index.html", size=(390, 660))
    start = front.page.locator("#start")
    expect(start).to_have_text("Start")
    expect(start).to_be_in_viewport(ratio=1)

    lesson = visit("b.html", beside=front).ready()
    lesson.cell("first").get_by_text("B. Down.").click()
    expect(start).to_have_text("Carry on")
    expect(start).to_have_attribute("href", "b.html#Part")
    # The second answer to the same numbers is right, but only the first one counts.
    right = kdd.practice("logistic.log_likelihood")._ask.answer
    for typed, verdict in [("99", "Not right"), (f"{right:.4f}".replace("-", "–"), "Right.")]:
        lesson.cell("drill").get_by_role("textbox").last.fill(typed)
        lesson.press("Check", "drill")
        expect(lesson.cell("drill").locator(".kdd-verdict")).to_contain_text(verdict)
    expect(front.page.locator(".done")).to_have_text("2 of 3 questions done")
    expect(start).to_have_attribute("href", "a%20one.html")
    missed = lesson.cell("drill").locator(".kdd-question").text_content()

    revision = visit("revision.html", beside=front).ready()
    page, asked = revision.page, revision.page.locator(".kdd-question")
    again = page.locator("#results > .tasks > li")
    expect(again).to_have_text([re.compile("Where does w2 go"), re.compile("The log-likelihood")])
    expect(asked).to_contain_text("likelihood")
    assert asked.text_content() != missed
    revision.press("Next question")
    expect(page.locator(".kdd-verdict")).to_be_empty()
    page.get_by_text("More drills").click()
    page.locator("li", has_text="Choosing a model").get_by_role("button").click()
    expect(page.get_by_role("radio").first).to_be_visible()
    revision.press("Show working")
    letter = re.search(r"answer is (\w)\.", page.locator(".kdd-working").text_content())[1]
    page.locator(f"[type=radio][value={letter}]").check()
    page.keyboard.press("Enter")
    expect(page.locator("li.right")).to_contain_text("Choosing a model")
    page.add_script_tag(path=axe)
    assert page.evaluate("axe.run().then((it) => it.violations.map(({ id }) => id))") == []

    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1

    again.get_by_role("link", name="Try again").click()
    expect(page).to_have_url(re.compile("b.html#cell-first"))
    expect(page.locator(".drawn #cell-first .predict:not([data-stage])")).to_be_visible()
    page.go_back()
    page.once("dialog", lambda dialog: dialog.accept())
    revision.press("Erase all my results")
    expect(start).to_have_text("Start")


@pytest.mark.thorough
def test_an_open_page_follows_saves_and_shows_a_failure_until_it_is_mended(site, visit):
    page, path = visit("a%20one.html").page, site.home / "a one.ipynb"
    retold(path, "A new sentence.")
    expect(page.locator("main")).to_contain_text("A new sentence.", **SLOW)
    write(path, code("fails", "1 / 0"))
    expect(page.locator("#notice")).to_contain_text("ZeroDivisionError", **SLOW)
    expect(page.locator("main")).to_contain_text("A new sentence.")
    write(path, text("title", "# Mended"))
    expect(page.locator("h1")).to_have_text("Mended", **SLOW)
    expect(page.locator("#notice")).to_be_hidden()
    assert "POST" not in (site.home / "site/a one.html").read_text(encoding="utf-8")

    page.goto(f"{site.url}notes.html")
    (site.home / "words.txt").write_text("new words")
    expect(page.locator("#cell-read .outputs")).to_have_text("new words", **SLOW)
