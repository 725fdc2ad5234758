"""Runs today's redaction rules over events that are already stored."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from nirboard import identity
from nirboard.erase.pages import pages_of, withdraw_pages
from nirboard.erase.rewrite import rewrite_events, sessions_with
from nirboard.events import Event
from nirboard.lake.memory import SHIPPED_RULES, shipped_rules
from nirboard.lake.tables import EVENT
from nirboard.lake.workspace import Workspace
from nirboard.local.decoder import Decoding
from nirboard.privacy import Anonymiser, Key, Redactor
from nirboard.privacy.audit import audit
from nirboard.privacy.texts import Keep
from nirboard.spark.arrow import as_json, json_rows, to_batch
from nirboard.spark.faults import discreet


def redact_again(events: DataFrame, decoding: Decoding) -> DataFrame:
    """Return the stored events that redaction changes, as it leaves them. Their ids stay."""

    def redact(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        anonymiser = Anonymiser(decoding.key, decoding.rules, decoding.keep, decoding.specification)
        redactor = Redactor(decoding.rules)
        for batch in batches:
            changed = []
            for row in json_rows(batch.column(0)):
                _redact(event := Event(**row), anonymiser, redactor)
                if event != Event(**row):
                    changed.append(event)
            yield to_batch(changed, EVENT)

    # The event that shows an id to name its user must come before the others that have that id.
    stored = (
        events.select(*EVENT.names)
        .repartition("thread")
        .sortWithinPartitions("thread", F.isnull("user_id"), "time", "seq", "line", "part")
    )
    return stored.select(as_json(stored, EVENT.names)).mapInArrow(discreet(redact), EVENT)


def _redact(event: Event, anonymiser: Anonymiser, redactor: Redactor) -> None:
    made_of_ids = event.thread in (event.session_id, f"{identity.REQUEST}{event.request_id}")
    anonymiser.anonymise_stored(event)
    event.source = event.source and redactor.redact(event.source)
    if event.thread and made_of_ids:  # a rule may have turned that id into a pseudonym
        event.thread = event.session_id or f"{identity.REQUEST}{event.request_id}"


def redact_events(
    workspace: Workspace, key: Key, keep: Keep = "full", *, withdraw: bool = False
) -> tuple[int, list[Path]]:
    """Apply the configured rules to the stored events, and cut their text only as `keep` says.

    Returns how many changed and, with `withdraw`, the deleted pages that showed any of them.
    """
    home, lake, pages = workspace.home, workspace.lake, []
    with workspace.step("Redacting the stored events"):
        decoding = replace(workspace.config.decoding(key), keep=keep)
        lake.overwrite("redacted", redact_again(lake.read("events"), decoding))
        changes = lake.read("redacted")
        if (changed := changes.count()) or withdraw:
            audit(home, "redact", rules=workspace.config.redaction.digest(), events=changed)
        if withdraw:
            pages = withdraw_pages(workspace, pages_of(home, sessions_with(lake, changes)))
        if changed:
            rewrite_events(workspace, changes, [name for name in EVENT.names if name != "id"])
        lake.set_properties("events", {SHIPPED_RULES: shipped_rules()})
    return changed, pages
