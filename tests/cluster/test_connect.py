"""A client without Java, and a Spark Connect server without nirboard or any Delta plug-in."""

import json
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from nirboard.spark.java import delta, jars_of
from tests import logs
from tests.cluster import corpus
from tests.cluster.processes import LOOPBACK, driver, environment, free_ports, running, until
from tests.cluster.standalone import LIGHT_JVM, SPARK, bare_environment, bare_python
from tests.command import everything_under

pytestmark = pytest.mark.cluster

SIZE = 120
THEIRS = (corpus.PERSON, corpus.SESSION, corpus.WORDS)

# Reads the forgotten person's rows again, from a table, and shows the gate every event twice.
IN_A_NOTEBOOK = """
import json, sys
from datetime import UTC, datetime
from pathlib import Path
from nirboard.configuration import Configuration
from nirboard.ingest.sources import find_sources
from nirboard.lake.workspace import open_workspace
from nirboard.pipeline.prepare import prepare
from nirboard.quality import frames
from nirboard.quality.gate import Gate
from nirboard.quality.suites import load_suites
from pyspark.sql import SparkSession

address, home, table = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
spark, config = SparkSession.builder.remote(address).create(), Configuration.load()
with open_workspace(home, config, spark=spark) as workspace:
    zones = [spark.conf.get("spark.sql.session.timeZone")]
    [read] = prepare(workspace, find_sources([table], home, config))
    events = workspace.lake.accepted()
    gate = Gate(load_suites(config.files), config.settings.quality.model_dump(), "twice")
    twice = frames.events_frame(events.union(events), tripwire="^$a", now=datetime.now(UTC))
    gate.validate("events", twice)
zones.append(spark.conf.get("spark.sql.session.timeZone"))
failed = [check.observed for check in gate.checks if check.blocks]
print(json.dumps({"zones": zones, "records": read.records, "failed": failed}))
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, [port] = tmp_path_factory.mktemp("server"), free_ports(1)
    conf = {
        "spark.connect.grpc.binding.address": LOOPBACK,
        "spark.connect.grpc.binding.port": port,
        "spark.driver.host": LOOPBACK,
        "spark.driver.extraClassPath": ":".join(map(str, jars_of(delta(), None))),
        "spark.driver.extraJavaOptions": f"{LIGHT_JVM} -XX:MetaspaceSize=256m",
        "spark.driver.memory": "2g",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
        "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
        "spark.sql.session.timeZone": "Asia/Tokyo",
        "spark.sql.shuffle.partitions": 2,
        "spark.sql.sources.parallelPartitionDiscovery.parallelism": 2,
        "spark.databricks.delta.snapshotPartitions": 1,
    }
    command = [
        *(SPARK / "bin/spark-submit", "--master", "local[2]"),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer"),
        *(f"--conf={name}={value}" for name, value in conf.items()),
    ]
    env = bare_environment(bare_python(folder / "env"), SPARK_LOCAL_DIRS=folder / "spill")
    with running(command, folder / "server.log", env) as process:
        until(lambda: socket.create_connection((LOOPBACK, port)), process).close()
        yield f"sc://{LOOPBACK}:{port}"


@pytest.fixture(scope="module")
def client(server, tmp_path_factory):
    """What a client saw as it ran the job, made a mistake, and forgot one person."""
    folder = tmp_path_factory.mktemp("client")
    theirs = logs.session(corpus.SESSION, "good", success=True, user=corpus.PERSON)
    theirs[0]["text"] = f"Open {corpus.WORDS}."
    records = [*logs.trial(SIZE), *theirs]
    source = logs.write(folder / "log.jsonl", records)
    table = corpus.write_table(folder / "raw", records)
    seen = SimpleNamespace(home=folder / "home", records=records, table=table)
    with driver(folder, {}, SPARK_REMOTE=server, JAVA_HOME=folder / "no-java") as nirboard:
        seen.run = nirboard("run", source, "--json")
        late = {"session_id": corpus.SESSION, "kind": "user", "time": logs.at(minutes=1)}
        nirboard("prepare", logs.write(source, [*records, late | {"text": "go on"}]))
        seen.scored = nirboard("signals", "--json").json["scored"]
        seen.before = everything_under(seen.home)
        seen.mistake = nirboard("prepare", table, "--where", "int(payload) > 0", expect=2)
        seen.forget = nirboard("forget", corpus.PERSON, "--json")
        seen.after = everything_under(seen.home)
        seen.views = nirboard("sql", "SHOW VIEWS").json
        [[seen.zone]] = nirboard("sql", "SELECT current_timezone()").json
    return seen


def test_the_board_gives_the_planted_rates(client):
    board = client.run.board()
    assert {model: row["sessions"] for model, row in board.items()} == {"good": 121, "poor": 120}
    # The extra session is alone in its scenario, so it has no weight in the comparison.
    assert (board["good"]["value"], board["poor"]["value"]) == pytest.approx((0.75, 0.25))
    assert (board["good"]["rank"], board["poor"]["rank"]) == (1, 2)


def test_the_quality_gate_looked_at_every_row(client):
    checks = client.run.json["checks"]
    observed = {(check["table"], check["observed"]) for check in checks}
    assert ("events", f"No exception in {len(client.records):,} events") in observed
    assert ("sessions", f"No exception in {2 * SIZE + 1} sessions") in observed
    assert {check["table"] for check in checks} >= {"reads", "boards"}
    assert not [check for check in checks if "could not run" in check["observed"]]


def test_a_late_event_has_its_session_scored_again(client):
    assert client.scored == 1


def test_the_forgotten_person_is_in_no_file(client):
    assert corpus.WORDS in client.before
    assert client.forget.json["sessions"] == 1
    assert not [text for text in THEIRS if text in client.after]
    assert len(corpus.rows_of(client.home / "lake/sessions")) == 2 * SIZE


def test_a_failed_expression_is_named_and_its_cell_is_not(client):
    assert "CAST_INVALID_INPUT" in client.mistake.err
    assert "session_id" not in client.mistake.err + (client.home / "../driver.log").read_text()


def test_the_session_is_in_utc_and_keeps_no_view(client):
    assert (client.zone, client.views) == ("UTC", [])


def test_a_session_can_be_handed_over_and_keeps_its_time_zone(server, client):
    command = [sys.executable, "-c", IN_A_NOTEBOOK, server, client.home, client.table]
    env = environment(NIRBOARD_KEY=corpus.KEY, JAVA_HOME=client.home / "no-java")
    found = json.loads(subprocess.check_output(command, env=env))
    doubled = 2 * len(logs.trial(SIZE))
    assert found == {
        "zones": ["UTC", "Asia/Tokyo"],
        "records": len(client.records),
        "failed": [f"{doubled:,} exceptions in {doubled:,} events (100%); the limit is 0"],
    }
    assert corpus.WORDS not in everything_under(client.home)


def test_a_server_that_is_not_there_is_named_without_its_token(tmp_path):
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        address = f"sc://{LOOPBACK}:{closed.getsockname()[1]}/;token=hush"
        with driver(tmp_path, {}, SPARK_REMOTE=address) as nirboard:
            refusal = nirboard("run", logs.write(tmp_path / "log.jsonl", logs.trial(1)), expect=2)
    assert "gave no session (UNAVAILABLE)" in refusal.err
    assert "hush" not in refusal.err
