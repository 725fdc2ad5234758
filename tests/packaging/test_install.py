"""What is committed, installed the ways that users install it, and run outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests import logs

pytestmark = pytest.mark.packaging

CHECKOUT = Path(__file__).resolve().parents[2]


def call(*command, folder, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        list(map(str, command)),
        cwd=folder,
        env=environment | variables,
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


def install(requirement, folder):
    call(sys.executable, "-m", "venv", "env", folder=folder)
    call("env/bin/pip", "install", "uv", folder=folder)
    pinned = ("--constraint", CHECKOUT / "constraints.txt")
    call("env/bin/uv", "pip", "install", "--python", "env", *pinned, requirement, folder=folder)
    return folder / "env/bin"


def assert_demo_runs(programs, folder):
    done = call(programs / "nirboard", "demo", "--sessions", 2000, "--json", folder=folder)
    ranked = {row["model"] for row in json.loads(done.stdout)["rows"] if row["rank"]}
    assert len(ranked) == 6
    assert not [noise for noise in ("WARN", "ivy", "Traceback") if noise in done.stderr]
    assert {path.name for path in folder.iterdir()} <= {
        "env",
        "dist",
        "nirboard-demo",
        "nirboard-demo-logs",
    }


def test_a_wheel_runs_the_demo_and_its_job_under_spark_submit(tmp_path):
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", "dist", CHECKOUT, folder=tmp_path)
    programs = install(next((tmp_path / "dist").glob("*.whl")), tmp_path)
    assert_demo_runs(programs, tmp_path)

    [job] = (tmp_path / "env").glob("lib/*/site-packages/nirboard/_bundled/jobs/weekly.py")
    source = logs.write(tmp_path / "log.jsonl", logs.trial())
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    done = call(programs / "spark-submit", job, source, folder=tmp_path, PATH=path)
    assert "+50.0%" in done.stdout


def test_an_install_from_git_runs_the_demo(tmp_path):
    assert_demo_runs(install(f"git+{CHECKOUT.as_uri()}", tmp_path), tmp_path)
