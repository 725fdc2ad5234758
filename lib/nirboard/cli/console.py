"""Progress and errors on standard error; results on standard output."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from nirboard.progress import PaceListener, Progress, StepPace
from nirboard.words import INVISIBLE, MISSING, legible

out = Console(markup=False, highlight=False, emoji=False)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)

#: All but the line break, and the left-to-right mark with which `legible` steadies a name.
_CONTROL = re.compile(f"(?![\n\u200e]){INVISIBLE.pattern}")

#: The columns that hold words, and so stand on the left.
_WORDS = ("Rank", "Model", "Metric", "Finding", "Label", "Measure", "Classifier", "Part")

_SECONDS_BETWEEN_LINES = 60


def plain(text: str, style: str = "") -> Text:
    """Make text that cannot steer the terminal, since names come from logs."""
    return Text(_CONTROL.sub("\ufffd", text), style)


def print_json(document: dict[str, Any]) -> None:
    out.file.write(json.dumps(document, allow_nan=False) + "\n")


def fail(message: str) -> None:
    err.print(plain("error:", "bold red"), plain(message))


class TerminalProgress(Progress):
    @contextmanager
    def step(self, doing: str) -> Iterator[PaceListener]:
        if not err.is_terminal:  # a scheduler's log should show where a run is, or died
            err.print(f"{doing}...")
            yield _PaceLog().tell
            return
        started = time.monotonic()
        columns = (
            bars.SpinnerColumn(),
            bars.TextColumn("{task.description}"),
            bars.TimeElapsedColumn(),
            bars.TextColumn("{task.fields[pace]}", style="dim"),
        )
        with bars.Progress(*columns, console=err, transient=True, redirect_stdout=False) as spinner:
            task = spinner.add_task(doing, pace="")
            yield lambda pace: spinner.update(task, pace=pace or "")
        err.print(plain("✓", "green"), doing, plain(f"{time.monotonic() - started:.0f} s", "dim"))

    def note(self, message: str) -> None:
        err.print(plain(f"  {message}", "dim"))

    def warn(self, message: str) -> None:
        err.print(plain("warning:", "bold yellow"), plain(message))


class _PaceLog:
    """Prints a step's pace as lines, at most one a minute."""

    def __init__(self) -> None:
        self._last = time.monotonic()

    def tell(self, pace: StepPace | None) -> None:
        if pace and time.monotonic() - self._last >= _SECONDS_BETWEEN_LINES:
            self._last = time.monotonic()
            err.print(f"  {pace}")


def print_simulated(simulated: bool) -> None:
    """Say so if the data are simulated."""
    if simulated:
        out.print("\nSIMULATED DATA: these models and users do not exist.", style="bold yellow")


def print_table(title: str, columns: Mapping[str, Sequence[str]]) -> None:
    """Print columns under a title. One with no figure in it is left out."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    shown = {name: cells for name, cells in columns.items() if set(cells) != {MISSING}}
    for name in shown:
        wraps = name in _WORDS[1:]
        table.add_column(
            name, justify="left" if name in _WORDS else "right", no_wrap=not wraps, overflow="fold"
        )
    for cells in zip(*shown.values(), strict=True):
        table.add_row(*(plain(legible(cell)) for cell in cells))
    out.print(plain(f"\n{legible(title)}", "bold"))
    if table.row_count:
        out.print(table)


def print_notes(notes: Iterable[str]) -> None:
    """Print dim lines."""
    for note in notes:
        out.print(plain(legible(note), "dim"))
