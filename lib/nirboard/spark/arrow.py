"""Dataclasses as Spark schemas and Arrow columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

import orjson
import pyarrow as pa
from pyspark.sql import Column, DataFrame, SparkSession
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


def as_frame(spark: SparkSession, table: pa.Table) -> DataFrame:
    """Send a table to Spark with its schema, which Spark Connect cannot infer from no rows."""
    return spark.createDataFrame(table, from_arrow_schema(table.schema))


def as_json(rows: DataFrame, names: Sequence[str]) -> Column:
    """Gather columns that are bound for Python into one of JSON, which `json_rows` reads.

    Spark's Arrow writer measures every column anew after each row, which takes several times as
    long for a wide row, and quadratic time in a run of null lists or maps.
    """

    def plain(field: T.StructField) -> str:
        name = f"`{field.name}`"
        if isinstance(field.dataType, T.TimestampType):
            return f"unix_micros({name}) AS {name}"
        is_map = isinstance(field.dataType, T.MapType)
        return f"IF(size({name}) > 0, {name}, NULL) AS {name}" if is_map else name

    fields = ", ".join(plain(rows.schema[name]) for name in names)
    return F.expr(f"to_json(struct({fields}), map('ignoreNullFields', 'true'))")


def json_rows(column: pa.Array) -> Iterator[dict[str, Any]]:
    """Read what `as_json` made. Times are microseconds, and nulls and empty maps are left out."""
    return map(orjson.loads, column.cast(pa.large_binary()).to_pylist())


def in_batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, _BATCH_ROWS)):
        yield batch
