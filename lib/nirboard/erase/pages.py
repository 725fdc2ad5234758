"""Takes back the review pages, exports and evidence pages that show text which is erased."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard.errors import InputError
from nirboard.home import InHome, write_whole
from nirboard.lake.workspace import Workspace
from nirboard.privacy.pages import BLIND_LENGTH, mark_withdrawn, pages_showing, registered_pages
from nirboard.review.sampling.answers import read_answers
from nirboard.review.sampling.sample import Sample
from nirboard.review.sampling.sheet import render_answers


def withdraw_pages(workspace: Workspace, pages: Iterable[Path]) -> list[Path]:
    """Delete the pages that lie in the home, and return them. `pages_left` gives the others."""
    home, deleted = workspace.home, []
    for page in dict.fromkeys(pages):
        if page.is_relative_to(home):
            _save_labels(workspace, page)
            page.unlink()
            deleted.append(page)
        else:
            mark_withdrawn(home, page)
    return deleted


def take_back(workspace: Workspace, pages: Iterable[Path]) -> None:
    """Withdraw pages, and tell the user of each one that was deleted."""
    for page in withdraw_pages(workspace, pages):
        workspace.progress.note(f"Deleted {page}")


def pages_left(home: Path) -> list[Path]:
    """List the pages outside the home that show erased text, until their owner deletes them."""
    return [page.path for page in registered_pages(home) if page.is_withdrawn]


def pages_written_before(home: Path, time: datetime) -> list[Path]:
    """List the pages and abandoned replays' runs that have not changed since `time`."""
    pages = [page.path for page in registered_pages(home) if not page.is_withdrawn]
    pages += (home / InHome.REPLAYS).glob("*/*.jsonl")
    return [page for page in pages if page.stat().st_mtime < time.timestamp()]


def pages_of(home: Path, events: DataFrame) -> list[Path]:
    """List the pages that show the `session` of any of these events."""
    shown = on_pages(home, events.select("session"), "session")
    return pages_showing(home, (session for (session,) in shown))


def on_pages(home: Path, rows: DataFrame, column: str) -> list[tuple[Any, ...]]:
    """Collect the distinct rows whose `column` names a session or a thread that a page shows."""
    if not (shown := {name for page in registered_pages(home) for name in page.sessions}):
        return []
    blinded = rows.sparkSession.createDataFrame(pa.table({"blinded": list(shown)}))
    is_shown = F.substring(F.sha2(column, 256), 1, BLIND_LENGTH) == F.col("blinded")
    return [tuple(row) for row in rows.join(blinded, is_shown, "left_semi").distinct().collect()]


def _save_labels(workspace: Workspace, page: Path) -> None:
    """A review sheet may hold hours of labels that are not imported yet."""
    if page.suffix != ".csv":
        return
    with suppress(InputError):  # a sheet that cannot be read cannot be imported either
        samples = [
            s for s in Sample.all_in(workspace.home) if s.folder(workspace.home) == page.parent
        ]
        if answers := read_answers(page, samples).given:
            kept = page.with_name(f"labels-{datetime.now(UTC):%Y%m%d-%H%M%S}.csv")
            write_whole(kept, render_answers(samples[0], answers))
            workspace.progress.note(f"The labels in {page} are kept without their text in {kept}")
