"""Every lake that a release has written must open whole, and take the same logs as already read."""

import json
import tarfile

import pytest

from tests.command import lake_of, nirboard
from tests.released.make import FOLDER, KEY

# What the logs say outright, which no better detector may change.
FACTS = ("user_id", "turns", "tool_calls", "output_tokens")


@pytest.mark.parametrize("name", sorted(path.name for path in FOLDER.glob("format-*.tar.xz")))
def test_a_released_lake(spark, tmp_path, monkeypatch, name):
    with tarfile.open(FOLDER / name) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("NIRBOARD_KEY", KEY)
    lake = lake_of(spark, tmp_path / "home")
    expected = json.loads((tmp_path / "expected.json").read_text())

    def facts():
        return {row["session"]: [row[name] for name in FACTS] for row in lake.collect("sessions")}

    assert {table: lake.read(table).count() for table in expected["tables"]} == expected["tables"]
    before, stored = facts(), {row["id"] for row in lake.collect("events")}
    (tmp_path / "signals.yaml").write_text("signals: {adoption: null}")  # so that all is rescored

    options = ("--home", tmp_path / "home", "--config", tmp_path, "--window", "all", "--json")
    run = nirboard("run", tmp_path / "logs", *options)

    gained = [row["kind"] for row in lake.collect("events") if row["id"] not in stored]
    assert set(gained) <= {"meta"}  # which names the harness, as format 1 did not
    counts = expected["run"]["counts"]
    counts["events"] += len(gained)
    assert counts.items() <= run.json["counts"].items()
    assert facts() == before
    earlier = lake.published("boards").where(f"run_id = '{expected['run']['run_id']}'")
    assert earlier.count() == len(expected["run"]["rows"])
    assert run.board()["poor"]["raw"] == 0.25
