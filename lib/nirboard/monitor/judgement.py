"""Turns a run's facts and the incidents so far into its alerts. It writes and sends nothing."""

from nirboard.monitor.alert import Monitoring
from nirboard.monitor.explain.diagnosis import Diagnosis
from nirboard.monitor.explain.grouping import find_faults
from nirboard.monitor.incident_file import IncidentFile
from nirboard.monitor.incidents import IncidentTracker
from nirboard.monitor.measure.contrasts import critical_value
from nirboard.monitor.measure.facts import Facts
from nirboard.monitor.measure.measurement import Measurement
from nirboard.monitor.rules import RuleRun, UnjudgedError
from nirboard.monitor.settings import AlertSettings


def judge(facts: Facts, settings: AlertSettings, incident_file: IncidentFile) -> Monitoring:
    """Apply every active rule, group what fires into faults, and follow them as incidents."""
    measurements, unjudged = _measure(facts, settings)
    judged = [name for name in settings.active if name not in unjudged]
    tests, statistics = (
        sum(measurement.is_a_test for measurement in measurements),
        settings.statistics,
    )
    critical = critical_value(statistics.false_alarms, tests, statistics.buckets)

    tracker = IncidentTracker.after(incident_file, facts.clock, settings)
    faults = find_faults([m for m in measurements if not tracker.is_echo(m.key)], critical)
    diagnosis = Diagnosis(facts, settings, critical)
    tracker.follow([(fault, diagnosis.alert(fault)) for fault in faults], measurements, judged)
    return Monitoring(
        alerts=tracker.alerts,
        recoveries=tracker.recoveries,
        judged=judged,
        unjudged=unjudged,
        incident_file=tracker.incident_file,
    )


def _measure(facts: Facts, settings: AlertSettings) -> tuple[list[Measurement], dict[str, str]]:
    measurements, unjudged = [], {}
    for name, rule in settings.active.items():
        try:
            measurements += RuleRun(name, rule, facts, settings.statistics).measurements()
        except UnjudgedError as reason:
            unjudged[name] = str(reason)
    return measurements, unjudged
