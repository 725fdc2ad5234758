"""One version of a raw Delta table, and the rows of some of its files."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote, unquote

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.lake.tables import describe, quoted

# With any other reader feature, such as deletion vectors, a file alone does not give its rows.
_PLAIN_FEATURES = {
    "appendOnly", "invariants", "checkConstraints", "changeDataFeed", "generatedColumns",
    "timestampNtz", "v2Checkpoint", "vacuumProtocolCheck", "domainMetadata", "clustering",
    "inCommitTimestamp",
}  # fmt: skip
_SPELT_EXACTLY_IN_PATHS = (T.StringType, T.DateType, T.IntegralType)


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
