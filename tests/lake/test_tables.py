"""The SQL statements that write the lake."""

from pyspark.sql import functions as F

from nirboard.lake.tables import Lake
from tests.command import everything_under


def test_files_without_a_commit_are_no_table(spark, tmp_path):
    (tmp_path / "links/_delta_log").mkdir(parents=True)
    (tmp_path / "work").mkdir()
    (tmp_path / "work/part-0.parquet").touch()
    lake = Lake(spark, f"file:{tmp_path}")
    assert not any(map(lake.exists, ("links", "work", "runs")))


def test_a_change_leaves_no_view_and_no_value_in_deltas_log(spark, tmp_path):
    folder = tmp_path / "it's a `{lake}`"
    lake = Lake(spark, f"file:{folder}")
    views = spark.sql("SHOW VIEWS").collect()
    lake.append("labels", spark.range(1).withColumn("note", F.lit("plain")))
    lake.update("labels", spark.range(1).withColumn("word", F.lit("okapi")), {"note": "new.word"})
    assert lake.collect("labels") == [{"id": 0, "note": "okapi"}]
    assert "okapi" not in everything_under(folder / "labels/_delta_log")
    assert spark.sql("SHOW VIEWS").collect() == views
