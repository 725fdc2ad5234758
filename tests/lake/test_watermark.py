from pyspark.sql import functions as F

from nirboard.events import Event
from nirboard.lake.tables import EVENT, Lake, frame_of
from nirboard.lake.watermark import mark_scored, scored_until


def test_the_mark_outlives_new_batches_and_nothing_else(spark, tmp_path):
    lake, rows = Lake(spark, f"file:{tmp_path}"), spark.range(1)

    def add(batch):
        event = frame_of(spark, [Event(kind="user", id=batch)], EVENT)
        lake.append("events", event.withColumn("batch", F.lit(batch).cast("long")))

    lake.create("key")
    add(1)
    lake.append("work", rows)
    mark_scored(lake, "rules")
    assert scored_until(lake, "rules") is None  # some work is unfinished

    lake.clear("work")
    add(2)
    assert (scored_until(lake, "rules"), scored_until(lake, "other rules")) == (1, None)

    for change in (lambda: add(2), lambda: lake.append("links", rows)):
        mark_scored(lake, "rules")
        change()
        assert scored_until(lake, "rules") is None
