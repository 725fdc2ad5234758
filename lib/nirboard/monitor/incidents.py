"""Follows each fault from run to run, so that it is reported once and its end is true.

A lasting fault soon lies in both stretches, and stops looking like a change. So an incident
remembers the level that it started from, and stays open until the figure is on its way back.
"""

from collections.abc import Collection, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from itertools import chain
from typing import Self

from nirboard.monitor.alert import Alert, Resolution
from nirboard.monitor.explain.grouping import Fault
from nirboard.monitor.incident_file import Incident, IncidentFile
from nirboard.monitor.measure.measurement import Measurement
from nirboard.monitor.scope import AlertKey
from nirboard.monitor.settings import AlertSettings
from nirboard.signals.specification import COUNTING_VERSION
from nirboard.words import amount


@dataclass
class IncidentTracker:
    """Opens, continues and ends incidents for one run, on a copy of the incident file."""

    incident_file: IncidentFile
    settings: AlertSettings
    alerts: list[Alert] = field(default_factory=list)
    recoveries: list[Resolution] = field(default_factory=list)

    @classmethod
    def after(cls, incident_file: IncidentFile, clock: datetime, settings: AlertSettings) -> Self:
        """Start from an earlier run's file, without the incidents that are long over."""
        tracker = cls(IncidentFile(clock.timestamp(), deepcopy(incident_file.incidents)), settings)
        incidents = tracker.incident_file.incidents
        incidents[:] = [i for i in incidents if tracker._is_recent(i) or i.unsent]
        return tracker

    def is_echo(self, key: AlertKey) -> bool:
        """Say whether a change is only the way back from a recent incident."""
        recent = filter(self._is_recent, self.incident_file.incidents)
        known = (earlier for incident in recent for earlier in incident.signs)
        return not key.standing and any(map(key.reversed.matches, known))

    def follow(
        self,
        found: Sequence[tuple[Fault, Alert]],
        measurements: Sequence[Measurement],
        judged: Collection[str],
    ) -> None:
        """Match this run's faults to the open incidents, and review those left over."""
        waiting = [incident for incident in self.incident_file.incidents if incident.ended is None]
        by_key = {measurement.key: measurement for measurement in measurements}
        for fault, alert in found:
            if incident := _continued_by(fault, waiting, by_key):
                waiting.remove(incident)
                self._continue(incident, fault, alert)
            else:
                self._open(fault, alert)
        for incident in waiting:
            if any(fault.includes(incident.lead) for fault, _ in found):  # part of another alert
                incident.fired = self.incident_file.clock
            else:
                self._review(incident, by_key, judged)

    def _open(self, fault: Fault, alert: Alert) -> None:
        lead = fault.lead
        self.alerts.append(alert)
        self.incident_file.incidents.append(
            Incident(
                alert=replace(alert, sessions=[]),
                lead=lead.key,
                signs=fault.keys,
                before=lead.contrast.level - lead.change,
                clears_at=lead.contrast.level - lead.change / 2,
                fired=self.incident_file.clock,
                counting=COUNTING_VERSION,
            )
        )

    def _continue(self, incident: Incident, fault: Fault, alert: Alert) -> None:
        first = incident.alert
        alert = replace(alert, incident=first.incident, since=first.since, new=False)
        incident.signs = list(dict.fromkeys([*incident.signs, *fault.keys]))
        incident.fired = self.incident_file.clock
        self.alerts.append(alert)

    def _review(
        self,
        incident: Incident,
        measurements: Mapping[AlertKey, Measurement],
        judged: Collection[str],
    ) -> None:
        """An open incident that did not fire in this run."""
        lead, days = incident.lead, self.settings.incidents.hold_days
        expired = self._days_since(incident.fired) > days
        if (measurement := measurements.get(lead)) is None:
            if lead.rule in judged:
                self._end(incident, "Too few sessions are left there to judge.")
            elif expired:
                self._end(incident, f"Its rule has not been judged for {days} days.")
            return
        if incident.counting != COUNTING_VERSION and not lead.standing:
            self._end(
                incident, "Sessions are now counted in another way, so levels do not compare."
            )
            return
        figures = _figures(incident, measurement)
        if not _lasts(incident, measurement):
            self._end(incident, figures, recovered=True)
        elif expired:
            self._end(incident, f"{figures} It has not recovered, and is now taken as normal.")
        else:
            detail = f"{figures} It has not recovered. Any causes are as they were first found."
            self.alerts.append(replace(incident.alert, new=False, detail=detail, symptoms=[]))

    def _end(self, incident: Incident, detail: str, *, recovered: bool = False) -> None:
        alert = incident.alert
        incident.ended = self.incident_file.clock
        incident.ending = Resolution(
            rule=alert.rule,
            incident=alert.incident,
            title=alert.title,
            detail=detail,
            recovered=recovered,
        )
        self.recoveries.append(incident.ending)

    def _is_recent(self, incident: Incident) -> bool:
        """Whether it can still lie in a stretch that is judged."""
        lag = self.settings.stretch.earlier_by_days + self.settings.stretch.days
        return incident.ended is None or self._days_since(incident.ended) <= lag

    def _days_since(self, moment: float) -> float:
        return timedelta(seconds=self.incident_file.clock - moment) / timedelta(days=1)


def _continued_by(
    fault: Fault, incidents: Sequence[Incident], measurements: Mapping[AlertKey, Measurement]
) -> Incident | None:
    """A symptom may take the lead from its cause. One that outlives it had another cause."""
    key = fault.lead.key
    led = (i for i in incidents if any(map(i.lead.nests_with, [key, *fault.places])))
    moved = (i for i in incidents if key.matches(i.lead) and fault.lead.lies_in(i.lead.scope))
    lasting = (i for i in incidents if _lasts(i, measurements.get(i.lead)))
    shown = (i for i in lasting if any(map(key.nests_with, i.signs)))
    return next(chain(led, moved, shown), None)


def _lasts(incident: Incident, measurement: Measurement | None) -> bool:
    if measurement is None:
        return False
    line = measurement.contrast.reference if incident.lead.standing else incident.clears_at
    return incident.lead.direction * (measurement.contrast.level - line) > 0


def _figures(incident: Incident, measurement: Measurement) -> str:
    subject, contrast = measurement.subject, measurement.contrast
    now = f"{subject.title}: {amount(contrast.level, subject.unit)} {subject.when}"
    if incident.lead.standing:
        return f"{now}, against a limit of {amount(contrast.reference, subject.unit)}."
    return f"{now}, against {amount(incident.before, subject.unit)} before the incident."
