"""Progress and errors on standard error; results on standard output."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich import progress as bars
from rich.console import Console
from rich.text import Text

from nirboard.progress import Progress
from nirboard.words import INVISIBLE

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)

#: All but the line break, and the left-to-right mark with which `legible` steadies a name.
_CONTROL = re.compile(f"(?![\n\u200e]){INVISIBLE.pattern}")


def plain(text: str, style: str = "") -> Text:
    """Names come from logs, and must not steer the terminal."""
    return Text(_CONTROL.sub("\ufffd", text), style)


def print_json(document: dict[str, Any]) -> None:
    out.file.write(json.dumps(document, allow_nan=False) + "\n")


def fail(message: str) -> None:
    err.print(plain("error:", "bold red"), plain(message))


class TerminalProgress(Progress):
    @contextmanager
    def step(self, doing: str) -> Iterator[None]:
        if not err.is_terminal:  # a scheduler's log should show where a run is, or died
            err.print(f"{doing}...")
            yield
            return
        started = time.monotonic()
        columns = (
            bars.SpinnerColumn(),
            bars.TextColumn("{task.description}"),
            bars.TimeElapsedColumn(),
        )
        with bars.Progress(*columns, console=err, transient=True, redirect_stdout=False) as spinner:
            spinner.add_task(doing)
            yield
        err.print(plain("✓", "green"), doing, plain(f"{time.monotonic() - started:.0f} s", "dim"))

    def note(self, message: str) -> None:
        err.print(plain(f"  {message}", "dim"))

    def warn(self, message: str) -> None:
        err.print(plain("warning:", "bold yellow"), plain(message))
