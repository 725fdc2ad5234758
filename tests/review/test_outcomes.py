"""What the judge reads of a task, and what labels do to scores and to a board."""

import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.judge import Traffic, boards, corrected_table, measure
from nirboard.configuration import Configuration
from nirboard.events import Event
from nirboard.local.scoring import SessionReader
from nirboard.review.calibration.judged_tasks import JudgedTask, TaskCorrection, TaskCounts
from nirboard.review.tasks import ReviewTask, TaskStart, tasks_in

NOTHING = dict.fromkeys(("confirmation", "adoption", "praise", "complaint", "correction"))
COMPLAINT = NOTHING | {"complaint": ""}
GERMAN = "Das ist leider immer noch kaputt und funktioniert nicht."
TASK = JudgedTask(
    session="one",
    model="a",
    labels=["delivered"],
    probability=0.1,
    rework=False,
    outcome="unknown",
    outcome_source=None,
    tasks=1,
    is_readable=True,
    is_graded=False,
)


@pytest.fixture(scope="module")
def score():
    reader = SessionReader(Configuration.load(None).scoring())

    def score(*turns):
        """Each turn is its text and the judge's word on it, if any. The agent answers each."""
        events = []
        for number, (text, judged) in enumerate(turns):
            hints = judged and {"judge": json.dumps(judged)}
            events += [
                Event(kind="user", id=2 * number, text=text, hints=hints),
                Event(kind="assistant", id=2 * number + 1, text="Done.", model="a"),
            ]
        return list(reader.score("one", events, {"native"}))[-1]

    return score


@pytest.mark.parametrize(
    ("text", "judged", "rework"),
    [
        ("Still broken, same error.", None, 1),
        ("Still broken, same error.", NOTHING, 0),
        ("the kettle is on", None, 0),
        ("the kettle is on", COMPLAINT, 1),
    ],
)
def test_the_judges_labels_replace_the_detectors(score, text, judged, rework):
    session = score(("Mend the page.", None), (text, judged))
    assert (session.reworked_tasks, session.objections) == (rework, rework)


def test_a_session_in_another_language_counts_once_all_of_it_is_judged(score):
    opening = (GERMAN, None)
    assert not score(opening, (GERMAN, COMPLAINT), (GERMAN, None)).attended_tasks
    whole = score(opening, (GERMAN, COMPLAINT), (GERMAN, COMPLAINT))
    assert (whole.attended_tasks, whole.attended_first_time, whole.objections) == (1, 0, 2)
    assert [score((GERMAN, judged)).attended_first_time for judged in (None, NOTHING)] == [0, 1]


def test_a_task_shows_last_replies_and_what_came_next_but_no_verdict():
    events = [
        Event(kind="user", id=1, text="Fix it."),
        Event(kind="assistant", text="Looking."),
        Event(kind="assistant", text="Fixed."),
        Event(kind="assistant", text="A sub-agent's report.", subagent=True),
        Event(kind="feedback", text="Splendid.", value=1),
        Event(kind="user", id=2, text="Now the docs."),
        Event(kind="tool_result", text="[main 3f2a9c1] Docs", work=["w"]),
    ]
    first, second = tasks_in("s", events, [TaskStart(1, None), TaskStart(2, None)])
    assert first.texts == ["Fix it.", "Fixed.", "The person went on to another task: Now the docs."]
    assert second.speakers == ["Person", "Note", "Note"]


@pytest.mark.parametrize("size", [3, 500])
def test_a_long_task_is_cut_to_size_and_keeps_its_ends(size):
    texts = ["Start.", *["x" * 4000] * size, "End."]
    task = ReviewTask(event=1, session="s", speakers=["Person"] * len(texts), texts=texts)
    short = task.shortened(4000).texts
    assert (short[0], short[-1]) == ("Start.", "End.")
    assert 3000 < sum(map(len, short)) < 4400


def test_a_judged_outcome_is_the_verdict_only_of_a_session_that_logged_none():
    judged = [
        TASK,
        replace(TASK, session="rated", is_graded=True),
        replace(TASK, session="unknown", labels=[]),
        replace(TASK, session="reverted", outcome="failed", outcome_source="reverted", tasks=2),
    ]
    names = ("success", "cost", "has_cost", "attended_first_time", "attended_delivered")
    table = dict.fromkeys(names, np.zeros(4)) | {
        "session": [task.session for task in judged],
        "has_grade": np.array([0, 1, 0, 0]),
        "attended_tasks": np.array([1, 1, 1, 2]),
    }
    corrected = corrected_table(table, TaskCorrection(judged, {"a": TaskCounts(80, 80, 60)}))
    assert corrected["has_grade"] == pytest.approx([20, 1, 0, 10])
    # A revert fails the task, and stays out of success.
    assert corrected["success"] == pytest.approx([20, 0, 0, 10])
    assert not judged[-1].is_delivered


def test_no_model_is_corrected_until_each_that_could_be_ranked_has_labels():
    sizes = {"a": 900, "b": 900, "tiny": 5}
    counts = {model: TaskCounts(size, size, size) for model, size in sizes.items()}
    correction = TaskCorrection([TASK] * 40, counts)
    assert correction.short_of(40, ranked_from=20) == {"b": 0}


def test_the_corrected_interval_covers_the_truth_that_a_biased_detector_misses():
    figures = measure(Traffic(), trials=100)
    for metric in ("no_rework", "success"):
        coverage, bias, _, trials = figures[metric, "corrected"]
        assert (trials, bias) == (100, pytest.approx(0, abs=0.01))
        assert figures[metric, "detector"][0] < 0.1
        assert coverage >= 0.92


def test_a_corrected_board_says_so_and_still_gives_an_nir():
    plain, corrected = boards(Traffic(), np.random.default_rng(0))
    assert ["random sample" in " ".join(b.notes) for b in (plain, corrected)] == [False, True]
    assert all(row.nir is not None for row in corrected.rows)
