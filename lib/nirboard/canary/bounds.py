"""Computes a normal-mixture confidence sequence: bounds that hold however often they are read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Self

import numpy as np

from nirboard.canary.result import Bound
from nirboard.config import CanarySettings
from nirboard.errors import ConfigError
from nirboard.stats.estimates.bootstrap import Estimate, noise_of
from nirboard.stats.estimates.rare_events import LEAST_EVENTS
from nirboard.stats.metrics import PER_SESSION, Metrics
from nirboard.stats.summed import Summed

_HALVINGS: Final = 60


@dataclass(frozen=True)
class Watch:
    """One metric of a canary. `effect` is the difference for which its bounds are tightest."""

    metric: str
    margin: float
    effect: float

    @classmethod
    def all_of(cls, rules: CanarySettings, metrics: Metrics) -> list[Self]:
        """List the primary metric and then the guardrails, and check that each can be watched."""
        guardrails = [
            cls(name, margin, margin)
            for name, margin in rules.guardrails.items()
            if margin and name != rules.metric
        ]
        watches = [cls(rules.metric, rules.margin, rules.effect), *guardrails]
        defined = metrics.metrics | metrics.scores
        for watch in watches:
            if watch.metric not in defined:
                raise ConfigError(f"a canary cannot watch {watch.metric}; use {', '.join(defined)}")
            if defined[watch.metric].unit == "rate" and max(watch.margin, watch.effect) >= 1:
                raise ConfigError(
                    f"{watch.metric} is a rate, so its margin and effect are fractions: "
                    "write three points as 0.03"
                )
        return watches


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
    unit: str
    values: tuple[float, float]  # the candidate's and the incumbent's
    difference: float
    variance: float

    @property
    def room(self) -> float:
        """How far the estimate lies above what the margin allows."""
        return self.difference + self.watch.margin

    def bound(self, alpha: float) -> Bound:
        """Put the confidence sequence's bounds round the estimate."""
        reach = radius(self.variance, self.watch.effect, alpha)
        return Bound(
            metric=self.watch.metric,
            difference=self.difference,
            low=self.difference - reach,
            high=self.difference + reach,
            margin=self.watch.margin,
            unit=self.unit,
            candidate=self.values[0],
            incumbent=self.values[1],
        )


def measure_gains(
    summed: Summed, pair: tuple[str, str], watches: Sequence[Watch]
) -> tuple[list[Gain], dict[str, str]]:
    """Estimate the candidate's gain on each metric, and say why any metric is left out.

    Both models must be ranked.
    """
    models = [summed.cells.models.index(name) for name in pair]
    found = {w.metric: _gain(summed, models, w, is_primary=w is watches[0]) for w in watches}
    gains = [gain for gain in found.values() if isinstance(gain, Gain)]
    return gains, {name: why for name, why in found.items() if isinstance(why, str)}


def _gain(summed: Summed, models: list[int], watch: Watch, *, is_primary: bool) -> Gain | str:
    if obstacle := _obstacle(summed, models, watch.metric):
        return obstacle
    ranked, measure = summed.roster.ranked, summed.measures[watch.metric]
    assert ranked is not None
    values = measure.combine(lambda part: ranked.ratio(part, models))
    gain, noise = Estimate.of(measure.sign * (values[0] - values[1])), noise_of(values)
    is_flat = max(abs(gain.value), gain.se) <= noise
    if is_flat and not is_primary:
        return "It is the same in every session."
    # One model may fail every time and the other never. That has no spread, yet is not certain.
    unit = (summed.metrics.metrics | summed.metrics.scores)[watch.metric].unit
    step = 1 if unit == "rate" else float(np.abs(values[:, 0]).max()) or watch.effect
    sessions = ranked.cells.by_model(ranked.cells.sessions)[models]
    least = LEAST_EVENTS * float(((step / sessions) ** 2).sum())
    own = float(values[0, 0]), float(values[1, 0])
    return Gain(watch, unit, own, 0.0 if is_flat else gain.value, max(gain.se**2, least))


def _obstacle(summed: Summed, models: list[int], metric: str) -> str | None:
    if (measure := summed.measures.get(metric)) is None:
        return "No person saw these replies."
    lacking = [model for model in models if model not in measure.measurable(summed.roster.ranked)]
    # A candidate that earns no verdict at all must not escape a roll-back by its silence.
    ranked, [part, *others] = summed.roster.ranked, measure.parts
    counts_silence = part.denominator in PER_SESSION and not others
    silence_is_worst = counts_silence and ranked and models[0] in ranked.measurable(part)
    if not lacking or (lacking == models[:1] and silence_is_worst and part.better == "higher"):
        return None
    why = measure.no_data.get(lacking[0], "No data: it applies to too few sessions so far.")
    return why if len(lacking) > 1 else f"For {summed.cells.models[lacking[0]]} alone. {why}"
