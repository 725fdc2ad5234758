"""The whole job on a small trial whose right answers are known: 75% against 25%."""

import gzip
import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from mlflow import MlflowClient

from nirboard.tracking.store import local_uri
from tests import logs
from tests.command import everything_under, lake_of, nirboard

pytestmark = pytest.mark.thorough

HOSTILE = "<script>alert(1)</script> [bold]=1+1"
RECORDS = [
    *logs.trial(),
    *logs.session("odd", HOSTILE, success=True, minute=60, user="kim@example.org"),
    {"session_id": "odd", "kind": "user", "time": logs.at(minutes=61), "text": "zebra crossing"},
    {
        "session_id": "odd",
        "kind": "assistant",
        "time": logs.at(minutes=62),
        "text": logs.made_up_token(),
    },
    {"kind": "feedback", "request_id": "never logged", "value": 1},
    *logs.session("rehearsal", "good", success=False, track="shadow"),
    *logs.session("old", "good", success=False, minute=-60 * 24 * 40),
    {"session_id": "unanswered", "kind": "user", "time": logs.at(), "text": "hello?"},
    '{"session_id": "torn", "text": "giraffe',
]


@pytest.fixture(scope="module")
def week(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a week")
    source, home = logs.write(folder / "logs/day 1.jsonl", RECORDS), folder / "my home"
    outcome = nirboard("run", source.parent, "--home", home, "--json")
    return SimpleNamespace(source=source, home=home, run=outcome, lake=lake_of(spark, home))


def test_the_board_has_the_rates_of_the_logs(week):
    board = week.run.board()
    assert (board["good"]["raw"], board["poor"]["raw"]) == (0.75, 0.25)
    assert board["good"]["nir"] == pytest.approx(0.5)
    assert board["poor"]["points"] == pytest.approx(-0.25)
    assert 0.3 < board["good"]["nir_low"] < 0.5 < board["good"]["nir_high"] < 0.7
    assert (board["good"]["rank_best"], board["good"]["rank_worst"]) == (1, 1)
    assert board[HOSTILE]["rank"] is None
    assert week.run.json["verdict"] == "descriptive"


def test_what_the_logs_cannot_support_is_no_data(week):
    for metric in ("cost", "tokens", "api_error_rate"):
        assert {row["value"] for row in week.run.board(metric).values()} == {None}


def test_every_record_and_session_is_accounted_for(week):
    assert week.run.json["counts"] == {
        "records": len(RECORDS),
        "rejected": 1,
        "events": len(RECORDS) - 1,
        "unlogged": 0,
        "unmatched_feedback": 1,
        "sessions": 244,
        "sessions_without_model": 1,
        "sessions_other_track": 1,
        "sessions_outside_window": 1,
        "sessions_used": 241,
    }
    [rejected] = week.lake.rejected().collect()
    assert (rejected.source, rejected.line) == (str(week.source), len(RECORDS))


def test_the_counts_reconcile_from_records_to_ranked_sessions(week):
    assert [(line["label"], line["count"]) for line in week.run.json["reconciliation"]] == [
        ("Records in the latest read", len(RECORDS)),
        ("Unreadable", -1),
        ("Readable records in the lake", len(RECORDS) - 1),
        ("Events in those records", len(RECORDS) - 1),
        ("Ratings and outcomes that have found no session", -1),
        ("Events in sessions", len(RECORDS) - 2),
        ("Sessions that those events make", 244),
        ("With no model", -1),
        ("On another track, or of another replay", -1),
        ("Outside the window", -1),
        ("Sessions in the window", 241),
        ("Of models that could not be ranked", -1),
        ("Sessions ranked", 240),
    ]


def test_secrets_are_nowhere_and_text_is_only_in_events(week):
    everything = everything_under(week.home)
    for raw in (logs.made_up_token(), "kim@example.org", "person-good-7", "giraffe"):
        assert raw not in everything
    holders = [path for path in week.home.glob("*/*/") if "zebra" in everything_under(path)]
    assert holders == [week.home / "lake/events"]
    assert "zebra" not in everything_under(week.home / "lake/events/_delta_log")
    assert week.home.stat().st_mode & 0o077 == 0


def test_the_pages_load_nothing_and_keep_names_as_text(week):
    report = Path(week.run.json["report"])
    docs = report.parent / "data-docs/index.html"
    assert "&lt;script&gt;alert(1)" in report.read_text()
    assert "No event is stored twice" in docs.read_text()
    assert [page.read_text().count("<script") for page in (report, docs)] == [1, 0]
    for page in (report, docs):
        assert not re.search(
            r"<script>alert|(src|href)=.?(https?:)?//|url\(.?http", page.read_text()
        )


def test_mlflow_has_the_run_its_lineage_and_a_child_for_each_model(week):
    client = MlflowClient(local_uri(week.home))
    parent = client.get_run(week.run.json["mlflow_run_id"])
    of_parent = f"tags.mlflow.parentRunId = '{parent.info.run_id}'"
    children = client.search_runs([parent.info.experiment_id], of_parent)
    metrics = {child.data.tags["model"]: child.data.metrics for child in children}

    assert parent.info.status == "FINISHED"
    assert parent.data.tags["nirboard.run_id"] == week.run.json["run_id"]
    assert {"seed", "specification", "window", "batch"} <= parent.data.params.keys()
    assert [entry.dataset.name for entry in parent.inputs.dataset_inputs] == [
        f"{week.lake.location}/events"
    ]
    artifacts = {artifact.path for artifact in client.list_artifacts(parent.info.run_id)}
    assert {"index.html", "board.json", "leaderboard.json", "data-docs"} <= artifacts
    assert metrics.keys() == {"good", "poor", HOSTILE}
    assert metrics["good"].keys() == metrics["poor"].keys()
    assert metrics["poor"]["success.nir"] == pytest.approx(-0.5)
    assert "success.nir" not in metrics[HOSTILE]


def test_a_rerun_on_the_logs_and_a_copy_adds_nothing(week, tmp_path):
    copy = tmp_path / "renamed.gz"
    copy.write_bytes(gzip.compress(week.source.read_bytes()))
    sessions_version = week.lake.version("sessions")

    again = nirboard("run", week.source, copy, "--home", week.home, "--json").json

    assert (again["rows"], again["counts"]) == (week.run.json["rows"], week.run.json["counts"])
    assert again["run_id"] != week.run.json["run_id"]
    assert week.lake.version("sessions") == sessions_version
    stored = week.lake.published("boards").where(f"run_id = '{again['run_id']}'").drop("run_id")
    assert sorted(map(json.dumps, again["rows"])) == sorted(
        json.dumps(row.asDict()) for row in stored.collect()
    )


def test_the_terminal_shows_ranks_with_their_ranges(week):
    shown = nirboard("leaderboard", "--home", week.home, "--window", "all").out
    assert "242 live sessions" in shown
    assert re.search(r"1 \(1-1\) +good.* \+49\.\d% +\+\d+\.\d% to \+\d+\.\d%", shown)
    assert "not causal" in shown
    assert "1 rejected: not valid JSON" in shown


def test_another_key_is_refused_and_so_is_the_demo(week, monkeypatch):
    before = week.lake.version("events")
    assert "holds real logs" in nirboard("demo", "--home", week.home, expect=2).err
    monkeypatch.setenv("NIRBOARD_KEY", "not the key that made this lake at all")
    assert (
        "another pseudonym key" in nirboard("run", week.source, "--home", week.home, expect=2).err
    )
    assert week.lake.version("events") == before


def test_a_tracking_store_that_fails_costs_only_a_warning(week, tmp_path):
    (tmp_path / "broken.db").write_text("not a database" * 100)
    (tmp_path / "team.yaml").write_text(f"mlflow: {{uri: 'sqlite:///{tmp_path}/broken.db'}}")
    outcome = nirboard(
        "leaderboard", "--home", week.home, "--config", tmp_path / "team.yaml", "--json"
    )
    assert outcome.json["rows"] == week.run.json["rows"]
    assert outcome.json["mlflow_run_id"] is None
    assert "not in MLflow" in outcome.err
