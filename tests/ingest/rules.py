"""A lake in memory, under the rules of the product.

`MemoryLake` stands in for Spark's joins alone: it hands `revise` what `copies.py` does.
"""

from collections import defaultdict
from dataclasses import fields, replace
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.events import IGNORED, REJECTED
from nirboard.formats import files
from nirboard.ingest.storing.coverage import HourCount
from nirboard.ingest.storing.revision import SoundRead, revise
from nirboard.ingest.storing.sketches import LoggedCopy, Sketch, StoredEvent
from nirboard.local.decoder import Decoder, Decoding
from nirboard.privacy import Key, RedactionRules

SETTINGS = ConfigFiles().settings()
RULES = ConfigFiles().load(RedactionRules, "redaction.yaml")
DECODER = Decoder(Decoding(Key(b"a key for the tests of the lake's rules"), RULES, "excerpts"))
HOUR = 3_600_000_000


def sketch_of(event):
    return {field.name: getattr(event, field.name) for field in fields(Sketch)}


class MemoryLake:
    def __init__(self):
        self.rows, self.events, self.batch = {}, {}, 0

    def read(self, folder, *, reread=False, picks=lambda event: True):
        self.batch += 1
        decoded = [
            (f"{path}/", event)
            for path in sorted(Path(folder).iterdir())
            for chunk in files.split(path)
            for event in DECODER.file(chunk, SETTINGS.source)
        ]
        last_lines = {origin: event.line for origin, event in decoded}
        events = [(origin, event) for origin, event in decoded if event.kind != IGNORED]
        if sum(event.kind == REJECTED for _, event in events) > 0.05 * len(events):
            return False
        copies = {
            LoggedCopy(
                **sketch_of(event),
                origin=origin,
                stamp=hash((event.revision, event.time or 0)),
                rank=rank,
                is_picked=picks(event),
            ): event
            for rank, (origin, event) in enumerate(events)
        }
        read = SoundRead(batch=self.batch, reread=reread, roots=(f"{folder}/",))
        self._apply(copies, read.covering(list(self._hours(copies)), last_lines))
        return True

    def drop(self, folder):
        for row in list(self.rows.values()):
            others = [one for one in row.holders if not one.origin.startswith(f"{folder}/")]
            if not others:
                del self.rows[row.id], self.events[row.id]
            elif others != row.holders:
                row.holders = [holder._replace(stamp=None) for holder in others]

    def as_of_format_1(self):
        for row in self.rows.values():
            row.holders = row.revision = None

    def _known(self):
        return {id_: row for row in self.rows.values() for id_ in (row.id, *row.aliases)}

    def _hours(self, copies):
        known = self._known()
        for copy in copies:
            row, time = known.get(copy.id), copy.time
            count = HourCount(origin=copy.origin, hour=time and time // HOUR, present=1)
            count = replace(count, name=copy.source, earliest=time, middle=time, latest=time)
            former = row and row.is_of_format_1 and Path(row.source).name == Path(copy.source).name
            count = replace(count, former_name=row.source if former else None)
            if row and (former or copy.origin in origins_of(row)) and row.time == time:
                count = replace(count, kept=1, kept_since=time, kept_until=time)
                count = replace(count, first=row.position, last=(*row.position, copy.line))
            yield count
        found = {(known.get(copy.id), copy.origin) for copy in copies}
        for row in self.rows.values():
            for origin in origins_of(row):
                if (row, origin) not in found:
                    hour = row.time and row.time // HOUR
                    yield HourCount(origin=origin, hour=hour, gone=1, gone_until=row.time)

    def _apply(self, copies, read):
        known, threads = self._known(), defaultdict(lambda: ([], []))
        for row in self.rows.values():
            threads[row.thread or row.id][0].append(row)
        for copy in copies:
            about = known.get(copy.id, copy)
            threads[about.thread or about.id][1].append(copy)
        for change in [change for both in threads.values() for change in revise(*both, read)]:
            if not change.holders:
                del self.rows[change.id], self.events[change.id]
                continue
            old = self.rows.get(change.id)
            sketch = sketch_of(change.content or old) | {"id": change.id}
            if old and not old.is_of_format_1 and old.source == sketch["source"]:
                sketch["line"] = old.line
            self.rows[change.id] = StoredEvent(
                **sketch, batch=change.batch, holders=change.holders, aliases=change.aliases
            )
            if change.content:
                self.events[change.id] = copies[change.content]


def origins_of(row):
    return [holder.origin for holder in row.holders or ()]
