"""What is new in a source, as a frame of redacted events."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard import identity
from nirboard.config import SourceSettings
from nirboard.events import IGNORED
from nirboard.formats import files
from nirboard.formats.containers import packing
from nirboard.formats.registry import load_readers
from nirboard.ingest.decode import file_events, open_table, table_events
from nirboard.ingest.log_files import SourceFiles
from nirboard.ingest.origins import Place, fixed_part, origin_of
from nirboard.ingest.sources import Source, SourceTable
from nirboard.lake.reads import Read, already_read
from nirboard.lake.tables import FORMAT_VERSION, describe, quoted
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

# With any other reader feature, such as deletion vectors, a file alone does not give its rows.
_PLAIN_FEATURES = {
    "appendOnly", "invariants", "checkConstraints", "changeDataFeed", "generatedColumns",
    "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck", "domainMetadata", "clustering",
    "inCommitTimestamp",
}  # fmt: skip
_SPELT_EXACTLY_IN_PATHS = (T.StringType, T.DateType, T.IntegralType)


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

    def scan(self, source: Source) -> Scan:
        """Plans the reading of what is new in a source. No record is read yet."""
        return self._files(source) if isinstance(source, SourceFiles) else self._table(source)

    def _files(self, source: SourceFiles) -> Scan:
        """A file that has grown is read whole: how its lines are read depends on those before."""
        settings, spark = self.workspace.config.settings.source, self.workspace.lake.spark
        logs = files.survey(source.paths)
        new = self._unread({path: f"{_state(path)} {logs[path]}" for path in logs}, settings)
        chunks = files.split_all({path: logs[path] for path in new})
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
            unchanged_files=len(logs) - len(new),
        )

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

    def _was_updated(self, table: "Snapshot", place: Place, version: int) -> bool:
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
        readers = load_readers(self._decoding.plug_ins)
        versions = [(reader.name, reader.version) for reader in readers]
        reading = identity.digest(FORMAT_VERSION, versions, settings.digest(), context)
        marks = {
            file: self.key.digest64(f"{reading} {state}".encode(errors="backslashreplace"))
            for file, state in states.items()
        }
        if self.reread or not (marks and self.reads):
            return marks
        limit = self.workspace.config.settings.quality.max_rejected_share
        known = already_read(self.workspace.lake, list(marks.values()), limit)
        return {file: mark for file, mark in marks.items() if mark not in known}

    @property
    def _decoding(self) -> Decoding:
        return self.workspace.config.decoding(self.key)


def _state(path: Path) -> str:
    return " ".join(map(str, (path, *packing.version(path))))


@dataclass(frozen=True)
class Snapshot:
    """One version of a raw Delta table, whose files can be read apart."""

    identifier: str
    rows: DataFrame  # pinned to the version

    @cached_property
    def detail(self) -> Row:
        """The table's id, location, features and partition columns."""
        return describe(self.rows.sparkSession, self.identifier)

    def lineage(self) -> str:
        """A text that changes whenever a file of the table may gain a row or a new meaning."""
        return f"{self.detail.id} {self.rows.schema.json()} {self._last_restore()}"

    def has_update_in(self, commits: int) -> bool:
        """Whether an UPDATE is among the table's latest commits."""
        history = self.rows.sparkSession.sql(f"DESCRIBE HISTORY {self.identifier} LIMIT {commits}")
        return any(commit.operation == "UPDATE" for commit in history.collect())

    def rows_in(self, files: Collection[str]) -> DataFrame:
        """The rows in some of the table's files.

        Delta cannot skip a file by its name, so files that need no Delta are read directly.
        """
        if self._are_plain_parquet(files):
            reader = self.rows.sparkSession.read.schema(self.rows.schema)
            with suppress(PySparkException):  # some catalogs refuse access by path
                rows = reader.option("basePath", self.detail.location).parquet(*files)
                if len(rows.inputFiles()) == len(files):  # a path can be taken for a pattern
                    return rows.select(*map(quoted, self.rows.columns))
        return self.rows.where(F.col("_metadata.file_name").isin(*_names(files)))

    def _are_plain_parquet(self, files: Collection[str]) -> bool:
        if self.detail.minReaderVersion > 1 and set(self.detail.tableFeatures) - _PLAIN_FEATURES:
            return False
        return all(
            isinstance(self.rows.schema[name].dataType, _SPELT_EXACTLY_IN_PATHS)
            and all(f"/{name}=" in file for file in files)
            for name in self.detail.partitionColumns
        )

    def _last_restore(self) -> int | None:
        """A restore can bring back rows that a deletion vector hid in a file already read."""
        if "deletionVectors" not in self.detail.tableFeatures:
            return None
        history = self.rows.sparkSession.sql(f"DESCRIBE HISTORY {self.identifier}")
        restores = history.where(F.col("operation") == "RESTORE")
        version: int | None = restores.agg(F.max("version")).collect()[0][0]
        return version


def _names(files: Collection[str]) -> set[str]:
    """Spark gives a file's name with or without a URL's escapes."""
    names = {file.rpartition("/")[2] for file in files}
    return {*names, *map(quote, names), *map(unquote, names)}
