import json
from collections import Counter, defaultdict

import pytest

from nirboard.simulate import Simulation
from nirboard.simulate.story import Story, plot

SIMULATION = Simulation(600, seed=2, routed=True)


@pytest.fixture(scope="module")
def deliveries():
    found = defaultdict(list)
    for payload, delivery in Story(SIMULATION).rows(0, SIMULATION.sessions):
        found[delivery].append(payload)
    return found


def openings(payloads):
    return [record for record in map(json.loads, payloads) if "assigned_model" in record]


def test_each_session_comes_whole_once_and_before_its_monday(deliveries):
    sessions, since = Counter(), ""
    for name in ("habits", "opening", "launch", "last"):
        monday = plot().deliveries[name]
        assert monday.weekday() == 0
        assert all(since <= first["time"] < str(monday) for first in openings(deliveries[name]))
        sessions.update(first["session_id"] for first in openings(deliveries[name]))
        since = str(monday)
    assert Counter(sessions.values()) == {1: 600}


def test_the_last_four_weeks_are_the_simulation_whose_truth_is_known(deliveries):
    later = sorted(map(json.dumps, map(json.loads, deliveries["launch"] + deliveries["last"])))
    assert later == sorted(map(json.dumps, SIMULATION.records(210)))


def test_the_opening_week_logs_the_shares_that_it_routes_by(deliveries):
    logged = {o["assigned_model"]: o["probability"] for o in openings(deliveries["opening"])}
    assert logged == plot().opening.shares
    assert plot().newcomer not in logged


def test_people_choose_in_the_week_before(deliveries):
    first = openings(deliveries["habits"])
    assert {opening["assigned_model"] for opening in first} <= set(plot().regulars)
    assert {opening.get("probability") for opening in first} == {None}


def test_what_is_torn_is_unreadable_and_is_sent_again(deliveries):
    assert deliveries["torn"]
    for payload in deliveries["torn"]:
        assert any(whole.startswith(payload) for whole in deliveries["last"])
        with pytest.raises(json.JSONDecodeError):
            json.loads(payload)
