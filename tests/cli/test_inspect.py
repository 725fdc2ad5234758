import json
import subprocess
import sys

import pytest
import typer
from typer.testing import CliRunner

from nirboard.cli.commands.inspect import inspect
from nirboard.config import ConfigFiles
from nirboard.errors import InputError
from nirboard.local.inspection import inspect_files
from tests import logs

APP = typer.Typer()
APP.command()(inspect)

TURNS = [
    {"kind": "user", "text": f"Deploy with {logs.made_up_token()}"},
    {"kind": "tool_call", "model": "openai/gpt-5", "call_id": "c", "command": "pytset"},
    {
        "kind": "tool_result",
        "call_id": "c",
        "text": "bash: pytset: command not found",
        "exit_code": 127,
    },
    {"kind": "assistant", "text": "[bold]Done\x07", "input_tokens": 800, "output_tokens": 40},
]
TURNS = [{"session_id": "s", "seq": n, **turn} for n, turn in enumerate(TURNS)]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    result = CliRunner().invoke(APP, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0
    return result


def test_json_is_one_redacted_line_for_each_session_and_nothing_is_written(tmp_path):
    logs.write(
        tmp_path / "log.jsonl", [*TURNS, '{"text": "private', *logs.session("t", "b", success=True)]
    )
    result = run("log.jsonl", "--json")

    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["session_id"], first["model"], second["model"]) == ("s", "gpt-5", "b")
    assert (
        first["counts"].items() >= {"human_turns": 1, "tool_calls": 1, "output_tokens": 40}.items()
    )
    assert first["cost_usd"] == pytest.approx(0.0014)
    assert [event["kind"] for event in first["events"]] == [turn["kind"] for turn in TURNS]
    assert ("shell_error", "model") in [
        (s["name"], s["cause"]) for s in first["events"][2]["signals"]
    ]
    assert "not valid JSON" in result.stderr
    assert "log.jsonl:5" in result.stderr
    assert "private" not in result.stdout + result.stderr
    assert logs.made_up_token() not in result.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["log.jsonl"]


def test_the_terminal_view_shows_log_text_as_it_is_and_is_audited_in_a_named_home(tmp_path):
    logs.write(tmp_path / "log.jsonl", TURNS)
    shown = run("log.jsonl", "--home", "home").stdout
    for expected in ("s  gpt-5", "$ pytset", "shell_error (model)", "[bold]Done\ufffd"):
        assert expected in shown
    assert logs.made_up_token() not in shown
    assert json.loads((tmp_path / "home/audit.jsonl").read_text())["command"] == "inspect"


def test_a_record_that_comes_twice_or_in_two_files_counts_once(tmp_path):
    logs.write(tmp_path / "logs/a.jsonl", [*TURNS, TURNS[0]])
    logs.write(tmp_path / "logs/old/b.json", [json.dumps(TURNS)])
    [line] = run("logs/**/*.json*", "--json").stdout.splitlines()
    assert len(json.loads(line)["events"]) == len(TURNS)


@pytest.mark.parametrize(
    ("argument", "says"),
    [("absent.jsonl", "no such file"), ("*.csv", "matches no file"), (".", "no log files")],
)
def test_naming_nothing_is_an_error(argument, says):
    with pytest.raises(InputError, match=says):
        run(argument)


def test_a_user_from_the_path_yields_to_one_in_the_logs(tmp_path):
    (tmp_path / "own.yaml").write_text("source: {user_from: '/logs/([^/]+)/'}")
    turn = {"kind": "user", "text": "hello"}
    records = [
        turn | {"session_id": "a"},
        turn | {"session_id": "b"},
        turn | {"session_id": "b", "text": "again", "user_id": "lee"},
        turn | {"session_id": "c", "user_id": "kim"},
        turn | {"session_id": "d", "user_id": "lee"},
    ]
    log = logs.write(tmp_path / "logs/kim/log.jsonl", records)
    sessions = inspect_files([log], ConfigFiles.at(tmp_path / "own.yaml")).sessions
    a, b, kim, lee = (session.counts.user_id for session in sessions)
    assert a == kim != lee == b


def test_no_heavy_library_is_imported(tmp_path):
    logs.write(tmp_path / "log.jsonl", TURNS)
    script = (
        "import pathlib, sys; from nirboard.cli.commands.inspect import inspect; "
        "inspect([pathlib.Path('log.jsonl')]); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"pyspark", "pyarrow", "pandas", "scipy", "mlflow"}.isdisjoint(loaded)
