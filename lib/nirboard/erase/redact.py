"""Runs today's redaction rules over events that are already stored."""

from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard import identity
from nirboard.events import Event
from nirboard.lake.retention import (
    purge,
)
from nirboard.lake.tables import EVENT, PROVENANCE, STORED
from nirboard.lake.workspace import Workspace, key_of_lake
from nirboard.local.decoder import Decoding
from nirboard.pipeline.signals import update_signals
from nirboard.privacy import Anonymiser, Redactor
from nirboard.privacy.audit import audit
from nirboard.results import Result
from nirboard.spark.arrow import from_batch, to_batch, without_null_maps
from nirboard.spark.faults import discreet


@dataclass(frozen=True)
class Redacted(Result):
    """How many stored events were redacted again, and the digest of the rules."""

    events: int
    redaction: str


def redact_again(events: DataFrame, decoding: Decoding) -> DataFrame:
    """Redact stored events. Their ids stay, so a later read of the same logs still adds nothing."""

    def redact(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        anonymiser = Anonymiser(decoding.key, decoding.rules, decoding.keep, decoding.specification)
        redactor = Redactor(decoding.rules)
        for batch in batches:
            stored = [Event(**row) for row in from_batch(batch, EVENT.names)]
            for event in stored:
                _redact(event, anonymiser, redactor)
            columns = [*to_batch(stored, EVENT).columns, *batch.select(PROVENANCE.names).columns]
            yield pa.RecordBatch.from_arrays(columns, names=STORED.names)

    # The event that shows an id to name its user must come before the others that have that id.
    stored = (
        events.select(*STORED.names)
        .repartition("thread")
        .sortWithinPartitions("thread", F.isnull("user_id"), "time", "seq", "line", "part")
    )
    return without_null_maps(stored).mapInArrow(discreet(redact), stored.schema)


def _redact(event: Event, anonymiser: Anonymiser, redactor: Redactor) -> None:
    made_of_ids = event.thread in (event.session_id, f"{identity.REQUEST}{event.request_id}")
    anonymiser.anonymise_stored(event)
    event.source = event.source and redactor.redact(event.source)
    if event.thread and made_of_ids:  # a rule may have turned that id into a pseudonym
        event.thread = event.session_id or f"{identity.REQUEST}{event.request_id}"


def redact_stored(workspace: Workspace) -> Redacted:
    """Apply the configured rules to every stored event, and remove the old files."""
    lake = workspace.lake
    with workspace.step("Redacting the stored events"):
        key = key_of_lake(workspace)
        audit(workspace.home, "redact", rules=workspace.config.redaction.digest())
        lake.overwrite("events", redact_again(lake.read("events"), workspace.config.decoding(key)))
        events = lake.accepted().count()
    update_signals(workspace, everything=True)  # ids and attributes are in `sessions` too
    purge(workspace)
    return Redacted(events, workspace.config.redaction.digest())
