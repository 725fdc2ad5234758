"""How every command that publishes a run ends."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from nirboard.cli.console import TerminalProgress, print_json
from nirboard.cli.exits import Exit

if TYPE_CHECKING:
    from nirboard.report.result import RunResult


def finish(
    result: "RunResult", home: Path, *, as_json: bool, more: dict[str, Any] | None = None
) -> None:
    """Prints a run, with `more` keys in its JSON, and exits as its outcome demands."""
    from nirboard.cli.printing.alerts import print_alerts
    from nirboard.cli.printing.board import explain_failure, print_run

    for warning in result.summary.warnings:
        TerminalProgress().warn(warning)
    if as_json:
        print_json(result.to_dict() | (more or {}))
    elif result.summary.board:
        print_run(result, home)
    print_alerts(result.summary.monitoring)
    if result.summary.board is None:
        explain_failure(result)
        raise typer.Exit(Exit.GATE_FAILED)
    if result.summary.monitoring.alerts:
        raise typer.Exit(Exit.ALERT)
