"""The record of each run: its row in `runs`, and the rules that it scored with."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Final, Literal, TypeVar

from nirboard.configuration import Configuration
from nirboard.errors import InputError
from nirboard.home import InHome, write_whole
from nirboard.lake.tables import Lake
from nirboard.models import Models
from nirboard.signals import Specification

_Rules = TypeVar("_Rules", Specification, Models)

#: A run has this among its counts only if labelled tasks corrected its board.
LABELLED_TASKS: Final = "labelled_tasks"


@dataclass(frozen=True, kw_only=True)
class Run:
    """A row of `runs`. It is the last thing that a run writes, and makes its board visible."""

    run_id: str
    status: Literal["published", "failed"]
    started: datetime
    finished: datetime
    version: str  # of nirboard
    sources: str  # JSON: each source read, with its Delta version and counts
    batch: int  # the newest batch of `events` that was scored
    configuration: str  # JSON
    specification: str  # digest of signals.yaml
    seed: int
    counts: dict[str, int]
    track: str | None
    window_start: datetime | None
    window_end: datetime | None
    verdict: str | None
    simulated: bool

    @property
    def as_of(self) -> datetime:
        return self.window_end or self.finished

    @property
    def is_corrected(self) -> bool:
        """Whether labels corrected its board, whose figures then mean something else."""
        return LABELLED_TASKS in self.counts


def load_runs(lake: Lake) -> list[Run]:
    """Load every run, oldest first."""
    runs = (replace(Run(**row), counts=dict(row["counts"])) for row in lake.collect("runs"))
    return sorted(runs, key=lambda run: run.finished)


def find_run(runs: Sequence[Run], prefix: str | None) -> Run:
    """Find the published run whose id starts with `prefix`. Without one, take the latest."""
    published = [run for run in runs if run.status == "published"]
    if not published:
        raise InputError("no run has published a board yet; start with `nirboard run`")
    found = [run for run in runs if run.run_id.startswith(prefix)] if prefix else published[-1:]
    latest = ", ".join(f"{r.run_id[:8]} ({r.finished:%Y-%m-%d})" for r in published[:-9:-1])
    if len(found) != 1:
        raise InputError(f"{len(found)} runs have an id like {prefix}; the latest are {latest}")
    if found[0].status != "published":
        raise InputError(f"run {prefix} failed the quality gate, so it has no board; try {latest}")
    return found[0]


def keep_rules(home: Path, config: Configuration) -> None:
    """Copy a run's signal specification and price list into the home, under their digests.

    Redaction rules are not kept, as a team's own terms may be secret.
    """
    signals, models = config.signals, config.models
    if not (file := _file(home, Specification, signals.digest())).exists():
        write_whole(file.with_suffix(".npz"), signals.weights().to_bytes())
        # Examples move no score, and a team may have taken its own from conversations.
        examples: Any = {"signals": {"__all__": {"examples"}}}
        write_whole(file, signals.model_dump_json(exclude=examples))
    if not (file := _file(home, Models, models.digest())).exists():
        write_whole(file, models.model_dump_json())


def kept_rules(home: Path, digest: str, today: _Rules) -> _Rules:
    """Load the kept rules of that digest. If the copy is gone or unreadable, return `today`."""
    if today.digest() == digest:
        return today
    file = _file(home, type(today), digest)
    try:
        values = json.loads(file.read_bytes())
        if "language" in values:
            values["language"]["classifier"] = file.with_suffix(".npz")
        # A section that is newer than the copy is today's.
        return type(today).model_validate(today.model_dump(mode="json") | values)
    except (OSError, ValueError):
        return today


def _file(home: Path, kind: type, digest: str) -> Path:
    return home / InHome.RULES / f"{kind.__name__.lower()}-{digest}.json"
