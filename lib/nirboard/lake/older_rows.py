"""Reads rows of `sessions` that an earlier release wrote as this one would have written them.

A session whose text is erased is not scored again, so its row can outlive any number of releases.
"""

from typing import Final

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.events import REPLAY, VERDICT_KINDS
from nirboard.signals import Session
from nirboard.spark.arrow import schema_of

SESSION: Final = schema_of(Session, times=["started", "ended"])


def in_present_terms(sessions: DataFrame) -> DataFrame:
    """Give every row every column. An older row has no tasks, and its words are no `success`."""
    missing = {
        f.name: F.lit(None).cast(f.dataType) for f in SESSION if f.name not in sessions.columns
    }
    blank, is_older = Session(session=""), F.isnull("confirmed")
    zeros = {
        field.name: F.coalesce(field.name, F.lit(0).cast(field.dataType))
        for field in SESSION
        if isinstance(field.dataType, T.NumericType) and getattr(blank, field.name) == 0
    }
    restated = {
        name: F.when(is_older, value).otherwise(F.col(name)).cast(SESSION[name].dataType)
        for name, value in _restated().items()
    }
    return sessions.withColumns(missing).withColumns(zeros | restated)


def in_former_terms(sessions: DataFrame) -> DataFrame:
    """Give columns the meanings that they had for a run made before there were tasks."""
    return sessions.withColumns(
        {
            "success": F.col("confirmed"),
            "has_verdict": F.col("has_any_verdict"),
            "has_readable_person": F.col("readable"),
        }
    )


def _restated() -> dict[str, Column]:
    logged = F.coalesce(F.col("verdict_source").isin(*VERDICT_KINDS), F.lit(False))
    is_replayed = (F.col("track") != "live") & F.isnotnull(
        F.try_element_at("attributes", F.lit(REPLAY))
    )
    graded = (logged | is_replayed | (F.col("track") == "benchmark")).cast("int")
    return {
        "confirmed": F.col("success"),
        "has_any_verdict": F.col("has_verdict"),
        "success": F.col("success") * logged.cast("int"),
        "graded_success": F.col("costed_success") * logged.cast("int"),
        "has_verdict": logged.cast("int"),
        "has_grade": graded,
        "graded_cost": F.col("cost") * graded,
        "attended": F.lit(1),
        "has_witness": F.lit(1),
        "attended_turns": F.col("turns"),
        "has_attended_turns": F.col("has_person"),
        "readable": F.col("has_readable_person"),
    }
