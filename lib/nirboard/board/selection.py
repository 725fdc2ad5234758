"""Chooses the sessions that a board covers: one track and one window, with the rest counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

from nirboard.config import BoardSettings
from nirboard.errors import InputError
from nirboard.stats import Columns, Sessions
from nirboard.time_range import TimeRange, moment_of

_STATUSES = (
    "sessions_without_model",
    "sessions_other_track",
    "sessions_outside_window",
    "sessions_used",
)


class SessionGroup(NamedTuple):
    """Sessions that are alike in all that decides whether a board covers them, and their counts."""

    track: str
    replay: str  # the replay that made them, or "" if none did
    model: str | None
    is_treated: bool  # they have a value in the field that is compared
    in_window: bool
    success_source: str | None
    simulated: bool
    is_empty: bool  # they have no turn, reply or verdict
    sessions: int
    verdicts: int
    timed: int
    with_task: int
    newest: int | None  # the latest start, in microseconds


class SessionTable(Protocol):
    """The `sessions` table, in a lake or in memory."""

    def census(self, treatment: str, window: TimeRange) -> list[SessionGroup]:
        """Count every session, in as few groups as tell them apart."""

    def treated(self, treatment: str) -> Self:
        """Keep the sessions that have a value in the field that is compared."""

    def on_track(self, track: str, replay: str | None) -> Self:
        """Keep one track's sessions and, unless `replay` is None, only that replay's."""

    def within(self, window: TimeRange) -> Self:
        """Keep the sessions that started in `window`."""

    def with_history(self, column: str, everything: Self, until: datetime | None) -> Self:
        """Add each user's confirmed rate in those of `everything` that started by `until`."""

    def for_estimator(self, columns: Columns) -> Sessions:
        """Return the sessions as the estimator reads them."""


TableT = TypeVar("TableT", bound=SessionTable)


@dataclass(frozen=True)
class Selection(Generic[TableT]):
    """The sessions of a board, and an account of those that it leaves out."""

    sessions: TableT
    everything: TableT  # the table that they were chosen from
    history: TableT | None  # they and the track's earlier sessions, if the window leaves any out
    track: str
    window: TimeRange
    counts: dict[str, int]
    verdicts: int  # in all sessions, used or not
    success_sources: dict[str, int]
    simulated: bool
    warnings: list[str]


def select_sessions(
    table: TableT, settings: BoardSettings, *, as_of: datetime | None, now: datetime
) -> Selection[TableT]:
    """Choose a board's track and window. The window ends at `as_of`, else at the newest session."""
    so_far = [
        g for g in table.census(settings.treatment, TimeRange(end=as_of or now)) if g.is_treated
    ]
    sizes: Counter[str] = Counter()
    for group in so_far:
        sizes[group.track] += group.sessions
    track = _choose_track(sizes, settings)
    timed = [group for group in so_far if group.track == track and group.timed]
    window = _choose_window(settings.window_days if timed else None, as_of, _newest(timed) or now)

    groups = table.census(settings.treatment, window)
    counts = Counter(dict.fromkeys(_STATUSES, 0))
    for group in groups:
        counts[_status(group, track, settings.replay)] += group.sessions
    used = [group for group in groups if _status(group, track, settings.replay) == "sessions_used"]
    if not used and settings.replay:
        raise InputError(f"{window} hold no {track} session of board.replay {settings.replay}")
    if not used:
        raise InputError(f"no {track} session started in {window}; change --window or --as-of")
    simulated = sum(group.sessions for group in used if group.simulated)
    on_track = table.treated(settings.treatment).on_track(track, settings.replay)
    is_cut = counts["sessions_outside_window"] > 0
    return Selection(
        sessions=on_track.within(window),
        history=on_track.within(TimeRange(end=window.end)) if is_cut else None,
        everything=table,
        track=track,
        window=window,
        counts={"sessions": counts.total(), **counts},
        verdicts=sum(group.verdicts for group in groups),
        success_sources=_success_sources(used),
        simulated=simulated > 0,
        warnings=_warnings(
            # One replay's board is meant to leave the other sessions out.
            Counter({**counts, "sessions_other_track": 0}) if settings.replay else counts,
            window,
            simulated,
            empty=sum(group.sessions for group in used if group.is_empty),
            ignored_as_of=bool(as_of) and not timed,
        ),
    )


def _status(group: SessionGroup, track: str, replay: str | None) -> str:
    if not group.is_treated:
        return "sessions_without_model"
    if group.track != track or replay not in (None, group.replay):
        return "sessions_other_track"
    return "sessions_used" if group.in_window else "sessions_outside_window"


def _newest(groups: Sequence[SessionGroup]) -> datetime | None:
    starts = [group.newest for group in groups if group.in_window and group.newest is not None]
    return moment_of(max(starts)) if starts else None


def _success_sources(groups: Sequence[SessionGroup]) -> dict[str, int]:
    sources: Counter[str] = Counter()
    for group in groups:
        if group.success_source:
            sources[group.success_source] += group.sessions
    return dict(sorted(sources.items(), key=lambda source: (-source[1], source[0])))


def _choose_track(sizes: dict[str, int], settings: BoardSettings) -> str:
    wanted = settings.track
    if not sizes and settings.treatment != "model":
        raise InputError(f"no session has {settings.treatment}; log it, or change --treatment")
    if not sizes:
        raise InputError(
            "no session names a model; log `model` on replies, or `assigned_model` on any event"
        )
    if wanted and wanted not in sizes:
        raise InputError(f"there is no {wanted} session; the logs have {', '.join(sorted(sizes))}")
    return wanted or ("live" if "live" in sizes else max(sorted(sizes), key=sizes.__getitem__))


def _choose_window(days: int | None, as_of: datetime | None, newest: datetime) -> TimeRange:
    if days is None:
        return TimeRange(None, as_of)
    end = as_of or newest
    return TimeRange(end - timedelta(days=days), end)


def _warnings(
    counts: Counter[str], window: TimeRange, simulated: int, *, empty: int, ignored_as_of: bool
) -> list[str]:
    used, outside = counts["sessions_used"], counts["sessions_outside_window"]
    warnings = []
    if outside > used:
        warnings.append(
            f"The window ({window}) leaves out {outside:,} of {outside + used:,} sessions, which "
            "are older, later or have no time. Use --window all to include them."
        )
    if counts["sessions_other_track"] > used:
        warnings.append(
            f"{counts['sessions_other_track']:,} sessions belong to another track, and are left "
            "out. Choose a track with --track."
        )
    if 0 < simulated < used:
        warnings.append(f"{simulated:,} of {used:,} sessions are simulated; the rest are real.")
    if empty:
        warnings.append(
            f"{empty:,} of {used:,} sessions have a model but no turn, reply or verdict. In a "
            "trial, each counts as a failure; check that their conversations were read."
        )
    if ignored_as_of:
        warnings.append("No session has a time, so --as-of changes nothing.")
    return warnings
