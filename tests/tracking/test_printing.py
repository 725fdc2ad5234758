"""The board is printed before MLflow is written, and only once."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from nirboard.cli.finish import RunPrinter
from nirboard.report.result import RunResult
from tests.report.summaries import sessions_of, summary_of


@pytest.fixture(scope="module")
def shown():
    summary = summary_of(sessions_of({"a": (0.7, 40), "b": (0.5, 40)}), warnings=["Early."])
    return RunResult(summary, Path("index.html"))


def test_only_mlflows_warning_comes_after_the_board(shown, capsys):
    printer = RunPrinter(Path("home"), as_json=False)
    printer.show(shown)
    early = capsys.readouterr()
    printer.finish(replace(shown, summary=replace(shown.summary, warnings=["Early.", "Late."])))
    late = capsys.readouterr()
    assert ("Report: index.html" in early.out, "Early." in early.err) == (True, True)
    assert (late.out, "Early." in late.err, "Late." in late.err) == ("", False, True)


def test_json_waits_for_mlflows_id(shown, capsys):
    printer = RunPrinter(Path("home"), as_json=True)
    printer.show(shown)
    printer.finish(replace(shown, mlflow_run_id="abc"))
    assert json.loads(capsys.readouterr().out)["mlflow_run_id"] == "abc"
