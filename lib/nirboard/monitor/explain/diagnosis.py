"""Writes a fault up as an alert, with its figures, its likely causes and sessions to read."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Final

from nirboard.monitor.alert import Alert
from nirboard.monitor.explain.causes import (
    Attribution,
    error_kinds,
    excess_parts,
    own_and_others,
    volume_parts,
)
from nirboard.monitor.explain.grouping import Fault
from nirboard.monitor.measure.contrasts import critical_value
from nirboard.monitor.measure.facts import Facts
from nirboard.monitor.measure.measurement import Measurement
from nirboard.monitor.measure.tallies import (
    FAILED_CALLS,
    RECENT,
    SESSIONS,
    Counts,
    Ratio,
    Tally,
    Traffic,
    within,
)
from nirboard.monitor.rules import RuleRun, UnjudgedError
from nirboard.monitor.scope import place
from nirboard.monitor.settings import AlertRule, AlertSettings

_MOST_SYMPTOMS: Final = 8

#: Numerators that count failed calls, so that the kinds of error account for them.
_OF_CALLS: Final = (FAILED_CALLS.numerator, "shell_errors", "tool_errors")


@dataclass(frozen=True)
class Diagnosis:
    """Looks for the causes of one run's faults."""

    facts: Facts
    settings: AlertSettings
    critical: float

    def alert(self, fault: Fault) -> Alert:
        """Write up one fault as a new alert."""
        lead, clock = fault.lead, self.facts.clock
        suspect = self._suspect(lead)
        causes, sessions = self._account(lead, suspect)
        failing = f", as more calls fail for {place(suspect.key.scope)}" if suspect else ""
        digest = hashlib.sha256(ascii((lead.key, clock)).encode()).hexdigest()
        symptoms = [m for m in fault.symptoms if not _is_the_same_calls(lead, m)]
        return Alert(
            rule=lead.key.rule,
            incident=f"{lead.key.rule}-{digest[:8]}",
            new=True,
            since=clock.isoformat(timespec="seconds"),
            title=lead.title() + failing,
            detail=lead.detail(self.critical),
            causes=[*causes, *lead.subject.advice],
            sessions=list(sessions[: self.settings.incidents.sessions]),
            symptoms=[measurement.summary() for measurement in symptoms[:_MOST_SYMPTOMS]],
            **(suspect or lead).key.scope._asdict(),
        )

    def _account(
        self, lead: Measurement, suspect: Measurement | None
    ) -> tuple[list[str], Sequence[str]]:
        traffic, ratio = self.facts.traffic, lead.subject.ratio
        if traffic is None:
            return [], []
        if lead.subject.watch == "volume":
            tally = traffic.tally(Ratio(SESSIONS))
            return list(volume_parts(lead, tally, traffic.least_users)), []
        causes = [suspect.summary()] if suspect else []
        sessions: list[str] = []
        if suspect or (ratio and ratio.numerator in _OF_CALLS):
            key = (suspect or lead).key
            kinds, sessions = error_kinds(traffic, key.scope, standing=key.standing)
            causes += kinds
        if ratio:
            causes += self._parts(lead, traffic.tally(ratio), traffic.least_users)
        return causes, sessions or self._worst_sessions(lead, traffic)

    def _parts(self, lead: Measurement, tally: Tally, least_users: int) -> Iterable[str]:
        """What moved since the earlier stretch need not be what lies past a threshold."""
        if lead.subject.watch == "nir":
            assert self.facts.stretches is not None
            metric = self.facts.metrics.metrics[lead.key.subject]
            return own_and_others(lead.key.scope, tally, metric, self.facts.stretches)
        if lead.key.standing:
            return excess_parts(lead, tally, least_users)
        return Attribution(lead, tally, least_users).sentences()

    def _worst_sessions(self, lead: Measurement, traffic: Traffic) -> Sequence[str]:
        ratio, key = lead.subject.ratio, lead.key
        if ratio is None or ratio == FAILED_CALLS:
            return []
        if not (cells := within(traffic.tally(ratio), key.scope)):
            return []
        counts, direction = Counts.total(cells.values()), key.direction
        if counts.users(RECENT) < max(traffic.least_users, 1):
            return []
        if lead.subject.watch == "nir":  # it falls when its metric gets worse, either way up
            direction = 1 if self.facts.metrics.metrics[key.subject].better == "lower" else -1
        return traffic.worst(ratio, key.scope, counts.rate(RECENT), direction)

    def _suspect(self, lead: Measurement) -> Measurement | None:
        """The tool that clearly fails more in the same traffic, whether or not a rule says so."""
        if lead.subject.watch not in ("metric", "nir"):
            return None
        inside = (m for m in self._failing_tools if lead.key.scope.holds(m.key.scope))
        return max(inside, key=lambda measurement: measurement.strength, default=None)

    @cached_property
    def _failing_tools(self) -> list[Measurement]:
        settings = self.settings.statistics
        try:
            measurements = RuleRun(
                "", AlertRule(watch="tools", rises_by=0), self.facts, settings
            ).measurements()
        except UnjudgedError:
            return []
        critical = critical_value(settings.false_alarms, len(measurements), settings.buckets)
        return [m for m in measurements if m.key.scope.tool is not None and m.fires(critical)]


def _is_the_same_calls(lead: Measurement, other: Measurement) -> bool:
    """That all tools together fail more adds nothing to the one tool that does."""
    return other.subject.watch == "tools" and other.key.scope.tool in (None, lead.key.scope.tool)
