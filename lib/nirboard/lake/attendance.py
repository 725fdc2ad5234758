"""Applies the rule of attendance across a frame of sessions."""

from collections.abc import Sequence

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.lake.tables import Lake
from nirboard.signals.tasks.attendance import HABITS, Habit, attendance


def with_attendance(sessions: DataFrame) -> DataFrame:
    """Set the attendance of each session in the light of all the others."""
    joined, judged = _judged(sessions)
    return joined.withColumns(judged).select(*sessions.columns)


def update_attendance(lake: Lake) -> None:
    """Set anew the attendance of the stored sessions for which other sessions have changed it."""
    joined, judged = _judged(lake.read("sessions").where(F.isnotnull("opening")))
    changed = joined.where(judged["attended"] != F.col("attended")).select(
        "session", *(column.alias(name) for name, column in judged.items())
    )
    changed.persist()  # the count and both passes of the merge read it
    try:
        if changed.count():
            lake.update("sessions", changed, {name: f"new.{name}" for name in judged}, "session")
    finally:
        changed.unpersist()


def _judged(sessions: DataFrame) -> tuple[DataFrame, dict[str, Column]]:
    """Join the sessions to their habits, and give the columns of attendance over that frame."""
    joined, habits = sessions, []
    for number, columns in enumerate(HABITS):
        prefix = f"habit{number}_"
        alike = [F.col(prefix + name).eqNullSafe(F.col(name)) for name in columns]
        joined = joined.join(_habits(sessions, columns, prefix), alike, "left")
        uses, answers = (F.coalesce(prefix + name, F.lit(0)) for name in Habit._fields)
        habits.append(Habit(uses, answers))
    own, anyones = habits
    return joined, attendance(F.col, own, anyones, lambda condition: condition.cast("long"))


def _habits(sessions: DataFrame, columns: Sequence[str], prefix: str) -> DataFrame:
    return (
        sessions.where(F.isnotnull("opening") & (F.col("track") == "live"))
        .groupBy(*(F.col(name).alias(prefix + name) for name in columns))
        .agg(F.count("*").alias(f"{prefix}uses"), F.sum("answered").alias(f"{prefix}answers"))
    )
