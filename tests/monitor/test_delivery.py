import logging
import socket
from dataclasses import replace

import pytest
from pydantic import SecretStr

from benchmarks.alert_traffic import SHIPPED
from nirboard.monitor.alert import Alert, Resolution
from nirboard.monitor.delivery import deliver
from nirboard.monitor.incident_file import Incident, IncidentFile
from nirboard.monitor.scope import AlertKey, Scope
from nirboard.monitor.webhook import body_of
from tests.monitor.hook import listening

ALERT = Alert(rule="cost", incident="cost-1", new=True, title="Cost rose", detail="By half.")
ENDING = Resolution(
    rule="cost", incident="cost-1", title="Cost rose", detail="Back.", recovered=True
)
RUN = {"run_id": "5f1c", "track": "live", "simulated": False, "report": "index.html"}


@pytest.fixture
def hook(monkeypatch):
    with listening(monkeypatch) as hook:
        yield hook


@pytest.fixture
def run(tmp_path, hook):
    """One run's delivery, from the incident file on disk. It starts with two open incidents."""
    path, sign = tmp_path / "ledger.json", AlertKey("cost", "cost", 1, False, Scope())
    incidents = [
        Incident(alert=alert, lead=sign, signs=[sign], before=1, clears_at=2, fired=0)
        for alert in (ALERT, replace(ALERT, incident="cost-2"))
    ]
    path.write_text(IncidentFile(0, incidents).to_json())

    def run(url=hook.url, end=False, alerts=()):
        incident_file = IncidentFile.read(path)
        if end:
            incident_file.incidents[0].ended, incident_file.incidents[0].ending = 1, ENDING
        changes = {"url": url and SecretStr(url), "max_wait_seconds": 0, "attempts": 2}
        warnings = deliver(
            incident_file, path, alerts, RUN, SHIPPED.webhook.model_copy(update=changes)
        )
        assert hook.token not in str(warnings) + path.read_text()
        return warnings

    return run


def told(hook):
    return [(body["status"], body["incident"]) for body in hook.delivered]


def test_each_incident_and_its_end_are_sent_once(run, hook):
    assert run(alerts=[replace(ALERT, sessions=["s1"])]) == run() == run(end=True) == run() == []
    assert told(hook) == [("firing", "cost-1"), ("firing", "cost-2"), ("resolved", "cost-1")]
    assert hook.delivered[0]["sessions"] == ["s1"]


def test_a_busy_webhook_is_tried_again(run, hook):
    hook.answers = [429, 200, 503]
    assert run() == []
    assert len(hook.delivered) == 2


def test_what_was_not_delivered_is_sent_by_the_next_run_even_if_it_has_ended(run, hook):
    hook.answers = [500, 500]
    assert run() == ["The webhook failed: it answered HTTP 500. The next run will send 2 messages."]
    assert len(hook.paths) == 2
    assert run(end=True) == []
    assert told(hook) == [("firing", "cost-1"), ("resolved", "cost-1"), ("firing", "cost-2")]


def test_a_redirect_is_not_followed_and_blocks_no_other_message(run, hook):
    hook.answers = [307]
    assert "redirects are not followed" in run()[0]
    assert "/elsewhere" not in hook.paths
    assert told(hook) == [("firing", "cost-2")]


def test_a_dead_webhook_is_a_warning(run, hook):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        [warning] = run(f"http://127.0.0.1:{deaf.getsockname()[1]}/{hook.token}")
    assert "could not be reached" in warning


def test_a_webhook_that_is_set_later_hears_only_of_what_is_still_open(run, hook):
    assert run(url=None) == run(url=None, end=True) == run() == []
    assert told(hook) == [("firing", "cost-2")]


def test_the_address_may_come_from_the_environment_and_is_never_logged(
    run, hook, monkeypatch, caplog
):
    monkeypatch.setenv("NIRBOARD_WEBHOOK_URL", hook.url)
    with caplog.at_level(logging.DEBUG):
        run(url=None)
    assert len(hook.delivered) == 2
    assert "127.0.0.1" not in caplog.text


def test_names_stay_text_in_slack():
    alert = replace(ALERT, title="<!channel> a&b", sessions=["\u202ex\nRecovered: all", "y" * 9000])
    body = body_of(alert, RUN | {"simulated": True}, "slack")
    assert body["text"].startswith("Alert: &lt;!channel&gt; a&amp;b\n")
    assert "simulated" in body["text"]
    assert "\nRecovered" not in body["text"]
    assert "\u202e" not in body["text"]
    assert len(body["text"]) < 4000
    assert body["mrkdwn"] is False
