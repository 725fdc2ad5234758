"""Re-estimates a score's weights from people's ratings of whole sessions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Final

import numpy as np
from scipy.optimize import nnls

from nirboard.stats import Metric, Metrics
from nirboard.stats.sums.cells import Floats

_RESAMPLES: Final = 400


@dataclass(frozen=True)
class Rated:
    """A session with the rating that a person gave it."""

    session: Mapping[str, Any]  # its row in `sessions`
    weight: float
    rating: int


@dataclass(frozen=True)
class Weight:
    """The weight of one part of a score, as configured and as estimated.

    A part that never varied cannot be estimated: it keeps its weight, and has no interval.
    """

    part: str
    before: float
    after: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Reweighing:
    """A score's new weights, or a note that says why there are none."""

    score: str
    ratings: int
    weights: list[Weight]
    note: str | None = None


def reweigh(
    score: str, metrics: Metrics, rated: Sequence[Rated], *, min_ratings: int, seed: int
) -> Reweighing:
    """Estimate a score's weights from the ratings, with bootstrap intervals.

    The fit is non-negative least squares, centred within each model and scenario.
    """
    if len(rated) < min_ratings:
        return Reweighing(score, len(rated), [], f"new weights need {min_ratings} rated sessions")
    parts = metrics.parts(score)
    before = np.array(list(parts.values())) / sum(parts.values())
    table = _centred(rated, [metrics.metrics[part] for part in parts])
    varied = np.abs(table[:, :-1]).max(axis=0) > 1e-9
    if varied.sum() < 2:
        return Reweighing(score, len(rated), [], "fewer than two of its parts vary")
    table = table[:, [*varied, True]]

    rng = np.random.default_rng(seed)
    draws = np.array([_shares(rng.choice(table, len(table))) for _ in range(_RESAMPLES)])
    if (draws.sum(axis=1) == 0).mean() > 0.025 or not _shares(table).any():
        return Reweighing(score, len(rated), [], "the ratings do not clearly follow its parts")
    fits = np.array([_shares(table), *np.quantile(draws, [0.025, 0.975], axis=0)])
    estimates = iter((fits.T * before[varied].sum()).tolist())
    weights = [
        Weight(part, old, *next(estimates)) if fitted else Weight(part, old, old, None, None)
        for part, old, fitted in zip(parts, before.tolist(), varied, strict=True)
    ]
    return Reweighing(score, len(rated), weights)


def _centred(rated: Sequence[Rated], parts: Sequence[Metric]) -> Floats:
    """One row a session, scaled for weighted least squares: its parts, then its rating."""
    table = np.array([[*(_oriented(r.session, part) for part in parts), r.rating] for r in rated])
    weights = np.array([r.weight for r in rated])
    cells = np.array([repr((r.session["model"], r.session["scenario"])) for r in rated])
    for cell in np.unique(cells):
        inside = cells == cell
        table[inside] -= np.average(table[inside], axis=0, weights=weights[inside])
    return np.asarray(table * np.sqrt(weights)[:, None])


def _shares(table: Floats) -> Floats:
    slopes: Floats = nnls(table[:, :-1], table[:, -1])[0]
    return slopes / (slopes.sum() or 1)


def _oriented(session: Mapping[str, Any], metric: Metric) -> float:
    chances = _value(session, metric.denominator) if metric.denominator else 1
    rate = _value(session, metric.numerator) / chances if chances else 0.0
    return rate if metric.better == "higher" else 1 - rate


def _value(session: Mapping[str, Any], name: str) -> float:
    column, _, key = name.partition(".")
    return float((dict(session[column] or {}).get(key) if key else session[column]) or 0)
