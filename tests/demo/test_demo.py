import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import logs
from tests.command import everything_under, nirboard


@pytest.mark.thorough
def test_the_demo_finds_what_was_planted_and_leaks_none_of_it(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{tmp_path}/the-teams-own.db")
    demo = nirboard("demo", "--json")

    truth = json.loads((tmp_path / "nirboard-demo-logs/_truth.json").read_text())
    assert demo.json["simulated"]
    assert demo.json["counts"]["sessions"] == 1500
    assert demo.json["verdict"] == "randomised"
    for metric in ("no_rework", "shell_error_rate"):
        board = demo.board(metric)
        assert sorted(row["rank"] for row in board.values()) == [1, 2, 3, 4, 5, 6]
        for model, planted in truth["nir"][metric].items():
            assert abs(board[model]["nir"] - planted) < 3 * board[model]["nir_se"]
    stored, raw = (
        everything_under(tmp_path / name) for name in ("nirboard-demo", "nirboard-demo-logs")
    )
    assert truth["secrets"]
    assert truth["user_ids"][0] in raw
    assert [value for value in truth["secrets"] + truth["user_ids"] if value in stored] == []
    assert not (tmp_path / "the-teams-own.db").exists()

    real = logs.write(tmp_path / "real.jsonl", logs.trial(2))
    after = nirboard("run", real, "--json").json
    assert (after["counts"]["sessions"], after["simulated"]) == (4, False)
    assert "demo's simulated data" in nirboard("run", real, "--home", "nirboard-demo", expect=2).err


def test_without_java_the_first_board_is_shown_with_the_way_to_the_rest(tmp_path):
    command = [sys.executable, "-m", "nirboard", "demo", "--sessions", "200"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYSPARK")}
    environment["JAVA_HOME"] = str(tmp_path / "none")
    done = subprocess.run(
        command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
    )
    assert "SIMULATED" in done.stdout
    assert "Right first time" in done.stdout
    assert "Next: Have your gateway pick at random" in done.stdout
    assert "install a JDK" in " ".join(done.stderr.split())


def test_the_story_needs_enough_sessions(tmp_path):
    refused = nirboard("demo", "--story", "--sessions", 100, "--home", tmp_path, expect=2)
    assert "--story takes 4,000" in refused.err


@pytest.mark.parametrize("sign", ["pseudonym.key", "reports"])
def test_the_demo_keeps_out_of_a_home_whose_lake_lies_elsewhere(tmp_path, sign):
    (tmp_path / sign).touch()
    assert "another --home" in nirboard("demo", "--home", tmp_path, expect=2).err
    assert [path.name for path in tmp_path.iterdir()] == [sign]


def test_simulate_overwrites_nothing_but_a_simulation(tmp_path):
    (tmp_path / "precious.txt").touch()
    assert "name a new folder" in nirboard("simulate", tmp_path, expect=2).err


@pytest.mark.thorough
def test_a_demo_replaces_the_one_before(spark, tmp_path):
    home = ("--home", tmp_path / "demo")
    assert "Planted" in nirboard("demo", *home).out  # which shows only if all models are ranked
    assert nirboard("demo", "--sessions", 200, "--json", *home).json["counts"]["sessions"] == 200


@pytest.mark.thorough
def test_the_story_comes_true(spark, tmp_path):
    home = tmp_path / "demo"
    demo = nirboard("demo", "--story", "--home", home, "--json")

    story = {chapter["name"]: chapter for chapter in demo.json["story"]}
    statuses = [chapter["status"] for chapter in story.values()]
    assert statuses == ["published", "published", "roll_back", "published", "failed", "published"]
    assert demo.json["decision"]["winner"] == "juniper-3"
    assert "hazel-flash went from 15% to 0%" in story["canary"]["outcome"]
    assert "Simulated data" in Path(story["torn"]["data_docs"]).read_text()
    report = Path(demo.json["report"]).read_text()
    assert "hazel-flash" in report
    assert Path(story["torn"]["report"]).parent.name in report

    counts, truth = (
        demo.json["counts"],
        json.loads((tmp_path / "demo-logs/_truth.json").read_text()),
    )
    assert (counts["sessions"], counts["sessions_used"]) == (6000, 3900)
    assert (demo.json["verdict"], demo.json["planted"]) == ("randomised", truth["nir"])
    for metric in ("no_rework", "shell_error_rate"):
        board, planted = demo.board(metric), truth["nir"][metric]
        assert all(abs(board[m]["nir"] - planted[m]) < 3 * board[m]["nir_se"] for m in planted)
    stored = everything_under(home)
    assert [secret for secret in truth["secrets"] if secret in stored] == []
