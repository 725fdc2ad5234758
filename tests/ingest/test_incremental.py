"""A run opens only what is new, and leaves the lake as one run over everything would."""

import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from nirboard.configuration import Configuration
from nirboard.ingest.decode import open_table
from nirboard.ingest.snapshot import Snapshot
from nirboard.lake.scoring import sessions_as_of
from nirboard.lake.workspace import open_workspace
from tests import logs
from tests.command import lake_of, nirboard


def prepare(source, home, *options):
    [read] = nirboard("prepare", source, "--home", home, "--json", *options).json["reads"]
    return read["records"], read["unchanged_files"]


def scored(home):
    return nirboard("signals", "--home", home, "--json").json["scored"]


def append(spark, table, records, day="2026-03-02", **options):
    rows = [(day, line) for line in logs.lines(records)]
    frame = spark.createDataFrame(rows, "day string, payload string").coalesce(1)
    writer = frame.write.format("delta").mode("append").partitionBy("day")
    writer.options(**options).save(str(table))


def snapshot_of(spark, table):
    name = f"delta.`{table}`"
    return Snapshot(name, open_table(spark, name)[0])


def session(name, **fields):
    return logs.session(name, "good", success=True, **fields)


def test_files_that_are_new_or_grew_and_only_the_sessions_they_touch(spark, tmp_path):
    home, folder = tmp_path / "home", tmp_path / "logs"
    logs.write(folder / "still.jsonl", [*session("a"), *session("b")])
    logs.write(folder / "grows.jsonl", session("c")[:2])
    assert (prepare(folder, home), scored(home)) == ((10, 0), 3)
    assert prepare(folder, home) == (0, 2)

    logs.write(folder / "grows.jsonl", session("c"))
    late = {"session_id": "a", "kind": "user", "time": logs.at(minutes=9), "text": "That's wrong."}
    logs.write(folder / "new.jsonl", [late, *session("d")])
    assert (prepare(folder, home), scored(home)) == ((7, 1), 3)

    assert prepare(folder, home, "--reread") == (17, 0)
    with open_workspace(home, Configuration.load()) as workspace:
        afresh = sessions_as_of(workspace, batch=99)
        stored = workspace.lake.read("sessions").select(*afresh.columns)
        as_text = [rows.select(F.to_json(F.struct("*"))) for rows in (stored, afresh)]
        assert_df_equality(*as_text, ignore_row_order=True)
        assert sorted(row.events for row in sessions_as_of(workspace, 1).collect()) == [2, 4, 4]


@pytest.mark.thorough
def test_a_table_whose_owner_appends_deletes_and_merges(spark, tmp_path):
    home, table = tmp_path / "home", tmp_path / "raw logs"
    append(spark, table, session("a"))
    assert prepare(table, home) == (4, 0)

    append(spark, table, session("b"), day="3 March")
    append(spark, table, session("retracted"), day="wrong")
    spark.sql(f"DELETE FROM delta.`{table}` WHERE day = 'wrong'")
    assert prepare(table, home) == (4, 1)
    assert prepare(table, home) == (0, 2)
    assert prepare(table, home, "--where", "day <= current_date()::string") == (4, 0)
    assert prepare(table, home, "--where", "day <= current_date()::string") == (4, 0)

    append(spark, table, [{"session_id": "a", "kind": "user", "text": "go on"}])
    assert prepare(table, home) == (1, 2)
    append(spark, table, [{"session_id": "a", "kind": "user", "text": "go on"}])
    assert prepare(table, home) == (2, 2)  # with no time or seq, rows are told apart by counting
    events = lake_of(spark, home).read("events").groupBy("session_id").count().collect()
    assert dict(events) == {"a": 6, "b": 4}


@pytest.mark.parametrize("vectors", ["false", "true"])
def test_the_rows_in_some_files_of_a_table(spark, tmp_path, vectors):
    table = tmp_path / "raw logs"
    append(spark, table, ["old"], **{"delta.enableDeletionVectors": vectors})
    [old] = spark.read.format("delta").load(str(table)).inputFiles()
    append(spark, table, ["new", "deleted"], day="a b=%/é")
    spark.sql(f"DELETE FROM delta.`{table}` WHERE payload = 'deleted'")

    snapshot = snapshot_of(spark, table)
    rows = snapshot.rows_in(set(snapshot.rows.inputFiles()) - {old})

    assert [tuple(row) for row in rows.collect()] == [("a b=%/é", "new")]
    assert len(rows.inputFiles()) == (2 if vectors == "true" else 1)
    if vectors == "true":
        before = snapshot.lineage()
        spark.sql(f"RESTORE delta.`{table}` TO VERSION AS OF 1")
        assert snapshot_of(spark, table).lineage() != before


@pytest.mark.thorough
def test_tidying_merges_small_files_and_changes_no_row(spark, tmp_path):
    home, lake = tmp_path / "home", lake_of(spark, tmp_path / "home")
    source = logs.write(tmp_path / "log.jsonl", logs.trial(2))
    prepare(source, home)
    lake.overwrite("events", lake.read("events").repartition(8))

    tables = nirboard("tidy", "--home", home, "--json").json["tables"]

    assert {"table": "events", "files_before": 8, "files_after": 1} in tables
    assert lake.read("events").count() == 16
    logs.write(source, logs.trial(3))
    nirboard("prepare", source, "--home", home)
    batches = lake.read("events").groupBy("batch").count().sort("batch").collect()
    assert [row["count"] for row in batches] == [16, 8]
