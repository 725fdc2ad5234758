import re
from dataclasses import replace
from datetime import timedelta

import pytest

from benchmarks.alert_rates import ONE_MODEL, SEARCH, STANDARD, false_alarms
from benchmarks.alert_traffic import END, ORDINARY, Week, Weeks
from nirboard.monitor.incident_file import IncidentFile
from nirboard.monitor.judgement import judge
from nirboard.monitor.measure.facts import Drift
from nirboard.monitor.scope import Scope
from tests.monitor.rules import using


def facts_of(week):
    return Weeks(4000, 0, week).facts()


def alerts_of(facts, settings=STANDARD):
    return judge(facts, settings, IncidentFile()).alerts


def place_of(alert):
    return Scope(alert.model, alert.scenario, alert.tool)


@pytest.fixture(scope="module")
def quiet():
    return facts_of(ORDINARY)


@pytest.fixture(scope="module")
def broken():
    return facts_of(Week(failing={SEARCH: 0.8}))


def test_an_ordinary_week_raises_nothing(quiet):
    found = judge(quiet, STANDARD, IncidentFile())
    assert found.alerts == []
    assert list(found.unjudged) == ["detector_accuracy"]


def test_one_tool_in_one_scenario_is_one_alert_that_names_both(broken):
    [alert] = alerts_of(broken)
    assert alert.title == "Failed calls rose for tool search in scenario work"
    assert place_of(alert) == SEARCH
    assert alert.causes[0].startswith("The error kind time_limit went from 0.0% to")
    assert len(alert.symptoms) > 1
    timed_out = {row["session"] for row in broken.traffic.calls.to_pylist() if row["timeouts"]}
    assert len(timed_out.intersection(alert.sessions)) == 5


def test_the_scenario_is_named_where_the_tool_never_fails_elsewhere(monkeypatch):
    monkeypatch.setattr("benchmarks.alert_traffic.FAILS", [0] * 5)
    [alert] = alerts_of(facts_of(Week(failing={SEARCH: 0.1})))
    assert place_of(alert) == SEARCH


def test_it_names_the_model_if_only_one_is_hit():
    [alert] = alerts_of(facts_of(Week(failing={ONE_MODEL: 0.5})))
    assert place_of(alert) == ONE_MODEL


def test_the_tool_is_named_even_if_no_rule_watches_tools(broken):
    [alert] = alerts_of(broken, using("tool_errors", "success", "cost"))
    assert alert.rule == "tool_errors"
    assert alert.title.endswith("as more calls fail for tool search in scenario work")
    assert place_of(alert) == SEARCH


def test_thresholds_that_one_tool_breaks_are_one_alert(broken):
    tools = {"watch": "tools", "above": 0.25}
    errors = {"watch": "metric", "metric": "tool_error_rate", "above": 0.15}
    [alert] = alerts_of(broken, using(tools=tools, errors=errors))
    assert alert.title == "Failed calls above 25.0% for tool search in scenario work"
    assert alert.symptoms[0].startswith("Tool errors above 15.0% for scenario work")


def test_a_threshold_that_is_always_passed_hides_no_change(broken):
    dear = {"watch": "metric", "metric": "cost", "above": 0.01, "scenario": "chat"}
    assert [a.rule for a in alerts_of(broken, using("all", dear=dear))] == ["tool_failures", "dear"]


def test_unrelated_faults_are_separate_alerts():
    edit = Scope(scenario="coding", tool="edit")
    week = Week(failing={SEARCH: 0.5, edit: 0.3}, cost={Scope(scenario="chat"): 3})
    places = {place_of(alert) for alert in alerts_of(facts_of(week))}
    assert places == {SEARCH, edit, Scope(scenario="chat")}


def test_an_outage_of_every_tool_is_one_alert():
    [alert] = alerts_of(facts_of(Week(failing={Scope(): 0.3})))
    assert alert.title == "Failed calls rose for all traffic"
    assert any(cause.startswith("By tool, it comes from bash") for cause in alert.causes)


def test_a_model_that_gets_worse_is_one_alert_with_its_nir_as_a_symptom():
    facts = facts_of(Week(success={Scope("birch"): -0.3}))
    [alert] = alerts_of(facts)
    assert alert.title == "Success fell for model birch"
    assert alert.symptoms[0].startswith("NIR on success fell for model birch")
    failed = {row["session"] for row in facts.traffic.sessions.to_pylist() if not row["success"]}
    assert len(failed.intersection(alert.sessions)) == 5
    floor = {"watch": "nir", "metric": "success", "below": -0.05}
    assert [a.title for a in alerts_of(facts, using(floor=floor))] == [
        "NIR on success below -5.0% for model birch"
    ]


def test_harder_tasks_are_no_regression():
    assert alerts_of(facts_of(Week(scenarios=(0.8, 0.1, 0.1))), using("cost", "success")) == []


def test_a_dearer_mix_of_models_is_told_from_a_change_of_rate():
    [alert] = alerts_of(facts_of(Week(models=(0.1, 0.1, 0.1, 0.7))))
    assert alert.rule == "cost"
    assert "The mix shifted: model damson went from 10% to" in " ".join(alert.causes[:2])


@pytest.mark.parametrize(
    ("week", "title"),
    [
        (Week(praise=0.3), "The praise detector's firing fell for all traffic"),
        (Week(volume=0.3), "Sessions fell for all traffic"),
        (Week(volume=0.7, scenarios=(0.64, 0, 0.36)), "Sessions fell for scenario work"),
    ],
)
def test_other_changes(week, title):
    assert [alert.title for alert in alerts_of(facts_of(week))] == [title]


def test_a_fall_in_volume_names_the_model_whose_logs_stopped():
    [alert] = alerts_of(facts_of(Week(volume=0.3, models=(0, 0, 2 / 3, 1 / 3))), using("volume"))
    assert alert.causes[-1].startswith("By model, it comes from alder (1,")
    assert "cedar" not in alert.causes[-1]


def test_a_model_with_no_sessions_is_below_any_volume(quiet):
    [alert] = alerts_of(quiet, using(few={"watch": "volume", "below": 10, "model": "gone"}))
    assert alert.title == "Sessions below 10 for model gone"


def test_logs_that_began_late_are_no_rise_in_volume():
    facts, rules = facts_of(Week(volume=3)), using(more={"watch": "volume", "rises_by": 0.5})
    assert len(alerts_of(facts, rules)) == 1
    assert alerts_of(replace(facts, oldest=END - timedelta(days=9)), rules) == []


def test_stale_logs(quiet):
    assert alerts_of(replace(quiet, clock=END + timedelta(hours=72)), using("freshness")) == []
    [alert] = alerts_of(replace(quiet, clock=END + timedelta(hours=73)), using("freshness"))
    assert "73 hours" in alert.detail


def test_a_failed_gate_is_an_alert_and_no_figure_behind_it_is_judged(broken):
    found = judge(
        replace(broken, board=None, failed_checks=["Few rejects."]), STANDARD, IncidentFile()
    )
    assert [(a.rule, a.causes) for a in found.alerts] == [
        ("quality_gate", ["Failed: Few rejects."])
    ]
    assert found.judged == ["freshness", "quality_gate"]


def test_a_fall_in_accuracy_counts_only_if_its_interval_says_so(quiet):
    sure = Drift("correction", "recall", 0.9, 0.5, -0.6, -0.2)
    unsure = Drift("praise", "recall", 0.9, 0.5, -0.9, 0.1)
    [alert] = alerts_of(replace(quiet, drift=[unsure, sure]), using("detector_accuracy"))
    assert alert.title.startswith("The correction detector's recall fell")
    assert alert.symptoms == []


def test_a_slice_with_too_few_users_is_never_named():
    weeks = Weeks(4000, 0, Week(failing={SEARCH: 0.8}))
    weeks.least_users = 1000
    [alert] = alerts_of(weeks.facts())
    told = " ".join([alert.title, *alert.lines()])
    assert not any(word in told for word in ("search", "work", "time_limit", "week1-"))


@pytest.mark.thorough
def test_noise_rarely_fires_even_with_no_margin():
    standard, strict = false_alarms(2000, ORDINARY, range(1000, 1200))
    assert standard <= strict <= 5


def test_logs_that_a_failed_gate_kept_out_are_no_second_alert(quiet):
    failed = replace(quiet, board=None, failed_checks=["Few rejects."], clock=END + timedelta(7))
    [alert] = alerts_of(failed)
    assert (alert.rule, len(alert.symptoms)) == ("quality_gate", 1)


def test_a_threshold_is_put_down_to_what_lies_past_it_and_not_to_what_moved(quiet):
    [alert] = alerts_of(quiet, using(dear={"watch": "metric", "metric": "cost", "above": 0}))
    assert any(cause.startswith("By ") for cause in alert.causes)
    assert "went from" not in " ".join(alert.causes)


def test_a_fall_in_nir_shows_whether_it_was_the_others_that_rose():
    better = {Scope(name): 0.35 for name in ("birch", "cedar", "damson")}
    [alert] = alerts_of(facts_of(Week(success=better)), using("nir"))
    was, now, others_were, others_now = map(float, re.findall(r"([\d.]+)%", alert.causes[0]))
    assert (alert.model, abs(now - was) < 5, others_now - others_were > 25) == ("alder", True, True)
