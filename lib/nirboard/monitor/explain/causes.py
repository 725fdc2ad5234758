"""Explains why a figure moved: which parts, which kinds of error, and whether by rate or mix."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Final

from nirboard.monitor.explain.decomposition import Decomposition
from nirboard.monitor.measure.facts import Stretches
from nirboard.monitor.measure.measurement import Measurement
from nirboard.monitor.measure.tallies import (
    BEFORE,
    FAILED_CALLS,
    RECENT,
    Counts,
    Failures,
    Tally,
    Traffic,
    may_name,
    split,
    within,
)
from nirboard.monitor.scope import Scope, place
from nirboard.stats import Metric
from nirboard.words import amount, bounded_name, gap

#: A part is named if it accounts for this much of a change.
_NOTABLE: Final = 0.15
_MOST_PARTS: Final = 3

#: A part's share of the traffic has shifted if it moved by this much.
_SHIFT: Final = 0.05


@dataclass(frozen=True)
class Attribution:
    """Explains how one ratio moved in one scope."""

    measurement: Measurement
    tally: Tally
    least_users: int

    def sentences(self) -> list[str]:
        """Say which parts of the traffic the change comes from.

        A shift of mix comes first when it is the larger part.
        """
        whole = Decomposition.of(self.tally)
        if whole is None:
            return []
        parts, shifts = list(self._parts()), list(self._shifts(whole))
        by_mix = self._toward(whole.of_mix(Scope())) > self._toward(whole.of_rates(Scope()))
        return [*(shifts + parts if by_mix else parts + shifts), self._split(whole)]

    def _parts(self) -> Iterator[str]:
        cells = within(self.tally, self.measurement.key.scope)
        if (inside := Decomposition.of(cells)) is None:
            return
        for field in reversed(Scope._fields):
            parts = _divided(cells, field)
            effects = {part: self._toward(inside.of_rates(part)) for part in parts}
            shown = [
                self._part(part, parts[part], inside.of_rates(part))
                for part in sorted(parts, key=lambda part: -effects[part])
                if effects[part] > _NOTABLE * abs(inside.change)
                and self._may_compare(part, parts[part])
            ]
            if shown:
                yield f"By {field}, it comes from {', '.join(shown[:_MOST_PARTS])}."

    def _part(self, part: Scope, counts: Counts, effect: float) -> str:
        was, now = (self._amount(counts.rate(stretch)) for stretch in (BEFORE, RECENT))
        [label] = part.named.values()
        return f"{bounded_name(label)} ({self._gap(effect)}; it went from {was} to {now})"

    def _may_compare(self, part: Scope, counts: Counts) -> bool:
        narrowed = Scope(**self.measurement.key.scope.named | part.named)
        return may_name(narrowed, min(counts.users(BEFORE), counts.users(RECENT)), self.least_users)

    def _shifts(self, whole: Decomposition) -> Iterator[str]:
        total = Counts.total(self.tally.values())
        least = _NOTABLE * abs(whole.change)
        if self._toward(whole.change) <= 0 or self._toward(whole.of_mix(Scope())) < least:
            return
        parts = (_divided(self.tally, field).items() for field in Scope._fields)
        for part, counts in chain.from_iterable(parts):
            was, now = (counts.size(s) / total.size(s) for s in (BEFORE, RECENT))
            users = counts.users(RECENT if now > was else BEFORE)
            notable = self._toward(whole.of_mix(part)) >= least and abs(now - was) >= _SHIFT
            if notable and may_name(part, users, self.least_users):
                yield f"The mix shifted: {place(part)} went from {was:.0%} to {now:.0%} of traffic."

    def _split(self, whole: Decomposition) -> str:
        scope = self.measurement.key.scope
        here = f" ({self._gap(whole.of_rates(scope))} of that here)" if scope.named else ""
        return (
            f"Over all traffic it went from {self._amount(whole.before)} to "
            f"{self._amount(whole.recent)}: {self._gap(whole.of_rates(Scope()))} from changed "
            f"rates{here}, and {self._gap(whole.of_mix(Scope()))} from a shift of mix."
        )

    def _toward(self, change: float) -> float:
        return self.measurement.key.direction * change

    def _amount(self, x: float) -> str:
        return amount(x, self.measurement.subject.unit)

    def _gap(self, x: float) -> str:
        return gap(x, self.measurement.subject.unit)


def _divided(cells: Tally, field: str) -> dict[Scope, Counts]:
    """Empty unless the field divides them."""
    parts = split(cells, [field])
    return {part: Counts.total(own.values()) for part, own in parts.items() if len(parts) > 1}


def excess_parts(measurement: Measurement, tally: Tally, least_users: int) -> Iterator[str]:
    """Name the tools, scenarios and models that add most to the excess over a threshold."""
    scope, threshold = measurement.key.scope, measurement.contrast.reference

    def excess(counts: Counts) -> float:
        past = counts.top[RECENT].sum() - threshold * counts.size(RECENT)
        return measurement.key.direction * float(past)

    cells = within(tally, scope)
    least = _NOTABLE * abs(excess(Counts.total(cells.values())))
    for field in reversed(Scope._fields):
        parts = sorted(_divided(cells, field).items(), key=lambda part: -excess(part[1]))
        shown = [
            f"{bounded_name(part.named[field])} "
            f"({amount(counts.rate(RECENT), measurement.subject.unit)})"
            for part, counts in parts
            if counts.size(RECENT) and excess(counts) > least
            if may_name(Scope(**scope.named | part.named), counts.users(RECENT), least_users)
        ]
        if shown:
            yield f"By {field}, it comes from {', '.join(shown[:_MOST_PARTS])}."


def own_and_others(model: Scope, tally: Tally, metric: Metric, stretches: Stretches) -> list[str]:
    """Say how the metric moved for this model, and how for the others.

    NIR is relative, so it also falls when the other models get better.
    """
    own = within(tally, model)
    sides = own, {cell: counts for cell, counts in tally.items() if cell not in own}
    totals = [Counts.total(side.values()) for side in sides if side]
    rates = [t.rate(stretch) for t in totals for stretch in (BEFORE, RECENT) if t.size(stretch)]
    if len(rates) < 4:
        return []
    was, now, others_were, others_now = (amount(rate, metric.unit) for rate in rates)
    return [
        f"NIR is relative. {metric.title}, as logged: {was} in {stretches.before} and {now} "
        f"in {stretches.recent} for this model; {others_were} and {others_now} for the others."
    ]


def volume_parts(measurement: Measurement, tally: Tally, least_users: int) -> Iterator[str]:
    """Name the scenarios and models whose sessions account for a change in volume."""
    scope, direction = measurement.key.scope, measurement.key.direction
    for field in ("scenario", "model"):
        sizes = {
            part.named[field]: (counts.size(BEFORE), counts.size(RECENT))
            for part, counts in _divided(within(tally, scope), field).items()
            if may_name(Scope(**scope.named | part.named), counts.users(BEFORE), least_users)
        }
        effects = {label: direction * (now - was) for label, (was, now) in sizes.items()}
        shown = [
            f"{bounded_name(label)} ({sizes[label][0]:,.0f} to {sizes[label][1]:,.0f})"
            for label in sorted(effects, key=lambda label: -effects[label])
            if effects[label] > _NOTABLE * abs(measurement.change)
        ]
        if shown:
            yield f"By {field}, it comes from {', '.join(shown[:_MOST_PARTS])}."


def error_kinds(traffic: Traffic, scope: Scope, *, standing: bool) -> tuple[list[str], list[str]]:
    """Describe the kinds of failure behind a rise or a level, and list sessions with them."""
    cells = within(traffic.tally(FAILED_CALLS), scope)
    kinds: dict[str, list[Failures]] = defaultdict(list)
    for failures in traffic.failures():
        if failures.cell in cells:
            kinds[failures.kind].append(failures)
    if not kinds:
        return [], []
    calls = Counts.total(cells.values())
    rates = {
        kind: [_calls(own, stretch) / (calls.size(stretch) or 1) for stretch in (BEFORE, RECENT)]
        for kind, own in sorted(kinds.items())
    }
    excess = {kind: now - (0 if standing else was) for kind, (was, now) in rates.items()}
    least = _NOTABLE * max(excess.values())
    sentences: list[str] = []
    sessions: list[str] = []
    for kind in sorted(excess, key=lambda kind: -excess[kind]):
        recent = sorted((f for f in kinds[kind] if f.stretch == RECENT), key=lambda f: -f.calls)
        users = len(set().union(*(failures.people for failures in recent)))
        if excess[kind] > 0 and excess[kind] >= least and users >= traffic.least_users:
            was, now = (amount(rate, "rate") for rate in rates[kind])
            figures = f"is {now}" if standing else f"went from {was} to {now}"
            sentences.append(f"The error kind {kind} {figures} of the calls for {place(scope)}.")
            sessions += filter(None, chain(*zip_longest(*(f.sessions for f in recent))))
    return sentences[:_MOST_PARTS], list(dict.fromkeys(sessions))


def _calls(failures: Sequence[Failures], stretch: int) -> int:
    return sum(own.calls for own in failures if own.stretch == stretch)
