"""What the suites get to see. No frame holds text or a producer's id, so no result can."""

import math
from collections.abc import Sequence
from datetime import datetime

import pandas as pd
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.local.census import Census

_TEXT = ("text", "command", "arguments")
_INTERVALS = ("value", "points", "nir", "anchored")


def reads_frame(tallies: Sequence[Census]) -> pd.DataFrame:
    """What each source lost: a large one must not hide a small one.

    `rejected_share` is the greatest of its shares of lost records, files and ratings.
    """
    rows = [(one.records, one.rejected, one.lost_share) for one in tallies or [Census()]]
    return pd.DataFrame(rows, columns=["records", "rejected", "rejected_share"])


def events_frame(events: DataFrame, *, tripwire: str, now: datetime) -> DataFrame:
    """The events, with lengths and flags in place of their text and users."""
    return events.select(
        *("id", "batch", "kind", "format", "time", "seq", "model", "tool", "exit_code"),
        *("is_error", "value", "input_tokens", "output_tokens", "cost_usd"),
        F.length("text").alias("text_length"),
        F.concat_ws("\n", *_TEXT).rlike(tripwire).alias("has_secret"),
        F.col("user_id").rlike("^user-[0-9a-z]{20,}$").alias("user_is_pseudonym"),
        (F.col("time") > F.lit(now)).alias("is_in_future"),
    )


def sessions_frame(sessions: DataFrame) -> DataFrame:
    """The sessions, with digests for names, and without users, tasks or attributes."""
    return sessions.withColumns(
        {"session": F.sha2("session", 256), "has_user": F.col("user_id").isNotNull()}
    ).drop("user_id", "task_id", "attributes")


def boards_frame(rows: DataFrame) -> DataFrame:
    """The board's rows, with flags for whether their figures, intervals and ranks agree."""
    board = Window.partitionBy("metric", "slice")
    is_ranked = F.col("rank").isNotNull()
    figures = [field.name for field in rows.schema if isinstance(field.dataType, T.DoubleType)]
    # NaN is above everything in Spark, so this one comparison finds it too.
    finite = [F.abs(name) < math.inf for name in figures]
    inside = [
        F.col(name).between(F.col(f"{name}_low"), F.col(f"{name}_high")) for name in _INTERVALS
    ]
    rank_in_range = F.col("rank").between(F.col("rank_best"), F.col("rank_worst"))
    # The rows came from the driver, and in one partition no check of them needs a shuffle.
    return (
        rows.coalesce(1)
        .drop("note")
        .withColumns(
            {
                "is_finite": _none_false(finite),
                "is_in_interval": _none_false(inside),
                "rank_has_range": ~is_ranked | F.coalesce(rank_in_range, F.lit(False)),
                "nir_sum": F.sum(F.when(is_ranked, F.col("nir"))).over(board),
                "ranked_models": F.count("rank").over(board),
            }
        )
    )


def _none_false(conditions: list[Column]) -> Column:
    """A withheld figure is null, and breaks no rule."""
    return F.least(F.lit(True), *conditions)
