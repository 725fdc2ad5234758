import pytest

import nirboard
from nirboard.lake.attendance import with_attendance
from nirboard.lake.tables import frame_of
from nirboard.lake.upgrade.older_rows import SESSION
from nirboard.local.inspection import inspect_files
from nirboard.signals import Session
from nirboard.signals.tasks.attendance import attend_by_habit
from tests import logs


def runs(user, uses, answers=0, opening="audit", **fields):
    return [
        Session(
            session=f"{user} {opening} {n}",
            user_id=user,
            opening=opening,
            answered=int(n < answers),
            **{"turns": 1, "readable": 1, "tasks": 1} | fields,
        )
        for n in range(uses)
    ]


CASES = [
    (runs("kim", 7), 7),
    (runs("bot", 8), 0),
    (runs(None, 8), 0),
    (runs("kim", 20, answers=1), 20),
    (runs("bot", 60, answers=2), 2),
    (runs("kim", 10) + runs("lee", 10, answers=5), 20),
    (runs("bot", 30) + runs("lee", 10, answers=5), 10),
    (runs("kim", 5) + runs("kim", 5, opening="deploy"), 10),
    (runs("kim", 2, answers=1, headless=1), 1),
]


@pytest.mark.parametrize(("sessions", "attended"), CASES)
def test_a_launcher_or_a_habit_tells_a_script(sessions, attended):
    attend_by_habit(sessions)
    assert sum(session.attended for session in sessions) == attended
    assert sum(session.attended_tasks for session in sessions) == attended


def test_spark_applies_the_same_rule(spark):
    sessions = [
        Session(session="", user_id=s.user_id, opening=f"{n} {s.opening}", answered=s.answered)
        for n, (case, _) in enumerate(CASES[:-1])
        for s in case
    ]
    found = with_attendance(frame_of(spark, sessions, SESSION)).toArrow()["attended"].to_pylist()
    assert sum(found) == sum(attended for _, attended in CASES[:-1])


def chat(name, user, *turns, **fields):
    said = [{"kind": "user", "text": turn} for turn in turns]
    events = [e for turn in said for e in (turn, {"kind": "assistant", "model": "a", "text": "Ok"})]
    return [
        {"session_id": name, "user_id": user, "seq": n, **event, **fields}
        for n, event in enumerate(events)
    ]


def test_a_script_is_in_no_metric_that_rests_on_people(tmp_path):
    events = chat("person", "kim", "Rename the billing module", "No, that is wrong")
    events += chat("quiet", "kim", "Document the search handler")
    events += chat("trial", "kim", "Sort the list", "That is wrong", track="benchmark")
    for n in range(10):
        events += chat(f"job{n}", "bot", f"Run {n}: audit the dependencies of package-{n}")
    table = nirboard.sessions(logs.write(tmp_path / "log.jsonl", events)).to_pandas()
    assert set(table.session[table.attended == 1]) == {"person", "quiet"}
    assert (table.attended_tasks.sum(), table.attended_first_time.sum()) == (2, 1)
    assert "audit" not in table.to_csv()


@pytest.mark.thorough
def test_the_templated_real_sessions_are_unattended(shared):
    sessions = inspect_files(sorted((shared / "sessions/person-01").iterdir())).sessions
    assert sum(not session.counts.attended for session in sessions) == 68
