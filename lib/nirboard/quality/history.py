"""Writes the Data Docs of all runs: an index, and each check's values over time.

It is made from the report folders alone, so it holds the runs of every earlier release too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Final, NamedTuple

import orjson
from pydantic import TypeAdapter

from nirboard.home import write_whole
from nirboard.quality.checks import Check
from nirboard.quality.coverage import Coverage
from nirboard.quality.pages import render
from nirboard.words import moment

_FILE: Final = "data-docs.html"

#: The way there from a run's report.
HISTORY_LINK: Final = f"../{_FILE}"

_COVERAGE_FILE: Final = "coverage.json"
_COVERAGE: Final = TypeAdapter(Coverage)

_WIDTH, _HEIGHT, _MARGIN = 200, 36, 6


@dataclass(frozen=True)
class PastRun:
    """The checks of one earlier run, as its report folder holds them."""

    run_id: str
    folder: str
    finished: datetime
    published: bool
    simulated: bool
    window: str | None
    checks: list[Check]
    coverage: Coverage | None  # the first release kept none

    @property
    def name(self) -> str:
        """The period of its data, as far as that is known."""
        name = self.coverage.period if self.coverage else self.window
        name = name or f"logs read on {moment(self.finished)}"
        return name[0].upper() + name[1:]


class CheckInRun(NamedTuple):
    run: PastRun
    check: Check


class Dot(NamedTuple):
    """One run's point on a check's chart."""

    x: float
    y: float
    result: CheckInRun


def keep_coverage(coverage: Coverage, data_docs: Path) -> None:
    """Leave a run's coverage in its Data Docs folder, where the page of all runs finds it."""
    (data_docs / _COVERAGE_FILE).write_bytes(_COVERAGE.dump_json(coverage, indent=2))


def write_history(reports: Path, recorded: Collection[str]) -> Path:
    """Write the page of all runs' checks into the reports folder, and return its path.

    Only runs whose ids are `recorded` in the lake count: a killed run can leave a report and no
    board.
    """
    runs = [run for run in _past_runs(reports) if run.run_id in recorded]
    results = defaultdict(list)
    for run in runs:
        for check in run.checks:
            results[check.table, check.description].append(CheckInRun(run, check))
    size = {"width": _WIDTH, "height": _HEIGHT}
    content = render("history.html", runs=runs, results=results, dots=_dots, **size)
    write_whole(reports / _FILE, content)
    return reports / _FILE


def _past_runs(reports: Path) -> Iterator[PastRun]:
    """Oldest first. Whatever else a team keeps in the folder is passed over."""
    for file in sorted(reports.glob("*/board.json"), key=_age):
        try:
            yield _read(file)
        except (OSError, ValueError, LookupError, TypeError):
            continue


def _age(file: Path) -> tuple[str, float]:
    return file.parent.name.rpartition("-")[0], file.stat().st_mtime


def _read(file: Path) -> PastRun:
    board, folder = orjson.loads(file.read_bytes()), file.parent.name
    coverage = file.parent / "data-docs" / _COVERAGE_FILE
    return PastRun(
        run_id=board["run_id"],
        folder=folder,
        finished=datetime.strptime(folder.rpartition("-")[0], "%Y%m%d-%H%M%S").replace(tzinfo=UTC),
        published=board["status"] == "published",
        simulated=board["simulated"],
        window=board["window"],
        checks=[Check(**check) for check in board["checks"]],
        coverage=_COVERAGE.validate_json(coverage.read_bytes()) if coverage.exists() else None,
    )


def _dots(results: Sequence[CheckInRun]) -> list[Dot]:
    """Run by run, on a scale that includes zero. A result that is no number lies on that line."""
    values = [result.check.value or 0.0 for result in results]
    low, high = min(0.0, *values), max(0.0, *values)
    step = (_WIDTH - 2 * _MARGIN) / max(len(results) - 1, 1)
    rise = (_HEIGHT - 2 * _MARGIN) / ((high - low) or 1)
    return [
        Dot(round(_MARGIN + place * step, 1), round(_HEIGHT - _MARGIN - (value - low) * rise, 1), r)
        for place, (value, r) in enumerate(zip(values, results, strict=True))
    ]
