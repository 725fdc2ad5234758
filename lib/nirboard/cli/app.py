"""Gathers the commands, and turns every error into a message and an exit code."""

import os
import sys
import traceback
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from nirboard.bundled import release
from nirboard.cli.commands import audit, canary, job, labelling, privacy, tools
from nirboard.cli.commands.allocate import allocate
from nirboard.cli.commands.closer import compare, selftest, turns
from nirboard.cli.commands.demo import demo
from nirboard.cli.commands.inspect import inspect
from nirboard.cli.commands.outcomes import outcomes
from nirboard.cli.commands.replay import replay
from nirboard.cli.console import err, fail, out
from nirboard.cli.exits import Exit
from nirboard.errors import InternalError, NirboardError

app = typer.Typer(
    help="Which AI model really served your users better, from the logs you already have.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Start here": [demo, inspect, job.preview, job.run, tools.ui, tools.init],
    "One stage at a time": [job.prepare, job.signals, job.leaderboard, job.drop, job.tidy],
    "Look closer": [compare, selftest, turns, tools.estimate, tools.simulate],
    "Experiments": [allocate, canary.power, canary.canary, replay],
    "Audit": [audit.evidence, audit.reproduce, audit.track],
    "Labels": [labelling.review, labelling.calibrate, labelling.judge, labelling.export, outcomes],
    "Privacy": [privacy.forget, privacy.redact],
}
for _panel, _commands in _COMMANDS.items():
    for _command in _commands:
        app.command(rich_help_panel=_panel)(_command)

_LEFT_UNDONE = {
    "forget": "The erasure is not finished, and files may still hold their data",
    "drop": "The drop is not finished, and boards may still count its events",
    "redact": "The redaction is not finished, and files may still hold the old text",
}


def _print_version(asked: bool) -> None:
    if asked:
        out.print(f"nirboard {release()}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None: ...


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        app(arguments, prog_name="nirboard")
    except SystemExit as stop:
        if stop.code == Exit.INTERRUPTED:
            _report_interruption(sys.argv[1:] if arguments is None else arguments)
        return int(stop.code or Exit.DONE)
    except NirboardError as error:
        fail(str(error))
        return Exit.BAD_INPUT
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
        return Exit.BAD_INPUT
    except Exception as error:
        if os.environ.get("NIRBOARD_DEBUG"):
            raise
        _report_fault(error)
        return Exit.OUR_FAULT
    return Exit.DONE


def _report_interruption(arguments: Sequence[str]) -> None:
    left = _LEFT_UNDONE.get(arguments[0], "Nothing is half-written")
    err.print(f"Interrupted. {left}; run the same command again to finish.")


def _report_fault(error: Exception) -> None:
    """Where it failed, but not an unknown message: that could quote a conversation."""
    err.print("".join(traceback.format_tb(error.__traceback__)[-6:]), end="")
    cause = str(error) if isinstance(error, InternalError) else type(error).__name__
    fail(f"{cause}. This is a fault in nirboard; nothing half-written was published.")
    err.print("NIRBOARD_DEBUG=1 shows the whole error, which may quote your logs.")
