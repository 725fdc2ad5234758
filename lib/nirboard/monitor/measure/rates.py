"""Measures rates in every slice, and volume, from the sessions of two stretches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from nirboard.monitor.measure.contrasts import (
    Shift,
    change_of_rate,
    change_of_size,
    rate_against,
)
from nirboard.monitor.measure.measurement import AlertSubject, Measurement
from nirboard.monitor.measure.tallies import (
    BEFORE,
    RECENT,
    Counts,
    Tally,
    may_name,
    slices,
    split,
    within,
)
from nirboard.monitor.scope import AlertKey, Scope
from nirboard.monitor.settings import AlertRule, Limit


@dataclass(frozen=True)
class RateMeter:
    """Measures one subject against the limits of one rule."""

    name: str
    rule: AlertRule
    subject: AlertSubject
    min_buckets: int
    least_users: int

    @property
    def whole(self) -> Scope:
        return Scope(self.rule.model, self.rule.scenario, self.rule.tool)

    def rates(self, tally: Tally, by: Sequence[str], held: Sequence[str]) -> Iterator[Measurement]:
        """Measure the rate in each slice that the fields in `by` make.

        The mix of the `held` fields is held still, so that its shifts count as no change.
        """
        for scope, cells in slices(tally, self.whole, by):
            for limit in self.rule.limits:
                measure = partial(self._rate, limit, scope, held, cells)
                if measurement := measure(()):
                    yield measurement.retested_by(measure)

    def volumes(self, tally: Tally, limits: Sequence[Limit]) -> Iterator[Measurement]:
        """Measure the number of sessions against each limit.

        A model's share is the router's choice, so only scenarios are looked into.
        """
        for limit in limits:
            if limit.standing:  # a count is exact, and may be 0
                count = sum(cell.size(RECENT) for cell in within(tally, self.whole).values())
                yield self._measurement(limit, self.whole, Shift.plain(limit.amount, count))
                continue
            for scope, cells in slices(tally, self.whole, ["scenario"]):
                measure = partial(self._volume, limit, scope, cells)
                if measurement := measure(()):
                    yield measurement.retested_by(measure)

    def _rate(
        self, limit: Limit, scope: Scope, held: Sequence[str], cells: Tally, less: Sequence[Scope]
    ) -> Measurement | None:
        if not (cells := _without(cells, less)):
            return None
        total = Counts.total(cells.values())
        shown = [RECENT] if limit.standing else [BEFORE, RECENT]
        if not may_name(scope, min(map(total.users, shown)), self.least_users):
            return None
        is_share = self.subject.unit == "rate"
        if limit.standing:
            contrast = rate_against(total, limit.amount, self.min_buckets, is_share=is_share)
        else:
            strata = (Counts.total(part.values()) for part in split(cells, held).values())
            contrast = change_of_rate(strata, self.min_buckets, is_share=is_share)
        return self._measurement(limit, scope, contrast) if contrast else None

    def _volume(
        self, limit: Limit, scope: Scope, cells: Tally, less: Sequence[Scope]
    ) -> Measurement | None:
        if not (cells := _without(cells, less)):
            return None
        total = Counts.total(cells.values())
        too_few = total.buckets(BEFORE) < self.min_buckets
        if too_few or not may_name(scope, total.users(BEFORE), self.least_users):
            return None
        return self._measurement(limit, scope, change_of_size(total))

    def _measurement(self, limit: Limit, scope: Scope, contrast: Shift) -> Measurement:
        key = AlertKey(self.name, self.subject.name, limit.direction, limit.standing, scope)
        margin = 0 if limit.standing else limit.amount * abs(contrast.reference)
        return Measurement(key, self.subject, contrast, margin)


def _without(cells: Tally, scopes: Sequence[Scope]) -> Tally:
    return {cell: counts for cell, counts in cells.items() if not any(map(cell.overlaps, scopes))}
