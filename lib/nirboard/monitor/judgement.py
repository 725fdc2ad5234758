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


def judge(facts: Facts, settings: AlertSettings, ledger: IncidentFile) -> Monitoring:
    """Apply every active rule, group what fires into faults, and follow them as incidents."""
    readings, unjudged = _read(facts, settings)
    judged = [name for name in settings.active if name not in unjudged]
    tests, statistics = sum(reading.is_a_test for reading in readings), settings.statistics
    critical = critical_value(statistics.false_alarms, tests, statistics.buckets)

    follower = IncidentTracker.after(ledger, facts.clock, settings)
    faults = find_faults([r for r in readings if not follower.is_echo(r.sign)], critical)
    diagnosis = Diagnosis(facts, settings, critical)
    follower.follow([(fault, diagnosis.alert(fault)) for fault in faults], readings, judged)
    return Monitoring(
        alerts=follower.alerts,
        recoveries=follower.recoveries,
        judged=judged,
        unjudged=unjudged,
        ledger=follower.ledger,
    )


def _read(facts: Facts, settings: AlertSettings) -> tuple[list[Measurement], dict[str, str]]:
    readings, unjudged = [], {}
    for name, rule in settings.active.items():
        try:
            readings += RuleRun(name, rule, facts, settings.statistics).readings()
        except UnjudgedError as reason:
            unjudged[name] = str(reason)
    return readings, unjudged
