"""Groups the findings of many rules, in many slices, into the few faults behind them.

The strongest finding leads. Every other is tested again without the traffic that it names, and is
its symptom if it then no longer fires. What still fires has another cause, and leads next.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Final, get_args

from nirboard.monitor.measure.measurement import Measurement
from nirboard.monitor.scope import AlertKey, Scope
from nirboard.monitor.settings import Watch

#: Causes come before their effects.
_ORDER: Final = ("gate", "freshness", *get_args(Watch))

_OF_QUALITY: Final = ("tools", "metric", "nir", "signals")

#: A run that fails the gate may store no session, and stale logs hold few.
_STARVES: Final = (("gate", "freshness"), ("freshness", "volume"))


@dataclass
class Fault:
    """One thing that is wrong: the finding that leads, and those that it explains."""

    lead: Measurement
    members: list[Measurement] = field(default_factory=list)
    places: list[AlertKey] = field(default_factory=list)  # each lead that was joined into it

    @property
    def symptoms(self) -> list[Measurement]:
        """The strongest finding on each other topic."""
        by_strength = sorted(self.members, key=lambda measurement: measurement.strength)
        best = {measurement.key.topic: measurement for measurement in by_strength}
        return sorted((m for t, m in best.items() if t != self.lead.key.topic), key=_precedence)

    @property
    def keys(self) -> list[AlertKey]:
        return [measurement.key for measurement in (self.lead, *self.symptoms)]

    def includes(self, key: AlertKey) -> bool:
        """Say whether this finding has been put down to the fault."""
        return any(measurement.key == key for measurement in (self.lead, *self.members))


def find_faults(measurements: Sequence[Measurement], critical: float) -> list[Fault]:
    """Group the measurements that fire into faults, with causes before their effects."""
    fired = {
        measurement.key: measurement for measurement in measurements if measurement.fires(critical)
    }
    rest = dict(fired)  # what is left of each, without the traffic of the leads so far
    leads: list[Measurement] = []
    faults: list[Fault] = []
    while rest:
        lead = fired[min(rest.values(), key=_precedence).key]
        leads.append(lead)
        fault = _fault_for(lead, faults, fired)
        fault.places.append(lead.key)
        for key in [key for key in rest if _can_explain(lead, fired[key])]:
            left = fired[key].without([m.key.scope for m in leads if _can_explain(m, fired[key])])
            if key != lead.key and left and left.fires(critical):
                rest[key] = left
            else:
                del rest[key]
                fault.members.append(fired[key])
    return faults


def _fault_for(lead: Measurement, faults: list[Fault], fired: dict[AlertKey, Measurement]) -> Fault:
    """The same thing wrong in neighbouring places is one fault, in the scope that holds them."""
    key = lead.key
    for fault in (fault for fault in faults if fault.lead.key.topic == key.topic):
        scopes = [fault.lead.key.scope, key.scope]
        wider = fired.get(replace(key, scope=Scope.around(scopes)))
        are_neighbours = bool(Scope.around(scopes).named) or not any(s.model for s in scopes)
        if key.scope.tool is not None or (wider and are_neighbours):
            fault.lead = wider or fault.lead
            return fault
    faults.append(Fault(lead))
    return faults[-1]


def _precedence(measurement: Measurement) -> tuple[bool, int, float]:
    watch = measurement.subject.watch
    return (
        measurement.key.standing and watch in _OF_QUALITY,
        _ORDER.index(watch),
        -measurement.strength,
    )


def _can_explain(lead: Measurement, other: Measurement) -> bool:
    """A threshold may be passed for months, and must not hide a change that comes meanwhile."""
    cause, effect = lead.subject.watch, other.subject.watch
    if (cause, effect) in _STARVES:
        return True
    if lead.key.standing and not other.key.standing:
        return False
    causes = ("tools",) if lead.key.standing else ("tools", "metric")
    return lead.key.rule == other.key.rule or (cause in causes and effect in _OF_QUALITY)
