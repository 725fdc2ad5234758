"""What is new in a source, as a frame of redacted events."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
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
from nirboard.formats import files
from nirboard.formats.containers import packing
from nirboard.formats.registry import load_readers
from nirboard.ingest.decode import file_events, open_table, table_events
from nirboard.ingest.log_files import SourceFiles
from nirboard.ingest.sources import Source, SourceTable
from nirboard.lake.reads import already_read
from nirboard.lake.tables import describe, quoted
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


@dataclass(frozen=True)
class Scan:
    """The events of one source that are still to be read, and how much of it was skipped."""

    name: str
    version: int | None
    events: DataFrame | None  # None where nothing is new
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

    def scan(self, source: Source) -> Scan:
        """Plans the reading of what is new in a source. No record is read yet."""
        name = Redactor(self.workspace.config.redaction).redact(source.name)
        return (
            self._files(source, name)
            if isinstance(source, SourceFiles)
            else self._table(source, name)
        )

    def _files(self, source: SourceFiles, name: str) -> Scan:
        """A file that has grown is read whole: how its lines are read depends on those before."""
        settings = self.workspace.config.settings.source
        logs = files.survey(source.paths)
        new = self._unread({path: f"{_state(path)} {logs[path]}" for path in logs}, settings)
        chunks = files.split_all({path: logs[path] for path in new})
        spark = self.workspace.lake.spark
        events = file_events(spark, chunks, settings, self._decoding) if chunks else None
        return Scan(name, None, events, new.values(), len(logs) - len(new))

    def _table(self, source: SourceTable, name: str) -> Scan:
        spark, settings = self.workspace.lake.spark, source.settings
        decode = partial(table_events, name=name, settings=settings, decoding=self._decoding)
        rows, version = open_table(spark, source.identifier)
        if version is None or _CHANGEABLE_SQL.search(settings.where or ""):
            return Scan(name, version, decode(rows))
        table = Snapshot(source.identifier, rows)
        paths = (rows.where(settings.where) if settings.where else rows).inputFiles()
        new = self._unread({path: path for path in paths}, settings, table.lineage())
        if not (unchanged := len(paths) - len(new)):
            return Scan(name, version, decode(rows), new.values())
        events = decode(table.rows_in(new)) if new else None
        return Scan(name, version, events, new.values(), unchanged)

    def _unread(
        self, states: Mapping[File, str], settings: SourceSettings, *context: Any
    ) -> dict[File, int]:
        readers = load_readers(self._decoding.plug_ins)
        versions = [(reader.name, reader.version) for reader in readers]
        reading = identity.digest(versions, settings.digest(), context)
        marks = {
            file: self.key.digest64(f"{reading} {state}".encode(errors="backslashreplace"))
            for file, state in states.items()
        }
        if self.reread or not marks:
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
