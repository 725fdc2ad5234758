"""Tests a recent figure against a reference, over buckets that are random groups of users.

Each contrast answers two questions. How large is the gap, with every session counted? And do many
users show it? For the second, no bucket may weigh much, and residuals are taken from what the
figure would be if nothing were wrong. One user is then worth about one standard error, however many
calls they fail.
"""

import math
from collections.abc import Iterable
from typing import Final, NamedTuple

import numpy as np
from scipy.special import stdtrit

from nirboard.monitor.measure.tallies import BEFORE, RECENT, Counts
from nirboard.stats.sums.cells import Floats

#: For the second question, a bucket weighs at most this many times the median one.
_HEAVIEST: Final = 2


class Shift(NamedTuple):
    """A recent figure beside its reference, with the uncertainty of the gap."""

    reference: float
    value: float
    level: float  # the recent figure as it was logged, whatever mix `value` stands for
    se: float = 0  # of the gap
    breadth: float | None = None  # a z-score for the second question
    size: float = 0  # a z-score as if all calls were independent, which compares across scopes

    @classmethod
    def plain(cls, reference: float, value: float, se: float = 0) -> "Shift":
        """Make a contrast of two figures that were estimated elsewhere, or are exact."""
        return cls(reference, value, value, se, size=_over(value - reference, se**2))


def critical_value(false_alarms: float, tests: int, buckets: int) -> float:
    """Return the t that each of `tests` one-sided tests must pass, after Bonferroni."""
    return float(-stdtrit(buckets - 1, false_alarms / max(tests, 1)))


def change_of_rate(strata: Iterable[Counts], min_buckets: int, *, is_share: bool) -> Shift | None:
    """Compare a rate in the two stretches on one mix, or return None on too few buckets."""
    shared = [stratum for stratum in strata if stratum.size(BEFORE) and stratum.size(RECENT)]
    if not shared:
        return None
    total = Counts.total(shared)
    if min(total.buckets(BEFORE), total.buckets(RECENT)) < min_buckets:
        return None
    top, bottom = np.array([s.top for s in shared]), np.array([s.bottom for s in shared])
    caps = _caps(total.bottom.sum(axis=0))
    logged, capped = _Strata(top, bottom), _Strata(top * caps, bottom * caps)
    return Shift(
        *logged.standardised,
        level=total.rate(RECENT),
        se=math.sqrt(logged.variance_as_estimated()),
        breadth=_over(capped.change, capped.variance_if_unchanged()),
        size=_over(logged.change, logged.variance_if_independent(is_share=is_share)),
    )


def rate_against(
    counts: Counts, threshold: float, min_buckets: int, *, is_share: bool
) -> Shift | None:
    """Compare the recent rate with a threshold, or return None on too few buckets."""
    if counts.buckets(RECENT) < min_buckets:
        return None
    top, bottom, rate = counts.top[RECENT], counts.bottom[RECENT], counts.rate(RECENT)
    size, caps = counts.size(RECENT), _caps(bottom)
    spread = _variance_of_sum((top - rate * bottom) / (size - bottom))
    binomial = threshold * (1 - threshold) / size if is_share else 0
    excess = (top - threshold * bottom) * caps
    unit = float(_unit_variance(np.array((rate + threshold) / 2), is_share=is_share))
    return Shift(
        threshold,
        rate,
        level=rate,
        se=math.sqrt(max(spread, binomial)),
        breadth=_over(excess.sum(), _variance_of_sum(excess)),
        size=_over(rate - threshold, unit / size),
    )


def change_of_size(counts: Counts) -> Shift:
    """Compare the number of sessions in the two stretches.

    The standard error is that of the ratio, in sessions.
    """
    was, now = counts.bottom
    before, recent = counts.size(BEFORE), counts.size(RECENT)
    spread = _variance_of_sum((now - recent / before * was) / (1 - was / before))
    change = (now - was) * _caps(was + now)
    return Shift(
        before,
        recent,
        level=recent,
        se=math.sqrt(max(spread, recent, 1)),
        breadth=_over(change.sum(), _variance_of_sum(change)),
        size=_over(recent - before, recent + before),
    )


class _Strata:
    """Both stretches on one mix, by Mantel-Haenszel weights. Axes: stratum, stretch, bucket."""

    def __init__(self, top: Floats, bottom: Floats) -> None:
        self._top, self._bottom = top, bottom
        self._sizes, sums = bottom.sum(axis=2), top.sum(axis=2)
        self._weights = self._sizes.prod(axis=1) / self._sizes.sum(axis=1)
        self._pulls = self._weights[:, None] / self._sizes / self._weights.sum()
        self._rates, self._pooled = sums / self._sizes, sums.sum(axis=1) / self._sizes.sum(axis=1)
        before, recent = (self._pulls * sums).sum(axis=0).tolist()
        self.standardised: tuple[float, float] = before, recent
        self.change: float = recent - before

    def variance_as_estimated(self) -> float:
        """A heavy bucket pulls the rate towards itself, so its residual is scaled back up."""
        leverage = self._bottom.sum(axis=0) / self._sizes.sum(axis=0)[:, None]
        return self._variance((self._top - self._rates[:, :, None] * self._bottom) / (1 - leverage))

    def variance_if_unchanged(self) -> float:
        return self._variance(self._top - self._pooled[:, None, None] * self._bottom)

    def variance_if_independent(self, *, is_share: bool) -> float:
        units = _unit_variance(self._pooled, is_share=is_share)
        return float((self._weights * units).sum() / self._weights.sum() ** 2)

    def _variance(self, residuals: Floats) -> float:
        influence = (self._pulls[:, :, None] * residuals).sum(axis=0)
        paired = _variance_of_sum(influence[RECENT] - influence[BEFORE])
        # A small stretch that happens to hold no rare event shows no spread; both together do.
        per_unit = sum(map(_variance_of_sum, residuals.sum(axis=0))) / self._sizes.sum()
        return max(paired, float(per_unit / self._weights.sum()))


def _caps(sizes: Floats) -> Floats:
    most = _HEAVIEST * np.median(sizes[sizes != 0])
    return np.asarray(most / np.maximum(sizes, most))


def _unit_variance(rate: Floats, *, is_share: bool) -> Floats:
    """The same for every share, so that a scope loses by taking in calls that never fail."""
    return np.full_like(rate, 0.25) if is_share else rate**2


def _variance_of_sum(by_bucket: Floats) -> float:
    return float(len(by_bucket) * by_bucket.var(ddof=1))


def _over(gap: float, variance: float) -> float:
    if variance > 0:
        return float(gap / math.sqrt(variance))
    return math.copysign(math.inf, gap) if gap else 0.0
