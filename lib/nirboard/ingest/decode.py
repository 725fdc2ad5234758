"""Raw logs as a frame of redacted events. Raw text goes from the scan to Python, and no further."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard import identity
from nirboard.config import SourceSettings
from nirboard.errors import ConfigError
from nirboard.events import IGNORED, REJECTED, Event
from nirboard.formats.containers.chunks import Chunk
from nirboard.formats.containers.mapping import FALLBACK_USER, check_field
from nirboard.formats.files import CHUNK_BYTES
from nirboard.ingest.origins import origin_of
from nirboard.lake.tables import EVENT, latest_version, quoted
from nirboard.local.collector import collecting_seldom
from nirboard.local.decoder import Decoder, Decoding, RawRow
from nirboard.spark.arrow import in_batches, to_batch
from nirboard.spark.faults import discreet

#: An event, whether an identical one in the same source is a second event, and where it is from.
DECODED = T.StructType([*EVENT]).add("can_recur", T.BooleanType()).add("origin", T.StringType())

# By default `to_json` cuts times to milliseconds, which would tie events.
_MICROSECONDS = {
    "timestampFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
    "timestampNTZFormat": "yyyy-MM-dd'T'HH:mm:ss.SSSSSS",
}

_KAFKA_COLUMNS = {"value", "topic", "partition", "offset"}

_FEWEST_TASKS = 4

# The reason on a row that is never stored, and that tells `bears_on_later` of its origin.
_BEARS_ON_LATER = "(bears on later lines)"


def file_events(
    spark: SparkSession, chunks: Sequence[Chunk], settings: SourceSettings, decoding: Decoding
) -> DataFrame:
    """Decodes chunks of log files into a frame of redacted events.

    Executors open the files: Spark's reader has no line numbers, and dies on a torn gzip.
    """
    largest_first = sorted(chunks, key=lambda chunk: chunk.start - chunk.stop)
    size = sum(chunk.stop - chunk.start for chunk in chunks)
    tasks = min(len(chunks), max(_FEWEST_TASKS, math.ceil(size / CHUNK_BYTES)))

    def decode(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        decoder = Decoder(decoding)

        def events(chunk: Chunk) -> Iterator[tuple[Event, str]]:
            origin, lessons = origin_of(str(chunk.path), decoding.key), decoder.lessons
            yield from zip(decoder.file(chunk, settings), repeat(origin))
            if decoder.lessons > lessons:
                yield Event(kind=IGNORED, reason=_BEARS_ON_LATER), origin

        for batch in batches:
            for task in batch["id"].to_pylist():
                yield from _batches(chain.from_iterable(map(events, largest_first[task::tasks])))
        yield from _census(decoder)

    return spark.range(tasks, numPartitions=tasks).mapInArrow(discreet(decode), DECODED)


def open_table(spark: SparkSession, identifier: str) -> tuple[DataFrame, int | None]:
    """The table, pinned to its present Delta version. A view has no version."""
    rows = spark.table(identifier)
    try:
        version = latest_version(spark, identifier)
    except AnalysisException:
        return rows, None
    return spark.read.option("versionAsOf", version).table(identifier), version


def table_events(
    rows: DataFrame, name: str, settings: SourceSettings, decoding: Decoding
) -> DataFrame:
    """Decodes the rows that pass `settings.where` into redacted events, with no `origin` yet."""

    def decode(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        decoder = Decoder(decoding)

        raw = (row for batch in batches for row in map(RawRow, *batch.to_pydict().values()))
        events = decoder.rows(raw, source=name, rating_scale=settings.rating_scale)
        yield from _batches(zip(events, repeat(None)))
        yield from _census(decoder)

    picked = rows.where(settings.where) if settings.where else rows
    records = picked.select(
        _record(rows.schema, settings).cast("binary").alias("record"),
        _mapped(settings).cast("binary").alias("mapped"),
        _order(rows, settings).alias("line"),
        F.expr(settings.thread or "NULL").cast("string").cast("binary").alias("thread"),
    )
    is_tombstone = F.col("record").isNull()
    return records.where(~is_tombstone).mapInArrow(discreet(decode), DECODED)


def _record(schema: T.StructType, settings: SourceSettings) -> Column:
    """The row as one JSON text. Converted in Python, one bad byte would lose its whole batch."""
    fields = {field.name.lower(): field for field in schema.fields}
    is_kafka = fields.keys() >= _KAFKA_COLUMNS
    if payload := fields.get(settings.payload.lower(), fields["value"] if is_kafka else None):
        column = F.col(quoted(payload.name))
        is_text = isinstance(payload.dataType, T.StringType | T.BinaryType)
        return column if is_text else F.to_json(column, _MICROSECONDS)
    return F.to_json(F.struct(*map(_readable, schema.fields)), _MICROSECONDS)


def _readable(field: T.StructField) -> Column:
    column = F.col(quoted(field.name))
    is_binary = isinstance(field.dataType, T.BinaryType)  # `to_json` would write base64
    return (column.cast("string") if is_binary else column).alias(field.name)


def _mapped(settings: SourceSettings) -> Column:
    for name in settings.columns:
        check_field(name)
    columns = ({FALLBACK_USER: settings.user_from} if settings.user_from else {}) | settings.columns
    fields = [F.expr(sql).alias(name) for name, sql in columns.items()]
    return F.to_json(F.struct(*fields), _MICROSECONDS) if fields else F.lit(None)


def _order(rows: DataFrame, settings: SourceSettings) -> Column:
    sql = settings.order or ("offset" if set(rows.columns) >= _KAFKA_COLUMNS else None)
    if sql is None:
        return F.monotonically_increasing_id()  # the order within each of the table's files
    order = F.expr(sql)
    kind = rows.select(order).schema[0].dataType
    if isinstance(kind, T.TimestampType | T.TimestampNTZType):
        return F.unix_micros(order.cast("timestamp"))
    if not isinstance(kind, T.IntegralType):
        raise ConfigError(f"source.order is a {kind.simpleString()}; use a whole number or a time")
    return order.cast("long")


def _batches(found: Iterable[tuple[Event, str | None]]) -> Iterator[pa.RecordBatch]:
    with collecting_seldom():
        for group in in_batches(found):
            events, origins = zip(*group, strict=True)
            can_recur = pa.array(map(identity.can_recur, events), pa.bool_())
            batch = to_batch(events, EVENT).append_column("can_recur", can_recur)
            yield batch.append_column("origin", pa.array(origins, pa.string()))


def _census(decoder: Decoder) -> Iterator[pa.RecordBatch]:
    """A task's last row, which is never stored, carries its census to `censuses`."""
    return _batches([(Event(kind=IGNORED, text=decoder.census.to_json()), None)])


def censuses() -> Column:
    """The aggregate that gathers, from decoded events, each task's census as JSON."""
    return F.collect_list(F.when(F.col("kind") == IGNORED, F.col("text")))


def bears_on_later() -> Column:
    """The aggregate that says whether an origin's later lines cannot be read without these.

    Identical lines are numbered from the start, and a call can show a later result to be a secret.
    """
    is_numbered = ~F.col("kind").isin(REJECTED, IGNORED) & F.col("is_picked") & F.col("can_recur")
    return F.bool_or(is_numbered | F.col("reason").eqNullSafe(_BEARS_ON_LATER))
