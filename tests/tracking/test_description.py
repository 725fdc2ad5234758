"""What MLflow's page for a run says."""

from dataclasses import replace

from nirboard.monitor.alert import Alert, Monitoring
from nirboard.quality.checks import Check
from nirboard.tracking.description import describe_run
from nirboard.tracking.record import TAG_LENGTH
from tests.quality.gates import covering
from tests.report.summaries import sessions_of, summary_of

HOSTILE = "<img src=x> ![a](http://b) | *c*\n# d"
SUMMARY = summary_of(sessions_of({HOSTILE: (0.7, 400), "plain_name": (0.4, 400)}))


def test_alerts_come_first_and_names_stay_text():
    alert = Alert(rule="drop", incident="i", new=True, title=f"{HOSTILE} fell", detail="By half.")
    text = describe_run(replace(SUMMARY, monitoring=Monitoring(alerts=[alert])), covering())
    assert text.startswith("**Alert:** &#60;img")
    assert "| 2 (2-2) | plain_name |" in text
    assert not any(markup in text for markup in ("<img", "![", "://", "*c*", "\n# d"))
    assert {line.count("|") for line in text.splitlines() if "|" in line} == {6}


def test_a_long_description_ends_between_paragraphs():
    text = describe_run(replace(SUMMARY, warnings=["A long warning. " * 400]), covering())
    assert len(text) <= TAG_LENGTH
    assert "plain_name" in text
    assert "### Warnings" not in text
    assert text.endswith("\n\nThe rest is in index.html, among the artifacts.")


def test_a_failed_run_names_the_checks_that_stopped_it():
    checks = [Check("reads", "Few are rejected.", "critical", False, "0.4")]
    text = describe_run(replace(SUMMARY, board=None, checks=checks), covering())
    assert "- Not met: Few are rejected. Found: 0.4." in text
