"""Works out how many sessions a trial takes, from the variance in a team's own sessions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Final

from nirboard.canary.bounds import Watch, variance_to_clear
from nirboard.stats.estimates.bootstrap import Estimate, noise_of
from nirboard.stats.estimates.measures import make_measures
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.summed import Summed

POWER: Final = 0.8

#: Clearing the bounds at the last of 28 looks this often, and sometimes earlier, gives `POWER`.
_POWER_AT_LAST_LOOK: Final = 0.745


@dataclass(frozen=True, kw_only=True)
class Size:
    """The sessions that one metric needs, of both models together."""

    metric: str
    unit: str
    value: float
    gap: float  # between the truth that is assumed and the margin
    variance: float  # of one session
    design_effect: float  # how many times more sessions it takes because users come back
    one_look: int
    canary: int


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
    clustered: Summed, independent: Summed, watches: Sequence[Watch], *, share: float, alpha: float
) -> Sizing:
    """Work out the sessions that each metric needs, for one look and for a canary.

    `clustered` and `independent` sum the same sessions as one model's: by user or task, and each on
    its own. The primary metric is taken to gain its effect, or with a margin to be unchanged like
    the rest.
    """
    found = {watch: _spread(clustered, watch.metric) for watch in watches}
    spreads = {watch: spread for watch, spread in found.items() if isinstance(spread, Estimate)}
    sessions, normal = clustered.first_pass.sessions, NormalDist()
    sizes = []
    for watch, spread in spreads.items():
        alone = _spread(independent, watch.metric)
        error = alone.se if isinstance(alone, Estimate) else spread.se
        gap = watch.margin or watch.effect
        # The variance of the difference between the two models, times their sessions.
        scale = spread.se**2 * sessions / (share * (1 - share))
        once = (gap / (normal.inv_cdf(1 - alpha / 2) + normal.inv_cdf(POWER))) ** 2
        spare = normal.inv_cdf(_POWER_AT_LAST_LOOK)
        daily = variance_to_clear(gap, watch.effect, alpha / len(spreads), spare=spare)
        sizes.append(
            Size(
                metric=watch.metric,
                unit=(clustered.metrics.metrics | clustered.metrics.scores)[watch.metric].unit,
                value=spread.value,
                gap=gap,
                variance=error**2 * sessions,
                design_effect=(spread.se / error) ** 2,
                one_look=math.ceil(scale / once),
                canary=math.ceil(scale / daily),
            )
        )
    left_out = {watch.metric: why for watch, why in found.items() if isinstance(why, str)}
    return Sizing(share=share, sizes=sizes, left_out=left_out)


def _spread(summed: Summed, metric: str) -> Estimate | str:
    cells = summed.cells
    whole = Standardised(cells, [0], summed.settings)
    measures = make_measures(summed.metrics, cells, summed.first_pass.values, whole)
    if (measure := next((m for m in measures if m.name == metric), None)) is None:
        return "No person saw these replies."
    if not measure.measurable(whole):
        return measure.no_data.get(0, "No data: it applies to too few sessions.")
    values = measure.combine(lambda part: whole.ratio(part, [0]))
    spread = Estimate.of(values[0])
    return spread if spread.se > noise_of(values) else "It is the same in every session."
