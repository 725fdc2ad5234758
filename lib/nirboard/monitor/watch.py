"""Applies the alert rules to a run, and tells whoever must know."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

from pyspark.sql import functions as F

from nirboard.board.build import Draft
from nirboard.board.selection import has_treatment
from nirboard.errors import InputError
from nirboard.home import write_whole
from nirboard.lake.sessions import stored_links, with_sessions
from nirboard.lake.workspace import Workspace
from nirboard.monitor.alert import Monitoring
from nirboard.monitor.delivery import deliver
from nirboard.monitor.incident_file import IncidentFile
from nirboard.monitor.judgement import judge
from nirboard.monitor.measure.facts import Drift, Facts, Stretches
from nirboard.monitor.measure.queries import Sources, SparkTraffic, span_of
from nirboard.monitor.rules import ratios_of
from nirboard.report.prometheus import exposition
from nirboard.report.summary import RunSummary


def watch(workspace: Workspace, draft: Draft) -> Monitoring:
    """Before the report is written. It changes nothing."""
    settings = workspace.config.alerts
    track = _track(workspace, draft.selection.track if draft.selection else None)
    as_of = draft.as_of and draft.as_of.astimezone(UTC)
    clock = min(as_of or draft.started, draft.started)
    current = draft.started - clock <= settings.incidents.current_within
    if not settings.active:
        return Monitoring(current=current)
    if track not in settings.tracks:
        reason = f"`tracks` in alerts.yaml does not list {track}."
        return Monitoring(unjudged=dict.fromkeys(settings.active, reason), current=current)

    ledger, warnings = _open_ledger(_ledger_path(workspace, track))
    current &= as_of is None or clock.timestamp() >= ledger.clock
    found = judge(
        _facts(workspace, draft, track, clock), settings, ledger if current else IncidentFile()
    )
    kept = found.ledger if current else None
    return replace(found, current=current, warnings=warnings, ledger=kept)


def announce(workspace: Workspace, summary: RunSummary, report: Path) -> list[str]:
    """Once the run is in the lake: the webhook and Prometheus's file. Returns any warnings."""
    monitoring, track = summary.monitoring, _track(workspace, summary.track)
    warnings = list(monitoring.warnings)
    if monitoring.ledger:
        run = {"run_id": summary.run_id, "track": track, "simulated": summary.simulated}
        path, webhook = _ledger_path(workspace, track), workspace.config.alerts.webhook
        with _writing(path, warnings):
            told = run | {"report": str(report)}
            warnings += deliver(monitoring.ledger, path, monitoring.alerts, told, webhook)
    treatment = workspace.config.settings.board.treatment
    text = exposition(summary, {"track": track, "treatment": treatment})
    stable = [_metrics_path(workspace, track, treatment)] if monitoring.current else []
    for path in (report.with_name("metrics.prom"), *stable):
        with _writing(path, warnings):
            write_whole(path, text)
    return warnings


def _track(workspace: Workspace, chosen: str | None) -> str:
    """A run that failed the gate has chosen none."""
    return chosen or workspace.config.settings.board.track or "live"


def _facts(workspace: Workspace, draft: Draft, track: str, clock: datetime) -> Facts:
    lake, config = workspace.lake, workspace.config
    rules = config.alerts.active.values()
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

    stretches = Stretches.up_to(clock if draft.as_of else newest, config.alerts.stretch)
    events = with_sessions(lake.read("events"), stored_links(lake))
    traffic = SparkTraffic(
        Sources(sessions, events, lake.read("signals")),
        stretches,
        {ratio for rule in rules for ratio in ratios_of(rule, draft.metrics).values()},
        config.alerts,
        config.settings.statistics,
    )
    return replace(facts, oldest=oldest, newest=newest, stretches=stretches, traffic=traffic)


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


def _ledger_path(workspace: Workspace, track: str) -> Path:
    return workspace.home / "alerts" / f"{quote(track, safe='')}.json"


def _open_ledger(path: Path) -> tuple[IncidentFile, list[str]]:
    try:
        return IncidentFile.read(path), []
    except (ValueError, OSError):
        return IncidentFile(), [f"{path} cannot be read, so open incidents are reported as new."]


def _metrics_path(workspace: Workspace, track: str, treatment: str) -> Path:
    folder = workspace.config.alerts.prometheus.folder or workspace.home / "metrics"
    name = track if treatment == "model" else f"{track}-{treatment}"
    return folder.expanduser() / f"nirboard-{quote(name, safe='')}.prom"


@contextmanager
def _writing(path: Path, warnings: list[str]) -> Iterator[None]:
    """The board is published by now, and a file that cannot be written must not lose it."""
    try:
        yield
    except OSError as error:
        warnings.append(f"{path} could not be written: {error.strerror}.")
