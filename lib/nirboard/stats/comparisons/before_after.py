"""Compares a model with the one it replaced, among the people and repositories that used both."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Final

import numpy as np

from nirboard.stats.comparisons.switch_note import describe_switch
from nirboard.stats.comparisons.switches import ModelSwitch, find_switches
from nirboard.stats.estimates.bootstrap import Estimate, Z
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.raw import raw_interval, raw_rates, wilson
from nirboard.stats.estimates.timeline import moment
from nirboard.stats.estimates.within_person import WithinPerson
from nirboard.stats.findings import BeforeAfter, MetricChange, SwitchGroup, WorkloadChange
from nirboard.stats.summed import Summed
from nirboard.stats.sums.cells import Cells, Floats
from nirboard.stats.sums.plan import NOBODY, UNTIMED
from nirboard.stats.witnesses import LEADS, WITNESSES

#: Metrics that say how large the work was. A model shapes them too.
_SIZES: Final = ("turns", "commands")
#: A stratum's share of the sessions is shown if it moved by this much.
_MIX_CHANGE: Final = 0.1
_MOST_PEOPLE: Final = 12


def compare_switches(summed: Summed) -> list[BeforeAfter]:
    """Compare each model that replaced another with it, where people chose their models."""
    if summed.plan.chooser != "people":
        return []
    cells = summed.cells.uncrossed(len(summed.columns.strata))
    return [_Comparer(summed, cells, switch).result() for switch in find_switches(cells)]


@dataclass(frozen=True)
class _Comparer:
    summed: Summed
    cells: Cells
    switch: ModelSwitch

    def result(self) -> BeforeAfter:
        is_team, people = self.cells.plan.clusters.within_person, self.switch.people
        both = self.switch.shared_work(self.cells)
        pooled, net = self._pool(both) if is_team else {}, []
        if pooled:
            groups = [self._group("People who switched", both, pooled)]
            if (stayers := self._stayers()).sessions.any():
                others = self._pool(stayers)
                groups.append(self._group("People who did not", stayers, others))
                net = [_net(name, pooled[name], others[name]) for name in pooled if name in others]
        else:
            groups = list(self._each(both)) if is_team else [self._group("Everyone", both, {})]
        found = BeforeAfter(
            old=self.cells.models[self.switch.old],
            new=self.cells.models[self.switch.new],
            around=moment(self.cells.plan.edges[self.switch.cut - 1]).rsplit(" ", 1)[0],
            people=len(people) if is_team else None,
            pooled=bool(pooled) or not is_team,
            groups=groups,
            net=net,
            note="",
        )
        return replace(found, note=describe_switch(found, self.summed.metrics))

    @property
    def _pair(self) -> list[int]:
        return [self.switch.old, self.switch.new]

    @cached_property
    def _measures(self) -> list[Measure]:
        """The leads and their witnesses or, if the logs hold none, the headline metrics."""
        known = {n: m for n, m in self.summed.measures.items() if not m.no_data.keys() & self._pair}
        names = [name for name in dict.fromkeys((*LEADS, *WITNESSES)) if name in known]
        return [known[name] for name in names or self.summed.headline if name in known]

    def _stayers(self) -> Cells:
        """Those who used one model on both sides of the switch, as if they had switched too."""
        cells = self.cells.where((self.cells.bucket != NOBODY) & (self.cells.period != UNTIMED))
        is_loyal = np.count_nonzero(cells.by_model_and_bucket(cells.sessions), axis=0) == 1
        era = np.where(cells.period < self.switch.cut, *self._pair)
        throughout = np.intersect1d(*(cells.bucket[era == model] for model in self._pair))
        stayed = is_loyal[cells.bucket] & np.isin(cells.bucket, throughout)
        return replace(cells, model=era).where(stayed)

    def _pool(self, cells: Cells) -> dict[str, Floats]:
        """Each measure before and after, with replicates, where enough people have both."""
        among = WithinPerson(cells, self._pair, self.summed.settings)
        return {
            measure.name: measure.combine(lambda part: among.ratio(part, self._pair))
            for measure in self._measures
            if measure.measurable(among)
        }

    def _each(self, cells: Cells) -> Iterator[SwitchGroup]:
        """People are numbered, from the one with most to compare, so that no name is shown."""
        sizes = cells.by_model_and_bucket(cells.sessions)[self._pair].min(axis=0)
        order = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_PEOPLE)]
        for number, person in enumerate(order, 1):
            own = cells.where(cells.bucket == person)
            is_shared = np.intersect1d(*(own.repository[own.model == m] for m in self._pair)).size
            yield self._group(f"Person {number}{'' if is_shared else ', new repository'}", own, {})

    def _group(self, who: str, cells: Cells, pooled: dict[str, Floats]) -> SwitchGroup:
        before, after = cells.by_model(cells.sessions)[self._pair]
        changes = [_change(name, values) for name, values in pooled.items()]
        return SwitchGroup(
            who=who,
            sessions_before=int(before),
            sessions_after=int(after),
            changes=changes
            or [self._as_logged(cells, m) for m in self._applying(cells, self._measures)],
            workload=list(self._workload(cells)),
        )

    def _applying(self, cells: Cells, measures: Sequence[Measure]) -> Iterator[Measure]:
        for measure in measures:
            if all(
                cells.by_model(cells.raw[p.denominator])[self._pair].all() for p in measure.parts
            ):
                yield measure

    def _as_logged(self, cells: Cells, measure: Measure) -> MetricChange:
        """Raw rates, with Newcombe's interval from those of the two sides."""
        before, after = raw_rates(cells, measure)[self._pair].tolist()
        old, new = (
            _interval(cells, measure, *side)
            for side in zip(self._pair, (before, after), strict=True)
        )
        low = high = None
        if old and new:
            low = after - before - math.hypot(after - new[0], old[1] - before)
            high = after - before + math.hypot(new[1] - after, before - old[0])
        return MetricChange(metric=measure.name, before=before, after=after, low=low, high=high)

    def _workload(self, cells: Cells) -> Iterator[WorkloadChange]:
        summed, sessions = self.summed, cells.by_model(cells.sessions)[self._pair]
        words, openings = (
            cells.by_model(cells.extra[n])[self._pair] for n in ("length", "has_length")
        )
        if openings.all():
            before, after = (words / openings).tolist()
            yield WorkloadChange(
                name="Words in the opening request", unit="count", before=before, after=after
            )
        sizes = [
            m for n in _SIZES if (m := summed.measures.get(n)) and not m.no_data.keys() & self._pair
        ]
        for measure in self._applying(cells, sizes):
            before, after = raw_rates(cells, measure)[self._pair].tolist()
            name = f"{measure.parts[0].title} per session"
            yield WorkloadChange(name=name, unit="count", before=before, after=after)
        if turns := summed.metrics.metrics.get("turns"):
            before, after = (
                1 - cells.by_model(cells.raw[turns.denominator])[self._pair] / sessions
            ).tolist()
            if abs(after - before) >= _MIX_CHANGE:
                yield WorkloadChange(
                    name="Share that nobody attended", unit="rate", before=before, after=after
                )
        for place, field in enumerate(summed.columns.strata):
            for value in summed.levels[field]:
                inside = cells.by_model(cells.sessions * cells.labelled(place, value))[self._pair]
                before, after = (inside / sessions).tolist()
                if abs(after - before) >= _MIX_CHANGE:
                    yield WorkloadChange(
                        name=f"Share of {field} {value}", unit="rate", before=before, after=after
                    )


def _interval(
    cells: Cells, measure: Measure, model: int, rate: float
) -> tuple[float, float] | None:
    """One person's sessions lie in one bucket. Each then counts as one trial at most."""
    if (found := raw_interval(cells, measure, model, rate)) or measure.bounds != (0, 1):
        return found
    trials = min(cells.by_model(cells.raw[n])[model] for n in (None, measure.parts[0].denominator))
    return wilson(rate, float(trials), Z) if 0 <= rate <= 1 else None


def _change(metric: str, values: Floats) -> MetricChange:
    gap, (before, after) = Estimate.of(values[1] - values[0]), values[:, 0].tolist()
    low, high = (gap.low, gap.high) if gap.se else (None, None)
    return MetricChange(metric=metric, before=before, after=after, low=low, high=high)


def _net(metric: str, switchers: Floats, others: Floats) -> MetricChange:
    return _change(metric, np.array([switchers[0] + others[1] - others[0], switchers[1]]))
