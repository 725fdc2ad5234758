"""Compares models with the baseline, in points and as NIR, and withholds unsound figures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Final

import numpy as np

from nirboard.config import StatisticsSettings
from nirboard.stats.board import Row
from nirboard.stats.estimates.bootstrap import Estimate, noise_of
from nirboard.stats.estimates.measures import Measure
from nirboard.stats.estimates.standardise import Standardised
from nirboard.stats.sums.cells import Floats

#: NIR divides by the baseline, which must therefore lie this many standard errors above 0.
BASELINE_ERRORS: Final = 10

NO_SPREAD: Final = (
    "The interval has no width because the sessions did not vary; that is not certainty."
)


def annotate(row: Row, *notes: str | None) -> Row:
    """Return the row with these sentences added to its note."""
    return replace(row, note=" ".join(filter(None, (row.note, *notes))) or None)


class Improvement:
    """Compares models with their baseline on one measure.

    The `ranked` models set the baseline, each counted once. `guests` are only held to it.
    """

    def __init__(
        self,
        standardised: Standardised,
        measure: Measure,
        settings: StatisticsSettings,
        ranked: Sequence[int],
        guests: Sequence[int] = (),
    ) -> None:
        self._measure, self._settings = measure, settings
        self._models = [*ranked, *guests]
        self.values = measure.combine(lambda part: standardised.ratio(part, self._models))
        self._baseline = self.values[: len(ranked)].mean(axis=0)
        self._noise = noise_of(self.values)
        self._shares = standardised.largest_shares(measure.parts, self._models)
        self._withheld = self._why_no_nir(standardised.event_buckets(measure.parts, ranked))

    def points(self, model: int) -> Floats:
        """Return the model's gain over the baseline in the metric's unit, with replicates."""
        gain = self._measure.sign * (self.values[self._models.index(model)] - self._baseline)
        if abs(gain[0]) <= self._noise:
            gain[0] = 0
        return np.asarray(gain)

    def nir(self, model: int) -> Floats | None:
        """Return the gain as a fraction of the baseline, or None if NIR is withheld."""
        return None if self._withheld else self.points(model) / self._baseline

    def fill(self, row: Row, model: int) -> Row:
        """Return the row with the model's value, points, NIR and any warnings filled in."""
        place = self._models.index(model)
        value, points = Estimate.of(self.values[place]), Estimate.of(self.points(model))
        floor, ceiling = self._measure.bounds
        row = replace(
            row,
            value=value.value,
            value_low=max(value.low, floor) if value.value >= floor else value.low,
            value_high=min(value.high, ceiling) if value.value <= ceiling else value.high,
            points=points.value,
            points_low=points.low,
            points_high=points.high,
            baseline=float(self._baseline[0]),
        )
        if (replicates := self.nir(model)) is not None:
            nir = Estimate.of(replicates)
            row = replace(row, nir=nir.value, nir_low=nir.low, nir_high=nir.high, nir_se=nir.se)
        flat = min(value.se, points.se) <= self._noise
        return annotate(row, self._withheld, NO_SPREAD if flat else None, self._crowding(place))

    def _why_no_nir(self, event_buckets: float) -> str | None:
        baseline = Estimate.of(self._baseline)
        if self._measure.bounds[0] < 0:
            return "NIR is withheld: the metric can be negative."
        if baseline.value <= self._noise:
            return "NIR is withheld: the baseline is 0."
        if event_buckets < self._settings.min_event_buckets:
            return (
                f"NIR is withheld as sparse: the average model has events in {event_buckets:.1f} "
                f"buckets, and needs {self._settings.min_event_buckets}."
            )
        if baseline.value < BASELINE_ERRORS * baseline.se:
            return "NIR is withheld: the baseline is too uncertain to divide by."
        return None

    def _crowding(self, place: int) -> str | None:
        if self._shares[place] <= self._settings.max_bucket_share:
            return None
        return (
            f"Its sessions are concentrated: one bucket holds {self._shares[place]:.1%} of their "
            "weight, so pair tests and rank ranges may be too confident."
        )
