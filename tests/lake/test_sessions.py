"""Every case runs in Spark and in memory, which must agree."""

import random

import pytest
from pyspark.sql import functions as F

from nirboard.events import Event
from nirboard.identity import thread_of
from nirboard.lake.reach import reach_of
from nirboard.lake.sessions import (
    linked_events,
    outline_sessions,
    update_links,
    update_links_in,
    with_sessions,
)
from nirboard.lake.tables import EVENT, Lake, frame_of
from nirboard.signals.sessionize import sessionize

MINUTE = 60_000_000

CASES = {
    "named": {"kind": "assistant", "session_id": "s", "request_id": "r1"},
    "rating of named": {"kind": "feedback", "request_id": "r1", "user_id": "u", "minute": 900},
    "part of named": {"kind": "tool_call", "request_id": "r1"},
    "timed part of named": {"kind": "tool_call", "request_id": "r1", "user_id": "w", "minute": 1},
    "gateway's copy": {"kind": "assistant", "thread": "history:h", "request_id": "r1"},
    "gateway's other call": {"kind": "usage", "thread": "history:h", "request_id": "r4"},
    "rating of that call": {"kind": "feedback", "request_id": "r4"},
    "fork's header": {"kind": "meta", "thread": "file:1", "session_id": "f1", "parent_id": "s"},
    "next fork's header": {
        "kind": "meta",
        "thread": "file:2",
        "session_id": "f2",
        "parent_id": "f1",
    },
    "in the fork of a fork": {"kind": "assistant", "thread": "file:2"},
    "opens": {"kind": "user", "user_id": "u", "minute": 0},
    "within the gap": {"kind": "assistant", "user_id": "u", "minute": 30, "request_id": "r2"},
    "late thumb": {"kind": "feedback", "user_id": "u", "minute": 55},
    "after the gap": {"kind": "user", "user_id": "u", "minute": 61},
    "rating of earlier": {"kind": "feedback", "request_id": "r2", "user_id": "u", "minute": 62},
    "other user": {"kind": "user", "user_id": "v", "minute": 5},
    "thumb before anything": {"kind": "feedback", "user_id": "v", "minute": 1},
    "lone request": {"kind": "assistant", "request_id": "r3"},
    "rating of lone": {"kind": "outcome", "request_id": "r3"},
    "bill with no messages": {"kind": "usage", "request_id": "r5"},
    "rating of nothing": {"kind": "feedback", "request_id": "unknown"},
    "commits": {"kind": "tool_result", "session_id": "c", "work": ["w1", "w2"]},
    "fate of that": {"kind": "outcome", "request_id": "w2", "work": ["w2"]},
    "original": {"kind": "meta", "session_id": "k2", "request_id": "copy:line"},
    "its copy": {"kind": "meta", "session_id": "k1", "request_id": "copy:line"},
    "first claim": {"kind": "assistant", "session_id": "a", "request_id": "shared"},
    "second claim": {"kind": "assistant", "session_id": "b", "request_id": "shared"},
    "rating of either": {"kind": "feedback", "request_id": "shared"},
    "lone interrupt": {"kind": "interrupt", "session_id": "planned"},
}


def random_case(rng):
    def pick(prefix, count, chance):
        return f"{prefix}{rng.randrange(count)}" if rng.random() < chance else None

    return {
        "kind": rng.choice(["user", "assistant", "usage", "feedback"]),
        "thread": pick(rng.choice(["trace:", "history:", "file:"]), 60, 0.4),
        "session_id": pick("any", 80, 0.2),
        "parent_id": pick("any", 80, 0.2),
        "user_id": pick("anyone", 5, 0.5),
        "request_id": pick("call", 400, 1),
        "minute": rng.randrange(2000),
    }


def event(number, name, minute=None, **fields):
    made = Event(id=number, text=name, time=None if minute is None else minute * MINUTE, **fields)
    made.thread = thread_of(made)
    return made


RNG = random.Random(0)
EVENTS = [
    event(number, name, **fields)
    for number, (name, fields) in enumerate(
        (CASES | {f"random {n}": random_case(RNG) for n in range(500)}).items()
    )
]
SESSION_OF = {
    member.text: name
    for name, members in sessionize(EVENTS, gap_minutes=30).items()
    for member in members
}


def test_spark_agrees(spark, tmp_path):
    events = frame_of(spark, EVENTS, EVENT).selectExpr("*", "1 AS batch")
    placed = with_sessions(events, update_links(Lake(spark, f"file:{tmp_path}"), events, 30))
    rows = placed.join(outline_sessions(placed), "session", "left_semi").collect()
    assert sorted((row.text, row.session) for row in rows) == sorted(SESSION_OF.items())


def test_late_events_are_linked_within_their_reach_as_the_whole_lake_would_be(spark, tmp_path):
    """Between them they join forks, merge two stretches, dispute a request and find a copy."""
    late = ["fork's header", "within the gap", "second claim", "its copy", "rating of that call"]
    lake, named = Lake(spark, f"file:{tmp_path}"), EVENTS[: len(CASES)]
    events = frame_of(spark, named, EVENT)
    lake.append("events", events.where(~F.col("text").isin(late)).withColumn("batch", F.lit(1)))
    update_links(lake, lake.accepted(), 30)
    lake.append("events", events.where(F.col("text").isin(late)).withColumn("batch", F.lit(2)))

    reach = reach_of(lake.accepted(), after=1)
    update_links_in(lake, reach, reach.events(lake.accepted()), 30)

    placed = linked_events(lake)
    rows = placed.join(outline_sessions(placed), "session", "left_semi").collect()
    whole = sessionize(named, gap_minutes=30)
    assert {row.text: row.session for row in rows} == {
        member.text: name for name, members in whole.items() for member in members
    }
    reached = {row.text for row in reach.events(lake.accepted()).collect()}
    assert CASES.keys() - reached == {
        *("other user", "thumb before anything", "lone request", "rating of lone"),
        *("bill with no messages", "rating of nothing", "commits", "fate of that"),
        "lone interrupt",
    }


@pytest.mark.parametrize("name", list(CASES)[:10])
def test_requests_and_forks_lead_to_their_session(name):
    assert SESSION_OF[name] == "s"


def test_sessions_that_hold_the_same_line_are_one():
    assert SESSION_OF["original"] == SESSION_OF["its copy"] == "k1"


def test_the_fate_of_a_commit_finds_the_session_that_made_it():
    assert SESSION_OF["fate of that"] == "c"


def test_a_long_chain_of_parents_is_one_session():
    chain = [
        event(n, "", kind="user", session_id=f"c{n + 1}", parent_id=f"c{n}") for n in range(999)
    ]
    assert list(sessionize(chain, gap_minutes=30)) == ["c0"]


def test_a_request_with_no_session_is_one():
    assert SESSION_OF["rating of lone"] == SESSION_OF["lone request"] == "request:r3"


def test_a_users_events_are_split_where_the_silence_is_longer_than_the_gap():
    first = ("opens", "within the gap", "late thumb", "rating of earlier")
    assert len({SESSION_OF[name] for name in first}) == 1
    assert len({SESSION_OF[name] for name in ("opens", "after the gap", "other user")}) == 3


def test_what_has_no_certain_conversation_joins_none():
    unmatched = {"rating of nothing", "rating of either", "thumb before anything"}
    assert CASES.keys() - SESSION_OF.keys() == unmatched | {
        "bill with no messages",
        "lone interrupt",
    }
