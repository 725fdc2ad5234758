"""Applies the alert rules to a run, and tells whoever must know."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.draft import Draft
from nirboard.errors import InputError
from nirboard.home import InHome
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import has_treatment
from nirboard.lake.workspace import Workspace
from nirboard.monitor.alert import Monitoring
from nirboard.monitor.delivery import deliver
from nirboard.monitor.incident_file import IncidentFile
from nirboard.monitor.judgement import judge
from nirboard.monitor.measure.facts import Drift, Facts, Stretches
from nirboard.monitor.measure.queries import Sources, SparkTraffic, span_of
from nirboard.monitor.rules import ratios_of
from nirboard.monitor.settings import AlertSettings, WebhookSettings
from nirboard.stats import Board
from nirboard.stats.sums.survey import VERDICT_COLUMNS


def watch(workspace: Workspace, draft: Draft, track: str, settings: AlertSettings) -> Monitoring:
    """Apply the alert rules to a run that is yet to be published. It changes nothing."""
    as_of = draft.as_of and draft.as_of.astimezone(UTC)
    clock = min(as_of or draft.started, draft.started)
    current = draft.started - clock <= settings.incidents.current_within
    if not settings.active:
        return Monitoring(current=current)
    if track not in settings.tracks:
        reason = f"`tracks` in alerts.yaml does not list {track}."
        return Monitoring(unjudged=dict.fromkeys(settings.active, reason), current=current)

    incidents, warnings = _open_incidents(_incidents_path(workspace.home, track))
    current &= as_of is None or clock.timestamp() >= incidents.clock
    found = judge(
        _facts(workspace, draft, settings, track, clock),
        settings,
        incidents if current else IncidentFile(),
    )
    kept = found.incident_file if current else None
    return replace(found, current=current, warnings=warnings, incident_file=kept)


def announce(
    home: Path, monitoring: Monitoring, run: Mapping[str, Any], webhook: WebhookSettings
) -> list[str]:
    """Save the incidents and tell the webhook, once the run is in the lake. Returns warnings.

    `run` has the run's `run_id`, `track`, `simulated` and `report`.
    """
    warnings = list(monitoring.warnings)
    if monitoring.incident_file:
        path = _incidents_path(home, run["track"])
        try:
            warnings += deliver(monitoring.incident_file, path, monitoring.alerts, run, webhook)
        except OSError as error:
            warnings.append(f"{path} could not be written: {error.strerror}.")
    return warnings


def _facts(
    workspace: Workspace, draft: Draft, settings: AlertSettings, track: str, clock: datetime
) -> Facts:
    lake, config = workspace.lake, workspace.config
    rules = settings.active.values()
    failed = [c.description for c in draft.gate.checks if c.blocks]
    facts = Facts(clock=clock, metrics=draft.metrics, board=draft.board, failed_checks=failed)
    if any(rule.watch == "calibration" for rule in rules):
        facts = replace(facts, drift=_drift(workspace.home, clock) or facts.drift)
    if not lake.exists("sessions"):
        return facts
    sessions = lake.read("sessions").where((F.col("track") == track) & has_treatment("model"))
    oldest, newest = span_of(sessions, clock)
    if newest is None or draft.board is None:
        return replace(facts, oldest=oldest, newest=newest)

    stretches = Stretches.up_to(clock if draft.as_of else newest, settings.stretch)
    events = linked_events(lake)
    traffic = SparkTraffic(
        Sources(_settled(sessions, draft.board, stretches), events, lake.read("signals")),
        stretches,
        {ratio for rule in rules for ratio in ratios_of(rule, draft.metrics).values()},
        settings,
        config.settings.statistics,
    )
    return replace(facts, oldest=oldest, newest=newest, stretches=stretches, traffic=traffic)


def _settled(sessions: DataFrame, board: Board, stretches: Stretches) -> DataFrame:
    """Leave out the verdicts that the board holds back, and those of the same days a lag earlier.

    Both stretches then cover the same part of the week.
    """
    if board.verdicts_until is None:
        return sessions
    until, started = datetime.fromisoformat(board.verdicts_until), F.col("started")
    (_, earlier_end), (_, end) = stretches
    assert earlier_end
    assert end
    is_held = (started >= until) | started.between(until - (end - earlier_end), earlier_end)
    return sessions.withColumns(
        {name: F.when(is_held, 0).otherwise(F.col(name)) for name in VERDICT_COLUMNS}
    )


def _drift(home: Path, clock: datetime) -> list[Drift] | str:
    """Between the two newest samples that had been calibrated by then, or why that is unknown."""
    from nirboard.review.calibration.accuracy import drift
    from nirboard.review.calibration.record import earlier_calibrations

    try:
        made = [past for past in earlier_calibrations(home) if past.time <= clock]
    except (InputError, OSError) as error:
        return f"{error}."
    samples = {past.drawn: past.accuracy for past in reversed(made)}
    if len(samples) < 2:
        return []
    changes = drift(*(samples[drawn] for drawn in sorted(samples)[-2:]))
    return [Drift(c.label, c.measure, c.before, c.after, c.low, c.high) for c in changes]


def _incidents_path(home: Path, track: str) -> Path:
    return home / InHome.ALERTS / f"{quote(track, safe='')}.json"


def _open_incidents(path: Path) -> tuple[IncidentFile, list[str]]:
    try:
        return IncidentFile.read(path), []
    except (ValueError, OSError):
        return IncidentFile(), [f"{path} cannot be read, so open incidents are reported as new."]
