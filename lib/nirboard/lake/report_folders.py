"""A report is written out of sight, and moved to `reports/` once its run is in the lake."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from nirboard.home import InHome
from nirboard.lake.runs import Run


def report_folder(home: Path, run: Run) -> Path:
    return home / InHome.REPORTS / f"{run.finished:%Y%m%d-%H%M%S}-{run.run_id[:8]}"


def draft_folder(home: Path, run: Run) -> Path:
    return home / InHome.DRAFTS / report_folder(home, run).name


def settle_drafts(home: Path, runs: Iterable[Run]) -> None:
    """Reveals the reports of `runs`. Any other is what a killed run left, and is deleted."""
    for run in runs:
        if (draft := draft_folder(home, run)).is_dir():
            (home / InHome.REPORTS).mkdir(exist_ok=True)
            shutil.move(draft, report_folder(home, run))
    shutil.rmtree(home / InHome.DRAFTS, ignore_errors=True)
