"""A story of runs, a week apart, in which each reads the last one's incident file."""

from dataclasses import replace
from datetime import timedelta
from functools import cache

import pytest

from benchmarks.alert_rates import SEARCH, STANDARD
from benchmarks.alert_traffic import END, ORDINARY, Week, Weeks
from nirboard.monitor.incident_file import IncidentFile
from nirboard.monitor.judgement import judge
from nirboard.monitor.scope import Scope
from tests.monitor.rules import using

PLACES = Scope("birch", "work", "search"), Scope("alder", "chat", "search")
WEEKS = {
    "well": ORDINARY,
    "broken": Week(failing={SEARCH: 0.8}),
    "other": Week(failing={SEARCH._replace(tool="crm"): 0.8}),
    "unused": Week(scenarios=(0.6, 0, 0.4)),
    "quiet": Week(praise=0.3),
    "dear": Week(cost={Scope(): 3}),
    "both": Week(failing={SEARCH: 0.8}, cost={Scope(scenario="work"): 2}),
    "model": Week(success={Scope("birch"): -0.3}),
    "model and scenario": Week(success={Scope("birch"): -0.3, Scope(scenario="chat"): -0.3}),
    "scenario": Week(success={Scope(scenario="chat"): -0.3}),
    "dearer": Week(cost={Scope(scenario="work"): 20}),
}


@cache
def facts_of(before, recent):
    return Weeks(3000, 0, WEEKS[recent], WEEKS[before]).facts()


@pytest.fixture
def run(tmp_path):
    path, weeks = tmp_path / "ledger.json", ["well"]

    def run(week, settings=STANDARD, **changes):
        weeks.append(week)
        clock = END + timedelta(weeks=len(weeks))
        facts = replace(facts_of(*weeks[-2:]), clock=clock, newest=clock, **changes)
        found = judge(facts, settings, IncidentFile.read(path))
        path.write_text(found.incident_file.to_json())
        return found

    return run


def test_a_fault_is_new_once_lasts_while_it_lasts_and_is_new_again_when_it_returns(run):
    [first] = run("broken").alerts
    lasting = run("broken")
    assert [(a.incident, a.new, a.since) for a in lasting.alerts] == [
        (first.incident, False, first.since)
    ]
    assert lasting.recoveries == []

    mended = run("well")
    assert mended.alerts == []
    assert [(r.incident, r.recovered) for r in mended.recoveries] == [(first.incident, True)]

    [again] = run("broken").alerts
    assert first.new
    assert again.new
    assert again.incident != first.incident


def test_the_same_logs_again_are_the_same_incident():
    first = judge(facts_of("well", "broken"), STANDARD, IncidentFile())
    second = judge(facts_of("well", "broken"), STANDARD, first.incident_file)
    assert second.alerts == [replace(alert, new=False) for alert in first.alerts]
    assert first.alerts[0].sessions[0] not in first.incident_file.to_json()


def test_another_tool_with_the_same_symptoms_is_another_incident(run):
    run("broken")
    found = run("other")
    assert [(alert.tool, alert.new) for alert in found.alerts] == [("crm", True)]
    assert [recovery.recovered for recovery in found.recoveries] == [True]


def test_a_symptom_that_outlives_its_cause_is_a_new_incident(run):
    [first] = run("both").alerts
    assert any(symptom.startswith("Cost rose") for symptom in first.symptoms)
    found = run("dearer")
    assert [(alert.rule, alert.new) for alert in found.alerts] == [("cost", True)]
    assert [recovery.incident for recovery in found.recoveries] == [first.incident]


def test_a_lasting_change_becomes_normal_and_is_not_called_a_recovery(run):
    assert [len(run("dear", using("cost")).alerts) for _ in range(3)] == [1, 1, 1]
    found = run("dear", using("cost"))
    assert found.alerts == []
    assert [recovery.recovered for recovery in found.recoveries] == [False]


def test_a_run_that_cannot_judge_ends_nothing(run):
    [first] = run("broken").alerts
    assert run("well", using("tool_failures"), board=None).recoveries == []
    assert [alert.incident for alert in run("broken").alerts] == [first.incident]


def test_a_slice_that_is_no_longer_used_closes_its_incident(run):
    run("broken")
    [closed] = run("unused", using("tool_failures")).recoveries
    assert not closed.recovered


def test_the_way_back_is_no_new_drift(run):
    assert [alert.rule for alert in run("quiet").alerts] == ["detector_firing"]
    found = run("well")
    assert (found.alerts, len(found.recoveries)) == ([], 1)


@pytest.mark.parametrize(("week", "ended"), [("model and scenario", 0), ("scenario", 1)])
def test_a_fault_in_a_scenario_is_not_the_open_incident_of_a_model(run, week, ended):
    [first] = run("model", using("success")).alerts
    found = run(week, using("success"))
    assert [alert.scenario for alert in found.alerts if alert.new] == ["chat"]
    assert [recovery.incident for recovery in found.recoveries] == [first.incident] * ended


@pytest.mark.parametrize("first", PLACES)
def test_a_fault_stays_one_incident_whichever_of_its_places_is_strongest(first):
    facts, rules = failing_in(*PLACES), using("tool_failures")
    incident_file = judge(facts, rules, IncidentFile()).incident_file
    [incident] = incident_file.incidents
    incident.lead = replace(incident.lead, scope=first)
    incident.signs = [incident.lead]
    assert [alert.new for alert in judge(facts, rules, incident_file).alerts] == [False]


@cache
def failing_in(*scopes):
    return Weeks(2000, 0, Week(failing=dict.fromkeys(scopes, 0.7))).facts()


def test_levels_that_were_counted_another_way_prove_no_recovery(run, monkeypatch):
    run("broken")
    monkeypatch.setattr("nirboard.monitor.incidents.COUNTING_VERSION", 0)
    [ending] = run("well").recoveries
    assert not ending.recovered
