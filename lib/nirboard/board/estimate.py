"""A leaderboard from any table with one row per session. Spark is used only for a Spark frame."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import pyarrow as pa

from nirboard.board.build import make_study
from nirboard.board.tables import from_pandas, read_file
from nirboard.config import ConfigFiles, Design
from nirboard.configuration import with_allocation_file
from nirboard.errors import ConfigError, InputError
from nirboard.models import Models
from nirboard.stats import ArrowSessions, Board, Columns, Metric, Metrics, Sessions, leaderboard

_SPEC: Final = re.compile(
    r"(?:(?P<name>[^=]+)=)?(?P<numerator>[^=/:]+)(?:/(?P<denominator>[^=/:]+))?(?P<lower>:lower)?"
)


def estimate(
    frame: Any,
    metrics: Sequence[str],
    *,
    model: str = "model",
    strata: Sequence[str] = (),
    cluster: str | None = None,
    probability: str | None = None,
    mass: str | None = None,
    design: Design = "observational",
    task: str | None = None,
    time: str | None = None,
    covariates: Sequence[str] = (),
    balance: Sequence[str] = (),
    by: Sequence[str] = (),
    bins: Mapping[str, Sequence[float]] | None = None,
    shares: Mapping[str, float] | None = None,
    unit: str | None = None,
    reference: Sequence[str] = (),
    test: tuple[str, str] | None = None,
    replicates: int | None = None,
    seed: int | None = None,
    config: str | os.PathLike[str] | None = None,
) -> Board:
    """Ranks the models of a Spark, pandas or Arrow frame, or of a CSV or Parquet file.

    Args:
        frame: One row per session.
        metrics: Each `[name=]numerator[/denominator][:lower]`, such as `errors/commands:lower`.
        model: The column that names each session's model, or any other treatment.
        strata: Columns fixed before the model acted. All models are compared on one mix of them.
        cluster: The column whose sessions are resampled together, usually the user.
        probability: The column with each session's chance of getting its model.
        mass: A column that says how much each session should count.
        design: How sessions got their model.
        task: The column with the task, in a paired design. By default `cluster` is taken for it.
        time: The column with each session's start.
        covariates: Numbers fixed before the model acted, which narrow the intervals by CUPED.
        balance: Columns whose values must be spread alike over the models.
        by: Columns to drill down by.
        bins: Where to cut a number that is a stratum, a drill-down or checked for balance.
        shares: Each model's planned share. Overrides `routing.periods` and `.file`.
        unit: `session` or `user`, whichever the router chose for. Overrides `routing.unit`.
        reference: The models whose mean is a fixed baseline. Overrides `comparisons.reference`.
        test: Two models for a randomisation test on the first metric.
        replicates: Overrides `statistics.replicates`.
        seed: Overrides `statistics.seed`.
        config: A configuration file, or a folder made by `nirboard init`.

    Raises:
        ConfigError: An argument or the configuration is wrong.
        InputError: The table is missing or empty, or a column cannot be used.
    """
    parsed, files = parse_metrics(metrics), ConfigFiles.at(None if config is None else Path(config))
    flags: dict[str, dict[str, Any]] = {
        "statistics": {"replicates": replicates, "seed": seed},
        "board": {"design": design, "bins": bins},
        "routing": {"unit": unit, "periods": shares and [{"shares": shares}]},
        "comparisons": {"reference": _several(reference) or None, "metrics": list(parsed.metrics)},
    }
    settings = files.settings({name: _given(values) for name, values in flags.items()})
    if not shares:
        settings = with_allocation_file(settings, None)  # a table's names are taken as they stand
    assumed_task = cluster if design == "paired" and task is None else None
    if assumed_task:
        task, cluster = cluster, None
    columns = Columns(
        model,
        _several(strata),
        user=cluster,
        task=task,
        probability=probability,
        mass=mass,
        time=time,
        covariates=_several(covariates),
        balance=_several(balance),
        by=_several(by),
        bins=settings.board.bins,
    )
    study = replace(make_study(settings, Models.load(files), test=test), assumed_task=assumed_task)
    sessions = _open(frame, columns, parsed)
    if settings.routing.unit == "user" and cluster is None and design != "paired":
        raise ConfigError("routing is by user, so name the user's column as the cluster")
    board = leaderboard(sessions, parsed, settings.statistics, design=design, study=study)
    if not board.sessions:
        raise InputError("the table has no rows")
    return board


def parse_metrics(specs: Sequence[str]) -> Metrics:
    """A metric with no name of its own is called by its whole specification."""
    metrics: dict[str, Metric] = {}
    for spec in _several(specs):
        parts = _SPEC.fullmatch(spec)
        if parts is None:
            raise ConfigError(
                f"cannot read the metric {spec!r}; write [name=]numerator[/denominator][:lower]"
            )
        name = parts["name"] or spec
        if name in metrics:
            raise ConfigError(f"two metrics are called {name!r}; name them apart with name=")
        metrics[name] = Metric(
            title=name,
            description=spec,
            family="outcome",
            better="lower" if parts["lower"] else "higher",
            unit="count",
            numerator=parts["numerator"],
            denominator=parts["denominator"],
        )
    if not metrics:
        raise ConfigError("give at least one metric, such as success or errors/commands:lower")
    return Metrics(metrics=metrics, scores={})


def _several(names: Sequence[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _open(frame: Any, columns: Columns, metrics: Metrics) -> Sessions:
    levels = columns.label_fields.values()
    names = [
        columns.model,
        columns.user,
        columns.task,
        *(n for n in levels if n not in columns.bins),
    ]
    typed = [*columns.number_fields(metrics.columns).values(), columns.time]
    labels = [name for name in names if name]
    numbers = [*filter(None, typed), *(name for name in levels if name in columns.bins)]
    if isinstance(frame, str | os.PathLike):
        return ArrowSessions(read_file(Path(frame), labels, numbers), columns)
    if _is_frame_of("pyspark.sql", frame):
        from nirboard.board.spark_sessions import SparkSessions

        return SparkSessions(frame, columns)
    if _is_frame_of("pandas", frame):
        return ArrowSessions(from_pandas(frame, labels, numbers), columns)
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return ArrowSessions(pa.table(frame), columns)
    raise InputError(
        f"cannot read a {type(frame).__name__}; give a Spark, pandas or Arrow table, or the path "
        "of a CSV or Parquet file"
    )


def _is_frame_of(library: str, frame: object) -> bool:
    """`isinstance` would have to import the library."""
    return any(
        kind.__name__ == "DataFrame" and kind.__module__.startswith(library)
        for kind in type(frame).__mro__
    )
