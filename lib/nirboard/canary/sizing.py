"""Works out how many sessions a trial takes, from the variance in a team's own sessions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Final

import numpy as np

from nirboard.canary.arms import Arms
from nirboard.canary.bounds import Watch, applies_to, capped, radius, variance_to_clear
from nirboard.stats.estimates.bootstrap import ROUNDING
from nirboard.stats.estimates.measures import Measure

POWER: Final = 0.8

#: Clearing the bounds at the last of 28 looks this often, and sometimes earlier, gives `POWER`.
_SPARE_ERRORS: Final = NormalDist().inv_cdf(0.745)
#: A variance takes so many sessions that the metric applies to.
_FEWEST: Final = 20


@dataclass(frozen=True, kw_only=True)
class Size:
    """The sessions that one metric needs, of both models together."""

    metric: str
    unit: str
    value: float
    gap: float  # between the truth that is assumed and the margin
    variance: float  # of one session
    design_effect: float  # how many times more sessions it takes than independent ones would
    applies_to: float  # the share of sessions that count towards the metric
    one_look: int
    canary: int

    def reach(self, sessions: float, share: float, alpha: float) -> float:
        """Find the smallest gap that a canary of so many sessions shows, if set to seek it."""
        variance = self.variance * self.design_effect / (share * (1 - share) * sessions)
        gap = error = math.sqrt(variance)
        for _ in range(20):
            gap = radius(variance, gap, alpha) + _SPARE_ERRORS * error
        return gap


@dataclass(frozen=True, kw_only=True)
class Sizing:
    """The sessions that a trial needs for each of its metrics."""

    share: float  # the candidate's, of the two models' sessions
    sizes: list[Size]  # the primary metric first
    left_out: dict[str, str]

    @property
    def sessions(self) -> int:
        """The sessions that a canary needs for the metric that takes longest."""
        return max(size.canary for size in self.sizes)


def size_trial(
    arms: Arms, watched: Sequence[tuple[Watch, Measure | None]], *, share: float, alpha: float
) -> Sizing:
    """Work out the sessions that each metric needs, for one look and for a canary.

    The primary metric is taken to gain its effect, or with a margin to be unchanged like the rest.
    """
    found = {watch.metric: _size(arms, watch, measure, share, alpha) for watch, measure in watched}
    return Sizing(
        share=share,
        sizes=[size for size in found.values() if isinstance(size, Size)],
        left_out={name: why for name, why in found.items() if isinstance(why, str)},
    )


def _size(
    arms: Arms, watch: Watch, measure: Measure | None, share: float, alpha: float
) -> Size | str:
    if measure is None:
        return "No person saw these replies."
    applies = applies_to(arms, measure)
    if measure.no_data or applies.sum() < _FEWEST:
        return measure.no_data.get(0, "No data: it applies to too few sessions.")
    value, variance = _spread(arms, measure)
    if math.sqrt(variance) <= 100 * ROUNDING * abs(value):
        return "It is the same in every session."
    watch, normal = watch.against(value), NormalDist()
    gap = watch.margin or watch.effect
    alone = _spread(replace(arms, routing="user"), measure, by_unit=False)[1]
    scale = variance / (share * (1 - share))  # the difference's variance, times the sessions
    once = (gap / (normal.inv_cdf(1 - alpha / 2) + normal.inv_cdf(POWER))) ** 2
    return Size(
        metric=watch.metric,
        unit=watch.unit,
        value=value,
        gap=gap,
        variance=alone,
        design_effect=variance / alone,
        applies_to=float(applies.mean()),
        one_look=math.ceil(scale / once),
        canary=math.ceil(scale / variance_to_clear(gap, watch.effect, alpha, spare=_SPARE_ERRORS)),
    )


def _spread(arms: Arms, measure: Measure, *, by_unit: bool = True) -> tuple[float, float]:
    """A measure's value, and its variance times the sessions."""
    value, influence = measure.offset, np.zeros(arms.table.num_rows)
    for part, weight in zip(measure.parts, measure.weights, strict=True):
        top, bottom = capped(arms, part), arms.numbers(part.denominator)
        value += weight * top.sum() / bottom.sum()
        influence += weight * arms.residuals(top, bottom) / bottom.sum()
    variance = arms.variance(influence) if by_unit else float(influence @ influence)
    return float(value), variance * len(influence)
