"""`watch` and `announce`, with simulated facts in place of a lake."""

from dataclasses import replace
from datetime import timedelta
from types import SimpleNamespace

import pytest

from benchmarks.alert_rates import SEARCH
from benchmarks.alert_traffic import END, ORDINARY, Week, Weeks
from nirboard.configuration import Configuration
from nirboard.monitor import watch as monitoring
from nirboard.monitor.settings import PrometheusSettings
from nirboard.pipeline.publish import raise_alerts
from nirboard.report.result import RunResult
from tests.monitor.hook import listening
from tests.monitor.rules import using
from tests.report.summaries import sessions_of, summary_of

RULES = using("tool_failures").model_copy(update={"tracks": ("live", "shadow")})


@pytest.fixture(scope="module")
def parts():
    weeks = {True: Week(failing={SEARCH: 0.8}), False: ORDINARY}
    facts = {broken: Weeks(1000, 0, week).facts() for broken, week in weeks.items()}
    return facts, Configuration.load(), summary_of(sessions_of({"a": (0.5, 200)}))


@pytest.fixture
def hook(monkeypatch):
    with listening(monkeypatch) as hook:
        monkeypatch.setenv("NIRBOARD_WEBHOOK_URL", hook.url)
        yield hook


@pytest.fixture
def run(parts, tmp_path, monkeypatch, hook):
    facts, config, summary = parts

    def run(*, broken, hours_ago=None, track="live", rules=RULES):
        monkeypatch.setattr(monitoring, "_facts", lambda *a: replace(facts[broken], clock=a[-1]))
        workspace = SimpleNamespace(home=tmp_path, config=config)
        as_of = None if hours_ago is None else END - timedelta(hours=hours_ago)
        draft = SimpleNamespace(started=END, as_of=as_of)
        found = monitoring.watch(workspace, draft, track, rules)
        finished = replace(summary, monitoring=found, track=track)
        return found, raise_alerts(
            workspace, RunResult(finished, tmp_path / "report" / "index.html"), track, rules
        )

    return run


def statuses(hook):
    return [(body["status"], body["track"]) for body in hook.delivered]


def test_a_run_about_the_past_shows_its_alerts_and_pages_no_one(run, hook, tmp_path):
    found, _ = run(broken=True, hours_ago=49)
    assert (len(found.alerts), hook.delivered) == (1, [])
    assert [file.name for file in tmp_path.rglob("*.*")] == ["metrics.prom"]


def test_a_schedulers_recent_as_of_is_the_present(run, hook):
    run(broken=True, hours_ago=30)
    run(broken=False, hours_ago=6)
    assert statuses(hook) == [("firing", "live"), ("resolved", "live")]


@pytest.mark.parametrize(
    "other",
    [{"hours_ago": 500}, {"hours_ago": 1}, {"track": "shadow"}, {"track": "benchmark"}],
    ids=str,
)
def test_another_time_or_track_ends_no_live_incident(run, hook, tmp_path, other):
    run(broken=True)
    metrics = (stable := tmp_path / "metrics" / "nirboard-live.prom").read_text()
    assert run(broken=False, **other)[0].recoveries == []
    assert stable.read_text() == metrics
    assert [alert.new for alert in run(broken=True)[0].alerts] == [False]
    assert statuses(hook) == [("firing", "live")]


def test_with_no_rule_nothing_is_read_and_the_metrics_are_still_written(run, tmp_path):
    collector = PrometheusSettings(folder=tmp_path / "collector")
    found, warnings = run(
        broken="no facts", rules=using().model_copy(update={"prometheus": collector})
    )
    assert (found.judged, warnings) == ([], [])
    files = sorted(str(file.relative_to(tmp_path)) for file in tmp_path.rglob("*.*"))
    assert files == ["collector/nirboard-live.prom", "report/metrics.prom"]


def test_a_damaged_ledger_and_a_blocked_folder_are_warnings(run, hook, tmp_path):
    (tmp_path / "alerts").mkdir()
    (tmp_path / "alerts" / "live.json").write_text('{"incidents": [{')
    (tmp_path / "metrics").write_text("a file, not a folder")
    _, (damaged, blocked) = run(broken=True)
    assert "live.json cannot be read" in damaged
    assert "nirboard-live.prom could not be written" in blocked
    assert statuses(hook) == [("firing", "live")]
