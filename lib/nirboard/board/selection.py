"""Which sessions a board covers: one track and one window, with every other session counted."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.config import BoardSettings
from nirboard.errors import InputError
from nirboard.events import REPLAY
from nirboard.lake.tables import field_of, is_simulated
from nirboard.stats.study import moment_of

_FATES = (
    "sessions_without_model",
    "sessions_other_track",
    "sessions_outside_window",
    "sessions_used",
)


@dataclass(frozen=True)
class Window:
    """Sessions that started after `start` and up to `end`; None leaves that side open."""

    start: datetime | None
    end: datetime | None

    def holds(self, started: Column) -> Column:
        in_time = F.lit(True) if self.end is None else started <= F.lit(self.end)
        if self.start is None:
            return F.coalesce(in_time, F.lit(True))
        return F.coalesce(in_time & (started > F.lit(self.start)), F.lit(False))

    def __str__(self) -> str:
        if self.start and self.end:
            days = (self.end - self.start).days
            return f"the {'day' if days == 1 else f'{days} days'} to {self.end:%Y-%m-%d %H:%M} UTC"
        return f"all sessions up to {self.end:%Y-%m-%d %H:%M} UTC" if self.end else "all sessions"


@dataclass(frozen=True)
class Selection:
    sessions: DataFrame
    track: str
    window: Window
    counts: dict[str, int]
    verdicts: int  # in all sessions, used or not
    success_sources: dict[str, int]
    simulated: bool
    warnings: list[str]


def select_sessions(
    sessions: DataFrame, settings: BoardSettings, *, as_of: datetime | None, now: datetime
) -> Selection:
    treated = has_treatment(settings.treatment)
    newest = _newest_by_track(sessions.where(treated), as_of or now)
    track = _choose_track({name: size for name, (size, _, _) in newest.items()}, settings)
    _, timed, latest = newest[track]
    window = _choose_window(settings.window_days if timed else None, as_of, latest or now)

    fate = (
        F.when(~treated, "sessions_without_model")
        .when((F.col("track") != track) | ~_is_of(settings.replay), "sessions_other_track")
        .when(~window.holds(F.col("started")), "sessions_outside_window")
        .otherwise("sessions_used")
    )
    groups = (
        sessions.groupBy(
            fate.alias("fate"),
            F.when(F.col("success") > 0, F.col("verdict_source")).alias("source"),
            is_simulated().alias("simulated"),
            (F.col("turns") + F.col("model_calls") + F.col("has_verdict") == 0).alias("empty"),
        )
        .agg(F.count("*").alias("sessions"), F.sum("verdict_events").alias("verdicts"))
        .collect()
    )
    counts = Counter(dict.fromkeys(_FATES, 0))
    sources: Counter[str] = Counter()
    simulated = empty = 0
    for group in groups:
        counts[group.fate] += group.sessions
        if group.fate == "sessions_used":
            sources[group.source] += group.sessions
            simulated += group.sessions if group.simulated else 0
            empty += group.sessions if group.empty else 0
    if not counts["sessions_used"] and settings.replay:
        raise InputError(f"{window} hold no {track} session of board.replay {settings.replay}")
    if not counts["sessions_used"]:
        raise InputError(f"no {track} session started in {window}; change --window or --as-of")
    return Selection(
        sessions=sessions.where(fate == "sessions_used"),
        track=track,
        window=window,
        counts={"sessions": counts.total(), **counts},
        verdicts=sum(group.verdicts for group in groups),
        success_sources={source: size for source, size in sources.most_common() if source},
        simulated=simulated > 0,
        warnings=_warnings(
            # One replay's board is meant to leave the other sessions out.
            Counter({**counts, "sessions_other_track": 0}) if settings.replay else counts,
            window,
            simulated,
            empty,
            ignored_as_of=bool(as_of) and not timed,
        ),
    )


def _is_of(replay: str | None) -> Column:
    made_by = field_of(f"attributes.{REPLAY}")
    return F.lit(True) if replay is None else made_by.eqNullSafe(replay)


def has_treatment(field: str) -> Column:
    return F.coalesce(field_of(field) != "", F.lit(False))


def _newest_by_track(
    sessions: DataFrame, limit: datetime
) -> dict[str, tuple[int, int, datetime | None]]:
    """For each track: its sessions, how many have a time, and the latest start up to `limit`."""
    past = F.when(F.col("started") <= F.lit(limit), F.unix_micros("started"))
    rows = sessions.groupBy("track").agg(F.count("*"), F.count("started"), F.max(past)).collect()
    return {
        track: (size, timed, None if micros is None else moment_of(micros))
        for track, size, timed, micros in rows
    }


def _choose_track(sizes: dict[str, int], settings: BoardSettings) -> str:
    wanted = settings.track
    if not sizes and settings.treatment != "model":
        raise InputError(f"no session has {settings.treatment}; log it, or change --treatment")
    if not sizes:
        raise InputError(
            "no session names a model; log `model` on replies, or `assigned_model` on any event"
        )
    if wanted and wanted not in sizes:
        raise InputError(f"there is no {wanted} session; the lake has {', '.join(sorted(sizes))}")
    return wanted or ("live" if "live" in sizes else max(sorted(sizes), key=sizes.__getitem__))


def _choose_window(days: int | None, as_of: datetime | None, newest: datetime) -> Window:
    if days is None:
        return Window(None, as_of)
    end = as_of or newest
    return Window(end - timedelta(days=days), end)


def _warnings(
    counts: Counter[str], window: Window, simulated: int, empty: int, *, ignored_as_of: bool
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
            f"{empty:,} of {used:,} sessions have a model but no turn, reply or verdict. Like a "
            "crash, each counts as no success; check that their conversations were read."
        )
    if ignored_as_of:
        warnings.append("No session has a time, so --as-of changes nothing.")
    return warnings
