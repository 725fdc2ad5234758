"""Turns metrics and scores into measures, as far as one slice's logs can support them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.metrics import BlindSpot, Metric, Metrics, Requirement
from nirboard.stats.sums.cells import Cells, Floats
from nirboard.stats.sums.first_pass import Extent


@dataclass(frozen=True)
class Measure:
    """A metric or a score, written as `offset` plus a weighted sum of ratios.

    A plain metric is one ratio with weight 1.
    """

    name: str
    parts: tuple[Metric, ...]
    weights: tuple[float, ...]
    offset: float
    sign: int
    bounds: tuple[float, float]
    no_data: dict[int, str]
    note: str | None = None

    def combine(self, ratio: Callable[[Metric], Floats]) -> Floats:
        """Compute the measure, given a function that computes each of its ratios."""
        terms = [w * ratio(part) for part, w in zip(self.parts, self.weights, strict=True)]
        return np.asarray(self.offset + np.sum(terms, axis=0))

    def measurable(self, standardised: Standardised | None) -> set[int]:
        """Return the models that have enough data for every part."""
        if standardised is None:
            return set()
        return set.intersection(*map(standardised.measurable, self.parts)) - set(self.no_data)


def make_measures(
    metrics: Metrics, cells: Cells, extents: Mapping[str, Extent], ranked: Standardised | None
) -> list[Measure]:
    """Make a measure of every metric and every score."""
    plain = {name: _plain(name, m, cells, extents) for name, m in metrics.metrics.items()}
    everyone = set(range(len(cells.models)))
    scores = [_score(name, metrics.parts(name), plain, ranked, everyone) for name in metrics.scores]
    return [*plain.values(), *scores]


def _plain(name: str, metric: Metric, cells: Cells, extents: Mapping[str, Extent]) -> Measure:
    conditional = (
        "This metric is conditional: the model influences its own denominator, so read it beside "
        f"{metric.companion}."
    )
    return Measure(
        name=name,
        parts=(metric,),
        weights=(1,),
        offset=0,
        sign=1 if metric.better == "higher" else -1,
        bounds=_bounds(metric, extents[metric.numerator]),
        no_data=without_data(metric, cells, extents),
        note=conditional if metric.companion else None,
    )


def _bounds(metric: Metric, numerator: Extent) -> tuple[float, float]:
    if numerator.low < 0:
        return -np.inf, np.inf
    indicator = metric.denominator is None and numerator.high in (0, 1)
    return 0.0, 1.0 if metric.unit == "rate" or indicator else np.inf


def without_data(metric: Metric, cells: Cells, extents: Mapping[str, Extent]) -> dict[int, str]:
    """Find the models whose figure would only reflect what was not logged, and say why.

    The first reason found is kept.
    """
    everyone = range(len(cells.models))
    for column in filter(None, (metric.numerator, metric.denominator)):
        if not extents[column].count:
            return dict.fromkeys(everyone, f"No data: {column} is empty in every session.")
    reasons = _blinded(metric.blind_spot, cells) if metric.blind_spot else {}
    for rule in metric.requires:
        reasons = _unmet(rule, cells) | reasons
    unused = np.flatnonzero(cells.by_model(cells.raw[metric.denominator]) == 0).tolist()
    return dict.fromkeys(unused, "No data: the metric applies to none of its sessions.") | reasons


def _blinded(spot: BlindSpot, cells: Cells) -> dict[int, str]:
    unjudged, judged = (cells.by_model(cells.raw[name]) for name in (spot.unjudged, spot.judged))
    models = np.flatnonzero(unjudged > spot.max_share * (unjudged + judged)).tolist()
    return dict.fromkeys(models, f"No data. {spot.hint}")


def _unmet(rule: Requirement, cells: Cells) -> dict[int, str]:
    found, sessions = cells.by_model(cells.nonzero[rule.column]), cells.by_model(cells.sessions)
    if rule.per == "board":
        found, sessions = np.full_like(found, found.sum()), np.full_like(found, sessions.sum())
    share, needed = found / np.maximum(sessions, 1), rule.min_share or 0
    scarce = f"No data: fewer than {needed * 100:g}% of sessions log what it needs."
    return {
        model: f"{scarce if found[model] else 'No data.'} {rule.hint}"
        for model in np.flatnonzero((found == 0) | (share < needed)).tolist()
    }


def _score(
    name: str,
    weights: Mapping[str, float],
    plain: Mapping[str, Measure],
    ranked: Standardised | None,
    everyone: set[int],
) -> Measure:
    """Scores compare only if made of the same parts, so it takes those that most models share."""
    reach = {part: plain[part].measurable(ranked) for part in weights}
    if all(len(models) < 2 for models in reach.values()):
        reach = {part: everyone - set(plain[part].no_data) for part in weights}
    widest = reach[max(weights, key=lambda part: (len(reach[part]), weights[part]))]
    used = [plain[part] for part in weights if reach[part] >= widest]
    shares = [weights[part.name] / sum(weights[p.name] for p in used) for part in used]
    left_out = [part for part in weights if not reach[part] >= widest]
    note = (
        f"The score uses {', '.join(part.name for part in used)} only: not every model has "
        f"enough data for {', '.join(left_out)}."
    )
    return Measure(
        name=name,
        parts=tuple(part.parts[0] for part in used),
        weights=tuple(part.sign * share for part, share in zip(used, shares, strict=True)),
        offset=sum(share for part, share in zip(used, shares, strict=True) if part.sign < 0),
        sign=1,
        bounds=(0.0, 1.0),
        no_data={model: why for part in reversed(used) for model, why in part.no_data.items()},
        note=note if left_out else None,
    )
