"""Corrects the sessions of a board with the labels of their tasks, before it is estimated.

The rows, pairs and decision then all rest on the same figures.
"""

from dataclasses import fields, replace
from datetime import datetime

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.board.selection import Selection
from nirboard.board.spark_table import SparkTable
from nirboard.lake.runs import LABELLED_TASKS
from nirboard.lake.tables import field_of
from nirboard.lake.workspace import Workspace
from nirboard.review import table
from nirboard.review.calibration.judged_tasks import (
    CORRECTED,
    JudgedTask,
    TaskCorrection,
    TaskCounts,
)
from nirboard.review.sampling.tasks import attended_tasks, is_attended
from nirboard.review.settings import review_settings
from nirboard.stats import Metric, Metrics


def with_judged_outcomes(
    workspace: Workspace,
    chosen: Selection[SparkTable],
    metrics: Metrics,
    until: datetime | None = None,
) -> tuple[Selection[SparkTable], Metrics]:
    """Correct the chosen sessions with the labels given by `until`, if every model has enough."""
    config, sessions = workspace.config, chosen.sessions.frame
    if not (judged := _judged_tasks(workspace, sessions, until)):
        return chosen, metrics
    counts = _count_tasks(sessions, config.settings.board.treatment)
    fewest = config.settings.statistics.fewest_sessions
    if sum(own.attended >= fewest for own in counts.values()) < 2:
        return chosen, metrics
    correction = TaskCorrection(judged, counts)
    needed = review_settings(config.files).outcomes.min_tasks_per_model
    if short := correction.short_of(needed, ranked_from=fewest):
        sizes = ", ".join(f"{model} has {size}" for model, size in short.items())
        why = f"Labelled tasks do not correct this board yet: a model needs {needed}, and {sizes}."
        return replace(chosen, warnings=[*chosen.warnings, why]), metrics
    amounts = correction.amounts()
    joined = table.with_amounts(sessions, amounts)
    corrected = joined.withColumns(correction.columns(F.col)).drop(*amounts)
    columns = tuple(name for name in CORRECTED if name != "success" or amounts["judged"])
    defined = {name: _taking_judged(metric) for name, metric in metrics.metrics.items()}
    counted = chosen.counts | {LABELLED_TASKS: len(judged)}
    return (
        # Earlier sessions have no labels, so a look back at them could contradict the rows.
        replace(chosen, sessions=SparkTable(corrected, columns), history=None, counts=counted),
        metrics.changed(metrics=defined),
    )


def _judged_tasks(
    workspace: Workspace, sessions: DataFrame, until: datetime | None
) -> list[JudgedTask]:
    if not (workspace.lake.exists("labels") and workspace.lake.exists("tasks")):
        return []
    labels = table.task_labels(workspace.lake, until)
    rows = attended_tasks(workspace, sessions).join(labels, ["event", "turns"]).orderBy("event")
    names = [field.name for field in fields(JudgedTask)]
    return [JudgedTask(**row) for row in rows.select(*names).toArrow().to_pylist()]


def _count_tasks(sessions: DataFrame, treatment: str) -> dict[str, TaskCounts]:
    counts = (
        sessions.where(is_attended())
        .groupBy(field_of(treatment))
        .agg(F.sum("tasks"), F.sum("attended_tasks"), F.sum(F.expr("tasks * (1 - has_grade)")))
    )
    return {model: TaskCounts(*sizes) for model, *sizes in counts.collect()}


def _taking_judged(metric: Metric) -> Metric:
    """Let judged outcomes meet a metric's need for verdicts. `feedback_rate` counts logged ones."""
    if metric.denominator not in ("has_grade", "graded_success"):
        return metric
    rules = (
        rule.changed(column="has_grade") if rule.column == "has_verdict" else rule
        for rule in metric.requires
    )
    return metric.changed(requires=tuple(rules))
