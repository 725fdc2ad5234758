"""What files would give in a lake, worked out in memory."""

import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nirboard.config import ConfigFiles
from nirboard.events import REJECTED, Event
from nirboard.local.decoder import Decoding
from nirboard.local.memory import decode_files, formats_of
from nirboard.local.scoring import Scoring, SessionReader
from nirboard.models import Models
from nirboard.privacy import Key, RedactionRules
from nirboard.signals import Signal, Specification
from nirboard.signals.sessionize import sessionize
from nirboard.signals.tasks.attendance import attend_by_habit
from nirboard.signals.tasks.task import ScoredSession


@dataclass(frozen=True)
class InspectedSession:
    counts: ScoredSession
    events: list[tuple[Event, Sequence[Signal]]]


@dataclass(frozen=True)
class Inspection:
    sessions: list[InspectedSession]
    rejected: list[Event]
    records: int
    unplaced: list[Event]  # events that found no session
    faults: list[str]  # for which the quality gate would refuse these files
    remarks: list[str]


def inspect_files(
    paths: Sequence[Path], config: ConfigFiles | None = None, skipped: Sequence[Path] = ()
) -> Inspection:
    """Read files into sessions with their signals, under a pseudonym key that is thrown away."""
    config = config or ConfigFiles()
    settings, rules = config.settings(), config.load(RedactionRules, "redaction.yaml")
    key, specification = Key(secrets.token_bytes(32)), config.load(Specification, "signals.yaml")
    decoding = Decoding(key, rules, settings.privacy.keep, settings.readers, specification)
    logs = decode_files(list(paths), decoding, settings, skipped)
    events = logs.events
    scoring = Scoring(specification, rules, settings.readers, Models.load(config))
    sessions = sessionize(events, gap_minutes=settings.sessions.gap_minutes)
    placed = {event.id for members in sessions.values() for event in members}
    scored = list(_score(sessions, SessionReader(scoring)))
    attend_by_habit([session.counts for session in scored])
    return Inspection(
        sessions=scored,
        rejected=[event for event in events if event.kind == REJECTED],
        records=logs.census.records,
        faults=logs.census.faults(settings.quality.max_rejected_share),
        remarks=logs.census.remarks(),
        unplaced=[event for event in events if event.id not in placed and event.kind != REJECTED],
    )


def _score(sessions: dict[str, list[Event]], reader: SessionReader) -> Iterator[InspectedSession]:
    for name, events in sessions.items():
        found: list[tuple[Event, Sequence[Signal]]] = []
        for result in reader.score(name, events, formats_of(events)):
            if isinstance(result, ScoredSession):
                yield InspectedSession(result, found)
            else:
                found.append(result)
