"""Brings a canary's sessions from the lake into memory, each as it stood at the right time."""

from collections.abc import Iterator
from dataclasses import astuple, dataclass
from datetime import datetime, timedelta
from typing import Final

import numpy as np
import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as F

from nirboard.board.build import metrics_for
from nirboard.canary import witnesses
from nirboard.canary.arms import ODDS
from nirboard.canary.cohort import Cohort
from nirboard.canary.evidence import Evidence, LateVerdicts, layout
from nirboard.config import Settings
from nirboard.ingest.holdings import limited
from nirboard.lake.scoring import score_sessions
from nirboard.lake.sessions import linked_events, with_outlines
from nirboard.lake.workspace import Workspace
from nirboard.review.table import with_judged
from nirboard.stats import Metrics

#: Past so many sessions, a look takes a fixed random part of the units.
MOST_SESSIONS: Final = 500_000
_LOTS: Final = 1_000_000
_VERDICT_COLUMNS: Final = ("success", "has_verdict", "has_grade")


@dataclass(frozen=True)
class Collector:
    """Reads the columns that a canary needs of a cohort's sessions."""

    workspace: Workspace
    cohort: Cohort
    as_of: datetime

    def evidence(self) -> tuple[Evidence | None, list[str]]:
        """Return what a look has to go on, if any session has begun, and notes on it."""
        cohort, config = self.cohort, self.workspace.config
        if not (size := cohort.size + cohort.waiting):
            return None, []
        metrics = metrics_for(config, cohort.track)
        stored = limited(self.workspace, self.workspace.lake.read("sessions"))
        sessions = stored.where(cohort.has_begun & in_sample(size, config.settings))
        counted, cut = self._followed_up(sessions.where(cohort.admits))
        ripe, whole = (
            in_memory(frame.withColumn(ODDS, cohort.odds), metrics, config.settings)
            for frame in (counted, self._as_known(sessions))
        )
        late = self._late_verdicts(stored)
        evidence = Evidence.of(ripe, whole, late, cohort.trial, metrics, config.settings)
        return evidence, list(self._notes(size, cut, late))

    @property
    def _hours(self) -> float:
        is_followed = self.cohort.track == "live" and self.cohort.trial.start
        return self.workspace.config.settings.canary.follow_up_hours if is_followed else 0

    def _followed_up(self, sessions: DataFrame) -> tuple[DataFrame, int]:
        """Score sessions again without the events that came after their follow-up ended.

        It returns all the sessions, and how many were cut short. Nothing is stored: the lake keeps
        whole sessions, and `forget` has no further table to erase.
        """
        if not (self._hours and self.cohort.size):
            return sessions, 0
        time, follow_up = F.col("time"), F.lit(timedelta(hours=self._hours))
        is_recent = time.isNull() | (time >= F.lit(self.cohort.trial.start))
        events = linked_events(self.workspace.lake).where(is_recent)
        ends = sessions.select("session", (F.col("started") + follow_up).alias("cut"))
        late = events.select("session", "time").join(ends, "session").where(time > F.col("cut"))
        overrun = late.select("session", "cut").distinct()
        if not (count := overrun.count()):
            return sessions, 0

        early = events.join(overrun, "session").where(time.isNull() | (time <= F.col("cut")))
        early = with_judged(self.workspace, early)
        scored = score_sessions(with_outlines(early), self.workspace.config.scoring())
        rows = scored.where(F.col("counts").isNotNull()).select("counts.*")
        cut_short = rows.where(self.cohort.admits)
        whole = sessions.join(overrun, "session", "left_anti")
        return whole.unionByName(cut_short, allowMissingColumns=True), count

    def _as_known(self, sessions: DataFrame) -> DataFrame:
        """A look at an earlier day does not see the verdicts that came after it."""
        arrived = F.unix_seconds("started") + F.col("verdict_delay") <= self.as_of.timestamp()
        is_known = F.coalesce(arrived, F.lit(True)).cast("long")
        return sessions.withColumns({name: F.col(name) * is_known for name in _VERDICT_COLUMNS})

    def _late_verdicts(self, stored: DataFrame) -> LateVerdicts:
        """The weeks before the trial count too, as its own late verdicts may be yet to come."""
        trial, rules = self.cohort.trial, self.workspace.config.settings.canary
        if not (self._hours and trial.start):
            return LateVerdicts()
        since = trial.start - timedelta(days=rules.horizon_days)
        is_near = F.col("started").between(F.lit(since), F.lit(self.as_of))
        own = stored.where(is_near & F.col("model").isin(*trial.pair) & (F.col("track") == "live"))
        delays = own.select("verdict_delay").dropna().toArrow()["verdict_delay"]
        return LateVerdicts.among(np.asarray(delays), self._hours)

    def _notes(self, size: int, cut: int, late: LateVerdicts) -> Iterator[str]:
        if size > MOST_SESSIONS:
            yield f"Of {size:,} sessions, about {MOST_SESSIONS:,} were taken at random."
        if cut:
            hours = f"{self._hours:g} hours"
            yield f"Sessions that went on, and are scored on their first {hours}: {cut:,}."
        if late.late and not late.are_too_many:
            yield late.describe()


def in_sample(size: int, settings: Settings) -> Column:
    """Mark all of `size` sessions or, by the hash of their unit, as many as memory should hold."""
    owner = "task_id" if settings.board.design == "paired" else f"{settings.routing.unit}_id"
    unit = F.col("session") if owner == "session_id" else F.coalesce(owner, "session")
    return F.pmod(F.xxhash64(unit), F.lit(_LOTS)) < _LOTS * MOST_SESSIONS / size


def in_memory(sessions: DataFrame, metrics: Metrics, settings: Settings) -> pa.Table:
    """Collect the columns that the metrics and the design use, in an order that is always alike."""
    roles = (role if isinstance(role, tuple) else (role,) for role in astuple(layout(settings)))
    named = [name for role in roles for name in role if isinstance(name, str)]
    used = {name.partition(".")[0] for name in (*named, *metrics.columns, *witnesses.COLUMNS, ODDS)}
    table = sessions.select(*(name for name in sessions.columns if name in used)).toArrow()
    return table.sort_by("session")
