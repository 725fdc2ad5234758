"""Finds the stored events of sources that a user names, to limit a board or to drop them."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.errors import InputError
from nirboard.formats import files
from nirboard.ingest.origins import in_brief, origin_of
from nirboard.lake.reads import load_reads, source_names
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import Table
from nirboard.lake.workspace import Workspace, key_of_lake
from nirboard.privacy import Redactor


@dataclass(frozen=True)
class NamedSources:
    """Files, folders and tables, which need not exist any more."""

    origins: tuple[str, ...]
    names: tuple[str, ...]  # as they are stored
    recorded: tuple[str, ...]  # those that were given redacted, as a report shows them

    @classmethod
    def of(cls, arguments: Sequence[str], workspace: Workspace) -> Self:
        config, key = workspace.config, key_of_lake(workspace)
        redact = Redactor(config.redaction).redact
        paths = [path for argument in arguments for path in _meanings(argument)]
        return cls(
            tuple(origin_of(path, key) for path in paths),
            tuple(redact(files.stored_name(path, config.settings.source)) for path in paths),
            tuple(path for path in paths if "[REDACTED" in path),
        )

    def include(self, holder: Column) -> Column:
        """Whether a holder is one of them, or lies in one."""
        return _any([holder.origin.startswith(origin) for origin in self.origins])

    def gave(self) -> Column:
        """Whether a row of format 1, which has no holders, was read from one of them."""
        return F.isnull("holders") & _is_named(self.names)

    def hold(self) -> Column:
        """Whether any of them holds a stored event."""
        by_holder = F.exists("holders", self.include).eqNullSafe(True)
        return by_holder | self.gave() | _is_named(self.recorded)

    def overlap(self, name: str, origin: str | None) -> bool:
        """Whether a place that was read lies in one of them, or holds one."""
        own, others = (f"{name}/", [f"{other}/" for other in self.names])
        if origin and not self.recorded:
            own, others = origin, list(self.origins)
        return any(own.startswith(other) or other.startswith(own) for other in others)


def limited(workspace: Workspace, sessions: DataFrame, links: Table = "links") -> DataFrame:
    """Keep the sessions of `board.sources`: those with any event that one of them holds."""
    if not (names := workspace.config.settings.board.sources):
        return sessions
    events = linked_events(workspace.lake, links).where(NamedSources.of(names, workspace).hold())
    return sessions.join(events.select("session"), "session", "left_semi")


def chosen_sources(workspace: Workspace) -> list[str]:
    """Name the sources in `board.sources`. It raises InputError for one that was never read."""
    reads, names = load_reads(workspace.lake), []
    for argument in workspace.config.settings.board.sources:
        named = NamedSources.of([argument], workspace)
        if not any(named.overlap(*place) for read in reads for place in read.named()):
            known = ", ".join(in_brief(source_names(reads))) or "none"
            raise InputError(f"--source {argument}: the lake has no such source; it has {known}")
        names.append(named.names[0])
    return names


def _meanings(argument: str) -> list[str]:
    """A name as a table's, and as a path with the files that its globs and links lead to."""
    path = Path(argument).expanduser()
    if not argument.strip():
        return []
    whole = path.resolve()
    is_listed = files.is_glob(path) or (path.is_dir() and not files.is_delta_table(path))
    found = files.find_logs([path]).files if is_listed and "[REDACTED" not in argument else []
    elsewhere = [str(file) for file in found if not file.is_relative_to(whole)]
    as_table = [] if path.exists() or path.is_absolute() else [argument.rstrip("/")]
    return [*as_table, str(whole), *elsewhere]


def _is_named(names: Sequence[str]) -> Column:
    source = F.concat(F.coalesce("source", F.lit("")), F.lit("/"))
    return _any([source.startswith(f"{name}/") for name in names])


def _any(conditions: Sequence[Column]) -> Column:
    """As an array, since a chain of thousands of ORs would overflow Spark's stack."""
    return F.array_contains(F.array(F.lit(False), *conditions), True)
