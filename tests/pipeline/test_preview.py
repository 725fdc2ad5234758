"""`preview`, `sessions`, and `estimate` on that table. tests/project holds them to the job."""

import os
import subprocess
import sys

import pyarrow.parquet
import pytest

import nirboard as api
from nirboard.errors import ConfigError, InputError
from nirboard.local import memory
from tests import logs
from tests.command import nirboard


@pytest.fixture
def trial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return logs.write(tmp_path / "logs.jsonl", logs.trial())


@pytest.fixture(scope="module")
def one_after_the_other(tmp_path_factory):
    """Every task got easier on the day that `new` took over from `old`."""
    events = [
        event
        for n in range(300)
        for model, day, wins in (("old", 0, 1), ("new", 10, 3))
        for event in logs.session(
            f"{model}{n}", model, success=n % 4 < wins, minute=day * 1440 + n * 40
        )
    ]
    return logs.write(tmp_path_factory.mktemp("logs") / "logs.jsonl", events)


def test_it_needs_no_java_or_spark_and_writes_only_its_report(trial, tmp_path):
    check = (
        "import sys; from nirboard.cli import main; code = main(['preview', 'logs.jsonl']); "
        "assert not {'pyspark', 'mlflow', 'great_expectations'} & sys.modules.keys(); exit(code)"
    )
    no_java = os.environ | {"PATH": "", "JAVA_HOME": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-c", check], env=no_java, capture_output=True, text=True, check=True
    )
    assert {path.name for path in tmp_path.iterdir()} == {"logs.jsonl", "nirboard-preview.html"}
    page = (tmp_path / "nirboard-preview.html").read_text()
    assert "75.0%" in done.stdout
    for shown in (done.stderr, page):
        assert "the quality gate, the alerts and MLflow were left out" in shown
    for absent in ("List the files", "person-good", "nirboard evidence", "board.csv", "Data Docs"):
        assert absent not in page


def test_it_takes_the_board_flags(trial):
    run = nirboard("preview", trial, "--reference", "good", "--window", "all", "--json")
    assert (run.json["status"], run.json["window"]) == ("preview", "all sessions")
    assert run.board()["poor"]["anchored"] == pytest.approx(-2 / 3)
    assert run.board()["good"]["nir"] == pytest.approx(0.5)


def test_it_replaces_its_own_report_and_no_other_file(trial):
    api.preview(trial, report="board.html")
    api.preview(trial, report="board.html")
    with pytest.raises(InputError, match="nirboard did not write it"):
        api.preview(trial, report=trial)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_EVENTS"])
def test_logs_past_a_limit_are_refused_with_the_way_on(trial, monkeypatch, limit):
    monkeypatch.setattr(memory, limit, 100)
    assert "nirboard run" in nirboard("preview", trial, expect=2).err


def test_logs_that_the_gate_would_refuse_are_not_passed_in_silence(trial):
    logs.write(trial, [*logs.trial(), *(f"{{torn {n}" for n in range(200))])
    assert "200 of 1,160 records could not be read" in api.preview(trial).summary.warnings[0]


def test_other_processes_give_the_same_table(trial, monkeypatch):
    alone = api.sessions(trial)
    for name in ("_BYTES_TO_SHARE", "_EVENTS_TO_SHARE"):
        monkeypatch.setattr(memory, name, 0)
    monkeypatch.setattr(memory, "_CHUNK_BYTES", 10_000)
    assert api.sessions(trial).equals(alone)
    assert len(alone) == 240


def test_a_notebook_shows_the_board_with_names_as_text(trial):
    logs.write(trial, [line.replace('"good"', '"<b>good"') for line in logs.lines(logs.trial())])
    page = api.preview(trial).board._repr_html_()
    assert "<td>&lt;b&gt;good</td><td>+50.0%</td>" in page


@pytest.mark.parametrize("form", ["arrow", "pandas", "parquet", "csv"])
def test_estimate_on_a_sessions_table_gives_the_jobs_board(one_after_the_other, tmp_path, form):
    table = api.sessions(one_after_the_other)
    if form == "pandas":
        table = table.to_pandas()
    elif form == "parquet":
        pyarrow.parquet.write_table(table, table := tmp_path / "sessions.parquet")
    elif form == "csv":
        table.to_pandas().to_csv(table := tmp_path / "sessions.csv")
    jobs = api.preview(one_after_the_other, report=tmp_path / "board.html").board

    board = api.estimate(table, ["success", "shell_error_rate"])

    assert [row for row in board.rows if row.metric == "success"] == [
        row for row in jobs.rows if row.metric == "success"
    ]
    assert (board.verdict, board.reasons) == (jobs.verdict, jobs.reasons)
    assert not any(row.rank for row in board.rows)  # the two never served side by side


def test_estimate_needs_no_metrics_there_and_takes_the_window(one_after_the_other, tmp_path):
    table = api.sessions(one_after_the_other)
    jobs = api.preview(one_after_the_other, report=tmp_path / "board.html", window="9d").board
    board = api.estimate(table, window="9d")
    assert board.rows == jobs.rows
    assert {row.model for row in board.rows} == {"new"}


def test_part_of_a_sessions_table_keeps_its_time_and_the_shipped_metrics(one_after_the_other):
    names = ["session", "model", "user_id", "started", "success", "api_errors", "model_calls"]
    part = api.sessions(one_after_the_other).select(names)
    board = api.estimate(part, ["success", "api_error_rate"])
    assert {row.metric for row in board.rows} == {"success", "api_error_rate"}
    assert not any(row.rank for row in board.rows)
    with pytest.raises(ConfigError, match="only nirboard's own"):
        api.estimate(part, ["success"], window="7d")
