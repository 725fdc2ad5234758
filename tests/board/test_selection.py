from datetime import timedelta

import pyarrow as pa
import pytest

from nirboard.board.arrow_table import SESSION_SCHEMA, ArrowTable
from nirboard.board.selection import select_sessions
from nirboard.board.spark_table import SparkTable
from nirboard.errors import InputError
from nirboard.lake.scoring import SESSION
from nirboard.lake.tables import frame_of
from nirboard.schemas import arrow_batch
from nirboard.signals import Session
from nirboard.time_range import TimeRange
from tests.logs import START

NOW = START + timedelta(days=400)
DAY = 86_400_000_000


def on(day, **fields):
    started = None if day is None else int(START.timestamp()) * 10**6 + int(day * DAY)
    return Session(session=f"day {day}", started=started, **{"model": "a", "turns": 1} | fields)


@pytest.fixture(params=["arrow", pytest.param("spark", marks=pytest.mark.spark)])
def table(request):
    if request.param == "arrow":
        return lambda sessions: ArrowTable(pa.table(arrow_batch(sessions, SESSION_SCHEMA)))
    spark = request.getfixturevalue("spark")
    return lambda sessions: SparkTable(frame_of(spark, sessions, SESSION))


@pytest.fixture
def select(table, settings):
    def select(sessions, as_of=None, **changes):
        board = settings.board.changed(**changes)
        return select_sessions(table(sessions), board, as_of=as_of, now=NOW)

    return select


def rows(table):
    return (table.table if isinstance(table, ArrowTable) else table.frame.toArrow()).to_pylist()


def names(selection):
    return {row["session"] for row in rows(selection.sessions)}


def test_the_window_ends_at_the_newest_session_that_is_not_in_the_future(select):
    selection = select([on(2), on(2.5), on(30), on(9000), on(None)])
    assert names(selection) == {"day 2.5", "day 30"}
    assert selection.window.end == START + timedelta(days=30)
    assert "leaves out 3 of 5" in selection.warnings[0]


def test_sessions_with_no_time_count_with_window_all_or_when_none_has_one(select):
    assert names(select([on(0), on(90), on(None)], window="all")) == {"day 0", "day 90", "day None"}
    assert names(select([on(None)])) == {"day None"}


def test_as_of_ends_the_window(select):
    as_of = START + timedelta(days=10)
    assert names(select([on(1), on(5), on(11)], as_of, window="7d")) == {"day 5"}
    assert names(select([on(1), on(5), on(11)], as_of, window="all")) == {"day 1", "day 5"}
    with pytest.raises(InputError, match="change --window or --as-of"):
        select([on(11)], as_of)


def test_the_track_is_live_if_any_else_the_largest(select):
    others = [on(1, track="shadow"), on(2, track="benchmark"), on(3, track="shadow")]
    assert select(others).track == "shadow"
    assert select([*others, on(4)]).track == "live"
    with pytest.raises(InputError, match="no live session; the logs have benchmark, shadow"):
        select(others, track="live")


def test_logs_with_no_model_say_what_to_log(select):
    with pytest.raises(InputError, match="assigned_model"):
        select([on(1, model=None)])


def test_simulated_sessions_among_real_ones_are_flagged(select):
    selection = select([on(1), on(2, attributes={"simulated": "true"})])
    assert selection.simulated
    assert "1 of 2 sessions are simulated" in selection.warnings[0]


def test_sessions_that_are_only_an_assignment_count_and_are_flagged(select):
    selection = select([on(1), on(2, turns=0)])
    assert selection.counts["sessions_used"] == 2
    assert "1 of 2 sessions have a model but no turn" in selection.warnings[0]


def test_one_replay_is_chosen_from_its_track(select):
    runs = [on(n, track="shadow", attributes={"replay": name}) for n, name in enumerate("aab")]
    selection = select([*runs, on(3, track="shadow")], replay="a")
    assert names(selection) == {"day 0", "day 1"}
    assert selection.counts["sessions_other_track"] == 2


def test_a_users_history_ends_at_the_given_time(table):
    kim = [on(day, user_id="kim", confirmed=good) for day, good in ((0, 1), (1, 0), (9, 1))]
    everything = table([*kim, on(8, user_id="new"), on(0.5, confirmed=1), on(7)])
    later = everything.within(TimeRange(START + timedelta(days=5)))
    found = rows(later.with_history("history", everything, START + timedelta(days=5)))
    assert {row["user_id"]: row["history"] for row in found} == {
        "kim": 0.5,
        "new": None,
        None: None,
    }
