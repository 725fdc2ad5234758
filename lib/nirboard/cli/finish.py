"""How a command reaches its project, and how one that publishes a run ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from nirboard.cli.console import TerminalProgress, fail, print_json
from nirboard.cli.exits import Exit
from nirboard.errors import GateError

if TYPE_CHECKING:
    from nirboard.project.api import Project
    from nirboard.report.result import RunResult


def project_at(home: Path, config: Path | None, master: str | None) -> "Project":
    """Make the command's project. Spark is imported only now, so that help is quick."""
    from nirboard.project.api import Project

    return Project(home, config, master=master, progress=TerminalProgress())


@contextmanager
def gated(home: Path, *, as_json: bool) -> Iterator[None]:
    """Explain a failed quality gate, and exit with its code."""
    from nirboard.report.result import FailedRunError

    try:
        yield
    except FailedRunError as error:
        finish(error.result, home, as_json=as_json)
    except GateError as error:
        if as_json:
            print_json({"status": "failed", "decision": None, "reasons": error.reasons})
        fail(str(error))
        raise typer.Exit(Exit.GATE_FAILED) from None


def finish(result: "RunResult", home: Path, *, as_json: bool) -> None:
    """Print a run, and exit as its outcome demands."""
    from nirboard.cli.printing.alerts import print_alerts
    from nirboard.cli.printing.board import explain_failure, print_run

    for warning in result.summary.warnings:
        TerminalProgress().warn(warning)
    if as_json:
        print_json(result.to_dict())
    elif result.summary.board:
        print_run(result, home)
    print_alerts(result.summary.monitoring)
    if result.summary.board is None:
        explain_failure(result)
        raise typer.Exit(Exit.GATE_FAILED)
    if result.summary.monitoring.alerts:
        raise typer.Exit(Exit.ALERT)
