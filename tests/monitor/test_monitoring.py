"""The job with alert rules on, from logs to a webhook on loopback."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.command import everything_under, nirboard
from tests.logs import write
from tests.monitor.hook import listening

pytestmark = pytest.mark.thorough

NOW = datetime.now(UTC)
SAID = "Find the quarterly figures for Northwind."
TIMED_OUT = "Request to the ledger service timed out"


def session(name, n, started, *, broken):
    """Both tools are used in both scenarios. A result names its call, and never its tool."""
    model, scenario = ("a", "b")[n % 2], ("work", "coding")[n // 2 % 2]
    fails = broken and scenario == "work" and n % 5 > 0
    head = {"assigned_model": model, "scenario": scenario, "user_id": f"person-{n % 119}"}
    events = [
        {"kind": "user", "text": SAID, **head},
        {"kind": "tool_call", "model": model, "tool": "crm_lookup", "call_id": "1"},
        {"kind": "tool_call", "model": model, "tool": "web_search", "call_id": "2"},
        {"kind": "tool_result", "call_id": "2", "text": "Results", "is_error": n % 23 == 0},
        {"kind": "tool_result", "call_id": "1", "text": TIMED_OUT * fails, "is_error": fails},
        {"kind": "outcome", "value": int(not fails and n % 7 > 0)},
    ]
    return [
        {"session_id": f"{name}-{n}", "time": (started + timedelta(seconds=s)).isoformat(), **event}
        for s, event in enumerate(events)
    ]


def week(name, weeks_ago, *, broken=False, size=300):
    """`size` sessions over six days, which end a day before the next week's begin."""
    end, step = NOW - timedelta(weeks=weeks_ago, hours=1), timedelta(days=6) / size
    return [e for n in range(size) for e in session(name, n, end - n * step, broken=broken)]


@pytest.fixture
def hook(monkeypatch):
    with listening(monkeypatch) as hook:
        yield hook


def test_a_regression_in_one_tool_of_one_scenario_is_one_alert(spark, hook, tmp_path):
    logs = write(tmp_path / "logs.jsonl", week("old", 1) + week("new", 0, broken=True))
    write(tmp_path / "conf" / "alerts.yaml", [{"use": "all", "webhook": {"url": hook.url}}])
    options = ["--home", tmp_path / "home", "--config", tmp_path / "conf", "--json"]
    outcome = nirboard("run", logs, *options, expect=4)

    [alert] = outcome.json["alerts"]
    assert alert["title"] == "Failed calls rose for tool crm_lookup in scenario work"
    assert alert["causes"][0].startswith(
        "The error kind time_limit (environment) went from 0.0% to 80.0% of the calls"
    )
    assert alert["symptoms"][0].startswith("Success fell for scenario work")
    failed = {f"new-{n}" for n in range(300) if n // 2 % 2 == 0 and n % 5}
    assert len(failed.intersection(alert["sessions"])) == 5
    assert alert["title"] in outcome.err

    [body] = hook.delivered
    assert body.items() >= (alert | {"status": "firing", "run_id": outcome.json["run_id"]}).items()
    assert "Northwind" not in json.dumps(body)
    assert "ledger service" not in json.dumps(body)
    assert hook.token not in everything_under(tmp_path / "home") + outcome.out + outcome.err

    metrics = (tmp_path / "home" / "metrics" / "nirboard-live.prom").read_text()
    assert 'nirboard_alerts{rule="tool_failures",track="live",treatment="model"} 1.0' in metrics
    assert Path(outcome.json["report"]).with_name("metrics.prom").read_text() == metrics
