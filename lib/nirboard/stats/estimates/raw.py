"""Unadjusted rates, with intervals that stay honest on the few sessions of an unranked model."""

import math

import numpy as np

from nirboard.stats.estimates.bootstrap import ALPHA, ROUNDING, Z
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.metrics import Metric
from nirboard.stats.sums.cells import Cells, Floats, total


def raw_rates(cells: Cells, measure: Measure) -> Floats:
    """One per model. That of a model with no data means nothing."""

    def ratio(metric: Metric) -> Floats:
        denominator = cells.by_model(cells.raw[metric.denominator])
        return cells.by_model(cells.raw[metric.numerator]) / np.where(denominator, denominator, 1)

    return measure.combine(ratio)


def raw_interval(
    cells: Cells, measure: Measure, model: int, rate: float
) -> tuple[float, float] | None:
    """Student's interval from a jackknife over buckets, or Wilson's for a proportion.

    None if one bucket holds all of a denominator, which leaves nothing to measure spread by.
    """
    # Importing scipy takes longer than a whole small board, and only unranked rows need it.
    from scipy.special import stdtrit

    own = np.flatnonzero(cells.model == model)

    def by_bucket(column: str | None) -> Floats:
        return total(cells.raw[column][own], (cells.bucket[own],), (cells.buckets,))

    def leave_one_out(metric: Metric) -> Floats:
        numerator, denominator = by_bucket(metric.numerator), by_bucket(metric.denominator)
        return np.asarray((numerator.sum() - numerator) / (denominator.sum() - denominator))

    denominators = [by_bucket(part.denominator) for part in measure.parts]
    if any(sums.max() >= sums.sum() for sums in denominators):
        return None
    buckets = min(int(np.count_nonzero(sums)) for sums in denominators)
    variance = float(np.sum((measure.combine(leave_one_out) - rate) ** 2)) * (1 - 1 / buckets)
    if math.sqrt(variance) <= ROUNDING * abs(rate):
        variance = 0
    t = float(stdtrit(buckets - 1, 1 - ALPHA / 2))
    if measure.bounds == (0, 1) and 0 <= rate <= 1:
        binomial = rate * (1 - rate)
        trials = binomial / variance if variance and binomial else buckets
        # A few people can agree by luck, but no rate is surer than independent trials make it.
        events = by_bucket(measure.parts[0].numerator)
        if len(measure.parts) == 1 and (events == events.round()).all():
            trials = min(trials, denominators[0].sum() * (t / Z) ** 2)
        return wilson(rate, float(trials), t)
    return max(rate - t * math.sqrt(variance), measure.bounds[0]), rate + t * math.sqrt(variance)


def wilson(rate: float, trials: float, t: float) -> tuple[float, float]:
    """`trials` is the number of independent ones that would give the same variance."""
    pull = t * t / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull)
    return min(rate, max(centre - reach, 0.0)), max(rate, min(centre + reach, 1.0))
