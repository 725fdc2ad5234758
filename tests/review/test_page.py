"""The review page in a browser."""

import pytest

from nirboard.review.sampling.answers import read_answers
from nirboard.review.sampling.page import render_page
from nirboard.review.sampling.sample import Case
from nirboard.review.tasks import ReviewTask
from tests.review.samples import SETTINGS, sample, turn

TURNS = sample((0.5, 1, 2), (0.5, 3))
UNSAVED = ", not yet saved to a file"


@pytest.fixture
def show(browser, tmp_path):
    def show(drawn, shown):
        file = tmp_path / "review.html"
        file.write_text(render_page(drawn, shown, SETTINGS, tmp_path), encoding="utf-8")
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(file.as_uri())
        return page

    with browser.new_page() as page:
        yield show


@pytest.fixture
def page(show):
    return show(TURNS, {event: turn(event) for event in (1, 2, 3)})


def saved_by(page, key, drawn=TURNS):
    with page.expect_download() as download:
        page.keyboard.press(key)
    answers = read_answers(download.value.path(), [drawn])
    return {answer.item.event: answer.labels for answer in answers.given}


def test_enter_on_the_save_button_saves_and_labels_nothing(page):
    page.keyboard.type("c\n")
    while page.evaluate("document.activeElement.id") != "save":
        page.keyboard.press("Tab")
    assert saved_by(page, "Enter") == {1: ["complaint"]}
    assert page.inner_text("#status") == "1 of 3 turns labelled"


def test_enter_goes_on_after_a_label_was_clicked(page):
    page.click("[data-label=praise]")
    page.keyboard.type("\nc")
    assert saved_by(page, "s") == {1: ["praise"], 2: ["complaint"]}


def test_a_reload_keeps_the_warning_and_the_half_labelled_turn(page):
    page.keyboard.type("\nc")
    page.reload()
    assert page.inner_text("#status") == "2 of 3 turns labelled" + UNSAVED
    page.keyboard.type("r\n")
    assert saved_by(page, "s") == {1: [], 2: ["complaint", "correction"]}
    page.reload()
    assert page.inner_text("#status") == "2 of 3 turns labelled"


def test_a_task_takes_one_outcome_and_rework(show):
    cases = [Case(draw="task", probability=0.1, events=(event,), turns=1) for event in (1, 2)]
    drawn = TURNS.model_copy(
        update={"labels": tuple(SETTINGS.outcomes.labels), "ratings": (), "cases": cases}
    )
    said = {"speakers": ["Person", "Agent", "Note"], "texts": ["<b>Fix it.", "Done.", "The end."]}
    page = show(drawn, {event: ReviewTask(event=event, session="s", **said) for event in (1, 2)})
    assert "<b>Fix it." in page.inner_text("main")
    page.keyboard.type("drf\n\n")
    assert saved_by(page, "s", drawn) == {1: ["failed", "rework"], 2: []}
    assert page.inner_text("#status") == "2 of 2 tasks labelled"
