"""The job's stages in memory: log files to the `sessions` table, and on to a board and its report.

Nothing here needs Spark, and no text outlives the call.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Final, Unpack
from uuid import uuid4

import pyarrow as pa

from nirboard.board.arrow_table import SESSION_SCHEMA, ArrowTable
from nirboard.board.build import board_of, check_fields, metrics_for
from nirboard.board.other_tracks import other_tracks
from nirboard.board.selection import select_sessions
from nirboard.bundled import release
from nirboard.configuration import Configuration
from nirboard.errors import ConfigError, InputError
from nirboard.events import REJECTED, VERDICT_KINDS, Event
from nirboard.flags import BoardFlags, PathName, When, parse_as_of, path_names
from nirboard.formats import files
from nirboard.home import DEFAULT_HOME, write_whole
from nirboard.ingest.groups import (
    EventGroup,
    RecordCounts,
    count_events,
    count_verdicts,
    rejections_in,
)
from nirboard.ingest.log_files import describe_skipped, find_files, why_empty
from nirboard.local.census import Census
from nirboard.local.memory import Scored, count_sessions, decode_files
from nirboard.monitor.alert import Monitoring
from nirboard.privacy import Key, Redactor
from nirboard.privacy.keys import key_in_environment
from nirboard.progress import Progress
from nirboard.report.causes import SignalGroup, commonest_causes
from nirboard.report.page import is_report, render
from nirboard.report.reconciliation import reconcile
from nirboard.report.result import RunResult
from nirboard.report.summary import RunSummary, lead_metrics
from nirboard.schemas import arrow_batch
from nirboard.signals.sessionize import sessionize

LEFT_OUT: Final = (
    "This is a preview: the quality gate, the alerts and MLflow were left out. `nirboard run` "
    "checks the data and keeps the board."
)
NO_FILTER: Final = (
    "--where and source.where are Spark SQL, and a preview has no Spark; use `nirboard run "
    "--where`, name fewer files, or split the board with --by attributes.NAME"
)
# So many files' first records make a key.
_OPENINGS: Final = 100


@dataclass(frozen=True)
class _Logs:
    """What a lake would hold of some files, without any text."""

    name: str
    sessions: pa.Table
    scored: list[Scored]
    groups: list[EventGroup]
    latest: RecordCounts
    census: Census
    outside: tuple[int, int]  # the ratings and outcomes, and the other events, in no session


def sessions(*paths: PathName | Sequence[PathName], config: PathName | None = None) -> pa.Table:
    """Read log files into the `sessions` table, with no Spark. `.to_pandas()` converts it.

    Args:
        paths: Log files, folders or globs.
        config: A folder made by `nirboard init`, or a YAML file of settings.

    Raises:
        InputError: The logs are missing, hold no session, or are too large for memory.
    """
    configuration, progress = Configuration.load(config), Progress()
    logs = _read(path_names(paths), configuration, progress)
    for warning in _doubts(logs, configuration):
        progress.warn(warning)
    return logs.sessions


def preview(
    *paths: PathName | Sequence[PathName],
    report: PathName = "nirboard-preview.html",
    config: PathName | None = None,
    as_of: When | None = None,
    test: tuple[str, str] | None = None,
    progress: Progress | None = None,
    **flags: Unpack[BoardFlags],
) -> RunResult:
    """Make the board and the report of `run` in memory, with no quality gate, alerts or MLflow.

    It takes the board's flags, and writes only the file `report`.
    """
    end, configuration = parse_as_of(as_of), Configuration.load(config, **flags)
    check_fields(configuration.settings.board)
    page, progress = Path(report).resolve(), progress or Progress()
    if page.exists() and not is_report(page):
        raise InputError(f"{page} exists, and nirboard did not write it; give another --report")
    summary = summarise_files(path_names(paths), configuration, end, test, progress)
    write_whole(page, render(summary))
    return RunResult(summary, page)


def summarise_files(
    names: Sequence[str],
    config: Configuration,
    as_of: datetime | None = None,
    test: tuple[str, str] | None = None,
    progress: Progress | None = None,
) -> RunSummary:
    """Read log files, and gather all that a preview says of them."""
    progress = progress or Progress()
    logs = _read(names, config, progress)
    with progress.step("Estimating each model's NIR"):
        return _summarise(logs, config, as_of, test, progress)


def _read(names: Sequence[str], config: Configuration, progress: Progress) -> _Logs:
    settings = config.settings
    if not names:
        raise InputError("name at least one log file or folder")
    if settings.source.where:
        raise ConfigError(NO_FILTER)
    source = find_files(list(map(Path, names)), settings.source, [DEFAULT_HOME])
    if not source.paths:
        raise InputError(why_empty(source))
    if source.skipped:
        progress.warn(describe_skipped(source))
    with progress.step("Reading and redacting the logs"):
        key = key_in_environment() or _key_of(source.paths)
        logs = decode_files(source.paths, config.decoding(key), settings, source.skipped)
        events, census = logs.events, logs.census
    with progress.step("Finding signals"):
        placed = sessionize(events, gap_minutes=settings.sessions.gap_minutes)
        groups, outside = _groups(events), _outside(events, placed)
        scored = count_sessions(placed, config.scoring())
    name = Redactor(config.redaction).redact(source.name)
    if not scored:
        causes = [f"{one.count:,} rejected: {one.reason}" for one in rejections_in(groups)[:3]]
        causes += [] if causes else census.faults(0) + census.remarks()
        raise InputError(
            "; ".join([f"no session in the {census.records:,} records of {name}", *causes])
        )
    added = sum(group.records for group in groups if group.kind != REJECTED)
    latest = RecordCounts(census.records, census.rejected, census.ignored, added)
    table = pa.table(arrow_batch([row for row, _ in scored], SESSION_SCHEMA))
    return _Logs(name, table, scored, groups, latest, census, outside)


def _key_of(paths: Sequence[Path]) -> Key:
    """Make a key that only someone with these logs can make, and that gives them the same board."""
    openings = sorted({files.opening(path) for path in islice(paths, _OPENINGS)})
    return Key(hashlib.sha256(b"\n".join(openings)).digest())


def _groups(events: Sequence[Event]) -> list[EventGroup]:
    alike = defaultdict(list)
    for event in events:
        alike[event.kind, event.reason].append(event)
    return [
        EventGroup(
            batch=1,
            kind=kind,
            reason=reason,
            rows=len(own),
            records=sum(event.ends_record for event in own),
            place=min((event.source, event.line) for event in own),
        )
        for (kind, reason), own in alike.items()
    ]


def _outside(events: Sequence[Event], placed: dict[str, list[Event]]) -> tuple[int, int]:
    inside = {event.id for members in placed.values() for event in members}
    kinds = [event.kind for event in events if event.id not in inside and event.kind != REJECTED]
    verdicts = sum(kind in VERDICT_KINDS for kind in kinds)
    return verdicts, len(kinds) - verdicts


def _doubts(logs: _Logs, config: Configuration) -> Iterator[str]:
    """Say what the quality gate would have said of the records."""
    for fault in logs.census.faults(config.settings.quality.max_rejected_share):
        yield f"{fault} `nirboard run` would refuse these logs. Do not rely on what is left."
    yield from logs.census.remarks()


def _signals(logs: _Logs, chosen: pa.Table, treatment: str) -> Iterator[SignalGroup]:
    """Give the chosen sessions' signals, but for those of a sub-agent's or a later model."""
    names, (field, _, key) = set(chosen["session"].to_pylist()), treatment.partition(".")
    for row, signals in (one for one in logs.scored if one[0].session in names):
        model = row.attributes[key] if key else getattr(row, field)
        place = row.attributes.get("repository")
        for s in (signal for signal in signals if signal.model in (None, row.model)):
            yield SignalGroup(model, s.name, s.rule, s.cause, s.tool, place, 1)


def _summarise(
    logs: _Logs,
    config: Configuration,
    as_of: datetime | None,
    test: tuple[str, str] | None,
    progress: Progress,
) -> RunSummary:
    now, settings = datetime.now(UTC), config.settings
    chosen = select_sessions(ArrowTable(logs.sessions), settings.board, as_of=as_of, now=now)
    metrics = metrics_for(config, chosen.track)
    board = board_of(chosen, metrics, config, test=test)
    unmatched = count_verdicts(logs.groups) - chosen.verdicts
    counts = {**count_events(logs.groups), "unmatched_feedback": unmatched, **chosen.counts}
    return RunSummary(
        run_id=uuid4().hex,
        finished=now,
        board=board,
        metrics=metrics,
        lead=lead_metrics(board),
        track=chosen.track,
        window=str(chosen.window),
        as_of=chosen.window.end,
        counts=counts,
        success_sources=chosen.success_sources,
        rejections=rejections_in(logs.groups),
        unread=dict(logs.census.rejections),
        causes=commonest_causes(_signals(logs, chosen.sessions.table, settings.board.treatment)),
        reconciliation=reconcile(logs.latest, counts, logs.outside, board),
        other_tracks=other_tracks(chosen, board, config, as_of, progress),
        lineage={
            "Sources": logs.name,
            "Signal specification": config.signals.digest(),
            "Seed": str(settings.statistics.seed),
            "nirboard": release(),
        },
        sources=[logs.name],
        warnings=[*_doubts(logs, config), *chosen.warnings, LEFT_OUT],
        simulated=chosen.simulated,
        planted=None,
        checks=[],
        data_docs=None,
        quality_history=None,
        history=[],
        canaries=[],
        monitoring=Monitoring(),
        detector_accuracy=None,
    )
