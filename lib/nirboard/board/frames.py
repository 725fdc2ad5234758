"""Opens whatever table `estimate` is given. Spark is imported only for a Spark frame."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Final

import pyarrow as pa

from nirboard.board.arrow_table import SESSION_SCHEMA, ArrowTable
from nirboard.board.selection import SessionTable
from nirboard.board.tables import column_names, from_pandas, read_file, with_times
from nirboard.errors import InputError
from nirboard.events import REPLAY
from nirboard.stats import ArrowSessions, Columns, Metrics, Sessions

#: The columns by which a board chooses its sessions, and by which a `sessions` table is known.
SESSION_LABELS: Final = ("session", "model", "user_id", "task_id", "track", "verdict_source")
SESSION_NUMBERS: Final = (
    "started", "success", "confirmed", "turns", "model_calls", "has_verdict", "verdict_events",
)  # fmt: skip


def columns_in(frame: Any) -> list[str]:
    """List the names of a table's columns."""
    if isinstance(frame, str | os.PathLike):
        return column_names(Path(frame))
    if _is_frame_of("pyspark.sql", frame) or _is_frame_of("pandas", frame):
        return [str(name) for name in frame.columns]
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return list(frame.column_names)
    raise InputError(
        f"cannot read a {type(frame).__name__}; give a Spark, pandas or Arrow table, or the path "
        "of a CSV or Parquet file"
    )


def open_any(frame: Any, columns: Columns, metrics: Metrics) -> Sessions:
    """Open a table with one row for each session, as the estimator reads it."""
    if _is_frame_of("pyspark.sql", frame):
        from nirboard.board.spark_sessions import SparkSessions

        return SparkSessions(frame, columns)
    return ArrowSessions(_in_memory(frame, *_used(columns, metrics), columns.time), columns)


def open_session_table(frame: Any, columns: Columns, metrics: Metrics) -> SessionTable:
    """Open nirboard's own `sessions` table, with the types that it has in a lake."""
    if _is_frame_of("pyspark.sql", frame):
        from nirboard.board.spark_table import SparkTable

        return SparkTable(frame)
    labels, numbers = _used(columns, metrics)
    labels = [
        name for name in dict.fromkeys([*SESSION_LABELS, *labels]) if name not in SESSION_NUMBERS
    ]
    numbers = list(dict.fromkeys([*SESSION_NUMBERS, *numbers]))
    table = None
    with suppress(InputError):  # a CSV file holds no maps, and a frame may have lost them
        keys = [f"attributes.{key}" for key in ("simulated", "repository", REPLAY)]
        table = _in_memory(frame, [*labels, *keys], numbers, columns.time)
    if table is None:
        table = _in_memory(frame, labels, numbers, columns.time)
    found = dict(zip(table.column_names, table.columns, strict=True))
    if "attributes" not in found or not pa.types.is_map(found["attributes"].type):
        found["attributes"] = pa.nulls(len(table), SESSION_SCHEMA.field("attributes").type)
    for name in (*SESSION_LABELS, *SESSION_NUMBERS):
        try:
            found[name] = found[name].cast(SESSION_SCHEMA.field(name).type, safe=False)
        except pa.ArrowException:
            raise InputError(f"column {name!r} no longer holds what nirboard wrote in it") from None
    return ArrowTable(pa.table(found))


def _used(columns: Columns, metrics: Metrics) -> tuple[list[str], list[str]]:
    """The columns that are read as names, and those that are read as numbers or times."""
    levels = columns.label_fields.values()
    labels = [
        columns.model,
        *columns.id_fields.values(),
        *(n for n in levels if n not in columns.bins),
    ]
    numbers = [*columns.number_fields(metrics.columns).values(), columns.time]
    numbers += [name for name in levels if name in columns.bins]
    return list(filter(None, labels)), list(filter(None, numbers))


def _in_memory(
    frame: Any, labels: Sequence[str], numbers: Sequence[str], time: str | None
) -> pa.Table:
    if isinstance(frame, str | os.PathLike):
        return read_file(Path(frame), labels, numbers, time)
    if _is_frame_of("pandas", frame):
        return from_pandas(frame, labels, numbers, time)
    return with_times(pa.table(frame), time)


def _is_frame_of(library: str, frame: object) -> bool:
    """`isinstance` would have to import the library."""
    return any(
        kind.__name__ == "DataFrame" and kind.__module__.startswith(library)
        for kind in type(frame).__mro__
    )
