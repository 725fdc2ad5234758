"""Parquet files. Each row becomes the record that the same row of a table would be."""

import math
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from nirboard.formats.containers.chunks import Chunk, Item
from nirboard.formats.containers.packing import UNPACKING_FAULTS, open_bytes, size_of
from nirboard.formats.records import REST_UNREAD, Record

_BATCH_ROWS = 1024
_DAMAGE = (pa.ArrowException, OSError, ValueError, *UNPACKING_FAULTS)
_BAD_VALUE = (pa.ArrowException, ArithmeticError, LookupError, TypeError, ValueError)
_UNREADABLE = object()
_FORBIDDEN = "a cell holds text that is not UTF-8, or a value that its column's type forbids"
_LONGEST_BINARY_ID = 16


def read(chunk: Chunk) -> Iterator[Item]:
    """The row groups that start within the chunk."""
    with open_bytes(chunk.path) as stream:
        try:
            file = pq.ParquetFile(stream, coerce_int96_timestamp_unit="us")
            groups = list(_groups(file.metadata, chunk))
        except _DAMAGE:
            if chunk.start == 0:
                yield Item.faulty(1, b"", "the Parquet file is cut short or damaged")
            return
        partition = _partition(chunk)
        for index, number in groups:
            try:
                for batch in file.iter_batches(_BATCH_ROWS, [index], use_threads=False):
                    yield from _rows(batch, number, partition)
                    number += len(batch)  # noqa: PLW2901
            except _DAMAGE:
                yield Item.faulty(number, b"", f"this Parquet row group is damaged; {REST_UNREAD}")


def _groups(metadata: pq.FileMetaData, chunk: Chunk) -> Iterator[tuple[int, int]]:
    """Each with its first row's number. Placed by rows: pyarrow aborts on a damaged column size."""
    sizes = [max(metadata.row_group(n).num_rows, 0) for n in range(metadata.num_row_groups)]
    before, rows, file_bytes = 0, sum(sizes), size_of(chunk.path)
    for index, size in enumerate(sizes):
        if size and chunk.start <= file_bytes * before // rows < chunk.stop:
            yield index, before + 1
        before += size


def _partition(chunk: Chunk) -> Record:
    """Spark and Hive move a partition's columns out of the file, into folders such as model=a."""
    pairs = (folder.split("=", 1) for folder in chunk.path.parent.parts if "=" in folder)
    return {name: unquote(value) for name, value in pairs if value != "__HIVE_DEFAULT_PARTITION__"}


def _rows(batch: pa.RecordBatch, first: int, partition: Record) -> Iterator[Item]:
    for number, values in enumerate(zip(*map(_values, batch.columns), strict=True), first):
        row = {k: v for k, v in zip(batch.schema.names, values, strict=True) if v is not None}
        data = orjson.dumps(row, default=lambda _: None)
        if any(value is _UNREADABLE for value in values):
            yield Item.faulty(number, data, _FORBIDDEN)
        elif row:
            yield Item(number, data, partition | row, {})


def _values(column: pa.Array) -> list[Any]:
    """A column that fails is halved until the bad value stands alone."""
    kind = column.type
    try:
        if pa.types.is_string(kind) or pa.types.is_large_string(kind):
            column = column.cast(pa.large_binary())  # it may not be UTF-8
        elif pa.types.is_timestamp(kind):
            column = column.cast(pa.timestamp("us"), safe=False)
        return [_plain(value, kind) for value in column.to_pylist()]
    except _BAD_VALUE:
        half = len(column) // 2
        return _values(column[:half]) + _values(column[half:]) if half else [_UNREADABLE]


def _plain(value: Any, kind: pa.DataType) -> Any:
    """As JSON would hold it. A struct's null fields are the ones that its row never had."""
    if isinstance(value, dict):
        fields = ((field.name, _plain(value[field.name], field.type)) for field in kind)
        return {name: member for name, member in fields if member is not None}
    if isinstance(value, list) and pa.types.is_map(kind):
        return {str(_scalar(key)): _plain(member, kind.item_type) for key, member in value}
    if isinstance(value, list):
        return [_plain(member, kind.value_type) for member in value]
    if isinstance(value, bytes) and kind not in (pa.string(), pa.large_string()):
        return _binary(value)
    return _scalar(value)


def _binary(value: bytes) -> str:
    """Text, or in hexadecimal an id such as a UUID."""
    try:
        return value.decode()
    except UnicodeDecodeError:
        if len(value) > _LONGEST_BINARY_ID:
            raise
        return value.hex()


def _scalar(value: Any) -> Any:
    match value:
        case None | str() | int():
            return value
        case bytes():
            return value.decode()
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            is_whole = value == int(value)
            return (int(value) if abs(value) < 2**63 else str(value)) if is_whole else float(value)
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
    return str(value)
