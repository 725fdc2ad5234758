"""A user's mistake gets one clear message, exit code 2, and leaves nothing behind."""

import socket
import subprocess
import sys

import pytest
from filelock import FileLock

from nirboard.errors import SetupError
from nirboard.spark.java import check_java, delta, jars_of
from tests import logs
from tests.command import lake_of, nirboard


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    logs.write(tmp_path / "log.jsonl", logs.trial(1))
    logs.write(tmp_path / "empty.jsonl", [])
    logs.write(tmp_path / "notes/README.md", ["# Notes"])
    logs.write(tmp_path / "lakes/raw/_delta_log/0.json", ["{}"])
    (tmp_path / "typo.yaml").write_text("board: {windw: 7d}")
    return tmp_path


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("run absent.jsonl", "absent.jsonl: no such file"),
        ("run log.jsonl logs/absent", "logs/absent: no such file"),
        ("run empty.jsonl", "empty.jsonl is empty"),
        ("run notes", "only README.md"),
        ("run lakes", "to read a Delta table, name it"),
        ("run log.jsonl --config typo.yaml", "did you mean window?"),
        ("run log.jsonl --window month", "28d"),
        ("run log.jsonl --as-of monday", "--as-of monday"),
        ("preview log.jsonl --where x", "use `nirboard run --where`"),
        ("drop", "name a source to drop"),
        ("run log.jsonl --track prod", "'prod' is not one of"),
        ("run log.jsonl --home log.jsonl", "cannot use"),
        ("leaderboard", "there is no lake"),
        ("ui", "holds no runs yet"),
        ("estimate absent.csv --metric success", "absent.csv"),
    ],
)
def test_before_spark_starts(folder, command, says):
    outcome = nirboard(*command.split(), expect=2)
    assert says in outcome.err
    assert "Traceback" not in outcome.err
    assert not (folder / "nirboard-home").exists()


@pytest.mark.parametrize(
    "command", ["run", "prepare", "power", "canary --candidate new --incumbent old"]
)
def test_a_source_with_credentials_is_refused_by_every_command_that_reads(folder, command):
    outcome = nirboard(*command.split(), "s3a://someone:hush@bucket/logs", expect=2)
    assert "holds credentials" in outcome.err
    assert "hush" not in outcome.err
    assert not (folder / "nirboard-home").exists()


def test_a_second_writer_is_turned_away(folder):
    (folder / "nirboard-home/lake").mkdir(parents=True)
    with FileLock(folder / "nirboard-home/lake/.lock"):
        assert "another nirboard" in nirboard("run", "log.jsonl", expect=2).err


def test_a_busy_port_is_named(folder):
    (folder / "mlflow.db").touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = nirboard("ui", "--home", folder, "--port", taken.getsockname()[1], expect=2)
    assert "--port" in outcome.err


def test_no_java(folder):
    done = subprocess.run(
        [sys.executable, "-m", "nirboard", "run", "log.jsonl", "--json"],
        env={"PATH": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "Spark needs Java" in done.stderr
    assert "Traceback" not in done.stderr


def test_old_java_and_missing_jars(folder, monkeypatch):
    java = logs.write(
        folder / "jdk/bin/java", ["#!/bin/sh", """echo 'java version "1.8.0_40"' >&2"""]
    )
    java.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(folder / "jdk"))
    with pytest.raises(SetupError, match="is Java 8, too old"):
        check_java()
    with pytest.raises(SetupError, match="lacks delta-spark"):
        jars_of(delta(), folder)


@pytest.mark.thorough
def test_a_table_that_is_missing_or_gives_nothing(spark, folder):
    assert "cannot be found" in nirboard("prepare", "no_such.table", expect=2).err
    spark.sql("SELECT '{}' AS payload").write.format("delta").save(str(folder / "raw"))
    assert "pass the filter" in nirboard("run", "raw", "--where", "1 = 0", expect=2).err
    logs.write(folder / "blank.jsonl", ["", " "])
    assert "no records in" in nirboard("run", "blank.jsonl", expect=2).err


def test_a_lake_from_a_newer_release_is_refused(spark, folder):
    lake = lake_of(spark, folder / "nirboard-home")
    lake.create("any key")
    spark.sql(
        f"ALTER TABLE delta.`{lake.location}/events` SET TBLPROPERTIES ('nirboard.format' = '99')"
    )
    for command in (["run", "log.jsonl"], ["signals"], ["leaderboard"]):
        assert "upgrade nirboard" in nirboard(*command, expect=2).err


def test_a_fault_of_ours_exits_1_and_quotes_nothing(monkeypatch):
    def broken(_):
        raise ValueError("private" + " words")

    monkeypatch.setattr("nirboard.configuration.copy_defaults", broken)
    outcome = nirboard("init", expect=1)
    assert "ValueError" in outcome.err
    assert "private words" not in outcome.err
