"""Reads and writes the `labels` table. Rows are only ever added, and the latest stands."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime

import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession, Window
from pyspark.sql import functions as F

from nirboard.lake.tables import Lake, frame_of
from nirboard.lake.workspace import Workspace
from nirboard.review.labels import Guide, Label
from nirboard.review.settings import review_settings
from nirboard.signals.detector import JUDGE
from nirboard.spark.arrow import as_frame, schema_of

LABEL = schema_of(Label)


def add_labels(lake: Lake, labels: Sequence[Label]) -> None:
    """Append these labels to the lake."""
    if labels:
        lake.append("labels", frame_of(lake.spark, labels, LABEL).coalesce(1))


def all_labels(lake: Lake, until: datetime | None = None) -> DataFrame:
    """Read every label ever given, or given by `until`. A lake with none gives an empty frame."""
    if not lake.exists("labels"):
        return frame_of(lake.spark, [], LABEL)
    rows = lake.read("labels")
    if "turns" not in rows.columns:  # the first release labelled no task
        rows = rows.withColumn("turns", F.lit(None).cast("long"))
    return rows if until is None else rows.where(F.col("time") <= F.lit(until))


def turn_labels(lake: Lake, until: datetime | None = None) -> DataFrame:
    return all_labels(lake, until).where(F.isnull("turns"))


def task_labels(lake: Lake, until: datetime | None = None) -> DataFrame:
    """Select each task's standing `labels`, and its `probability`.

    People and the judge draw by one lottery, so a task's chance is the largest that it had.
    """
    rows, task = all_labels(lake, until).where(F.isnotnull("turns")), ("event", "turns")
    chance = F.max("probability").over(Window.partitionBy(*task))
    standing = _standing(rows.withColumn("probability", chance), *task)
    return standing.select(*task, "labels", "probability")


def standing_labels(lake: Lake) -> DataFrame:
    """Select for each labelled turn people's latest label, or else the judge's."""
    return _standing(turn_labels(lake), "event")


def _standing(rows: DataFrame, *subject: str) -> DataFrame:
    by_people = F.col("labelled_by") == "people"
    order = Window.partitionBy(*subject).orderBy(by_people.desc(), F.col("time").desc())
    usable = rows.where(F.col("labels").isNotNull())
    return usable.withColumn("place", F.row_number().over(order)).where("place = 1").drop("place")


def with_judged(
    workspace: Workspace, events: DataFrame, until: datetime | None = None
) -> DataFrame:
    """Give each turn that the judge has labelled the hint by which scoring takes those labels.

    People's labels replace nothing, because they are the measure of what scoring finds.
    """
    if not workspace.lake.exists("labels"):
        return events
    by_judge = turn_labels(workspace.lake, until).where(F.col("labelled_by") == "model")
    judgement = _judgement(review_settings(workspace.config.files).labels)
    judged = _standing(by_judge, "event").select(F.col("event").alias("id"), judgement.alias(JUDGE))
    others = F.map_filter(F.coalesce("hints", F.create_map()), lambda name, _: name != JUDGE)
    hints = F.map_concat(others, F.create_map(F.lit(JUDGE), F.col(JUDGE)))
    hinted = F.when(F.isnotnull(JUDGE), hints).otherwise(F.col("hints"))
    return events.join(judged, "id", "left").withColumn("hints", hinted).drop(JUDGE)


def stamped(events: DataFrame) -> DataFrame:
    """Mix the judge's labels into the ids, so that a new label changes a session's fingerprint."""
    judged = F.try_element_at("hints", F.lit(JUDGE))
    mixed = F.when(F.isnotnull(judged), F.xxhash64("id", judged))
    return events.withColumn("id", F.coalesce(mixed, F.col("id")))


def _judgement(guide: Guide) -> Column:
    """A row's `Judgement`, as JSON. A confirmed result outranks an accepted proposal."""
    causes: dict[str, list[Column]] = {}
    for name, spec in sorted(guide.items(), key=lambda label: label[1].cause != "result"):
        given = F.when(F.array_contains("labels", name), spec.cause or "")
        causes.setdefault(spec.signal, []).append(given)
    entries = (part for name, own in causes.items() for part in (F.lit(name), F.coalesce(*own)))
    return F.to_json(F.create_map(*entries))


def with_amounts(sessions: DataFrame, amounts: Mapping[str, Mapping[str, float]]) -> DataFrame:
    """Add a column for each of `amounts`, which is 0 in the sessions that it does not name."""
    named = sorted({session for own in amounts.values() for session in own})
    columns = {
        name: pa.array([own.get(session, 0.0) for session in named], pa.float64())
        for name, own in amounts.items()
    }
    rows = pa.table({"session": pa.array(named, pa.string()), **columns})
    known = F.broadcast(as_frame(sessions.sparkSession, rows))
    return sessions.join(known, "session", "left").fillna(0.0, list(amounts))


def list_labels(rows: DataFrame) -> list[Label]:
    """Bring rows of `labels` to the driver."""
    found = rows.select(*LABEL.names).toArrow().to_pylist()
    return [Label(**row | {"ratings": dict(row["ratings"])}) for row in found]


def collect_labels(rows: DataFrame) -> dict[int, Label]:
    """Bring the labels of some turns to the driver, by event."""
    return {label.event: label for label in list_labels(rows)}


def signals_by_event(lake: Lake) -> DataFrame:
    """Gather the names and causes of each event's signals into one row."""
    found = F.collect_list(F.struct("name", "cause")).alias("signals")
    return lake.read("signals").groupBy("event").agg(found)


def event_frame(spark: SparkSession, events: Iterable[int]) -> DataFrame:
    return as_frame(spark, pa.table({"event": pa.array(list(events), pa.int64())}))


def session_frame(spark: SparkSession, sessions: Iterable[str]) -> DataFrame:
    return as_frame(spark, pa.table({"session": pa.array(list(sessions), pa.string())}))
