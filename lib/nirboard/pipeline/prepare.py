"""The first stage: raw logs to redacted events, in one append of the ids not seen before."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import reduce

from pyspark.sql import DataFrame, Observation
from pyspark.sql import functions as F

from nirboard.errors import InputError
from nirboard.events import IGNORED, REJECTED
from nirboard.ingest.decode import unseen
from nirboard.ingest.log_files import SourceFiles, describe_skipped
from nirboard.ingest.sources import Source
from nirboard.ingest.unread import Scan, SourceScanner
from nirboard.lake.forgotten import LISTED, Listed, mark_forgotten
from nirboard.lake.reads import Read, record_reads
from nirboard.lake.tables import Lake, frame_of
from nirboard.lake.workspace import Workspace, check_key
from nirboard.privacy import Key, load_key

_Counts = dict[str, int]
_NOTHING = dict.fromkeys(("records", "rejected", "ignored", "recurring"), 0)


def prepare(
    workspace: Workspace, sources: Sequence[Source], key: Key | None = None, *, reread: bool = False
) -> list[Read]:
    """Decode, redact and store the events that the lake lacks. `reread` opens unchanged files."""
    lake, key = workspace.lake, key or load_key(workspace.home)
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
        counts = _store(lake, scans, batch, is_first=is_new)

        now = datetime.now(UTC)
        reads = [_read(now, batch, *both) for both in zip(scans, counts, strict=True)]
        if all(map(_is_empty, reads)):
            raise InputError(_nothing_in(sources, reads))
        record_reads(lake, reads, list(map(_marks, scans, counts)))
    for read in reads:
        (workspace.progress.warn if _is_empty(read) else workspace.progress.note)(_describe(read))
    return reads


def _store(lake: Lake, scans: Sequence[Scan], batch: int, *, is_first: bool) -> list[_Counts]:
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
    return [tally.get if tally else _NOTHING for tally in tallies]


def _counted(events: DataFrame, tally: Observation) -> DataFrame:
    kind = F.col("kind")
    return events.observe(
        tally,
        F.count_if("ends_record").alias("records"),
        F.count_if(kind == REJECTED).alias("rejected"),
        F.count_if(kind == IGNORED).alias("ignored"),
        F.count_if(F.col("can_recur") & ~kind.isin(REJECTED, IGNORED)).alias("recurring"),
    )


def _read(now: datetime, batch: int, scan: Scan, counts: _Counts) -> Read:
    found = {name: counts[name] for name in ("records", "rejected", "ignored")}
    return Read(now, batch, scan.name, scan.version, **found, unchanged_files=scan.unchanged_files)


def _marks(scan: Scan, counts: _Counts) -> Collection[int]:
    """A table's identical rows are numbered across its files, which must be read together."""
    is_table = scan.version is not None
    return () if is_table and counts["recurring"] else scan.marks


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
