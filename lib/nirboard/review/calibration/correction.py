"""Corrects a board with a random sample of labels, by prediction-powered inference.

Every session gets a prediction of what people would say, from what the detectors said. Labelled
sessions add the prediction's error, over their chance of being labelled. Each model's mean is then
unbiased however wrong the detectors are, and the ordinary estimator does the rest.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Final, Self

import numpy as np

from nirboard.events import Event
from nirboard.review.labels import Guide, as_signals
from nirboard.signals.verdict import Verdicts
from nirboard.stats import Metric, Metrics

CONFIRMED: Final = "confirmed"

#: The columns of `sessions` that say whether a signal was seen, and those that count its turns.
_SEEN: Final = {"praised": "praise", "complained": "complaint", "corrected": "correction"}
_COUNTED: Final = {"praises": "praise", "complaints": "complaint", "corrections": "correction"}


def correctable(metrics: Metrics, guide: Guide) -> Metrics:
    """Keep the metrics whose value in a session follows from its labels."""
    signals = {spec.signal for spec in guide.values()}
    columns = {column for column, signal in (_SEEN | _COUNTED).items() if signal in signals}
    if signals >= {"confirmation", "adoption", "complaint", "correction"}:
        columns.add(CONFIRMED)
    kept = {
        name: metric
        for name, metric in metrics.metrics.items()
        if metric.numerator in columns and _has_fixed_denominator(metric)
    }
    return Metrics(metrics=kept, scores={})


def _has_fixed_denominator(metric: Metric) -> bool:
    """Whether it only says which sessions or turns count. Labels would change `has_any_verdict`."""
    per = metric.denominator
    return per in (None, "reactions") or (str(per).startswith("has_") and per != "has_any_verdict")


def by_people(turns: Iterable[Iterable[str]], guide: Guide) -> dict[str, float]:
    """Compute a session's columns as if its turns had the signals that people gave them."""
    verdicts, seen = Verdicts(), Counter[str]()
    for labels in turns:
        signals = as_signals(labels, guide)
        verdicts.add(Event(kind="user"), signals)
        seen.update({signal.name for signal in signals})
    verdict = verdicts.final()
    columns = {column: float(signal in seen) for column, signal in _SEEN.items()}
    columns |= {column: float(seen[signal]) for column, signal in _COUNTED.items()}
    return columns | {CONFIRMED: verdict.success if verdict else 0.0}


@dataclass(frozen=True)
class Observation:
    """One column of one labelled session, or of one labelled task in a session."""

    session: str
    detected: float
    labelled: float
    probability: float


@dataclass(frozen=True)
class LabelCorrection:
    """A line that predicts people's value from the detector's, and its errors."""

    intercept: float
    slope: float
    errors: dict[str, float]  # by session, already divided by its probability

    @classmethod
    def fit(cls, observations: Sequence[Observation]) -> Self:
        """Fit the line by least squares, weighing each session by its inverse probability."""
        if not observations:
            return cls(0.0, 1.0, {})
        detected, labelled, chance = np.array(
            [(seen.detected, seen.labelled, seen.probability) for seen in observations]
        ).T
        # Fitted as a departure from the detector, which so stands where the sample says nothing.
        root = chance**-0.5
        design = np.column_stack([root, root * detected])
        intercept, tilt = np.linalg.lstsq(design, root * (labelled - detected))[0]
        errors = (labelled - intercept - (1 + tilt) * detected) / chance
        by_session = by_sessions(observations, errors.tolist())
        return cls(float(intercept), float(1 + tilt), by_session)

    def apply(self, detected: Any, checkable: Any, error: Any, units: Any = 1) -> Any:
        """Return each session's corrected value, in arithmetic fit for numpy and Spark.

        `checkable` is 1 if the session could have been labelled, and `error` is 0 unless it was.
        Where tasks were labelled, `detected` is a sum over the session's `units` of them.
        """
        return detected + checkable * (detected * (self.slope - 1) + units * self.intercept) + error


def by_sessions(observations: Sequence[Observation], values: Iterable[float]) -> dict[str, float]:
    """Add up a value of each observation by its session."""
    totals: dict[str, float] = {}
    for seen, value in zip(observations, values, strict=True):
        totals[seen.session] = totals.get(seen.session, 0.0) + value
    return totals
