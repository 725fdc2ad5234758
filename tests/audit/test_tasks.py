"""From a session's events to tasks that can be browsed."""

import pytest

from nirboard.audit.findings import EvidenceReport
from nirboard.audit.page import check_page, render_page
from nirboard.audit.tasks import TaskExhibitReading
from nirboard.configuration import Configuration
from nirboard.events import Event
from nirboard.local.scoring import Stored

READING = TaskExhibitReading(Configuration.load().scoring(), None)
ASKS, MOVES_ON = "Fix the header of the login page.", "Write release notes for the billing service."
GRUMBLES, THANKS = "That is wrong, it still fails.", "That works now, thanks."


def tasks(*steps, model="a"):
    """Each text is a person's turn with its reply."""
    events = [Event(kind="meta")]
    for step in steps:
        reply = Event(kind="assistant", model=model, text="I have fixed it.")
        events += [Event(kind="user", text=step), reply] if isinstance(step, str) else [step]
    found = READING("s", (Stored(event, [], None) for event in events), ["native"])
    return [packed.open() for packed in found]


def deciding(task):
    return [line.text or line.speaker for line in task.lines if line.decides]


@pytest.mark.parametrize(
    ("steps", "fared", "marked"),
    [
        ([ASKS], "silent", []),
        ([ASKS, THANKS], "good", [THANKS]),
        ([ASKS, MOVES_ON], "good", [MOVES_ON]),
        ([ASKS, GRUMBLES, THANKS], "redone", [GRUMBLES, THANKS]),
        ([ASKS, GRUMBLES, MOVES_ON], "failed", [GRUMBLES]),
        ([ASKS, THANKS, Event(kind="feedback", value=0)], "failed", ["feedback 0"]),
        ([ASKS, *["Go on."] * 40, GRUMBLES], "redone", [GRUMBLES]),
    ],
)
def test_a_task_says_how_it_fared_and_marks_what_decided_that(steps, fared, marked):
    task = tasks(*steps)[0]
    assert (task.fared, deciding(task), task.lines[0].text) == (fared, marked, ASKS)


def test_each_task_has_its_own_turns_and_replies():
    first, second = tasks(ASKS, THANKS, MOVES_ON)
    assert [[line.place for line in task.lines] for task in (first, second)] == [
        [1, 2, 3, 4],
        [5, 6],
    ]
    assert list(second.with_gaps()) == second.lines


def test_the_page_is_searched_and_filtered(browser, tmp_path):
    exhibits = [*tasks(ASKS, GRUMBLES, MOVES_ON), *tasks(ASKS, THANKS, model='"><b>')]
    path = tmp_path / "tasks.html"
    path.write_text(
        render_page(EvidenceReport(exhibits=exhibits, simulated=False)), encoding="utf-8"
    )
    check_page(tmp_path, path)  # it may be written again
    with browser.new_page(offline=True) as page:
        page.goto(path.as_uri())

        def shown():
            return page.locator("section:not([hidden]) .fared").all_text_contents()

        assert shown() == ["Failed", "Silent", "Good"]
        page.get_by_role("searchbox").fill("LOGIN header")
        assert shown() == ["Failed", "Good"]
        page.get_by_label("Any model").select_option('"><b>')
        assert shown() == ["Good"]
        page.get_by_label("Any outcome").select_option("failed")
        assert page.locator("output").inner_text() == "0 of 3"
