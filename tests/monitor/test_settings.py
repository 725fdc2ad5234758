import json
import secrets

import pytest

from nirboard.config import ConfigFiles
from nirboard.configuration import Configuration
from nirboard.errors import ConfigError
from nirboard.monitor.settings import AlertSettings

SHIPPED = Configuration.load()


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "alerts.yaml").write_text(text)
        return AlertSettings.load(ConfigFiles.at(tmp_path), SHIPPED.metrics, SHIPPED.signals)

    return load


def test_no_rule_is_on_until_one_line_says_so(load):
    assert AlertSettings.shipped().active == {}
    assert load("use: all").active == AlertSettings.shipped().standard
    assert list(load("use: [cost, success]").active) == ["success", "cost"]


def test_a_teams_rule_always_applies_and_replaces_a_standard_one(load):
    active = load("use: cost\nrules: {cost: {watch: metric, metric: cost, above: 2}}").active
    assert [(name, rule.above, rule.rises_by) for name, rule in active.items()] == [
        ("cost", 2, None)
    ]


def test_every_standard_rule_would_pass_as_a_teams_own(load):
    standard = AlertSettings.shipped().model_dump(mode="json")["standard"]
    assert load(json.dumps({"rules": standard})).active == AlertSettings.shipped().standard


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("use: [costs]", "there is no rule costs"),
        (
            "rules: {a: {watch: metric, above: 1}}",
            "rules.a: a rule that watches metric needs metric",
        ),
        ("rules: {a: {watch: tools}}", "give a limit: above or rises_by"),
        ("rules: {a: {watch: freshness, above: 1, model: m}}", "takes no model"),
        ("rules: {a: {watch: tools, rise_by: 1}}", "did you mean rises_by"),
        ("rules: {a: {watch: metric, metric: costs, above: 1}}", "has no metric costs"),
        ("rules: {a: {watch: metric, metric: reliability, below: 0.9}}", "is a score"),
        ("rules: {a: {watch: signals, signals: [joy], falls_by: 0.1}}", "has no signal joy"),
        ("rules: {a: {watch: tools, above: 5}}", "0.05 is 5%"),
        ("rules: {a: {watch: volume, falls_by: 30}}", "less than 1"),
        ("stretch: {days: 14}", "the stretches overlap"),
    ],
)
def test_a_mistake_is_named(load, text, message):
    with pytest.raises(ConfigError, match=message):
        load(text)


@pytest.mark.parametrize("key", ["url", "url_variable", "address", "format"])
def test_a_misplaced_or_broken_address_is_not_quoted(load, key):
    token = secrets.token_hex(8)
    with pytest.raises(ConfigError) as raised:
        load(f"use: all\nwebhook: {{{key}: hooks.invalid/{token}}}")
    assert key in str(raised.value)
    assert token not in str(raised.value)


def test_the_variable_is_checked_only_where_a_rule_needs_it(load, monkeypatch):
    monkeypatch.setenv("NIRBOARD_WEBHOOK_URL", "not an address")
    assert load("use: []").active == {}
    with pytest.raises(ConfigError, match="NIRBOARD_WEBHOOK_URL is not an http"):
        load("use: all")


def test_the_address_is_in_no_record(tmp_path):
    token = secrets.token_hex(8)
    (tmp_path / "alerts.yaml").write_text(f"webhook: {{url: 'https://hooks.invalid/{token}'}}")
    config = Configuration.load(tmp_path)
    alerts = AlertSettings.load(config.files, config.metrics, config.signals)
    assert alerts.webhook.address().endswith(token)
    assert token not in json.dumps(config.for_the_record()) + repr(alerts)
