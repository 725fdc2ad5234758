from functools import partial

import pytest

from nirboard.events import Event
from nirboard.signals.tasks.work import name_work, work_in

FIRST = "Rename the billing module across the service"
SECOND = "Now write onboarding documentation for new contributors"
WRONG = "No, that is wrong, the imports are still broken"
STOP = Event(kind="interrupt")

call = partial(Event, kind="tool_call", tool="Edit", model="a")
outcome = partial(Event, kind="outcome")


def reply(model="a", text="I have made the change.", **fields):
    return Event(kind="assistant", model=model, text=text, **fields)


def user(text, **fields):
    return Event(kind="user", text=text, **fields)


def talk(*turns):
    return [event for turn in turns for event in (user(turn), reply())]


def commit(work="c1", exit_code=0, command="git commit -am Rename", **fields):
    made = [work] if work else None
    return [
        Event(kind="tool_call", command=command, call_id="c", **{"model": "a"} | fields),
        Event(kind="tool_result", call_id="c", exit_code=exit_code, text="", work=made),
    ]


def told(row):
    return [(task.outcome, task.rework) for task in row.task_rows]


@pytest.mark.parametrize(
    ("turn", "tasks"),
    [
        (SECOND, 2),
        (f"Yes, that works. {SECOND}", 2),
        ("/security-review", 2),
        ("请为新的贡献者编写入门文档", 2),
        ("Also rename the billing tests", 1),
        ("Yes, use the second naming scheme everywhere", 1),
        ("Make sure the nightly pipeline stays green", 1),
        ("Push the topic branch straight upstream", 1),
        ("/commit", 1),
        ("Thanks", 1),
        (WRONG, 1),
    ],
)
def test_an_unrelated_request_opens_a_task(score, turn, tasks):
    assert score(*talk(FIRST, turn)).tasks == tasks


@pytest.mark.parametrize("opening", ["hi", "/workflow-builder"])
def test_the_request_that_follows_a_bare_opening_is_the_same_task(score, opening):
    assert score(*talk(opening, FIRST)).tasks == 1


def test_the_agents_words_move_no_boundary(score):
    wordy = [user(FIRST), reply(text=f"Done. Shall I go on? {SECOND}"), *talk(SECOND)]
    assert score(*wordy).tasks == 2


def test_logged_ids_cut_in_place_of_words(score):
    row = score(
        *(user(FIRST, task_id="t1"), reply(), user(SECOND, task_id="t1"), reply()),
        *(user(FIRST), reply(task_id="t2"), outcome(task_id="t1", value=0)),
    )
    assert [(t.task_id, t.start, t.turns, t.outcome) for t in row.task_rows] == [
        ("t1", 0, 2, "failed"),
        ("t2", 4, 1, "unknown"),
    ]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        (talk(FIRST), [("unknown", False)]),
        (talk("The export crashes, it is broken"), [("unknown", False)]),
        (talk(FIRST, "That works now"), [("delivered", False)]),
        (talk(FIRST, WRONG), [("unknown", True)]),
        (talk(FIRST, WRONG, "That works now"), [("delivered", True)]),
        (talk(FIRST, SECOND), [("delivered", False), ("unknown", False)]),
        (talk(FIRST, WRONG, SECOND), [("failed", True), ("unknown", False)]),
        ([*talk(FIRST), *commit()], [("delivered", False)]),
        ([*talk(FIRST), *commit(None, exit_code=1)], [("unknown", False)]),
        ([*talk(FIRST), *commit(None, command="grep 'git commit' notes")], [("unknown", False)]),
        ([*talk(FIRST), *commit(), *talk(WRONG)], [("unknown", True)]),
        ([*talk(FIRST), *commit(), call(tool="ExitPlanMode")], [("unknown", False)]),
        ([*talk(FIRST), *commit(), outcome(value=0)], [("failed", False)]),
    ],
)
def test_outcome_and_rework(score, events, expected):
    assert told(score(*events)) == expected


@pytest.mark.parametrize(
    ("events", "rework"),
    [
        ([call(), STOP, user("Keep the toolbar layout")], True),
        ([call(), STOP, user("Please continue with the migration")], False),
        ([call(), STOP, user(f"{FIRST} and its tests")], False),
        ([call(), STOP, user("Would a bigger machine be faster?")], False),
        ([STOP, user("Keep the toolbar layout")], False),
        ([call(), STOP], False),
    ],
)
def test_a_stop_is_rework_only_if_it_steers(score, events, rework):
    assert told(score(user(FIRST), *events)) == [("unknown", rework)]


@pytest.mark.parametrize("objection", [[], talk(WRONG)])
def test_how_a_commit_came_about_moves_no_figure(score, objection):
    work = [reply(), *objection]
    rows = [
        score(*first, *talk(SECOND))
        for first in (
            [user(FIRST), *work, user("commit"), *commit()],
            [user(FIRST), *work, user("/commit"), *commit()],
            [user(f"{FIRST}, then commit it"), *work, *commit()],
            [user(FIRST), *work, *commit()],
        )
    ]
    figures = {(r.attended_tasks, r.attended_first_time, r.attended_delivered) for r in rows}
    assert figures == {(2, 1 if objection else 2, 1)}
    assert len({(row.reactions, row.objections, row.has_verdict) for row in rows}) == 1


def test_a_task_belongs_to_the_model_that_did_it(score):
    helper = [reply("small", subagent=True)] * 3
    row = score(
        *(user(FIRST), reply(), *helper, user(WRONG), reply("b"), reply("b")),
        *(user(SECOND), reply("b"), user(WRONG), reply("b")),
    )
    assert [task.model for task in row.task_rows] == ["a", "b"]
    assert (row.model, row.tasks, row.reworked_tasks) == ("a", 1, 1)


def test_another_models_errors_are_not_the_sessions(score):
    wrong = Event(kind="tool_result", exit_code=2, text="ls: invalid option -- 'y'")
    failed = partial(Event, kind="api_error")
    delegated = [call(command="ls -y", tool=None, model="small", subagent=True), wrong]
    row = score(user(FIRST), failed(model="down"), reply(), *delegated, failed(model="a"))
    assert (row.model, row.shell_errors, row.api_errors, row.model_calls) == ("a", 0, 1, 2)


def test_cost_is_shared_out_by_what_each_task_was_billed(scorer):
    session = scorer.start("s")
    for event, cost in zip(talk(FIRST, SECOND), (0, 1, 0, 3), strict=True):
        session.observe(event, cost)
    assert [task.cost for task in session.finish(4).task_rows] == [1, 3]


@pytest.mark.parametrize(
    ("statuses", "expected"),
    [
        (["merged"], "delivered"),
        (["merged", "reverted"], "failed"),
        (["reverted", "ci_passed"], "failed"),
        (["reverted", "merged"], "delivered"),
        (["ci_failed"], "failed"),
        (["ci_failed", "ci_passed"], "delivered"),
    ],
)
@pytest.mark.parametrize("arrival", [list, reversed])
def test_a_later_row_decides_the_task_that_made_the_work(score, statuses, expected, arrival):
    rows = [outcome(work=["c1"], reason=s, value=1, time=n) for n, s in enumerate(statuses, 1)]
    row = score(*talk(FIRST), *commit(), *talk(SECOND), *commit("c2"), *arrival(rows))
    assert [task.outcome for task in row.task_rows] == [expected, "delivered"]
    assert (row.followed_tasks, row.kept_tasks, row.has_verdict) == (1, expected == "delivered", 0)


@pytest.mark.parametrize(
    ("output", "field", "value"),
    [
        ("[main (root-commit) 3f2a9c1] Rename", "commit", "3F2A9C1" + "0" * 33),
        ('{"output": "[fix/a 3f2a9c1d] Rename\\n 1 file"}', "commit", "3f2a9c1"),
        ("To host:a/b\n   1111111..3f2a9c1  main -> main", "push", "3f2a9c1"),
        (
            "https://git.example/A/b/pull/12",
            "pull_request",
            "https://git.example/a/b/pull/12/files",
        ),
    ],
)
def test_every_spelling_of_work_has_one_name(output, field, value):
    assert work_in(output) == [name_work(field, value)]


def test_a_mention_is_no_work():
    assert work_in("3f2a9c1 Rename\nSee https://git.example/a/b/pull/12 for more") == []
