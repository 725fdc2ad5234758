"""Applies the rule of attendance across a frame of sessions."""

from collections.abc import Sequence

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.lake.tables import Lake
from nirboard.signals.tasks.attendance import HABITS, Habit, attendance

_BEFORE = "attended_before"


def with_attendance(sessions: DataFrame) -> DataFrame:
    """Set the attendance of each session in the light of all the others."""
    joined, habits = sessions, []
    for number, columns in enumerate(HABITS):
        prefix = f"habit{number}_"
        alike = [F.col(prefix + name).eqNullSafe(F.col(name)) for name in columns]
        joined = joined.join(_habits(sessions, columns, prefix), alike, "left")
        uses, answers = (F.coalesce(prefix + name, F.lit(0)) for name in Habit._fields)
        habits.append(Habit(uses, answers))
    own, anyones = habits
    judged = attendance(F.col, own, anyones, lambda condition: condition.cast("long"))
    return joined.withColumns(judged).select(*sessions.columns)


def _habits(sessions: DataFrame, columns: Sequence[str], prefix: str) -> DataFrame:
    return (
        sessions.where(F.isnotnull("opening") & (F.col("track") == "live"))
        .groupBy(*(F.col(name).alias(prefix + name) for name in columns))
        .agg(F.count("*").alias(f"{prefix}uses"), F.sum("answered").alias(f"{prefix}answers"))
    )


def update_attendance(lake: Lake) -> None:
    """Rewrite the stored sessions whose attendance other sessions have changed."""
    stored = lake.read("sessions").where(F.isnotnull("opening"))
    judged = with_attendance(stored.withColumn(_BEFORE, F.col("attended")))
    changed = judged.where(F.col("attended") != F.col(_BEFORE)).drop(_BEFORE)
    if not changed.isEmpty():
        lake.replace("sessions", changed, changed)
