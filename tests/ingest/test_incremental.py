"""A run opens only what is new, and leaves the lake as one run over everything would."""

import secrets

import pytest
from chispa import assert_df_equality
from pyspark.sql import functions as F

from nirboard.configuration import Configuration
from nirboard.ingest.decode import open_table
from nirboard.ingest.snapshot import Snapshot
from nirboard.lake.reads import load_reads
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


@pytest.mark.thorough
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


def turns(first, last, text="go on"):
    fields = {"session_id": "s", "kind": "user", "text": text}
    return [fields | {"event_id": f"e{n}", "seq": n} for n in range(first, last)]


def grow(file, records):
    with file.open("a") as log:
        log.writelines(f"{line}\n" for line in logs.lines(records))


def test_a_file_is_resumed_unless_it_has_fetched_a_secret(spark, tmp_path):
    home, plain, fetching = tmp_path / "home", tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    call, secret = {"session_id": "t", "call_id": "c"}, f"{secrets.token_hex(4)}-word"
    grow(plain, turns(0, 20))
    grow(fetching, [call | {"kind": "tool_call", "seq": 0, "command": "gh auth token"}] * 2)
    prepare(tmp_path, home)

    grow(plain, turns(20, 21))
    grow(fetching, [call | {"kind": "tool_result", "seq": 1, "text": secret, "exit_code": 1}])
    assert prepare(tmp_path, home) == (1 + 3, 0)

    events = lake_of(spark, home).read("events").collect()
    assert sorted(event.line for event in events if event.session_id == "s") == [*range(1, 22)]
    assert [e.text for e in events if e.kind == "tool_result"] == ["[REDACTED:secret]"]


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("gained", "rejected", "is_held"),
    [
        (['{"session_id": "s", "ki'], 1, False),
        ([""], 0, False),
        (turns(0, 20, "another text"), 20, True),
        ([{"session_id": "s", "kind": "feedback", "seq": 200, "value": -1}], 0, True),
    ],
    ids=["a torn line", "a blank line", "ids used again", "a rating on another scale"],
)
def test_a_gain_that_is_in_doubt_is_judged_with_the_whole_file(
    spark, tmp_path, gained, rejected, is_held
):
    home, file = tmp_path / "home", tmp_path / "log.jsonl"
    grow(file, [*turns(0, 100), {"session_id": "s", "kind": "feedback", "seq": 100, "value": 0}])
    prepare(file, home)
    grow(file, gained)
    nirboard("prepare", file, "--home", home)
    read = load_reads(lake_of(spark, home))[-1]
    assert (read.records > 100, read.rejected, read.is_held) == (True, rejected, is_held)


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
    scattered = lake.read("events").repartition(8)
    scattered.write.format("delta").mode("overwrite").save(f"{lake.location}/events")

    tables = nirboard("tidy", "--home", home, "--json").json["tables"]

    assert {"table": "events", "files_before": 8, "files_after": 1} in tables
    assert lake.read("events").count() == 16
    logs.write(source, logs.trial(3))
    nirboard("prepare", source, "--home", home)
    batches = lake.read("events").groupBy("batch").count().sort("batch").collect()
    assert [row["count"] for row in batches] == [16, 8]
