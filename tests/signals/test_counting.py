import pickle
from functools import partial
from io import BytesIO
from types import FunctionType

import pytest

from nirboard.events import Event
from nirboard.signals import Scorer, Signal
from nirboard.signals.tasks.task import ScoredSession

SECOND = 1_000_000

reply = partial(Event, kind="assistant", text="Here it is.")
call = partial(Event, kind="tool_call")
result = partial(Event, kind="tool_result")
feedback = partial(Event, kind="feedback")
outcome = partial(Event, kind="outcome")
api_error = partial(Event, kind="api_error")


def user(text="Write the report", **fields):
    return Event(kind="user", text=text, **fields)


def conversation(*turns):
    return [user(), *(event for turn in turns for event in (reply(), user(turn)))]


def test_an_empty_session_has_only_defaults(score):
    assert score() == ScoredSession(session="s")


def test_a_signal_names_its_event_and_rule(scorer):
    session = scorer.start("s")
    session.observe(reply())
    score = scorer.probabilities("That fixed it", "Here it is.")["confirmation"]
    assert session.observe(user("That fixed it", id=7)) == [
        Signal(event=7, name="confirmation", cause="result", score=score, rule="fixed")
    ]


def test_turns_before_the_first_reply_give_no_signal(score):
    row = score(user("It still crashes"), api_error(), user("Same error"), call(), user("Perfect"))
    assert (row.turns, row.follow_ups, row.has_person) == (3, 1, 1)
    assert row.signal_counts == {"praise": 1}


def test_only_a_person_gives_feedback(score):
    row = score(reply(text="Perfect"), call(), result(text="Same error"), feedback(text="lgtm"))
    assert row.signal_counts == {}


def test_flags_count_a_session_once(score):
    row = score(*conversation("Same error", "Same error", "Revert that", "Good catch"))
    assert (row.complained, row.corrected, row.praised) == (1, 1, 1)
    assert (row.signal_counts["complaint"], row.signal_counts["correction"]) == (2, 1)


def test_session_fields_stand_on_any_event_and_the_first_wins(score):
    row = score(
        user(user_id="u", probability=0.0, attributes={"os": "mac"}),
        reply(scenario="chat", format="native", attributes={"os": "bsd", "plan": "pro"}),
        outcome(user_id="v", scenario="work", task_id="t", track="shadow", probability=0.5),
    )
    assert (row.user_id, row.scenario, row.task_id, row.track) == ("u", "chat", "t", "shadow")
    assert (row.probability, row.format, row.events) == (0.0, "native", 3)
    assert row.attributes == {"os": "mac", "plan": "pro"}


def test_a_late_rating_does_not_stretch_a_session(score):
    row = score(user(time=5), reply(), reply(time=9), feedback(time=900))
    assert (row.started, row.ended) == (5, 9)
    assert score(user(), outcome(time=900)).started == 900


@pytest.mark.parametrize(
    ("events", "model", "switches"),
    [
        ([reply(model="b"), outcome(assigned_model="a")], "a", 1),
        ([user(assigned_model="a"), reply(model="a"), call(model="a")], "a", 0),
        ([api_error(model="c"), call(model="a"), reply(model="b"), reply(model="a")], "a", 2),
        ([user(), api_error(model="c"), api_error(model="d")], "c", 0),
        ([user(model="a")], None, 0),
    ],
)
def test_model(score, events, model, switches):
    row = score(*events)
    assert (row.model, row.model_switches) == (model, switches)


@pytest.mark.parametrize(
    ("events", "success", "source"),
    [
        ([outcome(value=0), outcome(value=1), feedback(value=0)], 1, "outcome"),
        ([outcome(value=0.25)], 0.25, "outcome"),
        ([feedback(value=1), feedback(value=0), *conversation("It works")], 0, "feedback"),
        ([feedback(value=1), outcome(), feedback(value=4)], 1, "feedback"),
        (conversation("It works now", "Add a title"), 1, "confirmation"),
        (conversation("Same error", "Commit this"), 1, "adoption"),
        (conversation("It works now", "No, put it back"), 0, "objection"),
        (conversation("It works now", "Add a title", "No, put it back"), 0, "objection"),
        (
            conversation("It works now", "Add a title", "Add a date", "Same error"),
            1,
            "confirmation",
        ),
        (conversation("The login works now. The menu still fails."), 0, "objection"),
        (conversation("Same error", "Go ahead", "Thanks"), 0, "objection"),
        (conversation("Go ahead", "Awesome", "Thanks", "ok"), 0, None),
    ],
)
def test_words_confirm_a_session_but_only_a_logged_verdict_is_success(
    score, events, success, source
):
    row, is_logged = score(*events), source in ("outcome", "feedback")
    assert (row.confirmed, row.verdict_source) == (success, source)
    assert (row.success, row.has_verdict) == (success * is_logged, is_logged)
    assert (row.has_any_verdict, row.has_grade) == (bool(source), is_logged)


def test_cost_per_success_takes_only_sessions_with_a_verdict(score):
    spoken = score(user(), reply(cost_usd=2), user("That fixed it"))
    rated = score(user(), reply(cost_usd=2), feedback(value=1))
    assert (spoken.graded_cost, spoken.graded_success, spoken.costed_success) == (0, 0, 1)
    assert (rated.graded_cost, rated.graded_success) == (2, 1)


def test_a_trial_with_no_verdict_fails(score):
    row = score(user(track="benchmark"), reply())
    assert (row.success, row.has_verdict, row.has_grade) == (0, 0, 1)


def test_the_delay_runs_to_the_last_logged_verdict(score):
    events = user(time=SECOND), reply(), feedback(value=1, time=5 * SECOND)
    assert score(*events, outcome(value=0, time=91 * SECOND)).verdict_delay == 90
    assert score(*events[:2]).verdict_delay is None


def test_a_turn_that_only_orders_a_commit_is_no_reaction(score):
    row = score(*conversation("Revert that", "Add a title", "Commit this", "/commit"))
    assert (row.follow_ups, row.reactions, row.corrections, row.objections) == (4, 2, 1, 1)


def test_a_turn_answers_the_latest_reply(score):
    asked = reply(text="Does it work now?")
    assert score(asked, call(), user("yes")).confirmed == 1
    assert score(asked, user("Wait"), call(), user("yes")).confirmed == 0


def test_a_reused_id_pairs_with_the_nearest_call(score):
    row = score(
        call(call_id="0", command="grep x notes"),
        call(call_id="0", command="false"),
        call(call_id="1", tool="read"),
        result(call_id="0", exit_code=1),
    )
    assert (row.tool_calls, row.commands, row.commands_finished, row.shell_failures) == (3, 2, 1, 1)


def test_a_result_without_an_id_pairs_with_the_oldest_open_call(score):
    row = score(call(tool="read"), call(command="false"), result(exit_code=1), result(exit_code=0))
    assert (row.commands_finished, row.shell_failures) == (1, 0)


def test_a_call_is_answered_once(score):
    failed = result(call_id="0", exit_code=1)
    row = score(failed, call(call_id="0", command="false"), failed, failed)
    assert (row.commands_finished, row.shell_failures) == (1, 1)


def test_shell_counts(score):
    results = [
        result(exit_code=2, text="ls: invalid option -- 'y'"),
        result(exit_code=130),
        result(text="Exit code 137"),
        result(is_error=False),
        result(text="a.txt"),
    ]
    row = score(*(event for done in results for event in (call(command="ls -y"), done)))
    assert (row.commands, row.commands_finished, row.commands_with_status) == (5, 4, 4)
    assert (row.shell_failures, row.shell_errors) == (3, 1)


def test_a_reply_of_several_events_is_one_model_call(score):
    row = score(user(), api_error(), reply(), call(), call(), result(), result(), reply(), reply())
    assert (row.model_calls, row.api_errors) == (3, 1)


def test_tokens_sum_all_four_kinds(score):
    used = reply(input_tokens=1, cache_read_tokens=20, cache_write_tokens=300, output_tokens=4000)
    row = score(used, call(output_tokens=1000))
    assert (row.tokens, row.output_tokens, row.has_tokens) == (5321, 5000, 1)
    assert (score(reply()).has_tokens, score(reply(input_tokens=0)).has_tokens) == (0, 1)


@pytest.mark.parametrize(
    ("events", "cost"),
    [
        ([reply(output_tokens=5, cost_usd=1), call(), reply(output_tokens=5, cost_usd=2)], 3),
        ([reply(cost_usd=1), reply(cost_usd=2), reply(output_tokens=0)], 3),
        ([reply(output_tokens=5, cost_usd=0)], 0),
        ([reply(cost_usd=1), reply(cost_usd=2), Event(kind="meta", cost_usd=3)], 3),
        ([reply(output_tokens=5), reply(output_tokens=5), outcome(cost_usd=4)], 4),
        ([reply(output_tokens=5, cost_usd=1), reply(output_tokens=5)], None),
        ([api_error(cost_usd=0), reply(output_tokens=5)], None),
        ([reply(output_tokens=5)], None),
        ([reply()], None),
    ],
)
def test_cost_is_whole_or_unknown(score, events, cost):
    row = score(*events, outcome(value=1))
    known = cost is not None
    assert (row.cost, row.has_cost, row.costed_success) == (cost or 0, known, known)


def test_a_wait_ends_at_the_last_agent_event_before_the_next_turn(score):
    row = score(
        user(time=0),
        user(time=10 * SECOND),
        call(time=11 * SECOND),
        result(time=14 * SECOND),
        feedback(time=50 * SECOND),
        user(time=60 * SECOND),
        reply(time=62 * SECOND),
        user(),
        reply(time=99 * SECOND),
    )
    assert (row.wait_seconds, row.waits) == (6, 2)


def test_state_does_not_grow_with_the_session(spec):
    class WithoutFunctions(pickle.Pickler):
        def persistent_id(self, value):
            return value.__name__ if isinstance(value, FunctionType) else None

    def held_after(events):
        session = Scorer(spec).start("s")
        for number in range(1000, 1000 + events):
            session.observe(call(call_id=str(number), attributes={str(number): "x"}))
        state = [value for name, value in vars(session).items() if name != "_scorer"]
        WithoutFunctions(held := BytesIO()).dump(state)
        return held.tell()

    assert held_after(5000) == pytest.approx(held_after(500), rel=0.01)
