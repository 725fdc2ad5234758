"""Reads and checks the alert rules and the destinations in conf/alerts.yaml."""

import os
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Final, Literal, NamedTuple, Self
from urllib.parse import urlsplit

from pydantic import (
    Field,
    FiniteFloat,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    field_validator,
    model_validator,
)

from nirboard.config import ConfigFiles, Section, Track
from nirboard.errors import ConfigError
from nirboard.signals import Specification
from nirboard.stats import Metrics

ALERTS_FILE: Final = "alerts.yaml"

Watch = Literal["tools", "metric", "nir", "signals", "calibration", "volume", "freshness", "gate"]
Amount = Annotated[FiniteFloat, Field(ge=0)]
Days = Annotated[int, Field(ge=1, le=3650)]
Hours = Annotated[FiniteFloat, Field(ge=0, le=87600)]

#: Each limit's direction, and whether it is a threshold.
_LIMITS: Final = {
    "above": (1, True), "below": (-1, True), "rises_by": (1, False), "falls_by": (-1, False),
}  # fmt: skip

#: For each kind of rule: the keys that it needs, and the others that it takes.
_KEYS: Final[dict[Watch, tuple[tuple[str, ...], tuple[str, ...]]]] = {
    "tools": ((), ("above", "rises_by", "model", "scenario", "tool")),
    "metric": (("metric",), (*_LIMITS, "model", "scenario")),
    "nir": (("metric",), ("below", "falls_by", "model")),
    "signals": (("signals",), (*_LIMITS, "scenario")),
    "calibration": (("falls_by",), ()),
    "volume": ((), (*_LIMITS, "model", "scenario")),
    "freshness": (("above",), ()),
    "gate": ((), ()),
}


class Limit(NamedTuple):
    """One limit of a rule. A `standing` one is a threshold, and any other bounds a change."""

    direction: int
    standing: bool
    amount: float


class AlertRule(Section, frozen=True):
    """What one rule watches, in which traffic, and against which limits."""

    watch: Watch
    metric: str | None = None
    signals: Annotated[tuple[str, ...], Field(min_length=1)] | None = None
    above: FiniteFloat | None = None
    below: FiniteFloat | None = None
    rises_by: Amount | None = None
    falls_by: Annotated[FiniteFloat, Field(ge=0, lt=1)] | None = None
    model: str | None = None
    scenario: str | None = None
    tool: str | None = None

    @property
    def limits(self) -> list[Limit]:
        amounts = {key: getattr(self, key) for key in _LIMITS}
        return [Limit(*_LIMITS[key], x) for key, x in amounts.items() if x is not None]

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        needed, optional = _KEYS[self.watch]
        given = self.model_dump(exclude_none=True, exclude={"watch"})
        limits = [key for key in _LIMITS if key in optional]
        if missing := [key for key in needed if key not in given]:
            raise ValueError(f"a rule that watches {self.watch} needs {missing[0]}")
        if foreign := [key for key in given if key not in (*needed, *optional)]:
            raise ValueError(f"a rule that watches {self.watch} takes no {foreign[0]}")
        if limits and given.keys().isdisjoint(limits):
            raise ValueError(f"give a limit: {' or '.join(limits)}")
        return self


class StretchSettings(Section, frozen=True):
    days: Days
    earlier_by_days: Days
    settle_hours: Hours

    @model_validator(mode="after")
    def _stretches_lie_apart(self) -> Self:
        if self.earlier_by_days < self.days:
            raise ValueError("earlier_by_days must be at least days, or the stretches overlap")
        return self


class IntervalSettings(Section, frozen=True):
    false_alarms: Annotated[float, Field(gt=0, lt=0.5)]
    buckets: Annotated[int, Field(ge=64, le=1024)]
    min_buckets: Annotated[int, Field(ge=2, le=64)]
    max_names: PositiveInt


class IncidentSettings(Section, frozen=True):
    hold_days: Days
    current_within_hours: Hours
    sessions: NonNegativeInt

    @property
    def current_within(self) -> timedelta:
        return timedelta(hours=self.current_within_hours)


class WebhookSettings(Section, frozen=True):
    url: SecretStr | None
    url_variable: str | None
    format: Literal["json", "slack"]
    timeout_seconds: Annotated[FiniteFloat, Field(gt=0, le=3600)]
    attempts: PositiveInt
    backoff_seconds: Amount
    max_wait_seconds: Amount

    @field_validator("url_variable")
    @classmethod
    def _is_a_name(cls, text: str | None) -> str | None:
        if text is not None and not (text.isidentifier() and text.isupper()):
            raise ValueError("give the name of an environment variable, and not the address")
        return text

    def address(self) -> str | None:
        """Return the webhook's address from the file or the environment, if one is set."""
        given = self.url.get_secret_value() if self.url else os.environ.get(self.url_variable or "")
        address = (given or "").strip()
        if address and not _is_address(address):
            where = f"{ALERTS_FILE}: webhook.url" if self.url else self.url_variable
            raise ConfigError(f"{where} is not an http or https address (its value is not shown)")
        return address or None


def _is_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        reachable = url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False
    return reachable and text.isprintable() and " " not in text


class PrometheusSettings(Section, frozen=True):
    folder: Path | None


class AlertSettings(Section, frozen=True):
    """The whole of alerts.yaml."""

    use: tuple[str, ...]
    standard: dict[str, AlertRule]
    rules: dict[str, AlertRule]
    tracks: tuple[Track, ...]
    stretch: StretchSettings
    statistics: IntervalSettings
    incidents: IncidentSettings
    webhook: WebhookSettings
    prometheus: PrometheusSettings

    @field_validator("use", mode="before")
    @classmethod
    def _one_name_is_a_list(cls, value: object) -> object:
        return [value] if isinstance(value, str) else value

    @model_validator(mode="after")
    def _uses_known_rules(self) -> Self:
        if unknown := [n for n in self.use if n not in ("all", *self.standard, *self.rules)]:
            known = ", ".join(self.standard)
            raise ValueError(f"use: there is no rule {unknown[0]}; use all, or some of {known}")
        return self

    @property
    def active(self) -> dict[str, AlertRule]:
        used = self.standard if "all" in self.use else self.use
        return {name: rule for name, rule in self.standard.items() if name in used} | self.rules

    @classmethod
    def shipped(cls) -> Self:
        """Load the default settings, which use no rule and so send no message."""
        return ConfigFiles().load(cls, ALERTS_FILE)

    @classmethod
    def load(cls, files: ConfigFiles, metrics: Metrics, signals: Specification) -> Self:
        """Load alerts.yaml, and check its rules against the metrics and the signals."""
        settings = files.load(cls, ALERTS_FILE)
        problems = [
            f"{ALERTS_FILE}: rule {name}: {problem}"
            for name, rule in settings.active.items()
            for problem in (
                *_misuses(rule, metrics),
                # A standard rule whose metric a team has removed is no mistake: it goes unjudged.
                *(_unknowns(rule, metrics, signals) if name in settings.rules else ()),
            )
        ]
        if problems:
            raise ConfigError("\n".join(problems))
        if settings.active:
            settings.webhook.address()
        return settings


def _misuses(rule: AlertRule, metrics: Metrics) -> Iterator[str]:
    if rule.watch == "metric" and rule.metric in metrics.scores:
        yield f"{rule.metric} is a score; watch its nir, or the metrics that it is made of"
    metric = metrics.metrics.get(rule.metric or "")
    is_share = rule.watch in ("tools", "signals", "nir") or (metric and metric.unit == "rate")
    if is_share and any(abs(limit or 0) > 1 for limit in (rule.above, rule.below)):
        yield "give the threshold as a fraction: 0.05 is 5%"


def _unknowns(rule: AlertRule, metrics: Metrics, signals: Specification) -> Iterator[str]:
    if rule.metric is not None and rule.metric not in (*metrics.metrics, *metrics.scores):
        yield f"metrics.yaml has no metric {rule.metric}"
    for name in rule.signals or ():
        if name not in signals.signals:
            yield f"signals.yaml has no signal {name}"
