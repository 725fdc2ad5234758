"""Makes the first pass: who served how much and when, and whether the numbers can be used."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from nirboard.config import StatisticsSettings
from nirboard.errors import InputError
from nirboard.stats.metrics import Metrics
from nirboard.stats.sums.sessions import Sessions, value_field


@dataclass(frozen=True)
class Extent:
    """How many values a column holds, and their range, which is 0 to 0 if it holds none."""

    count: int
    low: float
    high: float

    @classmethod
    def of(cls, field: str, rows: Sequence[Mapping[str, Any]]) -> Self:
        """Combine one field's counts and ranges over some rows of the first pass."""
        rows = [row for row in rows if row[f"{field}_count"]]
        return cls(
            count=sum(row[f"{field}_count"] for row in rows),
            low=min((row[f"{field}_min"] for row in rows), default=0),
            high=max((row[f"{field}_max"] for row in rows), default=0),
        )

    @property
    def magnitude(self) -> float:
        return max(abs(self.low), abs(self.high))


@dataclass(frozen=True)
class ModelTraffic:
    """One model's sessions."""

    sessions: int
    probability: Extent
    time: Extent


@dataclass(frozen=True)
class FirstPass:
    """The counts and ranges of a table of sessions, from which the sums are planned."""

    models: dict[str, ModelTraffic]
    users: int
    tasks: int
    with_id: dict[str, int]
    time: Extent
    probability: Extent
    mass: Extent
    switches: Extent
    length: Extent
    delay: Extent
    values: dict[str, Extent]
    covariates: dict[str, Extent]
    corrected: tuple[str, ...] = ()

    @property
    def sessions(self) -> int:
        return sum(traffic.sessions for traffic in self.models.values())

    @property
    def runner_up(self) -> int:
        """The sessions of the second busiest model."""
        return sorted([0, 0, *(own.sessions for own in self.models.values())])[-2]


def bar_for(runner_up: int, settings: StatisticsSettings) -> StatisticsSettings:
    """Lower what a rank takes to half of the runner-up's sessions, on a small board.

    Beside two large models, a small one would only blur the baseline and narrow the strata. As the
    bar is a share, more of the same traffic costs no model its rank.
    Sessions can share a bucket, so it takes fewer of those.
    """
    least = max(settings.fewest_sessions, runner_up // 2)
    if least >= settings.min_sessions:
        return settings
    buckets = min(settings.min_buckets, max(least * 3 // 4, 2))
    return settings.changed(min_sessions=least, min_buckets=buckets)


def take_first_pass(sessions: Sessions, metrics: Metrics) -> FirstPass:
    """Count the sessions of each model, and find the range of each column.

    Raises InputError if any number would make an estimate meaningless.
    """
    columns = sessions.columns
    rows = sessions.first_pass(metrics.columns).to_pylist()
    if nameless := sum(row["sessions"] for row in rows if row["model"] is None):
        raise InputError(
            f"column {columns.model!r} is empty in {nameless:,} of the rows; drop them"
        )
    first_pass = FirstPass(
        models={
            row["model"]: ModelTraffic(
                row["sessions"], Extent.of("probability", [row]), Extent.of("time", [row])
            )
            for row in sorted(rows, key=lambda row: row["model"])
        },
        users=rows[0]["users"] if rows else 0,
        tasks=rows[0]["tasks"] if rows else 0,
        with_id={
            field: sum(row[f"{field}_count"] for row in rows)
            for field in (*columns.id_fields, "user_or_task")
        },
        time=Extent.of("time", rows),
        probability=Extent.of("probability", rows),
        mass=Extent.of("mass", rows),
        switches=Extent.of("switches", rows),
        length=Extent.of("length", rows),
        delay=Extent.of("delay", rows),
        values={name: Extent.of(value_field(i), rows) for i, name in enumerate(metrics.columns)},
        covariates={name: Extent.of(f, rows) for f, name in columns.covariate_fields.items()},
        corrected=columns.corrected,
    )
    for name in first_pass.values.keys() & columns.corrected:
        extent = first_pass.values[name]
        first_pass.values[name] = replace(extent, low=0, high=extent.magnitude)
    _check_values(first_pass, metrics)
    _check_probability(first_pass.probability, columns.probability)
    if columns.mass is not None and first_pass.sessions:
        _check_mass(first_pass, columns.mass)
    return first_pass


def _check_values(first_pass: FirstPass, metrics: Metrics) -> None:
    denominators = {metric.denominator for metric in metrics.metrics.values()}
    for name, extent in first_pass.values.items():
        if 0 < extent.count < first_pass.sessions:
            raise InputError(
                f"column {name!r} is null or NaN in {first_pass.sessions - extent.count:,} of "
                f"{first_pass.sessions:,} rows; where a metric does not apply, write 0 in both its "
                "numerator and a denominator column"
            )
        if name in denominators and extent.low < 0:
            raise InputError(f"column {name!r} holds negative numbers, so it is no denominator")
    for name, extent in (first_pass.values | first_pass.covariates).items():
        if math.isinf(extent.magnitude):
            raise InputError(f"column {name!r} holds NaN or infinity; mend or drop those rows")


def _check_probability(extent: Extent, name: str | None) -> None:
    if extent.count and not 0 < extent.low <= extent.high <= 1:
        raise InputError(
            f"column {name!r} must hold each session's probability of getting its model: "
            "a number above 0 and at most 1"
        )


def _check_mass(first_pass: FirstPass, name: str) -> None:
    mass = first_pass.mass
    if mass.count < first_pass.sessions or mass.low < 0 or not 0 < mass.high < math.inf:
        raise InputError(
            f"column {name!r} must hold a finite weight of 0 or more in every row, "
            "and one above 0 in some"
        )
