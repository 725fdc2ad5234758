"""A row of `runs`. It is the last thing written to the lake, and it makes a board visible."""

import json
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeVar

from nirboard.configuration import Configuration
from nirboard.home import write_whole
from nirboard.lake.tables import Lake
from nirboard.models import Models
from nirboard.signals import Specification

_Rules = TypeVar("_Rules", Specification, Models)


@dataclass(frozen=True, kw_only=True)
class Run:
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


def load_runs(lake: Lake) -> list[Run]:
    """Oldest first."""
    runs = (replace(Run(**row), counts=dict(row["counts"])) for row in lake.collect("runs"))
    return sorted(runs, key=lambda run: run.finished)


def keep_rules(home: Path, config: Configuration) -> None:
    signals, models = config.signals, config.models
    if not (file := _file(home, Specification, signals.digest())).exists():
        write_whole(file.with_suffix(".npz"), signals.weights().to_bytes())
        # Examples move no score, and a team may have taken its own from conversations.
        examples: Any = {"signals": {"__all__": {"examples"}}}
        write_whole(file, signals.model_dump_json(exclude=examples))
    if not (file := _file(home, Models, models.digest())).exists():
        write_whole(file, models.model_dump_json())


def kept_rules(home: Path, digest: str, today: _Rules) -> _Rules:
    """The rules of that digest, else `today`'s: the copy may be gone, or be of another release."""
    if today.digest() == digest:
        return today
    file = _file(home, type(today), digest)
    try:
        values = json.loads(file.read_bytes())
        if "language" in values:
            values["language"]["classifier"] = file.with_suffix(".npz")
        return type(today).model_validate(values)
    except (OSError, ValueError):
        return today


def _file(home: Path, kind: type, digest: str) -> Path:
    return home / "rules" / f"{kind.__name__.lower()}-{digest}.json"
