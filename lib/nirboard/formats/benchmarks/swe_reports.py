"""SWE-bench's reports: which instances a run attempted, and which of them it resolved."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Final

from nirboard.formats.containers.peeking import peek, peek_text
from nirboard.formats.records import Record

_REPORT_FOLDERS: Final = (
    "logs", "results", "reports", "eval", "evaluation_results", "eval_outputs", "sb-cli-reports",
)  # fmt: skip
_ATTEMPTED: Final = (
    "submitted_ids", "completed_ids", "unresolved_ids", "empty_patch_ids", "error_ids", "generated",
)  # fmt: skip
_INSTANCE_REPORTS: Final = ("report.json", "per_instance_details.json")
_UNFINISHED: Final = ("no_generation", "no_logs")
_MENTIONS_VERDICTS: Final = re.compile(
    r'"(?:resolved_ids|submitted_ids|completed_ids|total_instances)"'
)
_OPENING: Final = 2**12


@dataclass(frozen=True)
class SweReport:
    """One file of verdicts."""

    path: Path
    root: Path  # the folder that holds its run
    label: str | None  # `MODEL.RUN_ID`, where the harness's own names give them
    verdicts: dict[str, bool | None]  # None for an instance that it lists without judging
    resolved: frozenset[str] = field(default_factory=frozenset)  # where it lists only successes


def find_reports(paths: Sequence[Path]) -> Iterator[SweReport]:
    """Find the reports of single instances, the summaries of runs, and leaderboards' results."""
    for path in paths:
        if path.suffix != ".json" or not _may_be_report(path):
            continue
        held = peek(path)
        if isinstance(held.get("resolved_ids"), list):
            label = path.stem if "." in path.stem else None
            verdicts = dict.fromkeys(_ids(held, *_ATTEMPTED), False)
            verdicts |= dict.fromkeys(_ids(held, "resolved_ids"), True)
            yield SweReport(path, _root(path.parent), label, {**verdicts})
        elif path.name == "results.json" and isinstance(held.get("resolved"), list):
            listed = dict.fromkeys(_ids(held, *_ATTEMPTED, *_UNFINISHED))
            yield SweReport(
                path, _root(path.parent), None, listed, frozenset(_ids(held, "resolved"))
            )
        elif path.name in _INSTANCE_REPORTS and held and all(map(_is_verdict, held.values())):
            folder = path.parent.parent if path.parent.name in held else path.parent
            judged = {task: entry["resolved"] for task, entry in held.items()}
            yield SweReport(path, *run_of(folder), judged)


def run_of(folder: Path) -> tuple[Path, str | None]:
    """Give the root and the label of the run whose instances' folders lie in this one."""
    harness = folder.parent.parent
    if harness.name == "run_evaluation":  # logs/run_evaluation/RUN_ID/MODEL
        return _root(harness.parent), f"{folder.name}.{folder.parent.name}"
    return _root(folder), None


def _root(folder: Path) -> Path:
    return folder.parent if folder.name in _REPORT_FOLDERS else folder


def _may_be_report(path: Path) -> bool:
    """Judge by its name or its opening, so that a folder of large logs is not parsed twice."""
    is_named = path.name in (*_INSTANCE_REPORTS, "results.json")
    return is_named or bool(_MENTIONS_VERDICTS.search(peek_text(path, _OPENING)))


def _is_verdict(entry: Any) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("resolved"), bool)


def _ids(held: Record, *names: str) -> list[str]:
    lists = (held[name] for name in names if isinstance(held.get(name), list))
    return [task for tasks in lists for task in tasks if isinstance(task, str)]
