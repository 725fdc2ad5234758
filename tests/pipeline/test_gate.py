"""The quality gate, from the command line."""

import json
from pathlib import Path

import pytest
from mlflow import MlflowClient

from nirboard.tracking.store import local_uri
from tests import logs
from tests.command import everything_under, lake_of, nirboard


@pytest.mark.thorough
def test_unreadable_logs_fail_the_gate_until_they_are_mended(spark, tmp_path):
    home, good = tmp_path / "home", logs.trial(5)
    source = logs.write(tmp_path / "log.jsonl", [*good, *(f"private words {n}" for n in range(9))])

    first = nirboard("run", source, "--home", home, "--json", expect=3)

    assert (first.json["status"], first.json["rows"]) == ("failed", [])
    assert "9 rejected: not valid JSON" in first.err
    assert not lake_of(spark, home).exists("boards")
    assert [run["status"] for run in lake_of(spark, home).collect("runs")] == ["failed"]
    client = MlflowClient(local_uri(home))
    assert client.get_run(first.json["mlflow_run_id"]).info.status == "FAILED"
    assert client.list_artifacts(first.json["mlflow_run_id"], "data-docs")
    assert (
        "A critical check failed"
        in (Path(first.json["report"]).parent / "data-docs/index.html").read_text()
    )
    assert "private words" not in everything_under(home) + first.out + first.err

    rerun = nirboard("run", source, "--home", home, "--json", expect=3)
    assert rerun.json["counts"] == first.json["counts"]
    nirboard("leaderboard", "--home", home, expect=3)

    mended = nirboard("run", logs.write(source, good), "--home", home, "--json")
    assert mended.board()["good"]["sessions"] == 5


@pytest.mark.thorough
def test_logs_with_no_readable_record_fail_the_gate(spark, tmp_path):
    source = logs.write(tmp_path / "log.jsonl", [{"role": "user"}])
    outcome = nirboard("run", source, "--home", tmp_path / "home", expect=3)
    assert "no kind field" in outcome.err


def test_a_secret_that_redaction_missed_stops_the_board(spark, tmp_path):
    (tmp_path / "team.yaml").write_text("quality: {secret_tripwire: 'ACME-[0-9]+'}")
    leak = {"session_id": "good-0", "kind": "user", "text": "use ACME-4471"}
    source = logs.write(tmp_path / "log.jsonl", [*logs.trial(2), leak])
    options = ("--home", tmp_path / "home", "--config", tmp_path / "team.yaml", "--json")

    outcome = nirboard("run", source, *options, expect=3)

    assert outcome.json["reasons"] == ["No stored text matches quality.secret_tripwire."]
    assert "ACME-4471" not in everything_under(tmp_path / "home/reports")


@pytest.mark.thorough
def test_a_teams_own_expectation_can_block_the_board(spark, tmp_path):
    nirboard("init", tmp_path / "conf")
    file = tmp_path / "conf/expectations/boards.json"
    suite = json.loads(file.read_text())
    [two_ranked] = [
        e for e in suite["expectations"] if e["kwargs"].get("column") == "ranked_models"
    ]
    two_ranked["severity"] = "critical"
    file.write_text(json.dumps(suite))
    source = logs.write(tmp_path / "log.jsonl", logs.trial(2))

    outcome = nirboard(
        "run", source, "--home", tmp_path / "home", "--config", tmp_path / "conf", expect=3
    )

    assert "At least two models could be ranked" in outcome.err
    assert not outcome.out
    assert not lake_of(spark, tmp_path / "home").exists("boards")


@pytest.mark.thorough
def test_stars_fail_the_gate_and_stay_out_of_the_lake_until_their_scale_is_set(spark, tmp_path):
    stars = [{"session_id": f"good-{n}", "kind": "feedback", "value": 1 + 4 * n} for n in (0, 1)]
    talk = [record for record in logs.trial(2) if record["kind"] not in ("feedback", "outcome")]
    source, home = logs.write(tmp_path / "log.jsonl", [*talk, *stars]), tmp_path / "home"

    def stored():
        events = lake_of(spark, home).collect("events")
        return sorted(event["value"] for event in events if event["kind"] == "feedback")

    assert "source.rating_scale" in nirboard("run", source, "--home", home, expect=3).err
    assert stored() == []

    (tmp_path / "team.yaml").write_text("source: {rating_scale: stars}")
    nirboard("prepare", source, "--home", home, "--config", tmp_path / "team.yaml")
    assert stored() == [0, 1]
