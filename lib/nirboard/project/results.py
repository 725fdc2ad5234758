"""What the stages return when they are run one at a time."""

from dataclasses import dataclass

from nirboard.lake.reads import Read
from nirboard.lake.tidy import Tidied
from nirboard.results import Result


@dataclass(frozen=True)
class Prepared(Result):
    """What `prepare` found in each source."""

    reads: list[Read]


@dataclass(frozen=True)
class Scored(Result):
    """How many sessions `signals` scored, and the digest of its specification."""

    scored: int
    specification: str


@dataclass(frozen=True)
class TidiedLake(Result):
    """Each table's files before and after `tidy`."""

    tables: list[Tidied]


@dataclass(frozen=True)
class LoggedRun:
    """A run's id in the lake and in MLflow."""

    run_id: str
    mlflow_run_id: str


@dataclass(frozen=True)
class Tracked(Result):
    """The runs that `track` sent to MLflow."""

    logged: list[LoggedRun]
