"""Dataclasses as Arrow schemas and columns."""

from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any, Final, Literal, get_args, get_origin, get_type_hints

import pyarrow as pa

_SCALARS: Final = {
    str: pa.string(),
    int: pa.int64(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", "UTC"),
}


def arrow_schema(record: type, *, times: Sequence[str] = ()) -> pa.Schema:
    """Give each field of a dataclass a nullable column. Those in `times` hold microseconds."""
    hints = get_type_hints(record) | dict.fromkeys(times, datetime)
    return pa.schema({name: _arrow_type(hint) for name, hint in hints.items()})


def arrow_batch(items: Sequence[Any], schema: pa.Schema) -> pa.RecordBatch:
    """Convert objects with an attribute for each of the schema's fields to one batch."""
    columns = [pa.array(list(map(attrgetter(field.name), items)), field.type) for field in schema]
    return pa.RecordBatch.from_arrays(columns, schema=schema)


def _arrow_type(hint: Any) -> pa.DataType:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is None:
        return _SCALARS[hint]
    if origin is Literal:
        return _SCALARS[type(parts[0])]
    if origin is dict:
        return pa.map_(_arrow_type(parts[0]), _arrow_type(parts[1]))
    if origin is list:
        return pa.list_(_arrow_type(parts[0]))
    return _arrow_type(parts[0])  # `X | None`
