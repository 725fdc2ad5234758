"""Applies the rule of attendance across a frame of sessions."""

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.lake.tables import Lake
from nirboard.signals.tasks.attendance import HABIT, attendance

_BEFORE = "attended_before"


def with_attendance(sessions: DataFrame) -> DataFrame:
    """Set the attendance of each session in the light of all the others."""
    keys = {f"habit_{name}": name for name in HABIT}
    habits = (
        sessions.where(F.isnotnull("opening"))
        .groupBy(*(F.col(name).alias(key) for key, name in keys.items()))
        .agg(F.count("*").alias("uses"), F.sum("answered").alias("answers"))
    )
    alike = [F.col(key).eqNullSafe(F.col(name)) for key, name in keys.items()]
    uses, answers = F.coalesce("uses", F.lit(1)), F.coalesce("answers", F.lit(0))
    columns = attendance(F.col, uses, answers, lambda condition: condition.cast("long"))
    return sessions.join(habits, alike, "left").withColumns(columns).select(*sessions.columns)


def update_attendance(lake: Lake) -> None:
    """Rewrite the stored sessions whose attendance other sessions have changed."""
    stored = lake.read("sessions").where(F.isnotnull("opening"))
    judged = with_attendance(stored.withColumn(_BEFORE, F.col("attended")))
    changed = judged.where(F.col("attended") != F.col(_BEFORE)).drop(_BEFORE)
    if not changed.isEmpty():
        lake.replace("sessions", changed, changed)
