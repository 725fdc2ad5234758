"""Measures the detectors' precision and recall against people's labels, and their drift."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Final, Self

import numpy as np

from nirboard.stats.estimates.raw import wilson

ALPHA: Final = 0.05
MEASURES: Final = ("precision", "recall")


@dataclass(frozen=True, kw_only=True)
class Checked:
    """One turn, as the detectors and as people labelled it."""

    event: int
    model: str
    cluster: str
    weight: float  # one over the chance that it was labelled
    detected: frozenset[str]
    labelled: frozenset[str]


@dataclass(frozen=True)
class Rate:
    """A weighted share with Wilson's interval, on as many independent turns as it is worth."""

    value: float
    low: float
    high: float
    turns: int
    effective: float

    @classmethod
    def of(cls, trials: Sequence[tuple[Checked, bool]]) -> Self | None:
        """Estimate the share of hits among these turns, or return None if there are none."""
        if not trials:
            return None
        sums: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for turn, hit in trials:
            sums[turn.cluster][0] += turn.weight * hit
            sums[turn.cluster][1] += turn.weight
        hits, totals = np.array(list(sums.values())).T
        value = float(hits.sum() / totals.sum())
        weights = np.array([turn.weight for turn, _ in trials])
        # Clusters that all agree show no variance, and then each counts as one turn.
        effective = _kish(totals)
        if spread := float(np.square((hits - value * totals).round(9)).sum()):
            variance = spread / totals.sum() ** 2 * len(totals) / (len(totals) - 1)
            effective = min(float(value * (1 - value) / variance), _kish(weights))
        return cls(value, *wilson(value, effective, _z(ALPHA)), len(trials), effective)


@dataclass(frozen=True)
class Accuracy:
    """One detector's precision and recall, for one model or, with None, for all together.

    A rate is None if no turn bears on it.
    """

    label: str
    model: str | None
    precision: Rate | None
    recall: Rate | None


@dataclass(frozen=True)
class Change:
    """How a detector's precision or recall moved between two calibrations.

    The interval holds for all the changes of one calibration at once.
    """

    label: str
    measure: str
    before: float
    after: float
    low: float
    high: float
    drifted: bool


def accuracy(turns: Sequence[Checked], label: str, model: str | None = None) -> Accuracy:
    """Measure one label's precision and recall, on one model's turns or on all."""
    turns = [turn for turn in turns if model in (None, turn.model)]
    precision = Rate.of([(t, label in t.labelled) for t in turns if label in t.detected])
    recall = Rate.of([(t, label in t.detected) for t in turns if label in t.labelled])
    return Accuracy(label, model, precision, recall)


def accuracy_by_model(turns: Sequence[Checked], labels: Iterable[str]) -> list[Accuracy]:
    """Measure each label's accuracy over all models, and then for each model."""
    models = [None, *sorted({turn.model for turn in turns})]
    return [accuracy(turns, label, model) for label in labels for model in models]


def drift(before: Iterable[Accuracy], after: Iterable[Accuracy]) -> list[Change]:
    """Test how each detector's precision and recall changed between two calibrations.

    It uses Newcombe's interval for a difference of independent rates, widened after Bonferroni.
    """
    earlier = {row.label: row for row in before if row.model is None}
    pairs = [
        (row.label, measure, old, new)
        for row in after
        if row.model is None and row.label in earlier
        for measure in MEASURES
        if (old := getattr(earlier[row.label], measure)) and (new := getattr(row, measure))
    ]
    return [_change(*pair, alpha=ALPHA / len(pairs)) for pair in pairs]


def _change(label: str, measure: str, old: Rate, new: Rate, *, alpha: float) -> Change:
    old_low, old_high = wilson(old.value, old.effective, _z(alpha))
    new_low, new_high = wilson(new.value, new.effective, _z(alpha))
    low = new.value - old.value - math.hypot(new.value - new_low, old_high - old.value)
    high = new.value - old.value + math.hypot(new_high - new.value, old.value - old_low)
    return Change(label, measure, old.value, new.value, low, high, drifted=low > 0 or high < 0)


def _kish(weights: np.ndarray) -> float:
    return float(weights.sum() ** 2 / np.square(weights).sum())


def _z(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)
