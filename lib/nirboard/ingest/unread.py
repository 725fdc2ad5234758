"""What is new in a source, as a frame of redacted events."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard import identity
from nirboard.config import SourceSettings
from nirboard.events import IGNORED
from nirboard.formats import files
from nirboard.formats.containers import packing
from nirboard.formats.records import Record
from nirboard.formats.registry import load_readers
from nirboard.ingest.bookmarks import Unread, unread_part
from nirboard.ingest.decode import file_events, open_table, table_events
from nirboard.ingest.log_files import SourceFiles
from nirboard.ingest.origins import Place, fixed_part, origin_of
from nirboard.ingest.snapshot import Snapshot
from nirboard.ingest.sources import Source, SourceTable
from nirboard.lake.reads import Bookmark, Read, already_read, last_bookmarks
from nirboard.lake.tables import FORMAT_VERSION
from nirboard.lake.workspace import Workspace
from nirboard.local.decoder import Decoding
from nirboard.privacy import Key, Redactor

File = TypeVar("File")

# A row that such SQL passes over today may be picked tomorrow.
_CHANGEABLE_SQL = re.compile(
    r"\b(current_\w+|localtimestamp|select|table|(now|curdate|getdate|rand\w*|unix_timestamp)\s*\()"
    r"|'(now|today|yesterday|tomorrow)'",
    re.IGNORECASE,
)


@dataclass(frozen=True, kw_only=True)
class Scan:
    """The events of one source that are still to be read, and how much of it was skipped."""

    name: str
    places: Sequence[Place]
    roots: tuple[str, ...]  # the origins under which every file was listed
    version: int | None = None
    events: DataFrame | None = None  # None where nothing is new
    is_table: bool = False
    is_whole: bool = True  # whether `events` has all that each of its origins holds
    condition: str | None = None  # that has yet to pick the sessions of files
    marks: Collection[int] = ()  # of the files that it opens
    bookmarks: Mapping[str, Bookmark] = field(default_factory=dict)  # of each origin that it reads
    resumed: Collection[str] = ()  # the origins whose first part it leaves out
    unchanged_files: int = 0


@dataclass(frozen=True)
class SourceScanner:
    """Finds the files of a source that the lake has not read, by a mark kept for each.

    A file's mark changes with the file, and with the way that it is read.
    """

    workspace: Workspace
    key: Key
    reread: bool
    reads: Sequence[Read] = ()  # the lake's earlier ones
    may_resume: bool = True  # whether a file that has only grown is read from its bookmark

    def scan(self, source: Source) -> Scan:
        """Plans the reading of what is new in a source. No record is read yet."""
        return self._files(source) if isinstance(source, SourceFiles) else self._table(source)

    def _files(self, source: SourceFiles) -> Scan:
        settings, spark = self.workspace.config.settings.source, self.workspace.lake.spark
        logs = files.survey(source.paths)
        new = self._unread({path: f"{_state(path)} {logs[path]}" for path in logs}, settings)
        parts = self._unread_parts({path: logs[path] for path in new}, settings)
        chunks = [chunk for part in parts.values() for chunk in part.chunks]
        events = file_events(spark, chunks, settings, self._decoding) if chunks else None
        places = {path: self._place(path) for path in source.named}
        name = self._redact(source.name)
        return Scan(
            name=name,
            places=list(places.values())
            or [self._place(source.paths[0].parent)._replace(name=name)],
            roots=tuple(place.origin for path, place in places.items() if not files.is_glob(path)),
            events=None if events is None else events.withColumn("is_picked", F.lit(True)),
            condition=settings.where,
            marks=() if _CHANGEABLE_SQL.search(settings.where or "") else new.values(),
            bookmarks={origin: part.bookmark for origin, part in parts.items()},
            resumed={origin for origin, part in parts.items() if part.is_resumed},
            unchanged_files=len(logs) - len(parts),
        )

    def _unread_parts(
        self, logs: Mapping[Path, Record], settings: SourceSettings
    ) -> dict[str, Unread]:
        """What is new in each file that was not just saved again, by its origin.

        A filter must see the start of each session, so under one no file is resumed.
        """
        origins = {path: origin_of(str(path), self.key) for path in logs}
        names = {path: self.key.digest64(origin.encode()) for path, origin in origins.items()}
        last = {}
        if names and self.reads and self.may_resume and not (self.reread or settings.where):
            last = last_bookmarks(self.workspace.lake, list(names.values()), self.most_lost)
        reading = self._reading(settings)
        parts = {
            origins[path]: unread_part(
                files.split_all({path: beside}),
                last.get(names[path], Bookmark(names[path])),
                f"{reading} {beside}",
                self.key,
            )
            for path, beside in logs.items()
        }
        return {origin: one for origin, one in parts.items() if one.chunks or not one.is_resumed}

    def _place(self, path: Path) -> Place:
        name = files.stored_name(str(path.resolve()), self.workspace.config.settings.source)
        return Place(self._redact(name), origin_of(str(fixed_part(path)), self.key))

    def _table(self, source: SourceTable) -> Scan:
        settings = source.settings
        place = Place(self._redact(source.name), origin_of(source.name, self.key))
        rows, version = open_table(self.workspace.lake.spark, source.identifier)
        whole = Scan(
            name=place.name,
            places=[place],
            roots=(place.origin,),
            version=version,
            events=self._rows(rows, place, settings),
            is_table=True,
            is_whole=self.reread or not settings.where,
        )
        if version is None or _CHANGEABLE_SQL.search(settings.where or ""):
            return whole
        table = Snapshot(source.identifier, rows)
        paths = (rows.where(settings.where) if settings.where else rows).inputFiles()
        new = self._unread({path: path for path in paths}, settings, table.lineage())
        unchanged = len(paths) - len(new)
        if not unchanged or (new and whole.is_whole and self._was_updated(table, place, version)):
            return replace(whole, marks=new.values())
        events = self._rows(table.rows_in(new), place, settings) if new else None
        return replace(
            whole, events=events, is_whole=False, marks=new.values(), unchanged_files=unchanged
        )

    def _rows(self, rows: DataFrame, place: Place, settings: SourceSettings) -> DataFrame:
        """A reread decodes even the rows that the filter passes over, to know them from deleted."""
        decode = partial(table_events, name=place.name, decoding=self._decoding)
        events = decode(rows, settings=settings).withColumn("is_picked", F.lit(True))
        if self.reread and settings.where:
            others = rows.where(~F.expr(settings.where).eqNullSafe(True))
            passed_over = decode(others, settings=settings.changed(where=None))
            passed_over = passed_over.where(F.col("kind") != IGNORED)
            events = events.unionByName(passed_over.withColumn("is_picked", F.lit(False)))
        return events.withColumn("origin", F.lit(place.origin))

    def _was_updated(self, table: Snapshot, place: Place, version: int) -> bool:
        """Only the whole of a table shows which event an updated row no longer gives."""
        own = (r for r in self.reads if place.origin in (r.origins or ()) and not r.is_held)
        commits = version - max((read.version or 0 for read in own), default=version)
        return commits > 0 and table.has_update_in(commits)

    def _redact(self, name: str) -> str:
        return self._redactor.redact(name)

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self.workspace.config.redaction)

    def _unread(
        self, states: Mapping[File, str], settings: SourceSettings, *context: Any
    ) -> dict[File, int]:
        reading = self._reading(settings, *context)
        marks = {
            file: self.key.digest64(f"{reading} {state}".encode(errors="backslashreplace"))
            for file, state in states.items()
        }
        if self.reread or not (marks and self.reads):
            return marks
        known = already_read(self.workspace.lake, list(marks.values()), self.most_lost)
        return {file: mark for file, mark in marks.items() if mark not in known}

    def _reading(self, settings: SourceSettings, *context: Any) -> str:
        """A digest of all that decides which events a record gives."""
        readers = load_readers(self._decoding.plug_ins)
        versions = [(reader.name, reader.version) for reader in readers]
        return identity.digest(FORMAT_VERSION, versions, settings.digest(), context)

    @property
    def most_lost(self) -> float:
        """The share of a read that may be lost before it fails the gate."""
        return self.workspace.config.settings.quality.max_rejected_share

    @property
    def _decoding(self) -> Decoding:
        return self.workspace.config.decoding(self.key)


def _state(path: Path) -> str:
    return " ".join(map(str, (path, *packing.version(path))))
