"""Real processes, killed in the middle of each stage or started together."""

import json
import signal
import subprocess
import sys
import time

import pytest
from mlflow import MlflowClient

from nirboard.tracking.store import local_uri
from tests.command import lake_of, nirboard

pytestmark = pytest.mark.faults

#: Each stage's first words, and what shows that it is half-way through writing.
MOMENTS = {
    "Reading": "lake/events/batch=*/*.parquet",
    "Finding signals": "lake/signals/**/*.parquet",
    "Writing the report": "lake/boards/*.parquet",
    "Logging to MLflow": "mlartifacts/**/index.html",
}


def start(*arguments):
    command = [sys.executable, "-m", "nirboard", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def kill_during(stage, pattern, home, *arguments):
    """Only the Python driver is killed, so its JVM goes on for a moment."""
    with start(*arguments) as process:
        said = []
        for line in process.stderr:
            said.append(line)
            if line.startswith(stage):
                break
        before = set(home.glob(pattern))
        while process.poll() is None and set(home.glob(pattern)) <= before:
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -9, said


def test_a_driver_killed_in_each_stage_and_then_two_runs_at_once(spark, undisturbed, tmp_path):
    nirboard("prepare", undisturbed.first_week, "--home", tmp_path)
    nirboard("signals", "--home", tmp_path)
    run = ("run", undisturbed.logs, "--home", tmp_path, "--json")
    for stage, pattern in MOMENTS.items():
        kill_during(stage, pattern, tmp_path, *run)
        undisturbed.assert_only_whole_boards(tmp_path)

    rivals = [start(*run), start(*run)]
    outputs = [rival.communicate() for rival in rivals]
    ends = dict(zip((rival.returncode for rival in rivals), outputs, strict=True))

    assert ends.keys() == {0, 2}
    assert "another nirboard" in ends[2][1]
    undisturbed.assert_matches(tmp_path, json.loads(ends[0][0]))
    undisturbed.assert_only_whole_boards(tmp_path)
    client = MlflowClient(local_uri(tmp_path))
    experiment = client.get_experiment_by_name("nirboard").experiment_id
    logged = client.search_runs([experiment], "tags.`nirboard.kind` = 'leaderboard'")
    recorded = [(run["run_id"], "FINISHED") for run in lake_of(spark, tmp_path).collect("runs")]
    found = [(run.data.tags["nirboard.run_id"], run.info.status) for run in logged]
    assert sorted(found) == sorted(recorded)
    assert len(recorded) == 2


@pytest.mark.parametrize(("command", "stage"), [("redact", "Redacting"), ("tidy", "Compacting")])
def test_ctrl_c_in_a_spark_job_is_one_line(spark, undisturbed, tmp_path, command, stage):
    nirboard("prepare", undisturbed.first_week, "--home", tmp_path)
    with start(command, "--home", tmp_path) as process:
        next(line for line in process.stderr if line.startswith(stage))
        time.sleep(2)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read().strip().splitlines()

    assert process.returncode == 130
    [line] = [line for line in said if not line.endswith("...")]
    assert line.startswith("Interrupted.")
    nirboard(command, "--home", tmp_path)
