"""`--where` for log files: a condition on their events, which picks whole sessions."""

from typing import Final

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from nirboard.events import CONVERSATION_KINDS, IGNORED, REJECTED, SESSION_FIELDS

#: Attributes that a condition may name without `attributes.` before them.
CONTEXT: Final = ("repository", "harness", "harness_version", "permission_mode", "launcher")


def pick_sessions(decoded: DataFrame, condition: str, stored: DataFrame) -> DataFrame:
    """Set `is_picked` on the events of each session in which some event meets the condition.

    Where the condition cannot tell, a session is picked if the lake has its beginning, or if it
    holds no conversation: a late rating does not say which repository it is about.
    """
    events = decoded.where(~F.col("kind").isin(IGNORED, REJECTED))
    names = events.groupBy("thread").agg(F.min(_named()).alias("named"))
    families = names.select("thread", F.coalesce("named", "thread").alias("family"))
    judged = (
        _with_context(events.join(families, "thread"))
        .groupBy("family")
        .agg(
            F.bool_or(F.expr(condition)).alias("meets"),
            F.bool_or(F.col("kind").isin(*CONVERSATION_KINDS)).alias("converses"),
        )
    )
    begun = stored.where(F.col("kind").isin(*CONVERSATION_KINDS)).select(
        F.coalesce(_named(), "thread").alias("family"), F.lit(True).alias("is_begun")
    )
    picks = F.coalesce("meets", "is_begun", ~F.col("converses")).alias("is_picked")
    verdicts = judged.join(begun.distinct(), "family", "left").join(families, "family")
    marked = decoded.drop("is_picked").join(verdicts.select("thread", picks), "thread", "left")
    return marked.fillna({"is_picked": True})


def _named() -> Column:
    return F.coalesce("parent_id", "session_id")


def _with_context(events: DataFrame) -> DataFrame:
    """Give each event the fields that describe its whole session, wherever they stand."""
    family = Window.partitionBy("family")
    pairs = F.flatten(F.collect_set(F.map_entries("attributes")).over(family))
    fields = {
        name: F.coalesce(name, F.min(name).over(family))
        for name in SESSION_FIELDS
        if name != "attributes"
    }
    shared = events.withColumns(fields | {"pairs": F.array_sort(pairs)})
    keys = F.array_distinct("pairs.key")
    values = F.transform(
        keys,
        lambda key: F.coalesce(
            F.try_element_at("attributes", key),
            F.get(F.filter("pairs", lambda pair: pair.key == key), 0).value,
        ),
    )
    merged = shared.withColumn("attributes", F.map_from_arrays(keys, values))
    return merged.withColumns({n: F.try_element_at("attributes", F.lit(n)) for n in CONTEXT})
