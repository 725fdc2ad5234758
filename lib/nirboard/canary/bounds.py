"""Computes a normal-mixture confidence sequence: bounds that hold however often they are read."""

import math
from dataclasses import dataclass, replace
from typing import Final, Self

import numpy as np

from nirboard.canary.arms import Arms
from nirboard.canary.result import Bound
from nirboard.config import CanarySettings
from nirboard.errors import ConfigError
from nirboard.stats.estimates.bootstrap import ROUNDING
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.rare_events import LEAST_EVENTS
from nirboard.stats.metrics import Metric, Metrics
from nirboard.stats.sums.cells import Floats, Mask

_HALVINGS: Final = 60
#: A few sessions cost hundreds of times the usual, so dollars are capped at this quantile.
_COST_CAP: Final = 0.99


@dataclass(frozen=True)
class Watch:
    """One metric of a canary. `effect` is the difference for which its bounds are tightest."""

    metric: str
    margin: float
    effect: float
    unit: str = "rate"
    is_relative: bool = False  # the two amounts are parts of the incumbent's value

    @classmethod
    def all_of(cls, rules: CanarySettings, metrics: Metrics, lead: str | None = None) -> list[Self]:
        """List the primary metric and then the guardrails, and check that each can be watched.

        `lead` is the board's lead metric, which is the primary one unless the rules name another.
        """
        primary = rules.metric or lead or next(iter(metrics.metrics))
        guardrails = [
            cls._checked(metrics, name, margin, margin)
            for name, margin in rules.guardrails.items()
            if margin and name != primary
        ]
        return [cls._checked(metrics, primary, rules.margin, rules.effect), *guardrails]

    @classmethod
    def _checked(
        cls, metrics: Metrics, name: str, margin: float | str, effect: float | str
    ) -> Self:
        defined = metrics.metrics | metrics.scores
        if name not in defined:
            raise ConfigError(f"a canary cannot watch {name}; use {', '.join(defined)}")
        unit = defined[name].unit
        if isinstance(margin, str) or isinstance(effect, str):
            if unit == "rate":
                raise ConfigError(f"{name} is a rate: write three points as 0.03, not as 3%")
            part = float(str(margin).removesuffix("%")) / 100
            return cls(name, part, part, unit, is_relative=True)
        if unit == "rate" and max(margin, effect) >= 1:
            raise ConfigError(
                f"{name} is a rate, so its margin and effect are fractions: "
                "write three points as 0.03"
            )
        return cls(name, margin, effect, unit)

    def against(self, incumbent: float) -> Self:
        """Return the watch with its amounts in the metric's own units."""
        if not self.is_relative:
            return self
        amount = self.margin * abs(incumbent)
        return replace(self, margin=amount, effect=amount, is_relative=False)


def radius(variance: float, effect: float, alpha: float) -> float:
    """Return half the width of the bounds on a difference whose estimate has this variance."""
    prior = effect**2
    evidence = math.log1p(prior / variance) - 2 * math.log(alpha)
    return math.sqrt(variance * (variance + prior) / prior * evidence)


def variance_to_clear(gap: float, effect: float, alpha: float, *, spare: float = 0) -> float:
    """Find the variance at which the radius and `spare` standard errors just fit in `gap`."""
    low, high = 0.0, gap
    for _ in range(_HALVINGS):
        error = (low + high) / 2
        fits = radius(error**2, effect, alpha) + spare * error < gap
        low, high = (error, high) if fits else (low, error)
    return high**2


@dataclass(frozen=True)
class Gain:
    """The estimate of the candidate's lead over the incumbent on one metric."""

    watch: Watch
    values: tuple[float, float]  # the candidate's and the incumbent's
    difference: float
    variance: float
    is_flat: bool  # every session has the same value

    @property
    def room(self) -> float:
        """How far the estimate lies above what the margin allows."""
        return self.difference + self.watch.margin

    def bound(self, alpha: float, watched: int) -> Bound:
        """Put the confidence sequence's bounds round the estimate.

        A promotion needs every lower bound, so each may spend all of `alpha`. Any one upper bound
        rolls back, so the `watched` metrics share it.
        """
        return Bound(
            metric=self.watch.metric,
            difference=self.difference,
            low=self.difference - radius(self.variance, self.watch.effect, alpha),
            high=self.difference + radius(self.variance, self.watch.effect, alpha / watched),
            margin=self.watch.margin,
            unit=self.watch.unit,
            candidate=self.values[0],
            incumbent=self.values[1],
        )


def applies_to(arms: Arms, measure: Measure) -> Mask:
    """Mark the sessions that count towards some part of a measure."""
    return np.asarray(np.any([arms.numbers(p.denominator) > 0 for p in measure.parts], axis=0))


def measure_gain(arms: Arms, measure: Measure, watch: Watch) -> Gain | None:
    """Estimate the candidate's gain. It is None if the two models' sessions are nowhere alike."""
    values, influence = np.full(2, float(measure.offset)), np.zeros(arms.table.num_rows)
    for part, weight in zip(measure.parts, measure.weights, strict=True):
        contrast = arms.contrast(capped(arms, part), arms.numbers(part.denominator))
        if contrast is None:
            return None
        values, influence = (
            values + weight * contrast.values,
            influence + weight * contrast.influence,
        )
    gain, variance = measure.sign * float(values[0] - values[1]), arms.variance(influence)
    largest = float(np.abs(values).max())
    is_flat = max(abs(gain), math.sqrt(variance)) <= 100 * ROUNDING * largest
    # One model may fail every time and the other never. That has no spread, yet is not certain.
    step = 1 if watch.unit == "rate" else largest or watch.effect
    least = LEAST_EVENTS * float(((step / arms.sizes(applies_to(arms, measure))) ** 2).sum())
    own = float(values[0]), float(values[1])
    return Gain(watch.against(own[1]), own, 0.0 if is_flat else gain, max(variance, least), is_flat)


def capped(arms: Arms, metric: Metric) -> Floats:
    """Return a metric's numerator. Dollars stop at the higher of the two models' own caps."""
    amounts = arms.numbers(metric.numerator)
    if metric.unit != "usd" or not (amounts > 0).any():
        return amounts
    paid = [amounts[arm & (amounts > 0)] for arm in (arms.is_candidate, ~arms.is_candidate)]
    return np.minimum(amounts, max(np.quantile(own, _COST_CAP) for own in paid if len(own)))
