"""Reads and writes the `labels` table. Rows are only ever added, and the latest stands."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from nirboard.lake.tables import Lake, frame_of
from nirboard.review.labels import Label
from nirboard.spark.arrow import schema_of

LABEL = schema_of(Label)


def add_labels(lake: Lake, labels: Sequence[Label]) -> None:
    """Append these labels to the lake."""
    if labels:
        lake.append("labels", frame_of(lake.spark, labels, LABEL).coalesce(1))


def all_labels(lake: Lake) -> DataFrame:
    """Read every label ever given. A lake with none gives an empty frame."""
    return lake.read("labels") if lake.exists("labels") else frame_of(lake.spark, [], LABEL)


def standing_labels(lake: Lake) -> DataFrame:
    """Select for each labelled turn people's latest label, or else the judge's."""
    by_people = F.col("labelled_by") == "people"
    turn = Window.partitionBy("event").orderBy(by_people.desc(), F.col("time").desc())
    usable = all_labels(lake).where(F.col("labels").isNotNull())
    return usable.withColumn("place", F.row_number().over(turn)).where("place = 1").drop("place")


def collect_labels(rows: DataFrame) -> dict[int, Label]:
    """Bring rows of `labels` to the driver, by event."""
    return {
        row["event"]: Label(**row | {"ratings": dict(row["ratings"])})
        for row in rows.select(*LABEL.names).toArrow().to_pylist()
    }


def signals_by_event(lake: Lake) -> DataFrame:
    """Gather the names and causes of each event's signals into one row."""
    found = F.collect_list(F.struct("name", "cause")).alias("signals")
    return lake.read("signals").groupBy("event").agg(found)


def event_frame(spark: SparkSession, events: Iterable[int]) -> DataFrame:
    return spark.createDataFrame(pa.table({"event": pa.array(list(events), pa.int64())}))


def session_frame(spark: SparkSession, sessions: Iterable[str]) -> DataFrame:
    return spark.createDataFrame(pa.table({"session": pa.array(list(sessions), pa.string())}))
