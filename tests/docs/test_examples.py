"""Runs the tutorial and the Python page, and checks the output that they show."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import nirboard

ROOT = Path(__file__).parents[2]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
PYTHON_PAGE = (ROOT / "docs/reference/python.md").read_text(encoding="utf-8")
# Each `sh` block holds one command, and a `text` block right after it shows its output.
MAKE_LOGS, INSPECT, PREVIEW, CANARY = re.findall(
    r"(?s)```sh\n(.*?)\n```(?:\n\n```text\n(.*?)```)?", TUTORIAL
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the reader works. The pages share it, so its logs are scored only once."""
    folder = tmp_path_factory.mktemp("tutorial")
    _, script, *arguments = shlex.split(MAKE_LOGS[0])
    subprocess.run([sys.executable, ROOT / script, *arguments], cwd=folder, check=True)
    return folder


@pytest.fixture(autouse=True)
def _in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def follow(step, *, expect=0):
    """Runs a step, and finds each shown line in its output, in order. `…` stands for any text."""
    command, shown = step
    assert shown
    outcome = nirboard(*shlex.split(command)[1:], expect=expect)
    printed = iter((outcome.out + outcome.err).splitlines())
    for line in shown.splitlines():
        words = (".*" if word == "…" else re.escape(word) for word in line.split())
        pattern = r"\s*".join(words)
        if line != "…":
            assert any(re.search(pattern, own) for own in printed), f"{line}\n{outcome.out[-3000:]}"


def run_section(title):
    section = PYTHON_PAGE.split(f"\n## {title}\n")[1].split("\n## ")[0]
    code = "".join(re.findall(r"(?s)```pycon\n(.*?)```", section))
    names = {"nirboard": sys.modules["nirboard"]}
    result = doctest.DocTestRunner().run(
        doctest.DocTestParser().get_doctest(code, names, title, None, 0)
    )
    assert result.attempted
    assert not result.failed


def test_the_tutorial_inspects_the_logs():
    follow(INSPECT)


def test_the_tutorial_previews_a_board(folder):
    follow(PREVIEW)
    assert (folder / "nirboard-preview.html").is_file()


def test_the_tutorial_ends_in_a_roll_back(spark):
    follow(CANARY, expect=4)


def test_the_python_page_runs_the_job(spark):
    run_section("Run the job")


@pytest.mark.parametrize("title", ["Work without Spark", "Estimate from your own table"])
def test_the_python_page_needs_no_spark_for(title):
    run_section(title)
