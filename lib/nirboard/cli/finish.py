"""How a command reaches its project, and how one that publishes a run ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from nirboard.cli.console import TerminalProgress, fail, print_json
from nirboard.cli.exits import Exit
from nirboard.errors import GateError

if TYPE_CHECKING:
    from nirboard.project.api import Project
    from nirboard.report.result import RunResult


def project_at(
    home: Path,
    config: Path | None,
    master: str | None,
    show: Callable[["RunResult"], None] | None = None,
) -> "Project":
    """Make the command's project. Spark is imported only now, so that help is quick."""
    from nirboard.project.api import Project

    return Project(home, config, master=master, progress=TerminalProgress(), show=show)


@dataclass
class RunPrinter:
    """Prints a run once: its board as soon as it is published, and the rest when it ends."""

    home: Path
    as_json: bool
    shown: "RunResult | None" = None

    def show(self, result: "RunResult") -> None:
        """Print the run ahead of MLflow. JSON waits, since it holds MLflow's id."""
        if not self.as_json:
            self._print(result)

    def finish(self, result: "RunResult") -> None:
        """Print what is still unsaid, and exit as the run's outcome demands."""
        from nirboard.cli.printing.board import explain_failure

        self._print(result)
        if result.summary.board is None:
            explain_failure(result)
            raise typer.Exit(Exit.GATE_FAILED)
        if result.summary.monitoring.alerts:
            raise typer.Exit(Exit.ALERT)

    def _print(self, result: "RunResult") -> None:
        from nirboard.cli.printing.alerts import print_alerts
        from nirboard.cli.printing.board import print_run

        earlier, self.shown = self.shown, result
        for warning in result.summary.warnings[len(earlier.summary.warnings) if earlier else 0 :]:
            TerminalProgress().warn(warning)
        if earlier:
            return
        if self.as_json:
            print_json(result.to_dict())
        elif result.summary.board:
            print_run(result, self.home)
        print_alerts(result.summary.monitoring)


@contextmanager
def gated(home: Path, *, as_json: bool) -> Iterator[RunPrinter]:
    """Give the command its printer. Explain a failed quality gate, and exit with its code."""
    from nirboard.report.result import FailedRunError

    printer = RunPrinter(home, as_json)
    try:
        yield printer
    except FailedRunError as error:
        printer.finish(error.result)
    except GateError as error:
        if as_json:
            print_json({"status": "failed", "decision": None, "reasons": error.reasons})
        fail(str(error))
        raise typer.Exit(Exit.GATE_FAILED) from None


def finish(result: "RunResult", home: Path, *, as_json: bool) -> None:
    """Print a run, and exit as its outcome demands."""
    RunPrinter(home, as_json).finish(result)
