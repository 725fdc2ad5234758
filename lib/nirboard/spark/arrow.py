"""Dataclasses as Spark schemas and Arrow columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat
from sys import intern
from typing import Any, TypeVar

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

from nirboard.schemas import arrow_batch, arrow_schema

Item = TypeVar("Item")


# Few enough that a batch of long texts stays far below Arrow's 2 GB for one column.
_BATCH_ROWS = 2048


def schema_of(record: type, *, times: Sequence[str] = ()) -> T.StructType:
    """Give each field of a dataclass a nullable column. Those in `times` hold microseconds."""
    return from_arrow_schema(arrow_schema(record, times=times))


def to_batch(items: Sequence[Any], schema: T.StructType) -> pa.RecordBatch:
    """Convert objects with an attribute for each of the schema's fields to one batch."""
    return arrow_batch(items, to_arrow_schema(schema, timezone="UTC"))


def without_null_maps(rows: DataFrame) -> DataFrame:
    """For rows bound for Python: Spark takes quadratic time to send a run of null maps."""
    maps = [field for field in rows.schema if isinstance(field.dataType, T.MapType)]
    return rows.withColumns(
        {field.name: F.coalesce(field.name, F.create_map().cast(field.dataType)) for field in maps}
    )


def from_batch(batch: pa.RecordBatch, names: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Rows as dicts, times as microseconds. Columns that hold nothing are left out, for speed."""
    # Rows are used as keyword arguments, and a keyword that is interned is found much sooner.
    held = [intern(name) for name in names if batch[name].null_count < len(batch)]
    rows = zip(*(_to_python(batch[name]) for name in held), strict=True)
    return map(dict, map(zip, repeat(held), rows))


def _to_python(column: pa.Array) -> list[Any]:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.int64())
    is_map = pa.types.is_map(column.type)
    if is_map and not len(column.keys):
        return [None] * len(column)
    values: list[Any] = column.to_pylist()
    return [dict(pairs) if pairs else None for pairs in values] if is_map else values


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, _BATCH_ROWS)):
        yield batch
