"""The first stage: raw logs to redacted events, in one commit for each source.

A source is decoded and judged before any of it is stored, so a read that fails the gate leaves
the lake's events as they were.
"""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from pyspark import StorageLevel
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from nirboard.erase.pages import pages_of, take_back
from nirboard.erase.rewrite import before_renaming
from nirboard.errors import InputError
from nirboard.events import IGNORED, REJECTED, VERDICT_KINDS
from nirboard.formats import native
from nirboard.ingest.decode import bears_on_later, censuses
from nirboard.ingest.log_files import SourceFiles, describe_skipped
from nirboard.ingest.sources import Source
from nirboard.ingest.storing.overlap import overlapped
from nirboard.ingest.storing.revision import SoundRead
from nirboard.ingest.storing.store import store_events, store_new, store_rejections
from nirboard.ingest.unread import Scan, SourceScanner
from nirboard.ingest.where import pick_sessions
from nirboard.lake import memory
from nirboard.lake.forgotten import add_forgotten, found_by, mark_forgotten
from nirboard.lake.reads import Bookmark, Done, Read, held_back, load_reads, record_reads
from nirboard.lake.renamed import unite_ids
from nirboard.lake.sessions import linked_events
from nirboard.lake.tables import STORED, frame_of
from nirboard.lake.workspace import Workspace, check_key, remember
from nirboard.local.census import Census
from nirboard.local.losses import note_skipped
from nirboard.privacy import Key, Redactor, load_key
from nirboard.progress import Progress
from nirboard.words import plural


class _Found(NamedTuple):
    """What one scan held."""

    census: Census
    last_lines: dict[str, int | None]  # of each origin that was read whole
    indivisible: Collection[str] = ()  # the origins whose later lines cannot be read apart
    is_all_filtered: bool = False


def prepare(
    workspace: Workspace, sources: Sequence[Source], key: Key | None = None, *, reread: bool = False
) -> list[Read]:
    """Decode and redact what is new or mended in the sources, and store what passes the gate.

    `reread` opens unchanged files too, and removes the events that were deleted from them.
    """
    lake, key = workspace.lake, key or load_key(workspace.home)
    for source in sources:
        if isinstance(source, SourceFiles) and source.skipped:
            workspace.progress.warn(describe_skipped(source))
    with workspace.step("Reading and redacting the logs"):
        is_new = not check_key(lake, key)
        earlier = [] if is_new else load_reads(lake)
        scanner = SourceScanner(workspace, key, reread and not is_new, earlier)
        scans = [scanner.scan(source) for source in sources]
        if is_new:
            lake.clear("reads")  # any that are left tell of another `events`
            lake.create(key.fingerprint, memory.news(workspace.config, {}, key))
        else:
            remember(workspace, key)
        used = [0] if is_new else [lake.version("events"), *(r.batch for r in earlier if r.records)]
        intake = _Intake(workspace, scanner, max(used) + 1, reread, len(sources) > 1, is_new)
        taken = [intake.take(source, scan) for source, scan in zip(sources, scans, strict=True)]
        reads = [read for read, _ in taken]
        if all(map(_is_empty, reads)):
            raise InputError(_nothing_in(workspace, sources, reads))
        record_reads(lake, reads, [done for _, done in taken])
    for read in reads:
        _tell(workspace.progress, read, scanner.most_lost)
    return reads


@dataclass
class _Intake:
    """Takes the sources of one command into the lake, as one batch."""

    workspace: Workspace
    scanner: SourceScanner
    batch: int
    reread: bool
    has_tables: bool  # beside any files
    is_empty: bool  # the lake, so far

    def take(self, source: Source, scan: Scan) -> tuple[Read, Done]:
        """Read, judge and store one source. Returns its read, and what is done with."""
        with ExitStack() as cached:
            events = None if scan.events is None else self._decoded(scan, scan.events, cached)
            found = _Found(Census(), {}) if events is None else _found(events, scan)
            read = self._judged(source, scan, found)
            if events is not None and self._needs_whole_files(events, scan, read):
                cached.close()
                return self.take(source, replace(self.scanner, may_resume=False).scan(source))
            if events is not None and read.records:
                self._store(events, scan, found, read)
        return read, _done(scan, found, read)

    def _needs_whole_files(self, events: DataFrame, scan: Scan, read: Read) -> bool:
        """Whether what some files have gained might be judged otherwise beside their first parts.

        One torn line can be all that is new, a rating can put the scale of earlier ones in doubt,
        and an `event_id` can be used a second time.
        """
        if not scan.resumed:
            return False
        census, earlier = read.census, [r for r in self.scanner.reads if r.source == read.source]
        if census.guesses:
            census.guesses = sum((one.census.guesses for one in earlier), census.guesses)
        if not (read.records and census.is_sound(self.scanner.most_lost)):
            return True
        is_named = (F.col("format") == native.READER.name) & F.isnotnull("event_id")
        named = events.where(F.col("origin").isin(*scan.resumed) & is_named)
        stored = self.workspace.lake.read("events")
        return not named.isEmpty() and overlapped(stored, named, None) is not None

    def _decoded(self, scan: Scan, events: DataFrame, cached: ExitStack) -> DataFrame:
        """Redacted events wait on the executors' disks while they are judged."""

        def kept(rows: DataFrame) -> DataFrame:
            cached.callback(rows.unpersist)
            return rows.persist(StorageLevel.DISK_ONLY)

        lake = self.workspace.lake
        stored = frame_of(lake.spark, [], STORED) if self.is_empty else lake.read("events")
        on_renaming = partial(before_renaming, self.workspace)
        events = unite_ids(lake, stored, kept(events), self.scanner.key, on_renaming)
        if lake.exists("forgotten"):
            newly_forgotten = Observation()
            marked = mark_forgotten(events, lake.read("forgotten"), newly_forgotten)
            events = kept(marked.where("NOT is_forgotten").drop("is_forgotten"))
            events.count()
            # The rest of such a thread may come in a later file, and no longer name its user.
            add_forgotten(lake, found_by(newly_forgotten))
        try:
            if scan.condition:
                return kept(pick_sessions(events, scan.condition, lake.read("events")))
        except AnalysisException:
            if not self.has_tables:
                raise
            self.workspace.progress.note(f"{scan.name}: --where suits only the tables")
        return events

    def _judged(self, source: Source, scan: Scan, found: _Found) -> Read:
        census = Census() if found.is_all_filtered and not scan.unchanged_files else found.census
        if isinstance(source, SourceFiles):
            redact = Redactor(self.workspace.config.redaction).redact
            note_skipped(census, source.paths, source.skipped, redact)
        census.is_increment = bool(scan.unchanged_files or scan.resumed)
        return Read(
            *(datetime.now(UTC), self.batch, scan.name, scan.version),
            *(census.records, census.rejected, census.ignored, scan.unchanged_files),
            census_json=census.to_json(),
            is_held=not census.is_sound(self.scanner.most_lost),
            places=[place.name for place in scan.places],
            origins=[place.origin for place in scan.places],
        )

    def _store(self, events: DataFrame, scan: Scan, found: _Found, read: Read) -> None:
        lake, was_empty, self.is_empty = self.workspace.lake, self.is_empty, False
        if read.is_held:
            store_rejections(lake, events, self.batch)
            return
        # Unsound ratings get this far only if the gate was told to allow all.
        if not found.census.has_sound_ratings(self.scanner.most_lost):
            is_usable = ~F.col("kind").isin(*VERDICT_KINDS)
            events = events.withColumn("is_picked", F.col("is_picked") & is_usable)
        if was_empty:
            store_new(lake, events, self.batch)
            return
        held = [one.batch for one in held_back(self.scanner.reads) if one.source == read.source]
        sound = SoundRead(
            batch=self.batch,
            reread=self.reread,
            roots=scan.roots,
            resumed=scan.resumed,
            held_batches=held,
        )
        if removed := store_events(lake, events, sound, found.last_lines):
            rows = plural(removed, "stored row")
            self.workspace.progress.note(f"{read.source}: removed {rows} that it no longer gives")
            if self.reread:
                _take_back_pages(self.workspace)


def _take_back_pages(workspace: Workspace) -> None:
    """Withdraw the pages that show a scored session of which no event is left."""
    lake = workspace.lake
    if lake.exists("sessions"):
        left = linked_events(lake).select("session")
        gone = lake.read("sessions").join(left, "session", "left_anti")
        take_back(workspace, pages_of(workspace.home, gone))


def _found(events: DataFrame, scan: Scan) -> _Found:
    is_event = ~F.col("kind").isin(REJECTED, IGNORED)
    origins = events.groupBy("origin").agg(
        censuses().alias("parts"),
        F.max("line").alias("last_line"),
        bears_on_later().alias("is_indivisible"),
        F.bool_or(F.when(is_event, F.col("is_picked"))).alias("picks"),
    )
    census, rows = Census(), origins.collect()
    for part in (part for row in rows for part in row.parts):
        census.add(Census.from_json(part))
    whole = [row for row in rows if row.origin and scan.is_whole and row.origin not in scan.resumed]
    return _Found(
        census,
        {row.origin: None if scan.is_table else row.last_line for row in whole},
        {row.origin for row in rows if row.is_indivisible},
        is_all_filtered=bool(scan.condition) and {row.picks for row in rows} - {None} == {False},
    )


def _done(scan: Scan, found: _Found, read: Read) -> Done:
    is_stored = read.records and not read.is_held
    bookmarks = [
        bookmark if is_stored and origin not in found.indivisible else Bookmark(bookmark.file)
        for origin, bookmark in scan.bookmarks.items()
    ]
    is_marked = is_stored and not (scan.is_table and found.indivisible)
    return Done(scan.marks if is_marked else (), bookmarks)


def _tell(progress: Progress, read: Read, most_lost: float) -> None:
    (progress.warn if _is_empty(read) else progress.note)(_describe(read))
    for remark in read.census.remarks():
        progress.note(remark)
    for fault in read.census.faults(most_lost):
        progress.warn(fault)
    if read.is_held:
        progress.warn(f"{read.source}: these records are held back until they are read soundly.")


def _is_empty(read: Read) -> bool:
    return not (read.records or read.unchanged_files)


def _describe(read: Read) -> str:
    found = f"{read.source}: {read.records:,} records, {read.rejected:,} rejected"
    if not read.unchanged_files:
        return f"{found} (batch {read.batch})" if read.records else found
    return (
        f"{found}, in the files that are new (batch {read.batch})"
        if read.records
        else f"{read.source}: nothing new"
    )


def _nothing_in(workspace: Workspace, sources: Sequence[Source], reads: Sequence[Read]) -> str:
    common = workspace.config.settings.source
    filtered = any((common if isinstance(s, SourceFiles) else s.settings).where for s in sources)
    names = ", ".join(read.source for read in reads)
    return f"no records in {names}" + (" pass the filter in --where" if filtered else "")
