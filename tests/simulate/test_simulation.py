import json
import pickle
from collections import Counter, defaultdict
from dataclasses import fields
from datetime import UTC, datetime

import pytest

import nirboard
from nirboard.errors import ConfigError
from nirboard.events import KINDS, Event
from nirboard.simulate import Simulation
from tests import logs


@pytest.fixture(scope="module")
def records(simulated_sessions):
    return [record for session in simulated_sessions for record, _ in session]


@pytest.fixture(scope="module")
def openings(simulated_sessions):
    return [session[0].record for session in simulated_sessions]


def test_any_split_on_any_worker_gives_the_same_records():
    simulation = Simulation(60, seed=2)
    whole = list(simulation.records())
    copy = pickle.loads(pickle.dumps(simulation))
    last, first = list(copy.records(17, 1000)), list(copy.records(0, 17))
    assert first + last == whole
    assert whole != list(Simulation(60, seed=3).records())


def test_records_are_native_events_in_json(records):
    assert {record["kind"] for record in records} == {*KINDS} - {"interrupt", "meta", "usage"}
    assert {key for record in records for key in record} <= {f.name for f in fields(Event)}
    assert json.loads(json.dumps(records[:2000])) == records[:2000]


def test_sessions_are_distinct_marked_and_about_twenty_events_long(records, openings):
    assert len({opening["session_id"] for opening in openings}) == len(openings)
    assert {opening["attributes"]["simulated"] for opening in openings} == {"true"}
    assert 16 < len(records) / len(openings) < 26


def test_sessions_start_on_27_days_and_run_forwards(simulated_sessions, openings):
    days = {datetime.fromisoformat(opening["time"]).date() for opening in openings}
    assert days == {datetime(2026, 9, day, tzinfo=UTC).date() for day in range(1, 28)}
    for session in simulated_sessions:
        times = [record["time"] for record, _ in session]
        assert times == sorted(times)


def test_the_logged_probability_is_the_real_share(openings):
    routes = Counter((opening["assigned_model"], opening["probability"]) for opening in openings)
    assert len(routes) == 6
    for (_, probability), count in routes.items():
        assert count / len(openings) == pytest.approx(probability, abs=0.015)


def test_by_default_a_small_team_chooses_its_models_and_seldom_rates_them():
    simulation = Simulation(1000, seed=3)
    sessions = [simulation.session(index) for index in range(1000)]
    attended = [session for session in sessions if "script" not in session[0].meanings]
    entries = [entry for session in attended for entry in session]
    used = defaultdict(Counter)
    for (opening, _), *_ in attended:
        used[opening["user_id"]][opening["assigned_model"]] += 1

    assert set(used) == set(simulation.truth().user_ids)
    assert len(used) == 14
    assert 0.75 < len(attended) / len(sessions) < 0.85
    assert 0.5 < sum(max(own.values()) for own in used.values()) / len(attended) < 0.7
    assert 0 < sum("value" in record for record, _ in entries) / len(attended) < 0.06
    assert 1.8 < sum("request" in meanings for _, meanings in entries) / len(attended) < 2.2
    assert sum(r.get("command", "").startswith("git commit") for r, _ in entries) > 300
    assert len({session[0].record["attributes"]["repository"] for session in sessions}) == 5
    assert not any("probability" in session[0].record for session in sessions)


def test_a_board_finds_the_scripts_and_the_tasks(tmp_path):
    simulation = Simulation(200, seed=3)
    entries = [entry for index in range(200) for entry in simulation.session(index)]
    found = nirboard.sessions(logs.write(tmp_path / "raw.jsonl", simulation.records()))
    scripts, requests = (sum(m in e.meanings for e in entries) for m in ("script", "request"))
    assert found["attended"].to_pylist().count(0) == scripts
    assert sum(found["attended_tasks"].to_pylist()) == pytest.approx(requests, rel=0.25)


def test_a_late_rating_names_only_a_request_of_its_session(simulated_sessions):
    late = [session for session in simulated_sessions if "session_id" not in session[-1].record]
    assert len(late) > 300
    for *earlier, (rating, _) in late:
        assert set(rating) == {"kind", "request_id", "time", "value"}
        assert rating["request_id"] in {record.get("request_id") for record, _ in earlier}


def test_every_call_has_its_result(records):
    calls, results = (
        [record["call_id"] for record in records if record["kind"] == kind]
        for kind in ("tool_call", "tool_result")
    )
    assert calls == results


def test_commands_fail_in_every_way_and_only_with_a_reason(simulated_sessions):
    endings = {
        (record["exit_code"] != 0, meanings)
        for session in simulated_sessions
        for record, meanings in session
        if "exit_code" in record
    }
    reasons = ("model_fault", "environment_fault", "red_test", "no_match")
    assert endings == {(False, ()), *((True, (reason,)) for reason in reasons)}


def test_an_empty_simulation_is_refused():
    with pytest.raises(ConfigError, match="at least 1"):
        Simulation(0, seed=0)
