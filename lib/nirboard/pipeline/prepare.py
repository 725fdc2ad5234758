"""The first stage: raw logs to redacted events, in one append of the ids not seen before."""

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from functools import reduce
from typing import Any, NamedTuple

from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from nirboard.errors import InputError
from nirboard.events import IGNORED, REJECTED, VERDICT_KINDS
from nirboard.ingest.decode import censuses, unseen
from nirboard.ingest.log_files import SourceFiles, describe_skipped
from nirboard.ingest.sources import Source
from nirboard.ingest.unread import Scan, SourceScanner
from nirboard.lake.forgotten import LISTED, Listed, mark_forgotten
from nirboard.lake.reads import Read, record_reads
from nirboard.lake.tables import Lake, frame_of
from nirboard.lake.workspace import Workspace, check_key
from nirboard.local.census import Census
from nirboard.local.losses import note_skipped
from nirboard.privacy import Key, Redactor, load_key
from nirboard.progress import Progress


class _Found(NamedTuple):
    """What one scan held."""

    census: Census
    recurring: int = 0


def prepare(
    workspace: Workspace, sources: Sequence[Source], key: Key | None = None, *, reread: bool = False
) -> list[Read]:
    """Decode, redact and store the events that the lake lacks. `reread` opens unchanged files."""
    lake, key = workspace.lake, key or load_key(workspace.home)
    most_lost = workspace.config.settings.quality.max_rejected_share
    redact = Redactor(workspace.config.redaction).redact
    for source in sources:
        if isinstance(source, SourceFiles) and source.skipped:
            workspace.progress.warn(describe_skipped(source))
    with workspace.step("Reading and redacting the logs"):
        is_new = not check_key(lake, key)
        scanner = SourceScanner(workspace, key, reread or is_new)
        scans = [scanner.scan(source) for source in sources]
        if is_new:
            lake.clear("reads")  # any that are left tell of another `events`
            lake.create(key.fingerprint)
        batch = 1 if is_new else lake.version("events") + 1
        found = _store(lake, scans, batch, is_first=is_new)

        now, reads = datetime.now(UTC), []
        for source, scan, (census, _) in zip(sources, scans, found, strict=True):
            if isinstance(source, SourceFiles):
                note_skipped(census, source.paths, source.skipped, redact)
            reads.append(_read(now, batch, scan, census))
        if all(map(_is_empty, reads)):
            raise InputError(_nothing_in(sources, reads))
        marks = [_marks(*both, most_lost) for both in zip(scans, found, strict=True)]
        if not all(census.has_sound_ratings(most_lost) for census, _ in found):
            _take_back_verdicts(lake, batch)
            marks = [()] * len(scans)
        record_reads(lake, reads, marks)
    for read in reads:
        _tell(workspace.progress, read, most_lost)
    return reads


def _store(lake: Lake, scans: Sequence[Scan], batch: int, *, is_first: bool) -> list[_Found]:
    """Appends the events that the lake lacks. Returns what each scan held."""
    tallies = [None if scan.events is None else Observation() for scan in scans]
    frames = [
        _counted(scan.events, tally)
        for scan, tally in zip(scans, tallies, strict=True)
        if scan.events is not None and tally
    ]
    if frames:
        decoded, newly_forgotten = reduce(DataFrame.unionByName, frames), None
        if lake.exists("forgotten"):
            newly_forgotten = Observation()
            marked = mark_forgotten(decoded, lake.read("forgotten"), newly_forgotten)
            decoded = marked.where("NOT is_forgotten")
        fresh = unseen(decoded, None if is_first else lake.read("events"))
        lake.append("events", fresh.withColumn("batch", F.lit(batch).cast("long")))
        # The rest of such a thread may come in a later file, and no longer name its user.
        if newly_forgotten and (threads := newly_forgotten.get["threads"]):
            listed = [Listed("thread", pseudonym) for pseudonym in threads]
            lake.append("forgotten", frame_of(lake.spark, listed, LISTED).coalesce(1))
    return [_found(tally.get) if tally else _Found(Census()) for tally in tallies]


def _counted(events: DataFrame, tally: Observation) -> DataFrame:
    is_recurring = F.col("can_recur") & ~F.col("kind").isin(REJECTED, IGNORED)
    return events.observe(tally, censuses().alias("parts"), F.count_if(is_recurring).alias("again"))


def _found(observed: Mapping[str, Any]) -> _Found:
    census = Census()
    for part in observed["parts"]:
        census.add(Census.from_json(part))
    return _Found(census, observed["again"])


def _take_back_verdicts(lake: Lake, batch: int) -> None:
    """Only the whole of a source shows that its 1 was one star, and by then that is stored."""
    is_new_verdict = (F.col("batch") == batch) & F.col("kind").isin(*VERDICT_KINDS)
    lake.delete("events", lake.read("events").where(is_new_verdict).select("id"))


def _read(now: datetime, batch: int, scan: Scan, census: Census) -> Read:
    census.is_increment = bool(scan.unchanged_files)
    counts = census.records, census.rejected, census.ignored
    return Read(
        now, batch, scan.name, scan.version, *counts, scan.unchanged_files, census.to_json()
    )


def _marks(scan: Scan, found: _Found, most_lost: float) -> Collection[int]:
    """Unsound logs are read again until mended. So are a table's files that hold identical rows,
    which are numbered across its files.
    """
    is_numbered = scan.version is not None and found.recurring
    return scan.marks if found.census.is_sound(most_lost) and not is_numbered else ()


def _tell(progress: Progress, read: Read, most_lost: float) -> None:
    (progress.warn if _is_empty(read) else progress.note)(_describe(read))
    for remark in read.census.remarks():
        progress.note(remark)
    for fault in read.census.faults(most_lost):
        progress.warn(fault)


def _is_empty(read: Read) -> bool:
    return not (read.records or read.unchanged_files)


def _describe(read: Read) -> str:
    found = f"{read.source}: {read.records:,} records, {read.rejected:,} rejected"
    if not read.unchanged_files:
        return found
    return f"{found}, in the files that are new" if read.records else f"{read.source}: nothing new"


def _nothing_in(sources: Sequence[Source], reads: Sequence[Read]) -> str:
    filtered = any(
        not isinstance(source, SourceFiles) and source.settings.where for source in sources
    )
    names = ", ".join(read.source for read in reads)
    return f"no records in {names}" + (" pass the filter in --where" if filtered else "")
