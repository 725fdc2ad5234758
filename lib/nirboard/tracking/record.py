"""All that MLflow is told of one run. It can be written down, and sent later."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from nirboard.stats import Row

#: The tag that holds the run's id in the lake, by which a second attempt finds the first.
RUN_ID = "nirboard.run_id"

#: The tag that tells a `leaderboard` from a `model` and from a model's `history`.
KIND = "nirboard.kind"

#: The tag that the lines of comparable boards share.
SERIES = "nirboard.series"

#: The longest tag that every store takes. A description is a tag too.
TAG_LENGTH = 5000


@dataclass(frozen=True)
class Input:
    """A table or a source that a run read."""

    name: str
    role: str  # raw, or the lake table's name
    version: int | None  # of a Delta table


@dataclass(frozen=True)
class TrackedRun:
    """One run's parameters, tags, counts, rows and artifacts, as MLflow will get them.

    No parameter may name a source. A name can hold a user's id, and MLflow cannot change a
    parameter when that user is forgotten.
    """

    name: str
    description: str
    published: bool
    started: datetime
    params: Mapping[str, str]
    tags: Mapping[str, str]
    counts: Mapping[str, float]  # and the lead figures, which are the board run's metrics
    inputs: Sequence[Input]
    rows: Sequence[Row]
    artifacts: Path
    finished: datetime | None = None
    findings: Mapping[str, str] = field(default_factory=dict)  # parameters of the board's run alone


def digest_of(value: object) -> str:
    """Return a short code that is the same for equal values."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]
