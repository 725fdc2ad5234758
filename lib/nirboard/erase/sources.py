"""The names of a lake's sources, which may hold a user's id."""

from collections.abc import Callable
from typing import Final

import pyarrow as pa
from pyspark.sql import functions as F

from nirboard.lake.reads import load_reads
from nirboard.lake.tables import Lake, Table

_RECORDS: Final[tuple[Table, ...]] = ("runs", "reads")


def source_names(lake: Lake) -> set[str]:
    """Return the name of every source, and of every file that an event or a read names."""
    files = lake.read("events").select("source").dropna().distinct()
    return {row.source for row in files.collect()} | names_in_reads(lake)


def names_in_reads(lake: Lake) -> set[str]:
    """Return the name of every source, and of the files that a read names as lost or skipped."""
    names: set[str] = set()
    for read in load_reads(lake):
        names.update([read.source, read.census.skipped, *read.census.examples.values()])
    return names


def rename_sources(lake: Lake, rename: Callable[[str], str]) -> None:
    """Rename sources in every table that names them."""
    for table in filter(lake.exists, _RECORDS):
        rows = lake.read(table)
        before = rows.toArrow()
        after = pa.table([_renamed(column, rename) for column in before.columns], before.schema)
        if after != before:
            lake.overwrite(table, lake.spark.createDataFrame(after, rows.schema).coalesce(1))
    events = lake.read("events")
    names = [row.source for row in events.select("source").dropna().distinct().collect()]
    if changes := [{"source": old, "name": new} for old in names if (new := rename(old)) != old]:
        renames = F.broadcast(lake.spark.createDataFrame(pa.Table.from_pylist(changes)))
        lake.update(
            "events", events.select("id", "source").join(renames, "source"), {"source": "new.name"}
        )


def _renamed(column: pa.ChunkedArray, rename: Callable[[str], str]) -> pa.ChunkedArray:
    def renamed(cell: object) -> object:
        if isinstance(cell, list):
            return list(map(renamed, cell))
        return rename(cell) if isinstance(cell, str) else cell

    kind = column.type.value_type if pa.types.is_list(column.type) else column.type
    if not pa.types.is_string(kind):
        return column
    return pa.chunked_array([list(map(renamed, column.to_pylist()))], column.type)
