"""Against a real `mlflow server` on loopback, which is down at first."""

import json
import socket

import pytest
from mlflow import MlflowClient
from mlflow.exceptions import MlflowException

from nirboard import Project
from nirboard.tracking.log import log_run
from nirboard.tracking.outbox import Outbox
from nirboard.tracking.store import Store, local_uri
from nirboard.tracking.ui import server_command
from tests import logs
from tests.command import nirboard
from tests.tracking.runs import lines_of, runs_in, week
from tests.tracking.servers import free_port, serving

pytestmark = pytest.mark.servers


def test_runs_wait_for_the_server_and_are_logged_once_and_in_order(spark, tmp_path):
    port = free_port()
    store, home = Store(f"http://127.0.0.1:{port}", "nirboard", None), tmp_path / "home"
    config = logs.write(tmp_path / "team.yaml", [json.dumps({"mlflow": {"uri": store.uri}})])
    source = logs.write(tmp_path / "log.jsonl", logs.trial())
    at = ("--home", home, "--config", config, "--json")

    first = nirboard("run", source, "--as-of", "2026-03-02", *at)
    Outbox(home).put(week(0, 0.9, home / "reports/killed-before-its-row"))
    assert first.json["mlflow_run_id"] is None
    assert "1 run is not in MLflow" in first.err
    assert "not in MLflow" in nirboard("track", *at, expect=2).err
    waiting, _ = Outbox(home).waiting().values()
    content = waiting.read_bytes()

    served = Store(local_uri(tmp_path), "nirboard", tmp_path / "served")
    with serving(*server_command(served, port), port=port):
        shown = []
        project = Project(home, config, show=lambda _: shown.append(len(Outbox(home).waiting())))
        second = project.leaderboard(as_of="2026-03-09")
        assert shown == [3]  # before MLflow got this run, or the two that waited
        waiting.write_bytes(content)  # as if killed just before it was crossed off
        [again] = nirboard("track", *at).json["logged"]
        runs, lines = runs_in(store), lines_of(store, "good")
        files = {
            file.path for file in MlflowClient(store.uri).list_artifacts(again["mlflow_run_id"])
        }

    boards = [run for run in runs if run.data.tags["nirboard.kind"] == "leaderboard"]
    assert [(run.info.run_name, run.info.run_id) for run in boards] == [
        ("2026-03-02 live board: 3 Feb to 2 Mar 2026", again["mlflow_run_id"]),
        ("2026-03-09 live board: 10 Feb to 9 Mar 2026", second.mlflow_run_id),
    ]
    assert [run.info.status for run in runs] == ["FINISHED"] * 6
    assert lines == [[(0, pytest.approx(0.5)), (7, pytest.approx(0.5))]]
    assert {"index.html", "board.svg", "leaderboard.json", "data-docs"} <= files
    assert nirboard("track", *at).json == {"logged": []}


def test_a_server_that_never_answers_is_given_up_on(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        store = Store(f"http://127.0.0.1:{silent.getsockname()[1]}", "nirboard", None)
        with pytest.raises(MlflowException, match="timed out"):
            log_run(store, week(0, 0.1, tmp_path))
