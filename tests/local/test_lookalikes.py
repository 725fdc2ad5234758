"""Native logs whose ids, times or cells are not what they should be."""

import pytest

from nirboard import identity
from nirboard.config import ConfigFiles
from nirboard.formats import native
from nirboard.formats.spans import langfuse
from nirboard.local.inspection import inspect_files
from nirboard.local.lookalikes import REUSED_ID
from tests import logs

CONFIG = ConfigFiles()
NOON = "2026-03-04T12:00:00Z"


def event(kind, session="s", **fields):
    return {"session_id": session, "kind": kind, **fields}


@pytest.fixture
def inspect(tmp_path):
    def inspect(*contents):
        paths = [logs.write(tmp_path / f"{n}.jsonl", lines) for n, lines in enumerate(contents)]
        return inspect_files(paths, CONFIG)

    return inspect


def kinds(session):
    return [event.kind for event, _ in session.events]


def test_a_reused_id_is_rejected_and_a_copy_is_not(inspect):
    found = inspect([event("user", event_id="1", text=text) for text in ("Go", "Go", "Stop")])
    assert [(one.line, one.reason) for one in found.rejected] == [(3, REUSED_ID)]


def test_results_that_are_alike_are_kept_while_calls_await_them(inspect):
    calls = [event("tool_call", command=f"cat {name}", time=NOON) for name in "ab"]
    result = event("tool_result", exit_code=0, time=NOON)
    [session] = inspect([calls[0], result, result, calls[1], result] * 2).sessions
    assert kinds(session) == ["tool_call", "tool_result"] * 2


def test_a_timestamp_is_the_time_and_changes_no_id(inspect):
    turn = event("user", text="continue")
    stamped = [turn | {"Timestamp": NOON}, turn | {"created_at": "2026-03-04T12:05:00Z"}]
    assert identity.essence(native.decode(stamped[0])) == identity.essence(native.decode(turn))
    [session] = inspect(stamped).sessions
    first, second = (one.time for one, _ in session.events)
    assert second - first == 300 * 10**6


def test_a_time_of_zero_is_no_time(inspect):
    [session] = inspect([event("user", text="Go", time=NOON), event("api_error", time=0)]).sessions
    assert [one.time is None for one, _ in session.events] == [False, True]


def test_a_bad_cell_of_usage_keeps_its_reply_and_leaves_the_sum_unknown(inspect):
    def replies(session, **bad):
        good = {"model": "a", "cost_usd": 0.1, "output_tokens": 5}
        return [event("assistant", session, **good), event("assistant", session, text="x", **bad)]

    found = inspect([*replies("a", cost_usd="#REF!"), *replies("b", output_tokens=-1)]).sessions
    known = [(len(one.events), one.counts.has_cost, one.counts.has_tokens) for one in found]
    assert known == [(2, 0, 1), (2, 0, 0)]


def test_two_runs_under_one_session_id_count_for_neither_model(inspect):
    def run(model, value):
        reply = event("assistant", model=model, text="Done.")
        return [event("user", text="Fix it"), reply, event("outcome", value=value)]

    assert inspect(run("a", 0), run("b", 1)).sessions[0].counts.model is None
    assert inspect(run("a", 0) + run("b", 1)).sessions[0].counts.model == "a"


@pytest.mark.parametrize(
    ("subject", "rated"),
    [
        ({"kind": "trace", "id": "t"}, ("t", None)),
        ({"kind": "observation", "id": "o", "traceId": "t"}, ("t", None)),
        ({"kind": "session", "id": "s"}, (None, "s")),
    ],
)
def test_a_langfuse_score_may_name_its_subject(subject, rated):
    score = {"id": "a", "source": "API", "name": "thumbs", "dataType": "BOOLEAN", "value": False}
    [rating] = langfuse.decode(score | {"subject": subject})
    assert (rating.request_id, rating.session_id, rating.value) == (*rated, 0)


def test_an_empty_page_is_no_fault(inspect):
    assert not inspect([{"data": [], "meta": {"limit": 50}}]).rejected
