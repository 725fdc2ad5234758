"""Runs the detectors over whole sessions, in one streaming pass."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F
from pyspark.sql import types as T

from nirboard.events import Event
from nirboard.lake.attendance import with_attendance
from nirboard.lake.sessions import (
    event_order,
    update_links,
    with_outlines,
    with_sessions,
)
from nirboard.lake.tables import EVENT
from nirboard.lake.upgrade.older_rows import SESSION
from nirboard.lake.workspace import Workspace
from nirboard.local.collector import collecting_seldom
from nirboard.local.scoring import Scoring, SessionReader, Stored
from nirboard.signals import Session, Signal
from nirboard.signals.tasks.task import ScoredSession, Task
from nirboard.spark.arrow import as_json, in_batches, json_rows, schema_of, to_batch
from nirboard.spark.faults import discreet

SIGNAL = schema_of(Signal)
TASK = schema_of(Task, times=["started"])

_PARTS = {"signal": (Signal, SIGNAL), "task": (Task, TASK), "counts": (Session, SESSION)}

#: Each row holds one signal of a session, one of its tasks, or its counts.
SCORED = T.StructType(
    [
        T.StructField("session", T.StringType()),
        *(T.StructField(name, schema) for name, (_, schema) in _PARTS.items()),
    ]
)

FIELDS = [name for name in EVENT.names if name != "source"]

_Row = tuple[dict[str, Any], Event]  # what stands beside an event, and the event
_Result = tuple[str, Signal | Task | Session]

SessionFunction = Callable[[str, Iterable[Stored], Collection[str]], Iterable[Any]]

_BESIDE = ("session", "formats", "signals", "labels")
_session_of = itemgetter("session", "formats")

# A result can hold a whole conversation, so batches are small.
_BATCH_ROWS = 64


def score_sessions(events: DataFrame, scoring: Scoring) -> DataFrame:
    """Find the signals, tasks and counts of each session. `events` comes from `with_outlines`."""

    def score(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        with collecting_seldom():
            for group in in_batches(_results(SessionReader(scoring), batches)):
                yield from _to_batches(group)

    return in_session_order(events).mapInArrow(discreet(score), SCORED)


def in_session_order(events: DataFrame, parts: int | None = None) -> DataFrame:
    """Put each session's events in one task, in order, as `event` and what is `beside` it."""
    # Not by the column itself: after a join on it, Spark drops that shuffle as redundant, may
    # then turn the join into a broadcast, and leaves each session split over tasks.
    partition_key = F.xxhash64("session")
    spread = (
        events.repartition(parts, partition_key) if parts else events.repartition(partition_key)
    )
    rows = spread.sortWithinPartitions("session", *event_order())
    beside = [name for name in _BESIDE if name in rows.columns]
    return rows.select(as_json(rows, beside).alias("beside"), as_json(rows, FIELDS).alias("event"))


def _sessions(batches: Iterator[pa.RecordBatch]) -> Iterator[tuple[str, list[str], Iterator[_Row]]]:
    """Each session's name, its formats and its rows."""
    rows = (
        (beside, _event(fields))
        for batch in batches
        for beside, fields in zip(
            json_rows(batch["beside"]), json_rows(batch["event"]), strict=True
        )
    )
    for (session, formats), members in groupby(rows, lambda row: _session_of(row[0])):
        yield session, formats, members


def _event(fields: dict[str, Any]) -> Event:
    """Quicker than `Event(**fields)`, which compares each name with most of fifty."""
    event = Event(kind=fields["kind"])
    for name, value in fields.items():
        setattr(event, name, value)
    return event


def _results(reader: SessionReader, batches: Iterator[pa.RecordBatch]) -> Iterator[_Result]:
    for session, formats, rows in _sessions(batches):
        for result in reader.score(session, map(itemgetter(1), rows), formats):
            if isinstance(result, ScoredSession):
                yield from ((session, task) for task in result.task_rows)
                yield session, result
            else:
                yield from ((session, signal) for signal in result[1])


def _to_batches(found: list[_Result]) -> Iterator[pa.RecordBatch]:
    empty = {name: to_batch([], schema) for name, (_, schema) in _PARTS.items()}
    for name, (kind, schema) in _PARTS.items():
        if pairs := [pair for pair in found if isinstance(pair[1], kind)]:
            sessions, results = zip(*pairs, strict=True)
            columns = {k: pa.nulls(len(pairs), pa.struct(v.schema)) for k, v in empty.items()}
            columns[name] = to_batch(results, schema).to_struct_array()
            yield pa.RecordBatch.from_pydict({"session": pa.array(sessions), **columns})


def read_sessions(
    events: DataFrame,
    build: Callable[[], SessionFunction],
    schema: T.StructType,
    parts: int | None = None,
) -> DataFrame:
    """Run a plain function over each whole session. `events` may have `signals` and `labels`."""

    def run(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        read, results = build(), []
        for session, formats, rows in _sessions(batches):
            for result in read(session, starmap(_stored, rows), formats):
                results.append(result)
                if len(results) == _BATCH_ROWS:
                    yield to_batch(results, schema)
                    results = []
        yield to_batch(results, schema)

    return in_session_order(events, parts).mapInArrow(discreet(run), schema)


def _stored(beside: dict[str, Any], event: Event) -> Stored:
    signals = [(signal["name"], signal.get("cause")) for signal in beside.get("signals", ())]
    return Stored(event, signals, beside.get("labels"))


def sessions_as_of(
    workspace: Workspace, batch: int, amend: Callable[[DataFrame], DataFrame] = lambda same: same
) -> DataFrame:
    """Score the events up to `batch`, after `amend`, into sessions. Only working tables change."""
    lake, config = workspace.lake, workspace.config
    events = lake.accepted().where(F.col("batch") <= batch)
    links = update_links(lake, events, config.settings.sessions.gap_minutes, "past_links")
    events = amend(with_sessions(events, links))
    scored = score_sessions(with_outlines(events), config.scoring())
    lake.overwrite("scratch", scored.where(F.col("counts").isNotNull()))
    return with_attendance(lake.read("scratch").select("counts.*"))
