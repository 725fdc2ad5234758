"""Decides which sessions a look at a canary counts, and what odds each of them met."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Final

from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F

from nirboard.canary.trial import Trial
from nirboard.config import Settings
from nirboard.errors import InputError
from nirboard.experiment import marks
from nirboard.lake.tables import field_of, has_treatment, is_simulated
from nirboard.time_range import moment_of

_USED: Final = "used"
_WAITING: Final = "waiting"

_LEFT_OUT: Final = {
    "untimed": "Sessions left out for having no time",
    "earlier": "Sessions left out for beginning before the canary's start",
    "ahead": "Sessions left out for beginning after this look",
    "later": "Sessions left out for beginning after the canary's end",
    _WAITING: "Sessions that will count once their follow-up has passed",
    "no_choice": "Sessions left out because they could not have gone to the other model",
    "unassigned": "Sessions left out because the gateway's hook did not assign them",
}
_TIMELESS: Final = "No session has a time, so each counts whole and the canary has no horizon."
_UNKNOWN_ODDS: Final = (
    "No probability or share is known, so the candidate can be rolled back but not promoted. If "
    "the shares stood still, --shares allows a promotion. Else log each session's probability."
)


@dataclass(frozen=True)
class Cohort:
    """The sessions that count at one look, as filters and odds for Spark.

    `trial` has the start that was found in the logs, if none was known.
    """

    trial: Trial
    track: str
    admits: Column  # the sessions whose follow-up has passed
    has_begun: Column  # those, and the ones that are still in it
    odds: Column  # the candidate's chance against the incumbent, or null
    size: int
    waiting: int
    newest: datetime | None  # the last start among those admitted
    horizon: datetime | None
    is_complete: bool  # no further session will ever count
    simulated: bool
    notes: list[str]


def find_cohort(
    sessions: DataFrame,
    trial: Trial,
    settings: Settings,
    as_of: datetime,
    *,
    is_promoted: bool = False,
) -> Cohort:
    """Choose the trial's sessions that count as of this time, and note those left out.

    A promoted candidate is watched past the horizon, for as long as the incumbent has a share.
    """
    rules, is_paired = settings.canary, settings.board.design == "paired"
    track, first, is_timed = _outline(sessions, trial, settings)
    if not is_paired:
        trial = trial.since(trial.start or first)
    horizon = None
    if is_timed and trial.start and not is_paired:
        limit = None if is_promoted else trial.start + timedelta(days=rules.horizon_days)
        horizon = min(filter(None, (limit, trial.end)), default=None)
    ripe = as_of - timedelta(hours=rules.follow_up_hours if track == "live" else 0)

    planned = _planned_odds(trial) if trial.is_planned else F.lit(None).cast("double")
    is_open = F.coalesce((planned > 0) & (planned < 1), F.lit(True))
    has_choice = F.lit(is_paired) | (is_open & F.coalesce(_chance() < 1, F.lit(True)))
    status = _status(trial, has_choice, horizon, ripe, as_of, is_timed=is_timed)
    groups = _census(sessions.where(F.col("track") == track), status)
    by_hook = any(group.by_hook for group in groups if group.status in (_USED, _WAITING))
    used = [group for group in groups if group.status == _USED and group.by_hook == by_hook]
    begun = used + [g for g in groups if g.status == _WAITING and g.by_hook == by_hook]
    counts, logged = _count_statuses(groups, used), sum(group.logged for group in begun)
    size = sum(group.n for group in begun)

    notes = [*_left_out(counts), *([] if is_timed else [_TIMELESS])]
    if used and not (logged or trial.routing.periods) and settings.board.design == "randomised":
        notes.append(_UNKNOWN_ODDS)
    # With no third model, a session's own probability gives both.
    tells_odds = logged == size and not (counts["other"] or trial.is_planned or is_paired)
    drawn = F.when(F.col("model") == trial.candidate, _chance()).otherwise(1 - _chance())
    is_own = (F.col("track") == track) & (_by_hook() == by_hook)
    # Without a file, the logs may be old ones, and the clock says nothing of the canary's length.
    has_run_out = bool(settings.routing.file or counts["later"])
    return Cohort(
        trial=trial,
        track=track,
        admits=is_own & (status == _USED),
        has_begun=is_own & status.isin(_USED, _WAITING),
        odds=drawn if tells_odds else planned,
        size=counts[_USED],
        waiting=size - counts[_USED],
        newest=_moment(max((group.newest or 0 for group in used), default=0)),
        horizon=horizon,
        is_complete=bool(horizon and horizon <= ripe and has_run_out),
        simulated=any(group.simulated for group in begun),
        notes=notes,
    )


def _outline(
    sessions: DataFrame, trial: Trial, settings: Settings
) -> tuple[str, datetime | None, bool]:
    """The track, when both models had first been drawn, and whether any session has a time."""
    drawn = F.when(F.coalesce(_chance() < 1, F.lit(True)), F.unix_micros("started"))
    rows = (
        sessions.where(has_treatment("model"))
        .groupBy("track", "model")
        .agg(F.count("started").alias("timed"), F.min(drawn).alias("first"))
        .collect()
    )
    ran_in = sorted({row.track for row in rows if row.model == trial.candidate})
    is_offline = settings.board.design == "paired" and ran_in and "live" not in ran_in
    track = settings.board.track or (ran_in[0] if is_offline else "live")
    found = {row.model: row for row in rows if row.track == track}
    missing = [name for name in trial.pair if name not in found]
    if missing and trial.routing.file is None:
        known = f"; they name {', '.join(sorted(found)[:20])}" if found else "; see --track"
        raise InputError(f"no {track} session counts for {' or '.join(missing)}{known}")
    own = [found[name] for name in trial.pair if name in found]
    is_timed = bool(trial.routing.periods and trial.start) or any(row.timed for row in own)
    return track, _moment(max((row.first or 0 for row in own), default=0)), is_timed


def _status(
    trial: Trial,
    has_choice: Column,
    horizon: datetime | None,
    ripe: datetime,
    as_of: datetime,
    *,
    is_timed: bool,
) -> Column:
    started = F.col("started")
    is_rival = F.col("model").isin(*trial.pair)
    is_late = started >= F.lit(horizon).cast("timestamp")
    is_early = started < F.lit(trial.start).cast("timestamp")
    is_ahead = started > F.lit(as_of)
    return (
        F.when(F.isnull("model"), "outside")
        .when(~is_rival, F.when(is_early | is_ahead | is_late, "outside").otherwise("other"))
        .when(is_early, "earlier")
        .when(is_ahead, "ahead")
        .when(started.isNull() & F.lit(is_timed), "untimed")
        .when(is_late, "later")
        .when(~has_choice, "no_choice")
        .when(started > F.lit(ripe), _WAITING)
        .otherwise(_USED)
    )


def _census(sessions: DataFrame, status: Column) -> list[Row]:
    groups = sessions.groupBy(status.alias("status"), _by_hook().alias("by_hook"))
    return groups.agg(
        F.count("*").alias("n"),
        F.count("probability").alias("logged"),
        F.max(F.unix_micros("started")).alias("newest"),
        F.bool_or(is_simulated()).alias("simulated"),
    ).collect()


def _count_statuses(groups: list[Row], used: list[Row]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for group in groups:
        counts["unassigned" if group.status == _USED and group not in used else group.status] += (
            group.n
        )
    return counts


def _left_out(counts: Counter[str]) -> Iterator[str]:
    return (f"{why}: {counts[status]:,}." for status, why in _LEFT_OUT.items() if counts[status])


def _planned_odds(trial: Trial) -> Column:
    """The candidate's share of the two, in the period in which each session began."""
    stratum, odds = field_of(trial.routing.stratum or "scenario"), F.when(F.lit(False), 0.0)
    for period in reversed(trial.routing.periods):
        has_begun = F.col("started") >= F.lit(period.start) if period.start else F.lit(True)
        for name, shares in period.strata.items():
            odds = odds.when(has_begun & (stratum == name), shares[trial.candidate])
        assert period.shares is not None
        odds = odds.when(has_begun, period.shares[trial.candidate])
    return odds.otherwise(0.0)


def _chance() -> Column:
    return F.col("probability")


def _by_hook() -> Column:
    return has_treatment(f"attributes.{marks.ALLOCATION}")


def _moment(microseconds: int) -> datetime | None:
    return moment_of(microseconds) if microseconds else None
